"""Which PDFs each record has and had, and so which full-text votes still count."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from srdesk.engine.model.entries import Entry, Fact, Value
from srdesk.engine.model.vote import Vote

Matched = Literal[
    "map",
    "ID in name",
    "DOI in name",
    "PMID in name",
    "DOI inside",
    "title inside",
    "hand",
    "fetched",
]


class PdfStored(Fact):
    """What was found in a file. It is stated again if an unreadable one is read at last."""

    KIND = "pdf_stored"

    sha256: str
    size: int
    pages: int = 0
    pictured: tuple[int, ...] = ()  # the pages, from 1, that show something but have no text
    scan: bool = False
    trouble: str = ""  # why it cannot be read
    registrations: tuple[str, ...] = ()

    @property
    def has_text(self) -> bool:
        return not (self.scan or self.trouble)


class Attachment(Value):
    sha256: str
    name: str
    matched: Matched
    warning: str = ""  # that it does not look like its record
    version: str = ""  # of a fetched file, unless it is known to be the published one


class PdfsAttached(Fact):
    """All of a record's files from now on: the report, then its supplements.

    They hang on one of its sources, and so follow that through merges and splits.
    """

    KIND = "pdfs_attached"

    source: int
    files: tuple[Attachment, ...]


@dataclass(frozen=True)
class Attachments:
    stored: Mapping[str, PdfStored] = field(default_factory=dict)
    # By source: the entry of each change, and the files from then on.
    history: Mapping[int, tuple[tuple[int, tuple[Attachment, ...]], ...]] = field(
        default_factory=dict
    )

    def extended(self, entries: Iterable[Entry]) -> tuple["Attachments", set[int]]:
        """After these entries, with the sources whose files they changed."""
        own = [entry for entry in entries if entry.kind in (PdfStored.KIND, PdfsAttached.KIND)]
        if not own:
            return self, set()
        stored, history, changed = dict(self.stored), dict(self.history), set()
        for entry in own:
            if entry.kind == PdfStored.KIND:
                file = PdfStored.model_validate_json(entry.detail)
                stored[file.sha256] = file
            else:
                fact = PdfsAttached.model_validate_json(entry.detail)
                history[fact.source] = (*history.get(fact.source, ()), (entry.id, fact.files))
                changed.add(fact.source)
        return Attachments(stored, history), changed

    def files(self, sources: Iterable[int], before: int | None = None) -> tuple[Attachment, ...]:
        """Now, or just before a ledger entry."""
        found: dict[str, Attachment] = {}
        for source in sources:
            changes = reversed(self.history.get(source, ()))
            for file in next((held for at, held in changes if before is None or at < before), ()):
                found.setdefault(file.sha256, file)
        return tuple(found.values())

    def judged(self, vote: Vote, sources: Sequence[int]) -> set[str]:
        """The files behind a vote. A model judged what was there when it was asked."""
        files = self.files([vote.source], vote.asked_at) or self.files(sources, vote.asked_at)
        return {file.sha256 for file in files}

    def still_stands(self, vote: Vote, sources: Sequence[int]) -> bool:
        """A file that was replaced or removed takes its votes along; one that was added, none."""
        return self.judged(vote, sources) <= {file.sha256 for file in self.files(sources)}

    def checkable(self, vote: Vote, sources: Sequence[int]) -> bool:
        """Whether all that was judged had text, so that the program could check the quote."""
        return all(self.stored[sha256].has_text for sha256 in self.judged(vote, sources))

    def doubted(self, vote: Vote, sources: Sequence[int]) -> bool:
        """Whether a file that was judged does not look like its record."""
        judged = self.judged(vote, sources)
        return any(file.warning and file.sha256 in judged for file in self.files(sources))

    def holder(self, sources: Iterable[int]) -> int | None:
        """The source that has the report. A vote is bound to it, and so goes where the PDF goes."""
        return next((source for source in sources if self.files([source])), None)
