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
    csl_json,
    ebsco_xml,
    endnote_tagged,
    endnote_xml,
    html_table,
    labelled,
    medline,
    ovid,
    pubmed_xml,
    refworks,
    ris,
    table,
    table_shape,
    trial_registers,
    web_of_science,
    workbook,
)
from srdesk.engine.records.importing.joined_files import Sought, other_formats
from srdesk.engine.records.importing.raw_record import NotAnExport, RawRecord, Reading
from srdesk.engine.records.importing.unread_formats import refuse_by_start, refuse_by_text

_HEAD_CHARACTERS = 2**18  # room for a long search strategy above the first record
_TITLE_ROWS = 5
_TAG_OR_STRATEGY = re.compile(r"\W{0,3}[A-Z][A-Z0-9]\s+-\s|.*\[mp=")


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
    TextFormat("ebsco-xml", "EBSCO XML", ebsco_xml.SIGNATURE, ebsco_xml.read),
    TextFormat("ovid-xml", "Ovid XML", ovid.XML, ovid.read_xml),
    TextFormat("ictrp-xml", "ICTRP XML", trial_registers.ICTRP_XML, trial_registers.read_ictrp),
    TextFormat(
        "clinicaltrials-json",
        "Trials JSON",
        trial_registers.CLINICALTRIALS_JSON,
        trial_registers.read_clinicaltrials,
    ),
    TextFormat("csl-json", "CSL-JSON", csl_json.SIGNATURE, csl_json.read),
    TextFormat("ris", "RIS", ris.SIGNATURE, ris.read),
    TextFormat("medline", "MEDLINE", medline.SIGNATURE, medline.read),
    TextFormat("wos", "Web of Science", web_of_science.SIGNATURE, web_of_science.read),
    TextFormat("endnote", "EndNote tagged", endnote_tagged.SIGNATURE, endnote_tagged.read),
    TextFormat("ovid", "Ovid tagged", ovid.TAGGED, ovid.read_tagged),
    TextFormat("ovid-text", "Ovid text", ovid.PLAIN, ovid.read_plain),
    TextFormat("refworks", "RefWorks", refworks.SIGNATURE, refworks.read),
    TextFormat("noteexpress", "NoteExpress", labelled.NOTEEXPRESS, labelled.read_noteexpress),
    TextFormat("cnki", "CNKI text", labelled.CNKI, labelled.read_cnki),
    TextFormat("bibtex", "BibTeX", bibtex.SIGNATURE, bibtex.read),
    TextFormat("html", "HTML table", html_table.SIGNATURE, html_table.read),
)
_TABLE = TextFormat("csv", "Table", re.compile(""), table.read)
_XML_MARK = r"<(?:\?xml|xml>|records|PubmedArticleSet|!DOCTYPE|!doctype|html|HTML|table)"
# How a line can start if a format does. The others are XML or HTML.
_MARKS = {
    "clinicaltrials-json": r"[\[{]",
    "csl-json": r"[\[{]",
    "ris": "TY",
    "medline": "PMID-|OWN -|FAU -",
    "wos": r"FN |PT [A-Z]\s",
    "endnote": "%[0TA] ",
    "ovid": r"<[0-9]|VN\s",
    "ovid-text": "<[0-9]",
    "refworks": r"RT\s",
    "noteexpress": r"\{",
    "cnki": "SrcDatabase-|Title-",
    "bibtex": "@",
}
_A_TABLE = Sought(
    "a table",
    r"[^\r\n][^\n,;\t=-]{0,40}+[,;\t][^ ]",
    lambda text: table_shape.is_a_header([text.partition("\n")[0]]),
)
_WORKBOOKS = {
    ZIP_START: ("xlsx", workbook.read_xlsx),
    workbook.XLS_START: ("xls", workbook.read_xls),
}
FORMAT_NAMES = {each.key: each.name for each in (*_SIGNED, _TABLE)} | {
    key: "Excel" for key, _ in _WORKBOOKS.values()
}


def open_export(content: bytes, reading: Reading) -> Opened:
    if content[:4] in _WORKBOOKS:
        (key, read), file = _WORKBOOKS[content[:4]], io.BytesIO(content)
        return Opened(key, read(file, reading), file.tell)
    refuse_by_start(content, reading.name)
    try:
        stream = text_stream(content, reading.name)
    except UserError as error:
        raise NotAnExport(str(error)) from None
    found = _recognise(stream.read(_HEAD_CHARACTERS), reading.name)
    _look_for_other_formats(content, stream.encoding, found, reading)
    stream.seek(0)
    return Opened(found.key, found.read(stream, reading), lambda: stream.buffer.tell())


def _recognise(head: str, name: str) -> TextFormat:
    """What comes first decides, since a record's notes can quote any other format."""
    signed = [(at.start(), each) for each in _SIGNED if (at := each.signature.search(head))]
    start, found = min(signed, key=lambda pair: pair[0], default=(len(head), _TABLE))
    above = head[:start].split("\n", HEADER_WITHIN_ROWS)[:HEADER_WITHIN_ROWS]
    if found is _TABLE:
        if not _has_header(above[:_TITLE_ROWS]) or head.lstrip()[:1] in "<[{":
            refuse_by_text(head, name)
        return _TABLE
    return _TABLE if _has_header(above) else found


def _look_for_other_formats(
    content: bytes, encoding: str, own: TextFormat, reading: Reading
) -> None:
    """They draw only a warning, since they too may be quoted in a note."""
    # One kind of XML or JSON can look like another, and their readers refuse a second document.
    alike = _MARKS.get(own.key, _XML_MARK) if own is not _TABLE else ""
    marks = ((each, _MARKS.get(each.key, _XML_MARK)) for each in _SIGNED)
    sought = [
        Sought(each.name, mark, each.signature.match) for each, mark in marks if mark != alike
    ]
    found = other_formats(content, encoding, sought if own is _TABLE else [*sought, _A_TABLE])
    if places := ", ".join(f"{name} at line {line}" for name, line in found):
        reading.other_formats = (
            f"It also holds another format, whose records may be missing: {places}. "
            "If exports were joined, add each by itself."
        )


def _has_header(lines: list[str]) -> bool:
    """An abstract or a search strategy can also say "title, abstract, keywords"."""
    return any(columns.is_header(line) and not _TAG_OR_STRATEGY.match(line) for line in lines)
