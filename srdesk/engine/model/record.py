"""Sources, which are imported rows, and the records that they combine into."""

import re
from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

from srdesk.engine.model.entries import Fact

ImportKind = Literal["database", "register", "website", "organisation", "citation search"]

# Whose version of a field a record shows, best first. "MEDLINE" also covers "Ovid MEDLINE".
PREFERRED_DATABASES = ("pubmed", "medline", "embase", "cochrane", "scopus", "web of science")

_RECORD_ID = re.compile(r"R([0-9]{5,12})", re.IGNORECASE)


def format_id(record: int) -> str:
    return f"R{record:05d}"


def parse_id(text: str) -> int | None:
    match = _RECORD_ID.fullmatch(text.strip())
    return int(match[1]) if match else None


class Citation(NamedTuple):
    """What screening needs to know of a publication. Absent values are empty."""

    title: str = ""
    abstract: str = ""
    authors: tuple[str, ...] = ()  # "Family, Given", or an organisation's name
    year: int | None = None
    doi: str = ""  # bare and lower-case
    pmid: str = ""
    journal: str = ""
    volume: str = ""
    issue: str = ""
    pages: str = ""
    types: tuple[str, ...] = ()
    language: str = ""
    keywords: tuple[str, ...] = ()
    url: str = ""


class Row(NamedTuple):
    """One row of an export, as every reader gives it."""

    citation: Citation
    original: tuple[tuple[str, str], ...]  # (tag or column, value), repeats included


class Source(NamedTuple):
    id: int
    import_id: int  # the ledger entry of its FileImported
    position: int  # in its file, from 1
    citation: Citation


class Record(NamedTuple):
    id: int
    citation: Citation
    sources: tuple[Source, ...]
    databases: tuple[str, ...]  # one for each source
    lead_source: int  # whose text is shown, and so which source a vote stays with
    corrected: tuple[str, ...] = ()  # the fields of `citation` that a person has changed
    fetched: str = ""  # the service and the date, if the abstract was looked up


class SearchDetails(Fact):
    """What a person says about the search behind an import. The latest one stands."""

    KIND = "search_details"

    import_id: int
    database: str
    kind: ImportKind = "database"
    search_date: str = ""
    search_string: str = ""
    reported_hits: int | None = None


class FileImported(Fact):
    KIND = "file_imported"

    file: str
    sha256: str
    format: str  # "ris" promises that the rows' original fields are RIS tags
    rows: int
    without_abstract: int


class ImportUndone(Fact):
    KIND = "import_undone"

    import_id: int


def database_rank(database: str) -> int:
    name = database.casefold()
    ranks = (rank for rank, known in enumerate(PREFERRED_DATABASES) if known in name)
    return next(ranks, len(PREFERRED_DATABASES))


def combine(record: int, sources: Sequence[Source], databases: Sequence[str]) -> Record:
    """The longest abstract, every publication type, and the rest from the preferred database."""
    if len(sources) == 1:
        return Record(record, sources[0].citation, tuple(sources), tuple(databases), sources[0].id)
    by_preference = sorted(
        zip(sources, databases, strict=True), key=lambda pair: (database_rank(pair[1]), pair[0].id)
    )
    preferred = [source for source, _ in by_preference]
    citations = [source.citation for source in preferred]
    first_given: list[Any] = [
        next((value for value in values if value), values[0])
        for values in zip(*citations, strict=True)
    ]
    lead = max(preferred, key=lambda each: (len(each.citation.abstract), bool(each.citation.title)))
    types: dict[str, str] = {}
    for citation in citations:
        for name in citation.types:
            types.setdefault(name.casefold(), name)
    shown = Citation(*first_given)._replace(
        abstract=lead.citation.abstract, types=tuple(types.values())
    )
    return Record(record, shown, tuple(sources), tuple(databases), lead.id)
