"""Notes, tags, corrections and highlighted words."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from srdesk.engine.errors import UserError
from srdesk.engine.model import (
    Correctable,
    HighlightWords,
    Ledger,
    NoteWritten,
    Record,
    RecordCorrected,
    Tagged,
)
from srdesk.engine.records import values
from srdesk.engine.store import Review


class Note(NamedTuple):
    author: str
    text: str


@dataclass(frozen=True)
class Marks:
    notes_by_source: Mapping[int, Mapping[str, str]]
    sources_by_tag: Mapping[str, set[int]]
    words: HighlightWords

    def notes(self, sources: Sequence[int]) -> list[Note]:
        """One for each author, who may have written on several of a merged record's sources."""
        joined: dict[str, list[str]] = {}
        for source in sources:
            for author, text in self.notes_by_source.get(source, {}).items():
                joined.setdefault(author, []).append(text)
        notes = (Note(author, " / ".join(filter(None, texts))) for author, texts in joined.items())
        return [note for note in notes if note.text]

    def tags(self, sources: Sequence[int]) -> list[str]:
        return [tag for tag, held in self.sources_by_tag.items() if not held.isdisjoint(sources)]


def read_marks(review: Review, ledger: Ledger) -> Marks:
    def gather() -> Marks:
        notes: dict[int, dict[str, str]] = {}
        for logged in log.logged(NoteWritten):
            notes.setdefault(logged.fact.source, {})[logged.entry.actor] = logged.fact.text
        tagged: dict[str, set[int]] = {}
        for fact in log.facts(Tagged):
            sources = tagged.setdefault(fact.tag, set())
            (sources.difference_update if fact.removed else sources.update)(fact.sources)
        in_use = {tag: tagged[tag] for tag in sorted(tagged, key=str.casefold) if tagged[tag]}
        return Marks(notes, in_use, log.latest(HighlightWords) or HighlightWords())

    log = ledger.log
    counts = [len(log.by_kind.get(kind.KIND, ())) for kind in (NoteWritten, Tagged, HighlightWords)]
    return review.remembered("marks", counts, gather)


def write_note(review: Review, record: Record, text: str) -> None:
    with review.writing():
        written = read_marks(review, review.ledger()).notes_by_source
        for source in record.sources:
            wanted = text.strip() if source.id == record.lead_source else ""
            if written.get(source.id, {}).get(review.actor, "") != wanted:
                review.append(NoteWritten(source=source.id, text=wanted))


def listed_words(text: str) -> tuple[str, ...]:
    """From a list with commas, semicolons or a line for each."""
    words = (" ".join(word.split()) for word in re.split(r"[,;\n]", text))
    return tuple(dict.fromkeys(filter(None, words)))


def tag_records(
    review: Review, records: Iterable[int], tag: str, *, removed: bool = False
) -> list[int]:
    """Returns the records that changed, so that exactly this can be undone."""
    with review.writing():
        ledger = review.ledger()
        catalogue, known = ledger.catalogue, read_marks(review, ledger).sources_by_tag
        tag = next((name for name in known if name.casefold() == tag.casefold()), tag)
        held = known.get(tag, set())
        changed = [
            record
            for record in catalogue.resolve_all(list(records))
            if held.isdisjoint(catalogue.sources_of[record]) != removed
        ]
        if changed:
            sources = tuple(source for each in changed for source in catalogue.sources_of[each])
            review.append(Tagged(tag=tag, sources=sources, removed=removed))
    return changed


def set_tags(review: Review, record: Record, tags: Sequence[str]) -> None:
    wanted = {tag.casefold() for tag in tags}
    with review.writing():
        for tag in read_marks(review, review.ledger()).tags([each.id for each in record.sources]):
            if tag.casefold() not in wanted:
                tag_records(review, [record.id], tag, removed=True)
        for tag in tags:
            tag_records(review, [record.id], tag)


def set_highlight_words(review: Review, favour: str, against: str) -> None:
    review.append(HighlightWords(favour=listed_words(favour), against=listed_words(against)))


def correct_record(review: Review, record: Record, typed: Mapping[Correctable, str]) -> None:
    values = {name: _checked(name, text.strip()) for name, text in typed.items()}
    changes = {
        name: value for name, value in values.items() if value != getattr(record.citation, name)
    }
    if changes:
        review.append(RecordCorrected(source=record.lead_source, changes=changes))


def _checked(name: Correctable, text: str) -> str | int | None:
    if name == "year":
        if text and not re.fullmatch(r"[12][0-9]{3}", text):
            raise UserError(f"“{text}” is not a year. Give four digits, or leave it empty.")
        return int(text) if text else None
    if text and name in ("doi", "pmid"):
        if value := values.doi(text) if name == "doi" else values.pmid(text):
            return value
        raise UserError(f"“{text}” is not a {name.upper()}. Correct it, or leave it empty.")
    return text
