"""OpenAlex: works by DOI, and the works that one cites or is cited by."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple
from urllib.parse import quote

from srdesk.engine.lookup.client import Client
from srdesk.engine.lookup.services import OPENALEX
from srdesk.engine.lookup.transport import Failed, Refused, web_host
from srdesk.engine.lookup.works import (
    VERSION_NAMES,
    Copy,
    Listed,
    Version,
    Work,
    json_object,
    list_at,
    text_at,
    value_at,
)
from srdesk.engine.model import Finding, Row
from srdesk.engine.records.importing.cleaning import clean
from srdesk.engine.records.importing.raw_record import Part, RawRecord

MOST_HITS = 50_000  # for one filter
_PER_PAGE = 100  # and the most values in a filter
_FILTER_BYTES = 3500  # the whole address must stay under 4,094, with the fields and a cursor
_NOT_FOR_A_FILTER = re.compile(r"[,|+]")

# Which fields to ask for. The first tell whether a work is the record's.
FOR_IDENTITY = "id,doi,ids,title,publication_year,biblio,type"
FOR_ABSTRACTS = f"{FOR_IDENTITY},abstract_inverted_index"
FOR_RETRACTIONS = f"{FOR_IDENTITY},is_retracted"
FOR_PDFS = f"{FOR_IDENTITY},best_oa_location,locations"
_FOR_IMPORT = f"{FOR_ABSTRACTS},is_retracted,authorships,primary_location,language"

_WORK_ID = re.compile(r"(?:https://openalex\.org/)?(W[0-9]+)")
_PMCID = re.compile(r"(?:/pmc/articles/(?:PMC)?|\bPMC)([0-9]{1,12})\b", re.IGNORECASE)
_TYPES = {"article": "Journal Article", "book-chapter": "Book Section", "dissertation": "Thesis"}


class _Page(NamedTuple):
    announced: int
    works: list[Work]
    next_cursor: str


class Hits(NamedTuple):
    announced: int
    works: list[Work]


def read_page(body: bytes) -> _Page:
    page = _answer(body)
    announced = value_at(page, "meta", "count")
    if not isinstance(announced, int) or not isinstance(page.get("results"), list):
        raise ValueError("no list of works")
    works = [work for each in list_at(page, "results") if (work := _work(each))]
    return _Page(announced, works, text_at(page, "meta", "next_cursor"))


def read_work(body: bytes) -> Work:
    if not (work := _work(_answer(body))):
        raise ValueError("no work")
    return work


def _answer(body: bytes) -> dict[str, object]:
    if (data := json_object(body)).get("error"):
        raise Failed(f"OpenAlex reported an error: {data.get('message') or data['error']}")
    return data


def _work(data: object) -> Work | None:
    if not (named := _WORK_ID.fullmatch(text_at(data, "id"))):
        return None
    places = [value_at(data, "best_oa_location"), *list_at(data, "locations")]
    pages = [text_at(data, "ids", "pmcid"), *(text_at(each, "landing_page_url") for each in places)]
    in_pmc = next(filter(None, map(_PMCID.search, pages)), None)
    is_open = [each for each in places if value_at(each, "is_oa") is not False]
    copies = {copy.link: copy for each in is_open if (copy := _copy(each)).link}
    open_page = text_at(data, "best_oa_location", "landing_page_url")
    return Work(
        _row(data),
        retraction=_retraction(data),
        openalex_id=named[1],
        pmcid=f"PMC{in_pmc[1]}" if in_pmc else "",
        copies=tuple(copies.values()),
        open_page=open_page if web_host(open_page) else "",
    )


def _retraction(data: object) -> Finding:
    """OpenAlex marks the notice as well as the work that it retracts."""
    if not isinstance(marked := value_at(data, "is_retracted"), bool):
        return "not listed"
    return "retracted" if marked and text_at(data, "type") != "retraction" else "clear"


def _copy(location: object) -> Copy:
    stated = text_at(location, "version").removesuffix("Version")
    version: Version = next((each for each in VERSION_NAMES if each == stated), "unknown")
    return Copy(text_at(location, "pdf_url"), OPENALEX.name, version, text_at(location, "license"))


def _abstract(index: object) -> str:
    """It comes as each word with its positions."""
    words = index if isinstance(index, dict) else {}
    placed = [(at, word) for word in words for at in list_at(words, word) if isinstance(at, int)]
    return " ".join(word for _, word in sorted(placed))


def _row(data: object) -> Row:
    kind = text_at(data, "type")
    retracted = _retraction(data) == "retracted"
    parts: dict[Part, list[str]] = {
        "title": [text_at(data, "title") or text_at(data, "display_name")],
        "abstract": [_abstract(value_at(data, "abstract_inverted_index"))],
        "authors": [
            text_at(each, "author", "display_name") or text_at(each, "raw_author_name")
            for each in list_at(data, "authorships")
        ],
        "year": [text_at(data, "publication_year")],
        "doi": [text_at(data, "doi")],
        "pmid": [text_at(data, "ids", "pmid")],
        "journal": [text_at(data, "primary_location", "source", "display_name")],
        "volume": [text_at(data, "biblio", "volume")],
        "issue": [text_at(data, "biblio", "issue")],
        "pages": [text_at(data, "biblio", "first_page")],
        "last_page": [text_at(data, "biblio", "last_page")],
        "types": [_TYPES.get(kind, kind.capitalize()), "Retracted Publication" * retracted],
        "language": [text_at(data, "language")],
        "url": [text_at(data, "id")],
    }
    given = {part: kept for part, values in parts.items() if (kept := [*filter(None, values)])}
    original = [(str(part), value) for part, values in given.items() for value in values]
    return clean(RawRecord(given, original, {}))


def _filtered(client: Client, condition: str, fields: str, *, keep: bool = False) -> Hits:
    """Every page. There may be fewer works than were announced."""
    works: dict[str, Work] = {}
    cursor = "*"
    while True:
        query = f"select={fields}&per_page={_PER_PAGE}&cursor={quote(cursor, safe='*')}"
        page = client.ask(OPENALEX, f"works?filter={condition}&{query}", read_page, keep=keep)
        if page.announced > MOST_HITS:
            raise Refused(f"OpenAlex has {page.announced:,} works, and the limit is {MOST_HITS:,}.")
        before = len(works)
        works.update((work.openalex_id, work) for work in page.works)
        # OpenAlex gives a cursor on the last page too, and an empty page for it.
        if not (cursor := page.next_cursor) or not before < len(works) < page.announced:
            return Hits(page.announced, list(works.values()))


def linked_works(client: Client, condition: str) -> Hits:
    """`cites:W…` or `cited_by:W…`."""
    return _filtered(client, condition, _FOR_IMPORT, keep=True)


def _quoted(doi: str) -> str:
    return quote(doi, safe="/")


def _asked_singly(identifier: str) -> bool:
    too_long = len(_quoted(identifier)) > _FILTER_BYTES // 2
    return identifier.isdigit() or too_long or bool(_NOT_FOR_A_FILTER.search(identifier))


def doi_batches(dois: Sequence[str]) -> Iterator[list[str]]:
    """A PMID may stand in for the DOI of a work that has none."""
    batch: list[str] = []
    size = 0
    for doi in dois:
        length = len(_quoted(doi)) + len("%7C")
        if _asked_singly(doi):
            yield [doi]
            continue
        if len(batch) == _PER_PAGE or size + length > _FILTER_BYTES:
            yield batch
            batch, size = [], 0
        batch.append(doi)
        size += length
    if batch:
        yield batch


def _single(client: Client, identifier: str, fields: str, keep: bool) -> list[Work]:
    """It costs none of the daily allowance."""
    name = (
        f"pmid:{identifier}"
        if identifier.isdigit()
        else f"https://doi.org/{quote(identifier, safe='')}"
    )
    try:
        work = client.ask(OPENALEX, f"works/{name}?select={fields}", read_work, keep=keep)
    except Refused as error:
        if error.status == 404:
            return []
        raise
    return [work] if identifier in (work.citation.doi, work.citation.pmid) else []


def works_by_doi(client: Client, dois: Sequence[str], fields: str, *, keep: bool = False) -> Listed:
    """One of `doi_batches`."""
    if _asked_singly(dois[0]):
        return {dois[0]: _single(client, dois[0], fields, keep)}
    hits = _filtered(client, f"doi:{'%7C'.join(map(_quoted, dois))}", fields, keep=keep)
    listed: dict[str, list[Work]] = {doi: [] for doi in dois}
    for work in hits.works:
        listed.get(work.citation.doi, []).append(work)
    if len(hits.works) >= hits.announced:
        return listed
    client.note("OpenAlex sent fewer works than it announced.")
    return {doi: works for doi, works in listed.items() if works}
