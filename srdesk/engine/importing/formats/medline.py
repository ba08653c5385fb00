"""MEDLINE, which PubMed calls its PubMed format and saves as .nbib."""

import re
from collections.abc import Iterator
from typing import TextIO

from srdesk.engine.importing.draft import Draft, Layout, Reading, draft, values_of
from srdesk.engine.importing.formats.tagged import Syntax, scan

LAYOUT: Layout = {
    "title": ("TI", "TT", "BTI"),
    "abstract": ("AB", "OAB"),
    "year": ("DP", "DEP"),
    "pmid": ("PMID",),
    "journal": ("JT", "TA", "BTI"),
    "volume": ("VI",),
    "issue": ("IP",),
    "pages": ("PG",),
    "types": ("PT",),
    "language": ("LA",),
    "keywords": ("MH", "OT"),
}
SIGNATURE = re.compile(r"^\W{0,3}(?:PMID- *[0-9]+|OWN - [A-Z]+|FAU - .*) *$", re.MULTILINE)
_SYNTAX = Syntax(
    tag=re.compile(r"(?=.{4}-)([A-Z]{2,4}) *-(?: (.*)|$)"), once=("TI",), opening=("PMID",)
)


def read(stream: TextIO, reading: Reading) -> Iterator[Draft]:
    for fields in scan(stream, _SYNTAX, reading):
        made = draft(fields, LAYOUT)
        parts = made.parts
        person = "FAU" if values_of(fields, "FAU") else "AU"
        parts["authors"] = values_of(fields, person, "CN")
        identifiers = values_of(fields, "LID", "AID")
        parts["doi"] = [each for each in identifiers if each.endswith("[doi]")]
        parts["keywords"] = [each.replace("*", "") for each in parts.get("keywords", ())]
        parts["origin"] = ["PubMed"]
        yield made
