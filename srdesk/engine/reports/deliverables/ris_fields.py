"""A record's bibliographic fields as RIS tags, whatever format its sources came in."""

import re
from collections.abc import Iterator, Sequence

from rispy.config import TYPE_OF_REFERENCE_MAPPING

from srdesk.engine.model import Citation, Ledger, Record, Source, letters
from srdesk.engine.records import DECISION_KEYWORD, plain
from srdesk.engine.store import Review, original_fields

Fields = list[tuple[str, str]]

_TAG = re.compile(r"[A-Z][A-Z0-9]")
# Tags that say the same thing, so that a gap is not filled twice.
_SAME_AS = {"JF": "T2", "JO": "T2", "JT": "T2", "VO": "VL", "CP": "IS", "EP": "SP"}
# Written from the cleaned citation, in the one form that reference managers agree on.
_AUTHOR_TAGS = frozenset({"AU", "A1"})
_REWRITTEN = _AUTHOR_TAGS | {"TY", "TI", "T1", "AB", "N2", "PY", "DO", "ER"}
_CORRECTED_TAGS = {
    "title": ("TI", "T1"),
    "abstract": ("AB", "N2"),
    "year": ("PY", "Y1", "DA"),
    "doi": ("DO",),
    "language": ("LA",),
}
_OURS = frozenset({"ID", "LB"})
# What an earlier export wrote. It would contradict today's decision.
_OUR_MARK = re.compile(rf"{DECISION_KEYWORD.pattern}$|srdesk R\d{{5,}} \|")
_TYPES = (
    ("CHAP", re.compile(r"book (?:section|chapter)", re.I)),
    ("BOOK", re.compile(r"^book$", re.I)),
    ("THES", re.compile(r"\b(?:thes[ie]s|dissertations?)\b|学位论文", re.I)),
    ("RPRT", re.compile(r"^(?:technical )?report$", re.I)),
    ("PAT", re.compile(r"^patent$", re.I)),
    ("ELEC", re.compile(r"^web page$", re.I)),
)
_MEETING = re.compile(r"\b(?:conference|congress|meeting|symposium|workshop)", re.I)
_FULL_PAPER = re.compile(r"(?:conference|proceedings?) (?:paper|proceedings)|conferences$", re.I)
_ARTICLE = re.compile(r"(?:journal )?article", re.I)
# Fields of other formats that RIS has a tag for, by their letters.
_NAMED_TAGS = {
    name: tag
    for tag, names in {
        "SN": "sn issn isbn issnisbn eissn",
        "AD": "ad c1 affiliation affiliations addresses authaddress authoraddress",
        "PB": "pb pu publisher",
        "CY": "pl address publocation",
        "J2": "ta j9 journalabbreviation abbreviatedsourcetitle isoabbreviation",
        "AN": "accessionnum accessionnumber ut eid",
        "C2": "pmc pmcid",
    }.items()
    for name in names.split()
}
_LIST_TAGS = frozenset({"KW", "A2", "A3", "A4", "ED", "UR", "L1", "L2"})
_PAGE_RANGE = re.compile(r"(\w+)-(\w+)")
_DISTINCTIVE_LETTERS = 20


def bibliographic_fields(review: Review, ledger: Ledger, record: Record) -> Fields:
    """The richest source's own fields, TY first, with gaps filled from the others."""
    converted = [(source, _converted(review, ledger, source, record)) for source in record.sources]
    converted.sort(key=lambda pair: -len({tag for tag, _ in pair[1]}))
    fields, *others = (own for _, own in converted)
    for other in others:
        present = {_SAME_AS.get(tag, tag) for tag, _ in fields}
        fields += [field for field in other if _SAME_AS.get(field[0], field[0]) not in present]
    link = f"https://pubmed.ncbi.nlm.nih.gov/{record.citation.pmid}/"
    if record.citation.pmid and ("UR", link) not in fields:
        fields.append(("UR", link))
    if record.fetched:
        fields.append(("N1", f"The abstract was fetched from {record.fetched}."))
    return fields


