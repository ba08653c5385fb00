"""Which reader a file needs, by its content: extensions lie."""

import io
import re
from collections.abc import Callable, Iterator
from typing import NamedTuple, TextIO

from srdesk.engine.errors import UserError
from srdesk.engine.files import HEADER_WITHIN_ROWS, text_stream
from srdesk.engine.records.importing.find_files import ZIP_START
from srdesk.engine.records.importing.formats import (
    bibtex,
    columns,
    endnote_tagged,
    endnote_xml,
    medline,
    pubmed_xml,
    ris,
    table,
    web_of_science,
    workbook,
)
from srdesk.engine.records.importing.raw_record import NotAnExport, RawRecord, Reading

_HEAD_CHARACTERS = 2**18  # room for a long search strategy above the first record


class TextFormat(NamedTuple):
    key: str
    name: str
    signature: re.Pattern[str]
    read: Callable[[TextIO, Reading], Iterator[RawRecord]]


class Opened(NamedTuple):
    format: str
    drafts: Iterator[RawRecord]
    bytes_read: Callable[[], int]


_SIGNED = (
    TextFormat("pubmed-xml", "PubMed XML", pubmed_xml.SIGNATURE, pubmed_xml.read),
    TextFormat("endnote-xml", "EndNote XML", endnote_xml.SIGNATURE, endnote_xml.read),
    TextFormat("ris", "RIS", ris.SIGNATURE, ris.read),
    TextFormat("medline", "MEDLINE", medline.SIGNATURE, medline.read),
    TextFormat("wos", "Web of Science", web_of_science.SIGNATURE, web_of_science.read),
    TextFormat("endnote", "EndNote tagged", endnote_tagged.SIGNATURE, endnote_tagged.read),
    TextFormat("bibtex", "BibTeX", bibtex.SIGNATURE, bibtex.read),
)
_TABLE = TextFormat("csv", "Table", re.compile(""), table.read)
FORMAT_NAMES = {each.key: each.name for each in (*_SIGNED, _TABLE)} | {"xlsx": "Excel"}

# What people try that is no export, by its first bytes.
_OTHER_FILES = {
    rb"\xd0\xcf\x11\xe0": "is an old or protected Office file. Save it as .xlsx or CSV",
    rb"%PDF": "is a PDF, not a search export. Export the search as RIS",
    rb"\x1f\x8b|Rar!|7z\xbc\xaf": "is packed, but not as a ZIP. Unpack it first",
    rb"SQLite format": "is a library or review file. Export its references as RIS",
    rb"\{\\rtf": "is formatted text. Export the references as RIS",
    rb"(?i)\W{0,9}<(?:!doctype )?html": "is a web page. Sign in to the database and export again",
    rb"\s*[\[{]\s*[\[{\"]": "is JSON, which srdesk does not read. Export the search as RIS or CSV",
}


def open_export(content: bytes, reading: Reading) -> Opened:
    if content.startswith(ZIP_START):
        file = io.BytesIO(content)
        return Opened("xlsx", workbook.read(file, reading), file.tell)
    for start, cause in _OTHER_FILES.items():
        if re.match(start, content[:200]):
            raise NotAnExport(f"{reading.name} {cause}.")
    try:
        stream = text_stream(content, reading.name)
    except UserError as error:
        raise NotAnExport(str(error)) from None
    found = _recognise(stream.read(_HEAD_CHARACTERS), reading.name)
    stream.seek(0)
    return Opened(found.key, found.read(stream, reading), lambda: stream.buffer.tell())


def _recognise(head: str, name: str) -> TextFormat:
    """What comes first decides, since a record's notes can quote any other format."""
    signed = [(at.start(), each) for each in _SIGNED if (at := each.signature.search(head))]
    start, found = min(signed, key=lambda pair: pair[0], default=(0, _TABLE))
    if found is _TABLE and head.lstrip().startswith("<?xml"):
        raise NotAnExport(f"{name} is XML, but not PubMed's or EndNote's. Export it as RIS or CSV.")
    above = head[:start].split("\n")[:HEADER_WITHIN_ROWS]
    is_table = any(columns.header_score(re.split("[,;\t|]", line)) > 1 for line in above)
    return _TABLE if is_table else found
