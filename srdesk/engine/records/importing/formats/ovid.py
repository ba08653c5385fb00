"""Ovid's own layouts: tagged text, plain text and XML. Its Excel columns are the same tags."""

import re
from collections.abc import Iterator
from typing import TextIO

from srdesk.engine.records.importing.databases import MEDLINE_DATABASES, hosted_database
from srdesk.engine.records.importing.formats.markup import records, text_of
from srdesk.engine.records.importing.formats.tagged import Syntax, scan
from srdesk.engine.records.importing.raw_record import (
    Fields,
    Layout,
    Part,
    RawRecord,
    Reading,
    draft,
    values_of,
)

_LINK = "Link to the Ovid Full Text or citation"
# Tags, and the labels that plain text and XML give them, which differ between databases.
_NAMES: dict[Part, str] = {
    "title": "TI, Title, Chapter Title, OT, Original Title, BT, Book Title",
    "abstract": "AB, Abstract",
    "authors": "FA, Authors Full Name, AU, Authors, Author, Author(s), Author/Editor, "
    "CA, Corporate Author, Corporate/Institutional Author",
    "year": "YR, PY, Year of Publication, Publication Year, Year, "
    "DP, Date of Publication, Publication Date",
    "doi": "DO, DI, DOI, DOI Number, Digital Object Identifier",
    "pmid": "PM, PMID, PubMed ID",
    "journal": "JN, Journal Name, NJ, NLM Journal Name, JT",
    "volume": "VO, VI, Volume",
    "issue": "IP, Issue/Part, Issue",
    "pages": "PG, Page, Pages, Pagination",
    "types": "PT, DT, Publication Type, Document Type",
    "language": "LG, Language",
    "keywords": "KW, KF, MH, SH, DE, ID, Keyword, Keywords, Author Keywords, Keyword Heading, "
    "MeSH Subject Headings, Subject Headings, Key Concepts, Descriptors",
    "url": f"XL, UR, URL, {_LINK}",
    "database": "DB, Database",
}
LAYOUT: Layout = {part: names.split(", ") for part, names in _NAMES.items()}

TAGGED = re.compile(
    r"^\W{0,3}(?:<[0-9]+\.? ?>\s*\n *(?!TY)[A-Z][A-Z0-9]\s{1,2}[-–]|VN\s{1,2}[-–]\sOvid Tech)", re.M
)
PLAIN = re.compile(r"^\W{0,3}<[0-9]+>\s*\n[A-Z][A-Za-z ]{1,40}\n+[ \t\xa0]+\S", re.MULTILINE)
XML = re.compile(r"\A\s*<(?s:.{0,200}?)\bovidresults\b")

_BETWEEN = re.compile(r"\s*<[0-9]+\.? ?>$|Database(?:\(s\))?: |Search Strategy:")
_TAGGED_SYNTAX = Syntax(
    tag=re.compile(rf" {{0,2}}([A-Z][A-Z0-9](?= {{1,2}}-)|{_LINK}(?=:))(?: +-|:)(?: (.*)|$)"),
    once=("VN", "UI"),
    list_tags=("AU", "FA", "MH", "SH", "KW", "KF", "PT", "XL"),
    between=_BETWEEN,
)
_PLAIN_SYNTAX = Syntax(
    # Mail wraps a value into lines that are not indented, but only a label has such capitals.
    tag=re.compile(
        r"([A-Z][A-Za-z/()'-]+(?:,? (?:[A-Z(&][A-Za-z/()'-]*|of|to|the|or|and|in|for|citation))"
        r"{0,9})(?::$| [0-9]$|$|(?<=citation): (.*))"
    ),
    once=(),
    between=_BETWEEN,
    joiner="\n",
)
_HEAD_CHARACTERS = 2**16
_SEARCHED_DATABASE = re.compile(r"^\W{0,3}Database: ([^<,\n]+)(?:<[^>\n]*>)? *$", re.MULTILINE)
_STRATEGY = re.compile(r"^Search Strategy:\s*\n-*(.*?)^(?:\*{5}|<[0-9])", re.MULTILINE | re.DOTALL)