def _converted(review: Review, ledger: Ledger, source: Source, record: Record) -> Fields:
    imported = ledger.imports[source.import_id]
    # The abstract is the one that was screened, whichever source is the richest.
    keywords = tuple(each for each in source.citation.keywords if not _OUR_MARK.match(each))
    shown = {name: getattr(record.citation, name) for name in ("abstract", *record.corrected)}
    cited = source.citation._replace(**shown, keywords=keywords)
    original = [
        (name, value)
        for name, value in original_fields(review, source.id)
        if value.strip()
        and not _OUR_MARK.match(value)
        and not _was_corrected(name, value, source.citation, record)
    ]
    kept: Fields = []
    homeless: Fields = []
    kind = _kind(cited)
    for name, value in original:
        if imported.file.format != "ris":
            tag = _NAMED_TAGS.get(letters(name))
            (kept if tag else homeless).append((tag or name, value))
        elif name == "TY" and value in TYPE_OF_REFERENCE_MAPPING:
            kind = value
        elif name in _REWRITTEN or name in _OURS or not _TAG.fullmatch(name):
            if not (name in _AUTHOR_TAGS and cited.authors):
                homeless.append((name, value))
        else:
            kept += (
                (name, item) for item in (value.split("\n") if name in _LIST_TAGS else [value])
            )

    present = {_SAME_AS.get(tag, tag) for tag, _ in kept}
    from_citation = [*_citation_fields(cited), ("DB", imported.search.database)]
    fields = [
        ("TY", kind),
        *(
            each
            for each in from_citation
            if each[1] and _SAME_AS.get(each[0], each[0]) not in present
        ),
        *kept,
    ]
    if left := _not_yet_written(homeless, fields, source.citation):
        rest = " | ".join(f"{name}: {value}" for name, value in left)
        fields.append(("N1", f"Other fields in {imported.file.file}: {rest}"))
    return fields


def _was_corrected(name: str, value: str, own: Citation, record: Record) -> bool:
    """A reference manager might prefer the old value to the one that a person put right."""
    for field in record.corrected:
        old = str(getattr(own, field) or "")
        if name in _CORRECTED_TAGS.get(field, ()):
            return True
        if old and field in ("doi", "pmid") and re.search(rf"\b{re.escape(old)}\b", value, re.I):
            return True
        if old and field != "year" and letters(value) == letters(old):
            return True
    return False


def _kind(cited: Citation) -> str:
    for code, pattern in _TYPES:
        if any(map(pattern.search, cited.types)):
            return code
    return "CONF" if _in_proceedings(cited) else "JOUR"


def _in_proceedings(cited: Citation) -> bool:
    """Under CONF, T2 is the conference's name. What a journal printed of a meeting stays JOUR."""
    full_paper = any(map(_FULL_PAPER.search, cited.types))
    if not (full_paper or any(map(_MEETING.search, cited.types))):
        return False
    # Embase follows a journal's name with ". Conference: " and the meeting's.
    venue = cited.journal.partition(". Conference:")[0]
    if not venue or _MEETING.search(venue):
        return True
    return full_paper and not (cited.issue or any(map(_ARTICLE.fullmatch, cited.types)))


def _citation_fields(cited: Citation) -> Iterator[tuple[str, str]]:
    yield "TI", cited.title
    # Without its closing comma, EndNote would read an organisation as a person.
    yield from (("AU", name if "," in name else f"{name},") for name in cited.authors)
    yield "PY", str(cited.year or "")
    yield "T2", cited.journal
    yield "VL", cited.volume
    yield "IS", cited.issue
    span = _PAGE_RANGE.fullmatch(cited.pages)
    yield from zip(("SP", "EP"), span.groups() if span else (cited.pages,), strict=False)
    yield "AB", cited.abstract
    yield "DO", cited.doi
    yield "AN", cited.pmid
    yield "UR", cited.url
    yield "LA", cited.language
    yield "M3", "; ".join(cited.types)
    yield from (("KW", keyword) for keyword in cited.keywords)


def _not_yet_written(homeless: Fields, fields: Sequence[tuple[str, str]], own: Citation) -> Fields:
    exact = {own.abstract, own.pages, *own.authors, *own.types, *(value for _, value in fields)}
    if not (left := [(name, value) for name, value in homeless if value not in exact]):
        return []
    written = [letters(value) for value in (*own.authors, own.abstract, *(v for _, v in fields))]
    together = "".join(written)

    def is_written(value: str) -> bool:
        bare = letters(plain(value))
        return bare in (together if len(bare) >= _DISTINCTIVE_LETTERS else written)

    return [(name, value) for name, value in left if not is_written(value)]
