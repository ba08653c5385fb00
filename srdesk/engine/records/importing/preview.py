"""Reading files without touching the review, so that a person can check them first."""

import hashlib
import pickle
import re
import zlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import compress, islice
from pathlib import Path

from srdesk.engine.errors import UserError
from srdesk.engine.model import Citation, Row, counted
from srdesk.engine.progress import Progress
from srdesk.engine.records.importing import limits
from srdesk.engine.records.importing.cleaning import clean
from srdesk.engine.records.importing.databases import kind_of
from srdesk.engine.records.importing.detect_format import open_export
from srdesk.engine.records.importing.find_files import Found, gather
from srdesk.engine.records.importing.raw_record import (
    Columns,
    Layout,
    NotAnExport,
    Part,
    RawRecord,
    Reading,
    values_of,
)
from srdesk.engine.records.importing.shares import Share, Tally
from srdesk.engine.records.importing.unknown_fields import Survey
from srdesk.engine.records.searches import Search

_CHUNK = 250
_SAMPLE = 50
_PROBLEMS_NAMED = 5
_IDENTIFIERS: tuple[Part, ...] = ("pmid", "doi")
_SAMPLED = 25  # of each chunk, for its database and its fields
# What a wrong encoding makes of another alphabet.
_ODD_RUN = re.compile("[\xa1-\u02ff\u2010-\u22ff]{6,}")
_ACCENTED = re.compile("[À-ÿ]")
# Inside a folder or ZIP, a file with such a name is not passed over when it cannot be read.
_NAMED_AS_EXPORT = re.compile(r"\.(?:ris|nbib|bib|enw|ciw|ovd|csv|tsv|xlsx?|xml|gz)$", re.I)


@dataclass(frozen=True)
class FilePreview:
    name: str
    path: Path
    sha256: str = ""
    format: str = ""
    search: Search = field(default_factory=Search)
    records: int = 0
    without_abstract: int = 0
    warnings: tuple[str, ...] = ()
    problem: str = ""  # why it cannot be imported
    passed_over: bool = False  # it lay in a folder or ZIP, and is no export
    columns: Columns | None = None
    remapped: frozenset[Part] = frozenset()  # the parts whose columns a person chose
    # If its rows are from several databases: each one's share, and each row's place in `split`.
    split: tuple[Share, ...] = ()
    share_of_row: bytes = field(default=b"", repr=False)
    # Compressed, since as objects the rows of a large export take gigabytes.
    packed: tuple[bytes, ...] = field(default=(), repr=False)

    @property
    def needs_columns(self) -> bool:
        return bool(self.problem and self.columns and not self.columns.layout.get("title"))

    @property
    def shares(self) -> tuple[Share, ...]:
        """One for each database that it is counted under."""
        return self.split or (Share(self.search, self.records, self.without_abstract),)

    def with_search(self, share: int, search: Search) -> "FilePreview":
        if not self.split:
            return replace(self, search=search)
        split = list(self.split)
        split[share] = split[share]._replace(search=search)
        return replace(self, split=tuple(split))

    def sample(self, share: int = 0) -> list[Citation]:
        """The first records of a share. Only the chunk in which it starts is unpacked."""
        if not self.packed:
            return []
        chunk = max(0, self.share_of_row.find(share)) // _CHUNK
        rows = pickle.loads(zlib.decompress(self.packed[chunk]))
        if self.split:
            shares = self.share_of_row[chunk * _CHUNK : (chunk + 1) * _CHUNK]
            rows = compress(rows, (each == share for each in shares))
        return [row.citation for row in islice(rows, _SAMPLE)]

    def rows(self) -> Iterator[Row]:
        for chunk in self.packed:
            yield from pickle.loads(zlib.decompress(chunk))


def preview_files(paths: Sequence[Path], progress: Progress | None = None) -> list[FilePreview]:
    """One preview for each file, also for those that cannot be read."""
    return [_preview(found, Reading(found.name), progress or Progress()) for found in gather(paths)]


