"""PubMed: the hits of a search, and articles by PMID."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import date, timedelta
from typing import NamedTuple
from xml.etree.ElementTree import Element

from srdesk.engine.lookup.client import Client
from srdesk.engine.lookup.services import PUBMED
from srdesk.engine.lookup.transport import Failed
from srdesk.engine.lookup.works import Listed, Work, json_object, list_at, text_at, xml_root
from srdesk.engine.model import Finding
from srdesk.engine.records import plain
from srdesk.engine.records.importing.cleaning import clean
from srdesk.engine.records.importing.formats.pubmed_xml import drafted_article

MOST_LISTED = 9999  # PubMed names no more hits of one search
_PER_FETCH = 200
# Every record has one date of entry. The others serve where a single day has too many.
_DATE_TYPES = ("edat", "pdat", "mdat")
_EARLIEST, _LATEST = date(1700, 1, 1), date(2200, 1, 1)
_REMARKS = {
    ("errorlist", "phrasesnotfound"): "PubMed did not find this, and searched without it: {}",
    ("errorlist", "fieldsnotfound"): "PubMed does not know this field: {}",
    ("warninglist", "quotedphrasesnotfound"): "PubMed did not find this exact phrase: {}",
    ("warninglist", "phrasesignored"): "PubMed ignored this: {}",
    ("warninglist", "outputmessages"): "PubMed says: {}",
}
# The gravest first.
_NOTICES: dict[str, Finding] = {
    "RetractionIn": "retracted",
    "RetractedandRepublishedIn": "retracted",
    "ExpressionOfConcernIn": "concern",
}


class Listing(NamedTuple):
    announced: int
    pmids: tuple[str, ...]
    translation: str  # how PubMed read the query
    warnings: tuple[str, ...]


def read_listing(body: bytes) -> Listing:
    reply = json_object(body)
    result = reply.get("esearchresult")
    if error := text_at(reply, "error") or text_at(result, "ERROR"):
        raise Failed(f"PubMed reported an error: {error}")
    warnings = (
        sentence.format(plain(str(each)))
        for path, sentence in _REMARKS.items()
        for each in list_at(result, *path)
    )
    return Listing(
        int(text_at(result, "count")),
        tuple(str(int(str(each))) for each in list_at(result, "idlist")),
        text_at(result, "querytranslation"),
        tuple(warnings),
    )


def read_articles(body: bytes) -> list[Work]:
    root = xml_root(body)
    if (error := root.find("ERROR")) is not None:
        raise Failed(f"PubMed reported an error: {error.text or ''}")
    if root.tag != "PubmedArticleSet":
        raise ValueError("no articles")
    return [_work(each) for each in root if each.tag in ("PubmedArticle", "PubmedBookArticle")]


def _work(article: Element) -> Work:
    row = clean(drafted_article(article))
    notices = {
        each.get("RefType"): plain(each.findtext("RefSource", ""))
        for each in article.iterfind("*/CommentsCorrectionsList/CommentsCorrections")
    }
    kind = next((each for each in _NOTICES if each in notices), "")
    typed = "retracted publication" in map(str.casefold, row.citation.types)
    retraction: Finding = "retracted" if typed else _NOTICES.get(kind, "clear")
    return Work(
        row,
        other_title=plain(dict(row.original).get("TT", "")),
        retraction=retraction,
        notice=notices[kind] if _NOTICES.get(kind) == retraction else "",
        pmcid=article.findtext("*/ArticleIdList/ArticleId[@IdType='pmc']", "").strip(),
    )


def list_hits(client: Client, query: str, most: int, **more: str) -> Listing:
    form = {"db": "pubmed", "term": query, "retmode": "json", "retmax": str(most), **more}
    return client.ask(PUBMED, "entrez/eutils/esearch.fcgi", read_listing, form)


def all_hits(client: Client, query: str, whole: Listing) -> list[str]:
    """`whole` is the search's first listing. There may be fewer PMIDs than it announced."""
    if whole.announced <= MOST_LISTED:
        return list(_paged(client, query, whole, {}))
    found = dict.fromkeys(whole.pmids)
    for date_type in _DATE_TYPES:
        if len(found) >= whole.announced:
            break
        for pmids in _by_date(client, query, date_type, _EARLIEST, _LATEST, whole.announced):
            found.update(pmids)
            client.checkpoint("Listing the hits", min(len(found), whole.announced), whole.announced)
    return list(found)


def _paged(client: Client, query: str, first: Listing, dates: Mapping[str, str]) -> dict[str, None]:
    found, start = dict.fromkeys(first.pmids), len(first.pmids)
    while start < min(first.announced, MOST_LISTED):
        page = list_hits(client, query, MOST_LISTED - start, retstart=str(start), **dates).pmids
        if found.keys() >= set(page):
            break
        found.update(dict.fromkeys(page))
        start += len(page)
    return found


def _by_date(
    client: Client, query: str, date_type: str, first: date, last: date, announced: int
) -> Iterator[dict[str, None]]:
    """Halves a range that holds too many hits, until each part can be listed."""
    middle = first + timedelta(days=(last - first).days // 2)
    halves = []
    for start, end in ((first, middle), (middle + timedelta(days=1), last)):
        dates = {"datetype": date_type, "mindate": _day(start), "maxdate": _day(end)}
        halves.append((start, end, dates, list_hits(client, query, MOST_LISTED, **dates)))
    # If both hold everything, the dates narrow nothing, and halving would go on for ever.
    narrows = any(listing.announced < announced for *_, listing in halves)
    for start, end, dates, listing in halves:
        if listing.announced > MOST_LISTED and start < end and narrows:
            yield from _by_date(client, query, date_type, start, end, listing.announced)
        else:
            yield _paged(client, query, listing, dates)


def _day(day: date) -> str:
    return day.isoformat().replace("-", "/")


def pmid_batches(pmids: Sequence[str]) -> Iterator[list[str]]:
    return (list(pmids[at : at + _PER_FETCH]) for at in range(0, len(pmids), _PER_FETCH))


def works_by_pmid(client: Client, pmids: Sequence[str], *, keep: bool = False) -> Listed:
    """One of `pmid_batches`."""

    def fetch(wanted: Sequence[str], keep: bool) -> dict[str, list[Work]]:
        form = {"db": "pubmed", "retmode": "xml", "id": ",".join(wanted)}
        works = client.ask(PUBMED, "entrez/eutils/efetch.fcgi", read_articles, form, keep=keep)
        return {work.citation.pmid: [work] for work in works}

    found = fetch(pmids, keep)
    # An unknown PMID is left out without a word, and so is what an incomplete reply lacks.
    if lacking := [pmid for pmid in pmids if pmid not in found]:
        found |= fetch(lacking, keep=False)
    return {pmid: found.get(pmid, []) for pmid in pmids}
