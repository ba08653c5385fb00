"""EndNote's tagged text (.enw), which ACM and Google Scholar also write."""

import re
from collections.abc import Iterator
from typing import TextIO

from srdesk.engine.records.importing.formats import endnote_xml
from srdesk.engine.records.importing.formats.tagged import Syntax, scan
from srdesk.engine.records.importing.raw_record import Layout, RawRecord, Reading, draft, values_of

LAYOUT: Layout = {
    "title": ("%T", "%Q", "%!"),
    "abstract": ("%X",),
    "authors": ("%A",),
    "year": ("%D", "%8"),
    "doi": ("%R",),
    "journal": ("%J", "%B"),
    "volume": ("%V",),
    "issue": ("%N",),
    "pages": ("%P",),
    "types": ("%9",),
    "kind": ("%0",),
    "language": ("%G",),
    "keywords": ("%K",),
    "url": ("%U",),
    "origin": ("%~", "%W", "%M", "%U", "%I"),
    "database": ("%~",),
}
SIGNATURE = re.compile(r"^\W{0,3}%[0TA] .*\n+%\S ", re.MULTILINE)
_SYNTAX = Syntax(
    tag=re.compile(r"(%\S)(?:[ \t](.*)|$)"),
    once=("%0", "%T"),
    leading=("%0", "%T", "%A"),
    list_tags=("%A", "%K", "%U"),
    joiner="\n",
)


def read(stream: TextIO, reading: Reading) -> Iterator[RawRecord]:
    for fields in scan(stream, _SYNTAX, reading):
        made = draft(fields, LAYOUT)
        yield endnote_xml.completed(made, values_of(fields, "%M"), values_of(fields, "%Z"))
