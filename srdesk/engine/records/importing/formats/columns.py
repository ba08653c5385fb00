"""What the columns of a table mean, by the names that databases and screening tools give them."""

from collections.abc import Sequence

from srdesk.engine.model import letters
from srdesk.engine.records.importing.formats import web_of_science
from srdesk.engine.records.importing.raw_record import Layout, Part

# Best first. Names are compared by their letters and digits alone.
_NAMES: dict[Part, str] = {
    "title": "title, article title, document title, study title, item title, primary title, "
    "paper title, public title, brief title, official title, scientific title, titles, ti, t1, "
    "original title, titel, titre, titulo, titolo",
    "abstract": "abstract, abstract note, abstract text, abstracts, notes abstract, brief summary, "
    "summary, ab, n2, original abstract, detailed description, zusammenfassung, resumen, resumo",
    "authors": "author full names, authors, author, author names, author name, first authors, "
    "contributors, creators, af, au, a1, group authors, corporate author, first author, "
    "autor, autoren, autores, auteur, auteurs",
    "year": "year, publication year, published year, pub year, year published, "
    "year of publication, py, y1, publication date, date of publication, date published, "
    "pub date, published, cover date, date, early access date, jahr, annee, ano",
    "doi": "doi, dois, item doi, digital object identifier, doi link, doi url, di, do",
    "pmid": "pmid, pubmed id, medline pmid, pubmed, pm",
    "journal": "journal, source title, journal title, journal name, publication title, "
    "journal book, secondary title, pub title, periodical, container title, venue, publication, "
    "book title, jf, t2, jo, so, alternate title3, alternate title1, source, zeitschrift, revista",
    "volume": "volume, vol, journal volume, vl",
    "issue": "issue, journal issue, issue number, number, is",
    "pages": "pages, page range, pagination, page start, start page, first page, page, sp, bp",
    "last_page": "page end, end page, last page, ep",
    "article_number": "art no, article number",
    "types": "document type, publication type, publication types, doctype, doctypes, type, "
    "type of work, article type, content type, study type, dt",
    "kind": "item type, type of reference, reference type, entry type, document identifier, ty",
    "language": "language, languages, language of original document, article language, la",
    "keywords": "keywords, keyword, author keywords, index keywords, keywords plus, mesh terms, "
    "mesh, subjects, subject terms, manual tags, automatic tags, ieee terms, conditions, "
    "condition, interventions, intervention, emtree drug index terms major focus, "
    "emtree medical index terms major focus, emtree drug index terms, "
    "emtree medical index terms, kw, de",
    "url": "url, urls, link, study url, article url, document url, embase link, plink, pdf link, "
    "web address, full text link, ur",
    "origin": "name of database, database, long db name, library catalog, eid, central id, "
    "ut unique wos id, url, link, embase link, plink, pdf link",
}
_KEYS = {part: [letters(name) for name in names.split(",")] for part, names in _NAMES.items()}
_PART_OF = {key: part for part, keys in _KEYS.items() for key in keys}
# A later name means something else where an earlier one is present: "Source" is the journal in
# Cochrane's tables, but the word "Scopus" in Scopus's.
_ONE_COLUMN: tuple[Part, ...] = ("journal", "issue", "types")
_LONGEST_NAME = 60

# A column that only one database writes.
_TELLTALES = {
    "nctnumber": "ClinicalTrials.gov",
    "nihmsid": "PubMed",
    "pui": "Embase",
    "embaseaccessionid": "Embase",
    "ieeeterms": "IEEE Xplore",
    "trialid": "WHO ICTRP",
}


def key(name: str) -> str:
    return letters(name) if len(name) <= _LONGEST_NAME else ""


def header_score(cells: Sequence[str]) -> int:
    """How many parts of a citation a row names. One alone may be chance, unless it is the title."""
    parts = {_PART_OF.get(key(cell)) for cell in cells} - {None}
    return len(parts) if len(parts) > 1 or "title" in parts else 0


def layout_for(header: Sequence[str]) -> Layout:
    by_tag = {name.upper(): name for name in header}
    if {"TI", "UT"} <= set(by_tag) or {"PT", "AU", "TI", "SO"} <= set(by_tag):
        known = web_of_science.LAYOUT.items()
        return {part: [by_tag[tag] for tag in tags if tag in by_tag] for part, tags in known}
    by_key = {key(name): name for name in reversed(header)}
    layout: dict[Part, Sequence[str]] = {}
    for part, keys in _KEYS.items():
        if present := [by_key[each] for each in keys if each in by_key]:
            layout[part] = present[:1] if part in _ONE_COLUMN else present
    return layout


def telltale_database(header: Sequence[str]) -> str:
    return next((_TELLTALES[key(name)] for name in header if key(name) in _TELLTALES), "")
