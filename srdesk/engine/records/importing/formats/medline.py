"""MEDLINE, which PubMed calls its PubMed format and saves as .nbib."""

import re
from collections.abc import Iterator
from typing import TextIO

from srdesk.engine.records.importing.formats.tagged import Syntax, scan
from srdesk.engine.records.importing.raw_record import (
    Fields,
    Layout,
    RawRecord,
    Reading,
    draft,
    values_of,
)

LAYOUT: Layout = {
    "title": ("TI", "TT", "BTI"),
    "abstract": ("AB", "OAB"),
    "authors": ("FAU", "AU", "CN"),
    "year": ("DP", "DEP"),
    "doi": ("LID", "AID"),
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
    # ERIC's tags for book and journal numbers stand out of line.
    tag=re.compile(r"(?=.{4}-|E?IS[SB]N -)([A-Z]{2,5}) *-(?: (.*)|$)"),
    once=("OWN", "TI"),
    opening=("PMID",),
    leading=("OWN", "STAT", "TI"),
)


def read(stream: TextIO, reading: Reading) -> Iterator[RawRecord]:
    return map(drafted, scan(stream, _SYNTAX, reading))


def drafted(fields: Fields) -> RawRecord:
    made = draft(fields, LAYOUT)
    parts = made.parts
    person = "FAU" if values_of(fields, "FAU") else "AU"
    # A trailing comma marks an organisation.
    parts["authors"] = [
        value + "," * (tag == "CN") for tag, value in fields if tag in (person, "CN")
    ]
    identifiers = values_of(fields, "LID", "AID")
    parts["doi"] = [each for each in identifiers if each.endswith("[doi]") or "doi.org/" in each]
    parts["keywords"] = [each.replace("*", "") for each in parts.get("keywords", ())]
    # ERIC writes this format too.
    parts["origin"] = ["PubMed"] if "pmid" in parts else values_of(fields, "OWN")
    return made
