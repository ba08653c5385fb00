"""The To check list: everything that wants a person's eye, each with its reason in a sentence."""

from collections.abc import Callable, Collection, Iterator, Sequence
from functools import partial
from typing import Literal, NamedTuple

from srdesk.engine.model import (
    RETRACTION_CLUES,
    TA,
    Hold,
    Ledger,
    Outcome,
    Record,
    Stage,
    Vote,
    fetched_abstracts,
    found_after_stop,
    is_retracted,
    listed_retractions,
    retraction_sentence,
)
from srdesk.engine.quality import CloseCall, open_close_calls
from srdesk.engine.screening.blinding import read_blinds
from srdesk.engine.store import Review, read_records, sources_mentioning

CheckKind = Literal[
    "reversal",
    "changed_text",
    "doubtful_pdf",
    "qc_flag",
    "close_call",
    "overruled",
    "reasons_differ",
    "retracted",
]
_BLOCKING: tuple[CheckKind, ...] = ("reversal", "changed_text", "doubtful_pdf", "qc_flag")

_LOST_BY: dict[str, str] = {
    "amendment": "an amendment sent it back",
    "merge": "it was merged with another record",
    "split": "it was split from another record",
    "undo": "a merge or a split was undone",
    "packet": "a packet came back",
    "imported votes": "votes were imported from another tool",
    "pdf": "its PDF was changed",
    "settings": "the review's settings were changed",
    "other": "its votes changed",
}
_HOLDS: dict[Hold, tuple[CheckKind, str]] = {
    "merge": ("reversal", "It was merged from records that were judged differently."),
    "scan": ("doubtful_pdf", "The AI excludes it on a scan, where its quote cannot be checked."),
    "wrong pdf": (
        "doubtful_pdf",
        "The AI excludes it on a PDF that does not look like its record.",
    ),
}


class Check(NamedTuple):
    record: int
    kind: CheckKind
    why: str
    close_call: CloseCall | None = None

    @property
    def blocks(self) -> bool:
        """Whether the stage is incomplete until it is settled."""
        return self.close_call.required if self.close_call else self.kind in _BLOCKING


def read_checks(
    review: Review, ledger: Ledger, stage: Stage, among: Collection[int] | None = None
) -> list[Check]:
    """Those that block come first, and the close calls last, likeliest first."""
    outcomes = ledger.outcomes[stage]
    if among is not None or stage.earlier:
        chosen = outcomes if among is None else outcomes.keys() & among
        outcomes = {each: outcomes[each] for each in chosen if stage.is_candidate(ledger, each)}
    found: list[Check] = []
    kept: list[int] = []
    excluded: list[int] = []
    for record, outcome in outcomes.items():
        if outcome.hold or outcome.qc_flagged or outcome.read_by_person:
            found += (Check(record, *item) for item in _from_votes(outcome, stage))
        if decision := outcome.decision:
            (excluded if decision.votes[0].label == "exclude" else kept).append(record)
    if not stage.reads_reports:
        changed = changed_texts(review, ledger, excluded)
        found += (Check(record, "changed_text", why) for record, why in changed.items())
        why = "The early stop left it unread, and a later search has found it again."
        again = found_after_stop(ledger, among)
        found += (Check(record, "changed_text", why) for record in again)
    found += _retracted(review, ledger, stage, kept)
    found.sort(key=lambda each: (not each.blocks, each.record))
    if stage.samples_exclusions and excluded:
        listed = {each.record for each in found}
        found += (each for each in _close_calls(review, ledger, among) if each.record not in listed)
    return found


def _close_calls(review: Review, ledger: Ledger, among: Collection[int] | None) -> Iterator[Check]:
    """A hidden record is left out: a person is going to read it, and listing it would tell."""
    calls = open_close_calls(ledger, among)
    blinds = read_blinds(review, ledger, TA) if calls else None
    for call in calls:
        if blinds and not blinds.hides(call.record):
            why = (
                f"A close call: the AI excluded it, but expects that {call.likelihood} of 100 "
                "records like it would be included."
            )
            yield Check(call.record, "close_call", why, call)


def _from_votes(outcome: Outcome, stage: Stage) -> Iterator[tuple[CheckKind, str]]:
    if outcome.hold:
        yield _HOLDS.get(outcome.hold) or ("reversal", _reversal(outcome, stage))
    elif outcome.qc_flagged:
        yield "qc_flag", "The reviewers excluded it, but the recheck would advance it."
    decision, a, b = outcome.decision, outcome.a, outcome.b
    if not (decision and a and b) or decision.advances or decision is not outcome.screened:
        return
    for vote in outcome.overruled:
        if outcome.by_automation:
            yield "overruled", f"{vote.voter} advanced it, and the AI adjudicator excluded it."
        elif vote.entry > decision.votes[0].entry:
            yield "overruled", f"{vote.voter} advanced it after its conflict had been settled."
    b = next((vote for vote in (b, *outcome.further) if vote.code != a.code), b)
    by_two_people = not (a.by_model or b.by_model or outcome.conflict)
    if stage.reads_reports and by_two_people and a.code != b.code:
        yield (
            "reasons_differ",
            f"{a.voter} excluded it as {a.code}, and {b.voter} as {b.code}. "
            f"{decision.code} stands until one is chosen.",
        )