def read_rows(path: Path, progress: Progress | None = None) -> list[Row]:
    """The rows of an export, or of all those in a folder or ZIP, without storing them."""
    files = preview_files([path], progress)
    refuse_unreadable(files)
    return [row for file in files for row in file.rows()]


def preview_of(name: str, citation: Citation, search: Search) -> FilePreview:
    """For a record that came from no file."""
    fields = (("title", citation.title), ("abstract", citation.abstract))
    return FilePreview(
        name,
        Path(name),
        sha256=hashlib.sha256(repr(citation).encode()).hexdigest(),
        format="csv",
        search=search,
        records=1,
        without_abstract=int(not citation.abstract),
        packed=(zlib.compress(pickle.dumps([Row(citation, fields)])),),
    )


def preview_of_hits(name: str, format_key: str, rows: Iterable[Row], search: Search) -> FilePreview:
    """For the rows that a service sent. Under another search string they are another import."""
    digest, packed = hashlib.sha256(repr((name, search.search_string)).encode()), []
    records = without_abstract = 0
    remaining = iter(rows)
    while chunk := list(islice(remaining, _CHUNK)):
        records += len(chunk)
        without_abstract += sum(not row.citation.abstract for row in chunk)
        packed.append(zlib.compress(pickle.dumps(chunk), level=1))
        digest.update(packed[-1])
    unread = FilePreview(name, Path(name), digest.hexdigest(), format_key, search)
    return replace(unread, records=records, without_abstract=without_abstract, packed=tuple(packed))


def refuse_unreadable(files: Sequence[FilePreview]) -> None:
    if problems := [each.problem for each in files if each.problem]:
        more = len(problems) - _PROBLEMS_NAMED
        others = f" {counted(more, 'other file')} cannot be read either." if more > 0 else ""
        raise UserError(f"{' '.join(problems[:_PROBLEMS_NAMED])}{others} Nothing was imported.")
    if all(each.passed_over for each in files):
        raise UserError("None of these files is a search export. Choose the exported files.")


def with_columns(
    earlier: FilePreview, layout: Layout, progress: Progress | None = None
) -> FilePreview:
    """Read a file again with the columns or tags that a person chose."""
    before = earlier.columns.layout if earlier.columns else {}
    changed = (part for part, names in layout.items() if list(names) != list(before.get(part, ())))
    reading = Reading(earlier.name, layout, earlier.remapped.union(changed))
    for found in gather([earlier.path]):
        if hashlib.sha256(found.content).hexdigest() == earlier.sha256:
            again = _preview(found._replace(name=earlier.name), reading, progress or Progress())
            if earlier.records and len(again.shares) == len(earlier.shares):
                for at, share in enumerate(earlier.shares):
                    again = again.with_search(at, share.search)
            return again
    raise UserError(f"{earlier.name} has changed or moved since it was read. Add it again.")


def _preview(found: Found, reading: Reading, progress: Progress) -> FilePreview:
    unread = FilePreview(
        found.name, found.path, problem=found.problem, passed_over=found.passed_over
    )
    if found.problem or found.passed_over:
        return unread
    progress.checkpoint(f"Reading {found.name}")
    unread = replace(unread, sha256=hashlib.sha256(found.content).hexdigest())
    try:
        return _read(unread, found.content, reading, progress)
    except UserError as error:
        beside = not (found.chosen or _NAMED_AS_EXPORT.search(found.name))
        if beside and isinstance(error, NotAnExport) and not reading.other_formats:
            return replace(unread, passed_over=True)
        problem = f"{error} {reading.other_formats}".strip()
        return replace(unread, problem=problem, columns=reading.columns)


