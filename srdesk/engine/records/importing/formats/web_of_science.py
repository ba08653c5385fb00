"""Web of Science plain text. Its tab-delimited tables have the same tags as their header."""

import re
from collections.abc import Iterator
from typing import TextIO

from srdesk.engine.records.importing.formats.tagged import Syntax, scan
from srdesk.engine.records.importing.raw_record import Layout, RawRecord, Reading, draft

LAYOUT: Layout = {
    "title": ("TI", "FT"),
    "abstract": ("AB",),
    "authors": ("AF", "AU", "CA", "GP", "BF", "BA"),
    "year": ("PY", "PD", "EA"),
    "doi": ("DI",),
    "pmid": ("PM",),
    "journal": ("SO", "JI", "J9", "CT"),
    "volume": ("VL",),
    "issue": ("IS",),
    "pages": ("BP", "PS"),
    "last_page": ("EP",),
    "article_number": ("AR",),
    "types": ("DT",),
    "kind": ("PT",),
    "language": ("LA",),
    "keywords": ("DE", "ID"),
    "origin": ("UT",),
}
SIGNATURE = re.compile(r"^FN .*\n+VR [0-9]|^PT [A-Z] *\n+[A-Z][A-Z0-9] [^ -]", re.MULTILINE)
_SYNTAX = Syntax(
    tag=re.compile(r"([A-Z][A-Z0-9])(?: (.*)|$)"),
    once=("TI",),
    opening=("PT",),
    list_tags=("AU", "AF", "BA", "BF", "BE", "CA", "GP", "C1", "CR"),
    end="ER",
    between=re.compile(r"FN |VR [0-9]|EF\b"),
)


def read(stream: TextIO, reading: Reading) -> Iterator[RawRecord]:
    # OpenAlex writes this format too, and says so in the first line.
    platform = "OpenAlex" if "FN OpenAlex" in stream.readline() else "Web of Science"
    stream.seek(0)
    for fields in scan(stream, _SYNTAX, reading):
        made = draft(fields, LAYOUT)
        # A MEDLINE record found through the platform still counts as found there.
        made.parts.setdefault("origin", []).append(platform)
        yield made
