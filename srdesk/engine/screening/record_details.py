"""A record with all that a person reads beside it."""

from collections.abc import Sequence
from typing import NamedTuple

from srdesk.engine.model import (
    TA,
    Citation,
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
    outside_languages,
)
from srdesk.engine.records import Note, read_marks
from srdesk.engine.screening.blinding import read_blinds
from srdesk.engine.store import Review, read_record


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


def judged_without_abstract(outcome: Outcome) -> bool:
    """Whether the decision rests on a title alone, and nobody has looked again since."""
    looked_again = any(vote and vote.saw_abstract for vote in (outcome.qc, outcome.verification))
    decision = outcome.decision
    return bool(decision and not all(v.saw_abstract for v in decision.votes) and not looked_again)


def text_flags(citation: Citation, languages: Sequence[str]) -> tuple[Flag, ...]:
    raised: dict[Flag, object] = {
        "retracted": is_retracted(citation),
        "addresses reviewers": address_to_reviewers(citation),
        "language": outside_languages(citation.language, languages),
        "no abstract": not citation.abstract,
    }
    return tuple(flag for flag, is_raised in raised.items() if is_raised)


def record_flags(ledger: Ledger, record: Record) -> tuple[Flag, ...]:
    protocol = ledger.protocol(TA)
    flags = text_flags(record.citation, protocol.config.languages_allowed if protocol else ())
    gained = record.citation.abstract and judged_without_abstract(ledger.outcome(record.id, TA))
    return (*flags, "gained an abstract") if gained else flags


def read_details(review: Review, ledger: Ledger, record_id: int, stage: Stage) -> RecordDetails:
    record = read_record(review, ledger, record_id)
    marks, blinds = read_marks(review, ledger), read_blinds(review, ledger, stage)
    sources, hidden = ledger.catalogue.sources_of[record_id], blinds.hides(record_id)
    notes = marks.notes(sources)
    return RecordDetails(
        record,
        record_flags(ledger, record),
        next((note.text for note in notes if note.author == review.actor), ""),
        # A note usually gives its author's vote away.
        [note for note in notes if note.author != review.actor and not hidden],
        marks.tags(sources),
        marks.words,
        hidden,
        blinds.outcome(record_id),
        blinds.counted_votes(record_id),
    )