# PsycINFO says that a record has references, and Journals@Ovid glues the type to the title.
_TITLE_NOTE = re.compile(r" ?\[References\]\.?$|(?<=[.?!])\[[A-Z][A-Za-z ]{1,30}\]$")
_ROLE = re.compile(r" ?\[[^\[\]]*\]")
# Journals@Ovid follows a name with degrees and footnote marks. "Smith MD" has only initials.
_DEGREE = r"(?:MD|PhD|MSc|BSc|MPH|MBBS|RN|DrPH|PharmD|FRC[A-Z]+)\b"
_DEGREES = re.compile(rf"(?<=, )([^,]+?),? {_DEGREE}.*")
_ONLY_DEGREE = re.compile(rf"(?:{_DEGREE}|[A-Z]{{2,6}}\b)[\W0-9]*")
_FOOTNOTES = re.compile(r"(?<![ ,*+0-9])[ ,*+0-9]++$|(?<=[a-zß-ÿ])\.$")
# A source is the journal and then, as each database has it:
#   12(3):101-109, 2019 Apr.    Vol.12(3), 2019, pp. 101-109.
#   12(3) (pp 101-109), 2019.   v12 n3 p101-109 2019
_AFTER_JOURNAL = re.compile(r"[.;]\s+(?=[0-9(]|Vol\.|v[0-9]|Conference:|Date of Pub|pp\. )|\.?\s*$")
_VOLUME = re.compile(
    r"(?:^|Vol\. ?|\bv|\. )([0-9]+)(?: ?\((?!pp|no pag)([^()]*)\)| n([0-9-]+)|(?=:| \(| p|, [12]))"
)
_PAGES = re.compile(r"(?:\bpp[. ] ?|\bp(?=[0-9])|(?<=[0-9)]):)([A-Za-z]{0,3}[0-9]+\w*(?:-\w+)?)")


def read_tagged(stream: TextIO, reading: Reading) -> Iterator[RawRecord]:
    return _read_text(stream, reading, _TAGGED_SYNTAX)


def read_plain(stream: TextIO, reading: Reading) -> Iterator[RawRecord]:
    return _read_text(stream, reading, _PLAIN_SYNTAX)


def _read_text(stream: TextIO, reading: Reading, syntax: Syntax) -> Iterator[RawRecord]:
    head = stream.read(_HEAD_CHARACTERS)
    stream.seek(0)
    searched = set(_SEARCHED_DATABASE.findall(head))
    if strategy := _STRATEGY.search(head):
        reading.search_string = strategy[1].strip()
    for fields in scan(stream, syntax, reading):
        if not any(value for _, value in fields):
            continue  # a heading above the records
        made = draft(fields, LAYOUT)
        if len(searched) == 1 and "url" not in made.parts:
            made.parts.setdefault("database", list(searched))
        yield completed(made)


def read_xml(stream: TextIO, reading: Reading) -> Iterator[RawRecord]:
    for record in records(stream, reading.name, ("record",)):
        fields: Fields = [
            (field.get("L") or field.get("C", ""), value)
            for field in record.iterfind("F")
            for each in field.findall("D") or [field]
            if (value := " ".join(text_of(each).split()))
        ]
        yield completed(draft(fields, LAYOUT))


def completed(made: RawRecord) -> RawRecord:
    parts = made.parts
    # A spreadsheet's user may have retyped the tags in another case.
    fields = [(name.upper() if len(name) == 2 else name, value) for name, value in made.original]
    parts["origin"] = ["Ovid.", *parts.get("url", ())]
    parts["title"] = [_TITLE_NOTE.sub("", each) for each in parts.get("title", ())]
    parts["abstract"] = [each.removeprefix(": ") for each in parts.get("abstract", ())]
    parts["authors"] = [name for each in parts.get("authors", ()) for name in _names(each)]
    for part in ("types", "language", "keywords"):
        items = (item for each in parts.get(part, ()) for item in re.split(r"\.\s{2,}|\n", each))
        parts[part] = [item.replace("*", "").strip(" ./") for item in items]
    if hosted_database(parts) in MEDLINE_DATABASES:
        parts.setdefault("pmid", values_of(fields, "UI", "Unique Identifier"))
    for source in values_of(fields, "SO", "Source")[:1]:
        for part, value in _cited(" ".join(source.split())).items():
            if value and not parts.get(part):
                parts[part] = [value]
    if not parts.get("year"):
        parts["year"] = [each for each in values_of(fields, "Status") if "Ahead of Print" in each]
    return made


def _names(value: str) -> Iterator[str]:
    listed = _ROLE.sub("", value)
    # Names that stand side by side are wrapped anywhere, so a line end alone does not part them.
    gap = r"  +|(?<=\.)\n" if re.search(r"\S  +\S", listed) else "\n"
    for at, piece in enumerate(re.split(";" if ";" in listed else gap, listed)):
        name = " ".join(piece.split())
        if not (at and _ONLY_DEGREE.fullmatch(name)):
            yield _FOOTNOTES.sub("", _DEGREES.sub(r"\1", name))


def _cited(source: str) -> dict[Part, str]:
    journal, rest = _AFTER_JOURNAL.split(source, maxsplit=1)
    volume, pages = _VOLUME.search(rest), _PAGES.search(rest)
    # A page or a volume can look like a year.
    years = re.findall(r"\b(?:1[89]|20)[0-9]{2}\b(?!\()", _PAGES.sub("", rest))
    return {
        "journal": journal,
        "volume": volume[1] if volume else "",
        "issue": (volume[2] or volume[3] or "") if volume else "",
        "pages": pages[1] if pages else "",
        "year": years[-1] if years else "",
    }
