"""Searching, filtering and sorting the records. No result gives a hidden vote away."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import partial
from sys import intern
from typing import Literal, NamedTuple

from srdesk.engine.model import (
    FT,
    STAGES,
    TA,
    Citation,
    Flag,
    Ledger,
    Outcome,
    fetched_abstracts,
    letters,
    listed_retractions,
    parse_id,
    read_rounds,
)
from srdesk.engine.progress import Progress
from srdesk.engine.ranking import record_scores
from srdesk.engine.records import read_marks
from srdesk.engine.screening.blinding import read_blinds
from srdesk.engine.screening.checks import judged_without_abstract
from srdesk.engine.screening.listing import Listing, read_listing
from srdesk.engine.screening.record_details import LISTED_FLAGS, predates_amendment, text_flags
from srdesk.engine.store import Review, read_records, search_sources, source_ranges

Order = Literal["id", "score", "likelihood", "newest", "title"]
DECISIONS: dict[str, Callable[[Outcome], object]] = {
    "advanced": lambda each: each.decision and each.decision.advances,
    "include": lambda each: each.decision and each.decision.label == "include",
    "unclear": lambda each: each.decision and each.decision.label == "unclear",
    "exclude": lambda each: each.decision and not each.decision.advances,
    "pending": lambda each: not each.decision,
    "conflict": lambda each: each.conflict,
    "overridden": lambda each: each.override and each.override.role == "OVERRIDE",
}
_PHRASE = re.compile(r'["“„]([^"“”]+)["”“]|(\S+)')
_WORD, _ACCENT = re.compile(r"[^\W_]+"), re.compile("[\u0300-\u036f]")
_MOST_PHRASES = 50


class Query(NamedTuple):
    """An empty field filters nothing."""

    words: str = ""
    decision: str = ""  # a key of DECISIONS
    code: str = ""
    decider: str = ""
    database: str = ""
    tag: str = ""
    flag: str = ""
    order: Order = "id"
    among: Sequence[int] | None = None  # only these, and by default in this order
    full_text: str = ""  # a Standing
    own: str = ""  # a label that the person at the desk gave at either stage, or "none"
    years: tuple[int, int] | None = None  # the first and the last
    kind: str = ""  # a publication type
    round: int = 0


class Choices(NamedTuple):
    """What there is to filter by."""

    deciders: list[str]
    databases: list[str]
    tags: list[str]


class _Traits(NamedTuple):
    year: int
    title: str
    flags: tuple[Flag, ...]
    types: tuple[str, ...]


def filter_choices(review: Review, ledger: Ledger) -> Choices:
    deciders = {each.decision.by for each in ledger.outcomes[TA].values() if each.decision}
    tags = read_marks(review, ledger).sources_by_tag
    return Choices(
        sorted(deciders),
        sorted({each.search.database for each in ledger.imports.values()}),
        sorted(tag for tag, sources in tags.items() if sources),
    )


def publication_types(review: Review, ledger: Ledger, progress: Progress) -> list[str]:
    """The commonest first. It reads every record."""
    every = (kind for each in _traits(review, ledger, progress).values() for kind in each.types)
    return [kind.capitalize() for kind, _ in Counter(every).most_common()]


def year_range(typed: str) -> tuple[int, int] | None:
    """From "2015", "2015-2020", "2015-" or "-2020". A half-typed year sets no limit."""
    first, dash, last = (each.strip() for each in typed.replace("–", "-").partition("-"))
    start, end = (
        int(y) if re.fullmatch(r"\d{4}", y) else 0 for y in (first, last if dash else first)
    )
    if not (start or end):
        return None
    start, end = sorted((start or 1, end or 9999))
    return start, end


def first_hits(review: Review, ledger: Ledger, query: Query, most: int = 100) -> list[int] | None:
    """The start of a plain search's result, in a time that does not grow with the review."""
    if query != Query(query.words) or not _phrases(query.words):
        return None
    return sorted(_matching(review, ledger, query.words, most))


def find_records(
    review: Review, ledger: Ledger, query: Query, progress: Progress | None = None
) -> list[int]:
    catalogue, progress = ledger.catalogue, progress or Progress()
    found = list(catalogue.records if query.among is None else catalogue.resolve_all(query.among))
    for kept in _text_filters(review, ledger, query, progress):
        found = [record for record in found if record in kept]
    if query.full_text or query.own or query.code:
        found = [*filter(partial(_stands, read_listing(review, ledger), query), found)]
    if query.round:
        rounds = read_rounds(ledger)
        found = [record for record in found if rounds.of_record(record) == query.round]
    if query.decision or query.decider:
        blinds = read_blinds(review, ledger, TA)
        found = [record for record in found if _fits(blinds.outcome(record), query)]
    if query.order == "score":
        scores = record_scores(review, ledger)
        found.sort(key=lambda record: (record not in scores, -scores.get(record, 0)))
    elif query.order == "likelihood":
        found = read_blinds(review, ledger, TA).likeliest_first(found)
    elif query.order != "id":
        traits, by_title = _traits(review, ledger, progress), query.order == "title"
        found.sort(
            key=lambda each: (traits[each].title, 0) if by_title else ("", -traits[each].year)
        )
    return found