def _read(unread: FilePreview, content: bytes, reading: Reading, progress: Progress) -> FilePreview:
    format_key, drafts, position = open_export(content, reading)
    packed: list[bytes] = []
    tally, survey = Tally(), Survey()
    records = without_abstract = 0
    while chunk := list(islice(drafts, _CHUNK)):
        for each in chunk if reading.remapped else ():
            _remap(each, reading)
        rows = [_checked_row(each, at, reading) for at, each in enumerate(chunk, records + 1)]
        records += len(rows)
        without_abstract += sum(not row.citation.abstract for row in rows)
        sampled = chunk[:: max(1, len(chunk) // _SAMPLED)]
        tally.note(chunk, rows, sampled)
        survey.note_rows([row.citation for row in rows])
        if survey.lacking or reading.remapped:
            survey.note_fields(sampled)
        packed.append(zlib.compress(pickle.dumps(rows), level=1))
        done, total = position() // 1024, len(content) // 1024
        progress.checkpoint(f"Reading {reading.name}, in kilobytes", done, total)
    if not records:
        raise UserError(f"{reading.name} holds no records. Check that the export finished.")
    database = tally.database(reading.name)
    search = Search(database, kind_of(database), search_string=reading.search_string)
    _warn_of_gaps(survey, search, reading)
    split, share_of_row = tally.split(reading.name, reading.search_string)
    return replace(
        unread,
        format=format_key,
        search=search,
        records=records,
        without_abstract=without_abstract,
        warnings=reading.warnings,
        columns=reading.columns,
        remapped=reading.remapped,
        split=split,
        share_of_row=share_of_row,
        packed=tuple(packed),
    )


def _remap(draft: RawRecord, reading: Reading) -> None:
    """A person's choice comes before whatever the reader made of the record."""
    for part in reading.remapped:
        names = (reading.chosen_layout or {}).get(part, ())
        if (given := values_of(draft.original, *names)) or not names:
            draft.parts[part] = given


def _warn_of_gaps(survey: Survey, search: Search, reading: Reading) -> None:
    # Trials have no authors, and what a person has chosen is not asked about again.
    settled = reading.remapped | ({"authors"} if search.kind == "register" else set())
    doubt = survey.doubt([part for part in survey.lacking if part not in settled])
    if "abstract" in survey.lacking:
        reading.warn("No record has an abstract. If the database has them, export with abstracts")
    if doubt:
        reading.warn(doubt)
    if reading.columns is None and (doubt or reading.remapped):
        found = survey.columns
        reading.columns = found._replace(layout=reading.chosen_layout or found.layout)


def _checked_row(draft: RawRecord, position: int, reading: Reading) -> Row:
    if position > limits.RECORDS_PER_FILE:
        raise UserError(
            f"{reading.name} holds more than {limits.RECORDS_PER_FILE:,} records, the limit for "
            "one file. Export the search in batches."
        )
    place = f"record {position}"
    if sum(len(value) for _, value in draft.original) > limits.RECORD_CHARACTERS:
        raise UserError(
            f"{reading.name}, {place} is longer than {limits.RECORD_CHARACTERS:,} characters, "
            "the limit. The file may be damaged: export it again."
        )
    row = clean(draft)
    citation = row.citation
    if not citation.title:
        reading.warn("Records without a title were kept", place)
    if "\ufffd" in citation.title or "\ufffd" in citation.abstract:
        reading.warn("Some characters are unreadable and show as \ufffd", place)
    texts = (citation.title, citation.abstract, "".join(citation.authors[:1]))
    if any(not text.isascii() and _is_garbled(text) for text in texts):
        reading.warn("Some text looks garbled; if it is, export the file again as UTF-8", place)
    if citation.year is None and draft.parts.get("year"):
        reading.warn("Dates without a four-digit year were left out", place)
    # Tools that have no number to give write 0.
    pmids, dois = (set(draft.parts.get(part, ())) - {"0"} for part in _IDENTIFIERS)
    if not citation.pmid and pmids:
        reading.warn("PMIDs that are not whole numbers were left out", place)
    if not citation.doi and any("/central/" not in each for each in dois):
        reading.warn("Values that are not DOIs were left out", place)
    return row


def _is_garbled(text: str) -> bool:
    return any(map(_ACCENTED.search, _ODD_RUN.findall(text)))
