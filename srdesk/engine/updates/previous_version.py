"""The lists of a version that was screened elsewhere, brought in as the first round.

They are imported like a search, so that new searches are matched against them. Their decisions
are overrides, which nobody is asked to screen again and which outlive every amendment.
"""

from collections.abc import Iterable, Sequence
from pathlib import Path

from srdesk.engine.errors import UserError
from srdesk.engine.files import printable_line
from srdesk.engine.model import (
    NO_REASON,
    PREVIOUS_VERSION,
    STAGES,
    TA,
    PreviousListImported,
    Round,
    Stage,
    Verdict,
    VotesBroughtIn,
    read_rounds,
    same_person,
    unwithdrawn,
)
from srdesk.engine.progress import Progress
from srdesk.engine.screening import Ballot, Seen, cast, withdraw
from srdesk.engine.store import Review, source_ranges

LONGEST_NAME = 80


def checked_name(name: str, taken: Sequence[Round] = ()) -> str:
    if not (name := printable_line(name)):
        raise UserError("An update needs a name, such as the year of its searches.")
    if len(name) > LONGEST_NAME:
        raise UserError(f"The name of an update has at most {LONGEST_NAME} characters.")
    if any(same_person(name, each.name) for each in taken):
        raise UserError(f"This review already has a round called “{name}”. Choose another name.")
    return name


def import_previous_version(
    review: Review,
    name: str,
    included: Sequence[Path],
    excluded: Sequence[Path] = (),
    progress: Progress | None = None,
) -> Round:
    """All searches of this review, also those imported already, become the update `name`."""
    from srdesk.engine.records.importing import commit_files, read_for_import  # slow to load

    name = checked_name(name)
    lists = [
        (kept, read_for_import(paths, f"{PREVIOUS_VERSION} ({word})", progress))
        for kept, word, paths in ((True, "included", included), (False, "excluded", excluded))
        if paths
    ]
    with review.writing():
        _require_room(review, bool(included))
        for kept, files in lists:
            for planned in commit_files(review, files, progress):
                if planned.repeats or planned.own:
                    raise UserError(
                        f"{planned.file.name} is in this review already. Undo its import, or "
                        "leave it out. Nothing was imported."
                    )
                if planned.import_id:
                    sources = source_ranges(review)[planned.import_id]
                    review.append(
                        PreviousListImported(
                            update=name,
                            import_id=planned.import_id,
                            first_source=sources[0],
                            last_source=sources[-1],
                            included=kept,
                        )
                    )
                    _decide(review, sources, kept)
        return read_rounds(review.ledger()).current


def _require_room(review: Review, has_included: bool) -> None:
    ledger = review.ledger()
    rounds = read_rounds(ledger)
    if rounds.updates:
        raise UserError(
            "This review's previous version was screened here, so it takes none from elsewhere."
        )
    if not (has_included or rounds.previous_lists):
        raise UserError("A previous version needs its list of included studies.")
    for stage in STAGES:
        if ledger.protocol(stage) is None:
            raise UserError(
                f"Confirm the {stage.protocol_name} first: the previous version's decisions are "
                "recorded under it."
            )


def _decide(review: Review, sources: Iterable[int], included: bool) -> None:
    """An exclusion yields to any vote that the record has, and so to the included list too."""
    ledger = review.ledger()
    source_of = {ledger.catalogue.record_of[source]: source for source in sources}

    def override(stage: Stage, records: Iterable[int], verdict: Verdict) -> None:
        # A list without abstracts does not mean that its records were judged on their titles.
        ballots = [Ballot(PREVIOUS_VERSION, r, verdict, Seen(source_of[r], True)) for r in records]
        if ballots:
            cast(review, stage, "override", ballots, origin=VotesBroughtIn())

    if included:
        for stage in STAGES:
            override(stage, source_of, Verdict("include", "", "Included in the previous version"))
    else:
        unjudged = (each for each in source_of if not ledger.outcome(each, TA).counted_votes)
        override(TA, unjudged, Verdict("exclude", NO_REASON, "Excluded in the previous version"))


def remove_previous_version(review: Review) -> None:
    from srdesk.engine.records.importing import undo_import

    ledger = review.ledger()
    lists = read_rounds(ledger).previous_lists
    rows = (ledger.votes_by_source.get(row, ()) for each in lists for row in each.sources)
    votes = [vote for own in rows for vote in unwithdrawn(own) if vote.voter == PREVIOUS_VERSION]
    withdraw(review, PREVIOUS_VERSION, votes, origin=VotesBroughtIn())
    for each in reversed(lists):
        undo_import(review, each.import_id)
