"""Merge two records, split one, or mark a pair as different; and undo any of these."""

from collections.abc import Collection

from srdesk.engine.errors import UserError
from srdesk.engine.model import (
    Answer,
    Catalogue,
    DuplicatesAnswered,
    DuplicatesAnswerUndone,
    Placement,
    format_id,
)
from srdesk.engine.records.pairs import current_answers
from srdesk.engine.store import Review, add_placements, match_reasons


def merge(review: Review, one: int, other: int) -> None:
    """The lower ID stays, and the other becomes its alias."""
    with review.writing():
        _append(review, _answer_on_pair(review, "merge", one, other))


def keep_apart(review: Review, one: int, other: int) -> None:
    with review.writing():
        _append(review, _answer_on_pair(review, "keep apart", one, other))


def split(review: Review, record: int, leaving: Collection[int]) -> int:
    """Make two records of one, and return the new one. Votes follow the text that was judged."""
    with review.writing():
        catalogue = review.ledger().catalogue
        members = catalogue.sources_of.get(record, ())
        moved = tuple(source for source in members if source in leaving)
        kept = tuple(source for source in members if source not in leaving)
        if not moved or not kept:
            raise UserError("Choose some of the record's rows to split off, but not all of them.")
        if catalogue.founder[record] in moved:
            kept, moved = moved, kept
        second = _id_for(catalogue, moved)
        _append(
            review,
            DuplicatesAnswered(
                answer="split",
                first=record,
                first_sources=kept,
                second=second,
                second_sources=moved,
                earlier_reasons=_reasons(review, moved),
            ),
        )
        return second


def split_row(review: Review, record: int, row: int | None = None) -> tuple[int, int]:
    """Take out one row, counted from 1, or else the last. Returns its record and the others'."""
    with review.writing():
        rows, name = review.ledger().catalogue.sources_of[record], format_id(record)
        if len(rows) == 1:
            raise UserError(f"{name} has only one row, so there is nothing to split.")
        if row is not None and not 1 <= row <= len(rows):
            raise UserError(f"{name} has rows 1 to {len(rows)}, and no row {row}.")
        source = rows[-1 if row is None else row - 1]
        new = split(review, record, [source])
        return (
            (new, record) if review.ledger().catalogue.record_of[source] == new else (record, new)
        )


def undo_answer(review: Review) -> DuplicatesAnswered:
    """Take back the latest answer that stands."""
    with review.writing():
        ledger = review.ledger()
        if not (answers := current_answers(ledger)):
            raise UserError("There is no answer on duplicates to undo.")
        fact = answers[-1].fact
        entry = review.append(DuplicatesAnswerUndone(entry=answers[-1].entry.id))
        if fact.answer != "keep apart":
            home = fact.second if fact.answer == "merge" else fact.first
            back = zip(fact.second_sources, fact.earlier_reasons, strict=True)
            still_imported = ledger.catalogue.record_of
            moves = (Placement(row, home, why) for row, why in back if row in still_imported)
            add_placements(review, entry, moves)
        return fact


def _id_for(catalogue: Catalogue, moved: Collection[int]) -> int:
    """A part that had an ID before a merge gets that one back."""
    own = (
        record
        for record, founder in catalogue.founder.items()
        if founder in moved and record not in catalogue.sources_of
    )
    return min(own, default=catalogue.next_id)


def _answer_on_pair(review: Review, answer: Answer, one: int, other: int) -> DuplicatesAnswered:
    catalogue = review.ledger().catalogue
    first, second = sorted((one, other))
    for record in (first, second):
        if record not in catalogue.sources_of:
            raise UserError(f"{format_id(record)} is no longer a record of its own.")
    if first == second:
        raise UserError("Choose two different records.")
    return DuplicatesAnswered(
        answer=answer,
        first=first,
        first_sources=catalogue.sources_of[first],
        second=second,
        second_sources=catalogue.sources_of[second],
        earlier_reasons=_reasons(review, catalogue.sources_of[second]),
    )


def _reasons(review: Review, rows: tuple[int, ...]) -> tuple[str, ...]:
    reasons = match_reasons(review, rows)
    return tuple(reasons[row] for row in rows)


def _append(review: Review, fact: DuplicatesAnswered) -> None:
    entry = review.append(fact)
    if fact.answer == "merge":
        why = f"Merged by {review.actor or 'a person'}"
        add_placements(review, entry, (Placement(s, fact.first, why) for s in fact.second_sources))
    elif fact.answer == "split":
        reasons = ("", *fact.earlier_reasons[1:])
        moved = zip(fact.second_sources, reasons, strict=True)
        add_placements(review, entry, (Placement(row, fact.second, why) for row, why in moved))
