"""A study's ID, name and primary report, and whether it is still ongoing."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import count, product
from string import ascii_lowercase
from typing import NamedTuple

from srdesk.engine.errors import UserError
from srdesk.engine.files import printable_line
from srdesk.engine.fulltext.studies import studies_of
from srdesk.engine.model import FT, Citation, Fact, Ledger, format_id
from srdesk.engine.store import Review, read_record, read_records

LONGEST_STUDY_NAME = 80
_TITLE_WORDS = 3
_SECONDARY_TYPE = re.compile(
    r"abstract|conference|congress|protocol|regist|errat|correction|preprint|letter|comment", re.I
)


class StudyNamed(Fact):
    """The name of whichever study this source is in. An empty one asks for the usual name."""

    KIND = "study_named"

    source: int
    name: str


class PrimaryChosen(Fact):
    KIND = "primary_chosen"

    source: int


class OngoingStated(Fact):
    """That these reports give no results yet, or that they do. The latest one stands."""

    KIND = "ongoing_stated"

    sources: tuple[int, ...]
    ongoing: bool


class Study(NamedTuple):
    id: str
    name: str
    reports: tuple[int, ...]  # the primary one first
    ongoing: bool

    @property
    def primary(self) -> int:
        return self.reports[0]


def ongoing_reports(ledger: Ledger) -> set[int]:
    """A study is ongoing while all its reports are, so one with results makes it included."""
    catalogue, found = ledger.catalogue, set[int]()
    for logged in ledger.log.logged(OngoingStated):
        for record in catalogue.records_of(logged.fact.sources):
            # What was said of one record must not set aside another that is merged into it.
            lineage = catalogue.lineage(record)
            if logged.fact.ongoing and not (lineage and lineage.merged_at > logged.entry.id):
                found.add(record)
            else:
                found.discard(record)
    return found


def read_studies(review: Review, ledger: Ledger, included: Sequence[int]) -> list[Study]:
    """The studies of these reports, by name."""
    cited = {each.id: each.citation for each in read_records(review, ledger, included)}
    record_of, ongoing = ledger.catalogue.record_of, ongoing_reports(ledger)
    names = {
        record_of.get(fact.source): (order, fact.name)
        for order, fact in enumerate(ledger.log.facts(StudyNamed))
    }
    chosen = {
        record_of.get(fact.source): order
        for order, fact in enumerate(ledger.log.facts(PrimaryChosen), 1)
    }

    def rank(record: int) -> tuple[int, bool, int]:
        secondary = any(map(_SECONDARY_TYPE.search, cited[record].types))
        return -chosen.get(record, 0), secondary, record

    first = {study: _first_inclusion(ledger, study) for study in studies_of(ledger, included)}
    groups = [sorted(study, key=rank) for study in sorted(first, key=first.__getitem__)]
    given = [max(names.get(each, (-1, "")) for each in reports)[1] for reports in groups]
    usual = [usual_name(cited[reports[0]], reports[0]) for reports in groups]
    lettered = _lettered([name or other for name, other in zip(given, usual, strict=True)])
    ids = _lettered([f"S{record:05d}" for _, record in sorted(first.values())], keep_first=True)
    studies = (
        Study(key, name, tuple(reports), ongoing.issuperset(reports))
        for key, name, reports in zip(ids, lettered, groups, strict=True)
    )
    return sorted(studies, key=lambda study: study.name.casefold())


def _first_inclusion(ledger: Ledger, study: Iterable[int]) -> tuple[int, int]:
    """The first vote to include a report, and the ID that the report had then.

    Votes are never rewritten, so a study's ID outlives merges, regrouping and later reports.
    """
    votes = (vote for record in study for vote in ledger.votes(record, FT))
    return min((vote.id, vote.record) for vote in votes if vote.label == "include")


def usual_name(cited: Citation, record: int) -> str:
    """'Okafor 2021'."""
    author = cited.authors[0].partition(",")[0] if cited.authors else ""
    who = author or " ".join(cited.title.split()[:_TITLE_WORDS]) or format_id(record)
    return printable_line(f"{who[:LONGEST_STUDY_NAME]} {cited.year or ''}")


def _lettered(names: Sequence[str], *, keep_first: bool = False) -> list[str]:
    """Those that are alike end in a, b and so on."""
    uses, taken, found = Counter(map(str.casefold, names)), set[str](), []
    for name in names:
        alike = uses[name.casefold()] > 1 and not (keep_first and name.casefold() not in taken)
        own = _free(name, uses, taken) if alike else name
        taken.add(own.casefold())
        found.append(own)
    return found


def _free(name: str, uses: Mapping[str, int], taken: set[str]) -> str:
    stem = name if name[-1].isdigit() else f"{name} "
    endings = ("".join(own) for size in count(1) for own in product(ascii_lowercase, repeat=size))
    tried = (stem + ending for ending in endings)
    return next(n for n in tried if n.casefold() not in uses and n.casefold() not in taken)


def _included_source(review: Review, record: int) -> int:
    ledger = review.ledger()
    if not (FT.is_candidate(ledger, record) and ledger.outcome(record, FT).kept):
        raise UserError(f"{format_id(record)} is not included at full text, so it is in no study.")
    return read_record(review, ledger, record).lead_source


def name_study(review: Review, record: int, name: str) -> None:
    if len(name := printable_line(name)) > LONGEST_STUDY_NAME:
        raise UserError(f"The name of a study has at most {LONGEST_STUDY_NAME} characters.")
    with review.writing():
        review.append(StudyNamed(source=_included_source(review, record), name=name))


def choose_primary(review: Review, record: int) -> None:
    with review.writing():
        review.append(PrimaryChosen(source=_included_source(review, record)))


def state_ongoing(review: Review, records: Sequence[int], ongoing: bool) -> None:
    """Of the whole study of each of these reports."""
    with review.writing():
        ledger = review.ledger()
        included = [each for each in FT.candidates(ledger) if ledger.outcome(each, FT).kept]
        studies = (each for each in studies_of(ledger, included) if set(each) & set(records))
        reports = sorted({*records, *(record for study in studies for record in study)})
        sources = tuple(_included_source(review, record) for record in reports)
        review.append(OngoingStated(sources=sources, ongoing=ongoing))