def _reversal(outcome: Outcome, stage: Stage) -> str:
    if outcome.lost_by == "imported over a vote":
        return "A person had voted to keep it. Then votes from another tool would exclude it."
    if outcome.lost_by not in _LOST_BY:
        return "Its full text was read and kept, but the votes on its abstract would exclude it."
    had = "was included" if stage.reads_reports else "had advanced"
    return f"It {had}. Then {_LOST_BY[outcome.lost_by]}, and its votes would now exclude it."


def changed_texts(review: Review, ledger: Ledger, exclusions: Sequence[int]) -> dict[int, str]:
    """Those whose text is no longer the one that they were excluded on, and how it differs."""
    sources_of, changed, title_only = ledger.catalogue.sources_of, {}, []
    corrected = ledger.catalogue.records_of(ledger.events.corrections)
    fetched = fetched_abstracts(ledger)
    for record in exclusions:
        sources = sources_of[record]
        if record not in corrected and len(sources) == 1 and sources[0] not in fetched:
            continue
        outcome = ledger.outcome(record, TA)
        if record in corrected and _rests_on(outcome, partial(_before_correction, ledger, record)):
            changed[record] = "It was excluded, and its title or abstract has been corrected since."
        if judged_without_abstract(outcome):
            title_only.append(record)
    gained = review.remembered(
        "gained an abstract",
        (ledger.text_version, title_only),
        lambda: [
            each.id for each in read_records(review, ledger, title_only) if each.citation.abstract
        ],
    )
    why = "It was excluded on its title alone, and now has an abstract."
    return changed | dict.fromkeys(gained, why)


def is_outdated(ledger: Ledger, record: Record, vote: Vote) -> bool:
    """Whether the record no longer reads as it did for this vote."""
    gained = bool(record.citation.abstract) and not vote.saw_abstract
    return gained or _before_correction(ledger, record.id, vote)


def judged_without_abstract(outcome: Outcome) -> bool:
    return _rests_on(outcome, lambda vote: not vote.saw_abstract)


def _rests_on(outcome: Outcome, outdated: Callable[[Vote], bool]) -> bool:
    """Whether one of the deciding votes is outdated, and nobody has looked again since."""
    looks = (vote for vote in (outcome.qc, outcome.verification) if vote)
    decision = outcome.decision
    return bool(decision and any(map(outdated, decision.votes)) and all(map(outdated, looks)))


def _before_correction(ledger: Ledger, record: int, vote: Vote) -> bool:
    as_of = ledger.events.brought_in.get(vote.entry)
    return any(
        # A colleague's corrections come in with their packet, and they have seen them.
        entry.id > (as_of or vote.asked_at) and not (as_of and entry.actor == vote.voter)
        for entry in ledger.events.corrected(ledger.catalogue.sources_of[record])
    )


def _retracted(review: Review, ledger: Ledger, stage: Stage, kept: Sequence[int]) -> list[Check]:
    """Each is listed at the last stage that has decided it, until a person has answered for it."""
    catalogue, later = ledger.catalogue, stage.later
    sources = (source for record in kept for source in catalogue.sources_of[record])
    suspects = catalogue.records_of(sources_mentioning(review, sources, RETRACTION_CLUES))
    suspects |= ledger.corrected_records.intersection(kept)

    listed = listed_retractions(ledger)

    def is_open(record: int) -> bool:
        # An answer from before the notice may have arrived was about something else.
        arrivals = [each.id for each in ledger.events.corrected(catalogue.sources_of[record])]
        arrivals += [listed[record].entry] if record in listed else []
        arrivals += [lineage.merged_at] if (lineage := catalogue.lineage(record)) else []
        answered = any(
            vote.entry > max(arrivals, default=0) and not catalogue.found_since(record, vote.entry)
            for each in stage.up_to
            if (vote := ledger.outcome(record, each).override) and vote.role == "CHECK"
        )
        return not answered and not (later and ledger.outcome(record, later).decision)

    why = "It is still in the review, but has been retracted."
    records = read_records(review, ledger, filter(is_open, sorted(suspects)))
    found = {each.id: why for each in records if is_retracted(each)}
    for record in filter(is_open, listed.keys() & kept):
        opening = found.get(record, "It is still in the review.")
        found[record] = f"{opening} {retraction_sentence(listed[record])}"
    return [Check(record, "retracted", why) for record, why in found.items()]


def to_confirm(outcome: Outcome, stage: Stage, checks: Sequence[Check]) -> Vote | None:
    """The vote that a person can agree with, where a decision wants their eye."""
    if outcome.hold == "merge" or not (checks or (stage.reads_reports and outcome.by_automation)):
        return None
    decision = outcome.decision or outcome.screened
    return outcome.override or (decision.votes[0] if decision else None)
