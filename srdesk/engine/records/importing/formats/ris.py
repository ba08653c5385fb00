"""RIS in its dialects.

The lines are scanned here because rispy holds a whole file in memory, forgets the order of tags,
and runs two records together where an ER is missing.
"""

import re
from collections.abc import Iterator
from typing import TextIO

from srdesk.engine.records import values
from srdesk.engine.records.importing import publication_types
from srdesk.engine.records.importing.databases import MEDLINE_DATABASES, database_of
from srdesk.engine.records.importing.formats.tagged import NO_END, OpenRecord, numbered_lines
from srdesk.engine.records.importing.raw_record import (
    Fields,
    Layout,
    RawRecord,
    Reading,
    draft,
    values_of,
)

LAYOUT: Layout = {
    "title": ("TI", "T1", "CT", "TT", "ST", "BT"),
    "abstract": ("AB", "N2"),
    "authors": ("AU", "A1"),
    "year": ("PY", "Y1", "YR", "DA"),
    "doi": ("DO", "DI", "L3", "M3"),
    "pmid": ("PM",),
    "journal": ("JF", "T2", "JO", "JA", "J2", "J1", "JT", "SO", "BT"),
    "volume": ("VL", "VO"),
    "issue": ("IS", "CP"),
    "pages": ("SP",),
    "last_page": ("EP",),
    "article_number": ("C7",),
    "types": ("M3", "PT"),
    "kind": ("TY",),
    "language": ("LA",),
    "keywords": ("KW", "MH", "DE"),
    "url": ("UR", "L2", "L1", "LK"),
    "origin": ("DB", "DP", "AN", "UR", "L2"),
    "database": ("DB",),
}

SIGNATURE = re.compile(r"^\W{0,8}(?:TY\s{1,3}- *\w*|ER  -) *$", re.MULTILINE)
_TAG = re.compile(r"[ \t\ufeff]*([A-Z][A-Z0-9]|PMC?ID|DOI)  -(.*)", re.DOTALL)
# Prose can start with "UK - ", so one space makes a tag only in a record whose TY has just one.
_LOOSE_TAG = re.compile(r"[ \t\ufeff]*([A-Z][A-Z0-9])\s{0,3}-(?=\s|$)(.*)", re.DOTALL)
_START = re.compile(r"(?:\W{0,8}|ER +-\W*)TY(\s{0,3})-[ \xa0]*([A-Za-z ]{0,30})\W*")
_LONG_TAGS = {"PMID": "PM", "DOI": "DO", "PMCID": "C2"}
# An untagged line is another item under these, and more of the same text elsewhere.
_LIST_TAGS = frozenset(
    {"KW", "AU", "A1", "A2", "A3", "A4", "ED", "UR", "L1", "L2", "SN", "LA", "AD"}
)
_SUBSTANCE = frozenset({"TI", "T1", "AB", "N2", "AU", "A1", "DO"})
_TITLES = frozenset({"TI", "T1"})
_OVID_LINK = "Link to the Ovid Full Text"
_HEAD_CHARACTERS = 2**16
_LOOSE_START = re.compile(r"^\W{0,8}TY ?-", re.MULTILINE)

# Ovid's PsycINFO puts its subject classes where others put the type, and EBSCO the DOI.
_NOT_A_TYPE = re.compile(r"\[?[0-9]{4}\]?$|10\.[0-9]{4}")
_LABELLED_PMID = re.compile(r"(?:PUBMED|PMID|PubMed ID|MEDLINE|NLM):? ?[0-9]+")
_PMID_IN_NOTE = re.compile(r"(?:^|NLM UID: \w+\. )(?:PMID|PubMed ID): ?(?:NLM)?([0-9]+)", re.M)
# Where each database puts a bare PMID. The same tags hold other numbers elsewhere.
_PMID_TAGS = {"Scopus": ("C2",), "Embase": ("C5",)} | dict.fromkeys(MEDLINE_DATABASES, ("AN",))


def read(stream: TextIO, reading: Reading) -> Iterator[RawRecord]:
    last: RawRecord | None = None  # held back for the line after it, which names its database
    for found in _records(stream, reading):
        if isinstance(found, str):
            if last:
                last.parts.setdefault("origin", []).append(found)
            continue
        line, fields = found
        for own in _parted(fields):
            titles = [(tag, value) for tag, value in own if tag in _TITLES and value]
            if len(set(titles)) > len(dict(titles)):
                reading.warn("Two titles in one record, so perhaps two records", f"line {line}")
            elif len(own) < len(fields):
                reading.warn(NO_END, f"line {line}")
            if last:
                yield last
            last = _draft(own)
    if last:
        yield last


