"""From a reader's draft to the row that is stored: the same rules for every format."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import filterfalse
from typing import TypeVar

from srdesk.engine.model import Citation, Row, language_name
from srdesk.engine.records import values
from srdesk.engine.records.importing import publication_types
from srdesk.engine.records.importing.authors import authors, listed_items
from srdesk.engine.records.importing.raw_record import Part, RawRecord

T = TypeVar("T")

_LIST_SEPARATOR = re.compile(r"[;；|\n]")
_COMMA_OUTSIDE_BRACKETS = re.compile(r",\s*(?![^()]{0,200}\))")
_is_a_decision = values.DECISION_KEYWORD.fullmatch  # which must not reach a new reviewer
_NOTHING: Sequence[str] = ()


def clean(draft: RawRecord) -> Row:
    def given(part: Part) -> Sequence[str]:
        return draft.parts.get(part, _NOTHING)

    def first(part: Part) -> str:
        return draft.parts[part][0] if draft.parts.get(part) else ""

    links = given("url")
    citation = Citation(
        title=values.plain(first("title")),
        abstract=_joined_abstracts(given("abstract")),
        authors=authors(given("authors")),
        year=_first(values.year, given("year")),
        doi=_first(values.doi, given("doi")) or _first(values.doi_in_link, links) or "",
        pmid=_first(values.pmid, given("pmid")) or _first(values.pmid_in_link, links) or "",
        journal=values.plain(first("journal")),
        volume=values.number(first("volume")),
        issue=values.number(first("issue")),
        pages=values.pages(first("pages"), first("last_page"))
        or values.number(first("article_number")),
        types=_types(given("types"), values.plain(first("kind"))),
        language="; ".join(_distinct(map(language_name, _languages(given("language"))))),
        keywords=_distinct(filterfalse(_is_a_decision, _keywords(given("keywords")))),
        url=_first(values.url, links) or "",
    )
    original = tuple((name, values.storable(value)) for name, value in draft.original)
    return Row(citation, original)


def _first(read: Callable[[str], T], candidates: Sequence[str]) -> T | None:
    return next(filter(None, map(read, candidates)), None)


def _joined_abstracts(given: Sequence[str]) -> str:
    """A repeated abstract is a further paragraph or a translation, so none is left out."""
    return " ".join(_distinct(map(values.abstract, given)))


def _distinct(items: Iterable[str]) -> tuple[str, ...]:
    seen: dict[str, str] = {}
    for item in filter(None, items):
        seen.setdefault(item.casefold(), item)
    return tuple(seen.values())


def _items(given: Sequence[str]) -> Iterator[str]:
    for value in given:
        # An entity ends in a semicolon, so markup goes before the list is split.
        text = values.plain(value.replace("\n", ";"))
        yield from map(str.strip, listed_items(text) or _LIST_SEPARATOR.split(text))


def _languages(given: Sequence[str]) -> Iterator[str]:
    return (each.strip() for item in _items(given) for each in item.split(","))


def _keywords(given: Sequence[str]) -> Iterator[str]:
    """Commas also stand inside headings, as in "Carcinoma, Intraductal, Noninfiltrating"."""
    for value in given:
        items = list(_items([value]))
        if len(items) == 1 and value.count(",") >= (2 if len(given) == 1 else 4):
            items = _COMMA_OUTSIDE_BRACKETS.split(items[0])
        yield from items


def _types(given: Sequence[str], code: str) -> tuple[str, ...]:
    # Web of Science's workbook can give only its one-letter code as the type.
    named = (publication_types.kind(each) if len(each) == 1 else each for each in _items(given))
    stated, coarse = _distinct(named), publication_types.kind(code)
    # Databases call even a conference abstract JOUR, so that says nothing beside a real type.
    if stated and coarse == publication_types.JOURNAL_ARTICLE:
        return stated
    return _distinct((*stated, coarse))
