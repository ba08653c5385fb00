"""EBSCOhost XML."""

import re
from collections.abc import Iterator
from typing import TextIO
from xml.etree.ElementTree import Element

from srdesk.engine.records.importing.formats.markup import records, text_of
from srdesk.engine.records.importing.raw_record import Layout, RawRecord, Reading, draft

LAYOUT: Layout = {
    "title": ("atl", "bkinfo btl", "dissinfo dtl"),
    "abstract": ("ab",),
    "authors": ("au", "bkinfo au"),
    "year": ("year", "dt"),
    "doi": ("ui doi",),
    "pmid": ("ui pmid",),
    "journal": ("jtl", "bkinfo btl"),
    "volume": ("vid",),
    "issue": ("iid",),
    "pages": ("ppf", "pages"),
    "types": ("doctype", "pubtype"),
    "language": ("language",),
    "keywords": ("su", "subj", "keyword"),
    "url": ("url", "plink"),
    "database": ("longDbName", "shortDbName"),
}
SIGNATURE = re.compile(r"\A\s*<(?s:.{0,2000}?)<rec\b[^<>]*>(?s:.{0,1000}?)<header\b")
# These have an author and a title of their own, beside those of the chapter.
_OTHER_WORKS = frozenset({"bkinfo", "dissinfo", "refInfo"})
_WITH_MARKUP = frozenset({"atl", "btl", "ab"})


def read(stream: TextIO, reading: Reading) -> Iterator[RawRecord]:
    for record in records(stream, reading.name, ("rec",)):
        made = draft([(name, value) for name, value in _fields(record, "") if value], LAYOUT)
        made.parts["origin"] = ["EBSCOhost"]
        first, count = (text_of(record.find(f".//artinfo/{tag}")) for tag in ("ppf", "ppct"))
        if re.fullmatch(r"[0-9]{1,6} [0-9]{1,4}", f"{first} {count}") and int(count):
            made.parts["last_page"] = [str(int(first) + int(count) - 1)]
        yield made


def _fields(parent: Element, work: str) -> Iterator[tuple[str, str]]:
    for child in parent:
        if child.tag in ("header", "dt"):
            yield from child.attrib.items()
        if len(child) and child.tag not in _WITH_MARKUP and not (child.text or "").strip():
            yield from _fields(child, f"{child.tag} " if child.tag in _OTHER_WORKS else work)
        else:
            kind = f" {child.get('type', '').lower()}".rstrip() if child.tag == "ui" else ""
            yield f"{work}{child.tag}{kind}", " ".join(filter(None, _texts(child)))


def _texts(element: Element) -> list[str]:
    """A subject's subheadings stand in elements of their own, with no space before them."""
    if element.tag in _WITH_MARKUP:
        return [text_of(element)]
    return [each.strip() for each in element.itertext()]