def _parted(fields: Fields) -> list[Fields]:
    """What stands before TY is the record's own, unless both parts have a title."""
    if fields[0][0] == "TY":
        return [fields]
    at = next((at for at, (tag, _) in enumerate(fields) if tag == "TY"), 0)
    before, after = ({tag for tag, _ in each} & _TITLES for each in (fields[:at], fields[at:]))
    return [fields[:at], fields[at:]] if before & after else [fields]


def _records(stream: TextIO, reading: Reading) -> Iterator[tuple[int, Fields] | str]:
    """Each record's first line and fields, and Ovid's links. Other text between them is left."""
    tag_pattern = _LOOSE_TAG if _LOOSE_START.search(stream.read(_HEAD_CHARACTERS)) else _TAG
    stream.seek(0)
    record, started, after_gap = OpenRecord(_LIST_TAGS), False, False
    skipped = skipped_from = 0
    for number, line in numbered_lines(stream):
        tagged = tag_pattern.match(line)
        start = _START.fullmatch(line) if "TY" in line[:16] else None
        if start or (tagged and tagged[1] == "TY"):
            if started:
                if not line.startswith("ER"):
                    reading.warn(NO_END, f"line {record.line}")
                yield record.close()
            if skipped:
                reading.skipped(skipped, skipped_from)
                skipped = 0
            started, tag_pattern = True, _LOOSE_TAG if start and start[1] != "  " else _TAG
            record.add(number, "TY", start[2] if start else line.partition("-")[2])
        elif tagged and tagged[1] == "ER" and not any(map(str.isalnum, tagged[2])):
            if not started and record.has_any(_SUBSTANCE):
                reading.warn("Records without a TY line were kept", f"line {record.line}")
                reading.skipped(skipped, skipped_from)
                started, skipped = True, 0
            closed = record.close()
            if started:
                yield closed
            started = False
        elif tagged and tagged[1] != "ER":
            tag = _LONG_TAGS.get(tagged[1], tagged[1])
            # With doubled line ends every line follows a gap, and an author is not a new record.
            if after_gap and started and tag == record.first_tag != record.last_tag:
                reading.warn(NO_END, f"line {record.line}")
                yield record.close()
                started = False
            record.add(number, tag, tagged[2])
        elif not started and not record.has_any(_SUBSTANCE):
            record.close()  # a stray tag after the last ER
            if line.startswith(_OVID_LINK):
                yield line.partition(":")[2].strip()
            elif not line.isspace():
                skipped, skipped_from = skipped + len(line), skipped_from if skipped else number
        elif line.rstrip() != "ER":
            record.extend(line)
        elif started and record.last_tag != "KW":
            yield record.close()
            started = False
        else:
            record.extend(line)  # the oestrogen receptor, as a keyword
        after_gap = not tagged and line.isspace()
    reading.skipped(skipped, skipped_from)
    if started or record.has_any(_SUBSTANCE):
        reading.warn(NO_END, f"line {record.line}")
        yield record.close()


def _draft(fields: Fields) -> RawRecord:
    made = draft(fields, LAYOUT)
    parts = made.parts
    notes = values_of(fields, "N1")
    stated = [name for name in parts.get("types", ()) if not _NOT_A_TYPE.search(name)]
    parts["types"] = stated + publication_types.types_in_notes(notes)
    parts["doi"] = [each for each in parts.get("doi", ()) if "10." in each]
    if "pmid" not in parts:
        parts["pmid"] = _pmids(fields, database_of(parts.get("origin", ())), notes)
    listed = parts.get("authors", [])
    if "VO" in dict(fields):  # IEEE Xplore, which can list every author twice
        parts["authors"] = list(dict.fromkeys(listed))
    return made


def _pmids(fields: Fields, database: str, notes: list[str]) -> list[str]:
    bare_in = ("ID", "AN") if database == "Ovid MEDLINE" else _PMID_TAGS.get(database, ())
    if database == "Ovid MEDLINE" and values_of(fields, "AN"):
        bare_in = ("AN",)  # after a pass through EndNote, ID is its record number
    return [
        *filter(_LABELLED_PMID.match, values_of(fields, "C2", "C3", "C5", "AN", "U1", "U2", "M1")),
        *filter(values.pmid, values_of(fields, *bare_in)),
        *(
            found
            for note in notes
            if "PM" in note or "PubMed" in note
            for found in _PMID_IN_NOTE.findall(note)
        ),
    ]
