"""EndNote XML, which Zotero and Mendeley also write."""

import re
from collections.abc import Iterator
from typing import TextIO
from xml.etree.ElementTree import Element

from srdesk.engine.records import values
from srdesk.engine.records.importing import publication_types
from srdesk.engine.records.importing.databases import MEDLINE_DATABASES, database_of
from srdesk.engine.records.importing.formats.markup import records, text_of
from srdesk.engine.records.importing.raw_record import Layout, RawRecord, Reading, draft, values_of

LAYOUT: Layout = {
    "title": ("title", "translated-title", "short-title"),
    "abstract": ("abstract",),
    "authors": ("authors",),
    "year": ("year", "date"),
    "doi": ("electronic-resource-num",),
    "journal": ("secondary-title", "full-title", "alt-title", "abbr-1"),
    "volume": ("volume",),
    "issue": ("number", "issue"),
    "pages": ("pages",),
    "article_number": ("custom7",),
    "types": ("work-type",),
    "kind": ("ref-type",),
    "language": ("language",),
    "keywords": ("keyword",),
    "url": ("related-urls", "web-urls"),
    "origin": ("remote-database-name", "remote-database-provider", "accession-num", "related-urls"),
    "database": ("remote-database-name",),
}
SIGNATURE = re.compile(r"\A\s*(?:<[?!][^<]*>\s*)*(?:<xml>\s*)?<records\b[^<]*(?:<record\b|</|\Z)")
# These say what they are only by the list that they stand in.
_NAMED_BY_PARENT = frozenset({"author", "url"})


def read(stream: TextIO, reading: Reading) -> Iterator[RawRecord]:
    for record in records(stream, reading.name, ("record",)):
        fields = [(name, value) for name, value in _fields(record) if value]
        accessions, notes = values_of(fields, "accession-num"), values_of(fields, "notes")
        yield completed(draft(fields, LAYOUT), accessions, notes)


def _fields(parent: Element) -> Iterator[tuple[str, str]]:
    for child in parent:
        if child.tag == "ref-type":
            yield child.tag, child.get("name", "")
        elif child.tag in _NAMED_BY_PARENT:
            yield parent.tag, text_of(child)
        elif (child.text or "").strip() or child.find("style") is not None:
            yield child.tag, text_of(child)
        else:
            yield from _fields(child)


def completed(made: RawRecord, accessions: list[str], notes: list[str]) -> RawRecord:
    """EndNote has no fields for PubMed's ID and types, and keeps them in others."""
    parts = made.parts
    is_medline = database_of(parts.get("origin", ())) in MEDLINE_DATABASES
    parts["pmid"] = [
        each for each in accessions if values.pmid(each) and (is_medline or not each[0].isdigit())
    ]
    parts["types"] = parts.get("types", []) + publication_types.types_in_notes(notes)
    return made
