"""No study leaves quietly: an advance that is lost in any other way than these waits for a person.

1. A person's later act on that very record: a vote against it, or taking their own advance back.
2. An amendment that sends it back to be screened, if only models had advanced it and its report
   has not been included or left awaiting classification.

The store calls `guards_due` at the end of every action, whatever that action was.
"""

from collections.abc import Container, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Literal

from srdesk.engine.model.attachments import PdfsAttached
from srdesk.engine.model.decision import unwithdrawn
from srdesk.engine.model.duplicate_entries import DuplicatesAnswered, DuplicatesAnswerUndone
from srdesk.engine.model.entries import Fact
from srdesk.engine.model.outcome import Outcome
from srdesk.engine.model.outside_votes import PacketMerged, VotesImported
from srdesk.engine.model.protocol import Protocol
from srdesk.engine.model.stage import STAGES, Stage
from srdesk.engine.model.text import same_person
from srdesk.engine.model.vote import Vote

if TYPE_CHECKING:
    from srdesk.engine.model.ledger import Ledger

Cause = Literal[
    "amendment", "merge", "split", "undo", "packet", "imported votes", "imported over a vote",
    "pdf", "settings", "other",
]  # fmt: skip
_CAUSES: dict[type[Fact], Cause] = {
    DuplicatesAnswerUndone: "undo",
    PacketMerged: "packet",
    VotesImported: "imported votes",
    PdfsAttached: "pdf",
    Protocol: "settings",
}


class AdvanceGuarded(Fact):
    """These sources' records lost an advance, so only a person may exclude them."""

    KIND = "advance_guarded"
    IN_PACKETS = True
    stage: Stage
    sources: tuple[int, ...]
    cause: Cause | None  # None lifts an earlier guard


def guarded(
    outcome: Outcome, votes: Sequence[Vote], since: int, cause: str, brought_in: Container[int]
) -> Outcome:
    """The outcome of a record that lost its advance at the entry `since`."""
    if outcome.kept or _person_acted(votes, since, brought_in):
        return outcome
    excluded = outcome.decision is not None and not outcome.advances
    return (outcome.held("reversal") if excluded else outcome)._replace(lost_by=cause)


def _person_acted(votes: Sequence[Vote], since: int, brought_in: Container[int]) -> bool:
    own = [v for v in votes if v.entry > since and not v.by_model and v.entry not in brought_in]
    if not own:
        return False
    cast = {vote.id: vote for vote in votes}
    counting = {vote.id for vote in unwithdrawn(votes)}

    def speaks_against(vote: Vote) -> bool:
        kept = vote.label in vote.stage.kept
        if vote.withdraws is None:
            return not kept and vote.id in counting
        # Undoing an answer that was given since only puts the question again.
        taken_back = cast[vote.withdraws]
        return kept and taken_back.entry <= since and same_person(taken_back.voter, vote.voter)

    return any(map(speaks_against, own))


def guards_due(before: "Ledger", after: "Ledger", touched: Iterable[int]) -> list[AdvanceGuarded]:
    """What one action makes necessary. `touched` are the records that it settled again."""
    records = sorted(after.catalogue.sources_of.keys() & touched)
    due: list[AdvanceGuarded] = []
    for stage in STAGES:
        if not before.outcomes[stage]:
            continue
        by_cause: dict[Cause | None, list[int]] = {}
        amended = _revision(after, stage) > _revision(before, stage)
        cause: Cause | None = None
        for record in _lost(before, after, stage, records):
            sources = after.catalogue.sources_of[record]
            is_guarded = bool(after.outcome(record, stage).lost_by)
            if amended and _left_to_models(before, after, stage, record):
                if is_guarded:
                    by_cause.setdefault(None, []).extend(sources)
            elif not is_guarded or before.outcome(record, stage).kept:
                cause = cause or ("amendment" if amended else _cause(before, after))
                by_cause.setdefault(cause, []).extend(sources)
        if _cause(before, after) == "imported votes":
            for record in _voted_over(before, after, stage, records):
                sources = after.catalogue.sources_of[record]
                by_cause.setdefault("imported over a vote", []).extend(sources)
        due += (
            AdvanceGuarded(stage=stage, sources=tuple(sources), cause=why)
            for why, sources in by_cause.items()
        )
    return due


def _revision(ledger: "Ledger", stage: Stage) -> int:
    policy = ledger.policies.get(stage)
    return policy.revision if policy else 0


def _lost(before: "Ledger", after: "Ledger", stage: Stage, records: Iterable[int]) -> Iterator[int]:
    """Those that were kept or guarded, and that no person's act has now let go."""
    record_of = before.catalogue.record_of
    for record in records:
        now, sources = after.outcome(record, stage), after.catalogue.sources_of[record]
        if now.kept:
            continue
        earlier = [before.outcome(record_of[each], stage) for each in sources if each in record_of]
        votes, brought_in = after.votes(record, stage), after.events.brought_in
        # The part of a split that was never judged is a new record, which had no advance to lose.
        judged = now.decision or any(vote.label in stage.kept for vote in votes)
        at_stake = any(each.lost_by or (each.kept and judged) for each in earlier)
        if at_stake and not _person_acted(votes, before.version, brought_in):
            yield record


def _voted_over(
    before: "Ledger", after: "Ledger", stage: Stage, records: Iterable[int]
) -> Iterator[int]:
    """Undecided ones that a person here had voted to keep, and that another tool's votes exclude.

    Those votes have no date, so they may be the older.
    """
    for record in records:
        earlier, now = before.outcome(record, stage), after.outcome(record, stage)
        if earlier.decision or earlier.lost_by or now.decision is None or now.advances:
            continue
        here = (v for v in earlier.screening_votes if v.entry not in after.events.brought_in)
        if any(vote.label in stage.kept and not vote.by_model for vote in here):
            yield record


def _left_to_models(before: "Ledger", after: "Ledger", stage: Stage, record: int) -> bool:
    """Whether an amendment may send it back with no guard."""
    if (later := stage.later) is None or not before.outcome(record, stage).kept:
        return False
    report, now = after.outcome(record, later), after.outcome(record, stage)
    votes = unwithdrawn(after.votes(record, stage))
    return not (
        report.advances
        or report.lost_by
        or now.screened
        or any(vote.advances and not vote.by_model for vote in votes)
    )


def _cause(before: "Ledger", after: "Ledger") -> Cause:
    def is_new(kind: type[Fact]) -> bool:
        return any(each.id > before.version for each in after.log.by_kind.get(kind.KIND, ())[-1:])

    if is_new(DuplicatesAnswered):
        return "merge" if after.log.facts(DuplicatesAnswered)[-1].answer == "merge" else "split"
    return next((cause for kind, cause in _CAUSES.items() if is_new(kind)), "other")
