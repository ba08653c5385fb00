"""RefWorks tagged text, which CNKI, Wanfang and VIP also write."""

import re
from collections.abc import Iterator
from typing import TextIO

from srdesk.engine.records.importing.formats.tagged import Syntax, scan
from srdesk.engine.records.importing.raw_record import Layout, RawRecord, Reading, draft

LAYOUT: Layout = {
    "title": ("T1", "OT", "ST"),
    "abstract": ("AB",),
    "authors": ("A1",),
    "year": ("YR", "FD"),
    "doi": ("DO",),
    "pmid": ("PMID",),
    "journal": ("JF", "JO", "T2"),
    "volume": ("VO", "vo"),
    "issue": ("IS",),
    "pages": ("SP", "OP"),  # CNKI puts the whole range under "other pages"
    "last_page": ("EP", "OP"),
    "kind": ("RT",),
    "language": ("LA",),
    "keywords": ("K1",),
    "url": ("UL", "LK"),
    "origin": ("DS", "DB", "UL", "LK"),
}
SIGNATURE = re.compile(r"^\W{0,3}RT[ \t\xa0]+\w[^\n]{0,40}\n+[A-Z][A-Z0-9]\s", re.MULTILINE)
_UNREAD_TAGS = "SR ID NO ED PB PP T3 SN AV AD AN CL SF CN IP RD SL LL CR WT WV WP OL PMCID ER"
_TAGS = frozenset(_UNREAD_TAGS.split()).union(*LAYOUT.values())
_FONT_CODE = re.compile("[01]RW1S34RfeSDcfkexd09rT[0-4]")  # starts or ends bold, italics and so on
_SYNTAX = Syntax(
    tag=re.compile(r"([A-Z][A-Z0-9]|U1[0-5]|PMC?ID|vo)(?:[ \t](.*)|$)"),
    once=("RT",),
    list_tags=("A1", "K1"),
    # Nothing but two capitals marks a tag, and a line of an abstract can start "MR imaging".
    is_prose=lambda last, tag: last == "AB" and tag not in _TAGS and not tag[1].isdigit(),
)


def read(stream: TextIO, reading: Reading) -> Iterator[RawRecord]:
    for fields in scan(stream, _SYNTAX, reading):
        yield draft([(tag, _FONT_CODE.sub("", value)) for tag, value in fields], LAYOUT)