def _stands(listing: Listing, query: Query, record: int) -> bool:
    if query.full_text and listing.standing(record, FT) != query.full_text:
        return False
    if query.code and all(listing.code(record, stage) != query.code for stage in STAGES):
        return False
    labels: list[str] = [vote.label for vote in listing.own_votes(record)] if query.own else []
    return not query.own or query.own in (labels or ["none"])


def _fits(outcome: Outcome, query: Query) -> bool:
    decision = outcome.decision
    return bool(
        (not query.decision or DECISIONS[query.decision](outcome))
        and (not query.decider or (decision and decision.by == query.decider))
    )


def _text_filters(
    review: Review, ledger: Ledger, query: Query, progress: Progress
) -> Iterator[Collection[int]]:
    if _phrases(query.words):
        yield _matching(review, ledger, query.words)
    if query.database:
        imports, ranges = ledger.imports.items(), source_ranges(review)
        own = (key for key, each in imports if each.search.database == query.database)
        yield ledger.catalogue.records_of(source for key in own for source in ranges.get(key, ()))
    if query.tag:
        yield ledger.catalogue.records_of(
            read_marks(review, ledger).sources_by_tag.get(query.tag, ())
        )
    if query.years:
        first, last = query.years
        traits = _traits(review, ledger, progress)
        yield {record for record, each in traits.items() if first <= each.year <= last}
    if query.kind:
        traits, kind = _traits(review, ledger, progress), query.kind.casefold()
        yield {record for record, each in traits.items() if kind in each.types}
    if query.flag == "gained an abstract":
        traits, outcomes = _traits(review, ledger, progress), ledger.outcomes[TA].items()
        yield {
            record
            for record, outcome in outcomes
            if judged_without_abstract(outcome) and "no abstract" not in traits[record].flags
        }
    elif query.flag == "before an amendment":
        yield set(filter(partial(predates_amendment, ledger, TA), ledger.outcomes[TA]))
    elif query.flag:
        traits = _traits(review, ledger, progress)
        flagged = {record for record, each in traits.items() if query.flag in each.flags}
        listed = listed_retractions(ledger).items()
        yield flagged | {r for r, said in listed if LISTED_FLAGS[said.answer.finding] == query.flag}


def _phrases(words: str) -> list[str]:
    phrases = (quoted or word for quoted, word in _PHRASE.findall(words))
    return [phrase for phrase in phrases if letters(phrase)][:_MOST_PHRASES]


def _matching(review: Review, ledger: Ledger, words: str, most: int = -1) -> set[int]:
    phrases = _phrases(words)
    ids = [parse_id(phrase.strip(",;")) for phrase in phrases]
    if all(ids):
        return set(ledger.catalogue.resolve_all([each for each in ids if each]))

    # The index holds what was imported, so what was typed or fetched since is read here.
    def read_later_text() -> dict[int, str]:
        later = ledger.corrected_records | ledger.catalogue.records_of(fetched_abstracts(ledger))
        return {each.id: _text(each.citation) for each in read_records(review, ledger, later)}

    typed = review.remembered("later text", ledger.text_version, read_later_text)
    wanted = [_spaced(each).removesuffix(" " * each.endswith("*")) for each in phrases]
    return ledger.catalogue.records_of(search_sources(review, phrases, most)) | {
        record for record, text in typed.items() if all(phrase in text for phrase in wanted)
    }


def _text(citation: Citation) -> str:
    named = (*citation.authors, *citation.keywords, citation.journal, citation.doi, citation.pmid)
    return _spaced(" ".join((citation.title, citation.abstract, *named)))


def _spaced(text: str) -> str:
    """Each word between spaces, so that whole words match, as they do in the index."""
    bare = _ACCENT.sub("", unicodedata.normalize("NFKD", text).casefold())
    return f" {' '.join(_WORD.findall(bare))} "


def _traits(review: Review, ledger: Ledger, progress: Progress) -> dict[int, _Traits]:
    protocol = ledger.protocol(TA)
    languages = protocol.config.languages_allowed if protocol else ()

    def scan() -> dict[int, _Traits]:
        traits: dict[int, _Traits] = {}
        total = len(ledger.catalogue.records)
        for record in progress.over("Reading the records", read_records(review, ledger), total):
            own = record.citation
            title = own.title.casefold().lstrip("[(\"'“‘ ")[:40]
            traits[record.id] = _Traits(
                own.year or 0,
                title,
                text_flags(record, languages),
                tuple(intern(each.casefold()) for each in own.types),
            )
        return traits

    return review.remembered("record traits", (ledger.text_version, languages), scan)
