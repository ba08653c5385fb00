"""What people add to records beside their votes. Each names sources, so it follows a merge."""

from typing import Literal

from srdesk.engine.model.entries import Fact

Correctable = Literal["title", "abstract", "year", "doi", "pmid", "language"]


class NoteWritten(Fact):
    """Replaces its author's earlier note on the record. An empty one removes it."""

    KIND = "note_written"
    IN_PACKETS = True

    source: int
    text: str


class Tagged(Fact):
    KIND = "tagged"
    IN_PACKETS = True

    tag: str
    sources: tuple[int, ...]
    removed: bool = False


class RecordCorrected(Fact):
    """The imported row stays as it was; the record shows these values instead."""

    KIND = "record_corrected"
    IN_PACKETS = True

    source: int
    changes: dict[Correctable, str | int | None]


class HighlightWords(Fact):
    """Words that speak for or against a record. The latest list stands."""

    KIND = "highlight_words"
    IN_PACKETS = True

    favour: tuple[str, ...] = ()
    against: tuple[str, ...] = ()
