"""A record with all that a person reads beside it."""

from collections.abc import Sequence
from typing import NamedTuple

from srdesk.engine.model import (
    TA,
    Finding,
    Flag,
    HighlightWords,
    Ledger,
    Outcome,
    Record,
    Role,
    Stage,
    Vote,
    address_to_reviewers,
    is_retracted,
    is_unread,
    outside_languages,
    retraction_answer,
    same_person,
)
from srdesk.engine.records import Note, read_marks
from srdesk.engine.screening.blinding import hides_notes, read_blinds
from srdesk.engine.screening.checks import Check, judged_without_abstract, read_checks
from srdesk.engine.store import Review, read_record

LISTED_FLAGS: dict[Finding, Flag] = {"retracted": "retracted", "concern": "expression of concern"}


class RecordDetails(NamedTuple):
    record: Record
    flags: tuple[Flag, ...]
    own_note: str
    other_notes: list[Note]
    tags: list[str]
    words: HighlightWords
    hidden: bool  # a person has yet to vote, so the two below leave out what others said
    outcome: Outcome
    votes: list[tuple[Role, Vote]]
    checks: list[Check]
    likelihood: int | None = None


def text_flags(record: Record, languages: Sequence[str]) -> tuple[Flag, ...]:
    citation = record.citation
    raised: dict[Flag, object] = {
        "retracted": is_retracted(record),
        "addresses reviewers": address_to_reviewers(citation),
        "language": outside_languages(citation.language, languages),
        "no abstract": not citation.abstract,
    }
    return tuple(flag for flag, is_raised in raised.items() if is_raised)


def predates_amendment(ledger: Ledger, stage: Stage, record: int) -> bool:
    """Whether it rests on a person's word that outlived a change of the rules."""
    if (decision := ledger.outcome(record, stage).decision) is None:
        return False
    vote, amendments = decision.votes[0], ledger.policies[stage].amendments.items()
    return vote.survives_amendments and any(
        revision > vote.revision and each.rules_changed for revision, each in amendments
    )


def record_flags(ledger: Ledger, record: Record, hidden: bool = False) -> tuple[Flag, ...]:
    protocol = ledger.protocol(TA)
    flags = text_flags(record, protocol.config.languages_allowed if protocol else ())
    said = retraction_answer(ledger, record.id)
    if said and (flag := LISTED_FLAGS.get(said.answer.finding)) and flag not in flags:
        flags = (flag, *flags)
    if hidden:
        return flags
    gained = record.citation.abstract and judged_without_abstract(ledger.outcome(record.id, TA))
    raised: dict[Flag, object] = {
        "gained an abstract": gained,
        "before an amendment": predates_amendment(ledger, TA, record.id),
    }
    return (*flags, *(flag for flag, is_raised in raised.items() if is_raised))


def read_details(review: Review, ledger: Ledger, record_id: int, stage: Stage) -> RecordDetails:
    record = read_record(review, ledger, record_id)
    marks, blinds = read_marks(review, ledger), read_blinds(review, ledger, stage)
    sources, hidden = ledger.catalogue.sources_of[record_id], blinds.hides(record_id)
    notes = marks.notes(sources)
    others = [note for note in notes if not same_person(note.author, review.actor)]
    return RecordDetails(
        record,
        record_flags(ledger, record, hidden),
        next((note.text for note in notes if same_person(note.author, review.actor)), ""),
        [] if others and (hidden or hides_notes(review, ledger, record_id)) else others,
        marks.tags(sources),
        marks.words,
        hidden,
        blinds.outcome(record_id),
        blinds.counted_votes(record_id),
        []
        if hidden and not is_unread(ledger, record_id)
        else read_checks(review, ledger, stage, [record_id]),
        None if stage.reads_reports else blinds.likelihood(record_id),
    )
