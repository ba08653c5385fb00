"""Finding records at a service, in batches, and making sure that what comes back is theirs."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from srdesk.engine.errors import UserError
from srdesk.engine.lookup import openalex, pubmed
from srdesk.engine.lookup.client import Client
from srdesk.engine.lookup.services import OPENALEX, PUBMED, Service
from srdesk.engine.lookup.summary import (
    NO_IDENTIFIER,
    NOT_LISTED,
    OTHER_WORK,
    UNKNOWN,
    Result,
    listed_under,
)
from srdesk.engine.lookup.transport import Failed, Refused
from srdesk.engine.lookup.works import Listed, Work
from srdesk.engine.model import ONLY_SCREENING, Citation, Ledger, Record
from srdesk.engine.records.dedup.normalise import Profile
from srdesk.engine.records.dedup.page_numbers import same_start
from srdesk.engine.records.dedup.titles import Likeness, likeness
from srdesk.engine.store import Review, read_records, sources_with_identifier


class Question(NamedTuple):
    record: Record
    identifier: str  # the record's own
    sent: str  # the same, or the one that another service gave for it


class Identified(NamedTuple):
    question: Question
    source: int
    work: Work | None
    other_title: str = ""  # if the service has only another work under the identifier


def ledger_for_lookup(review: Review) -> Ledger:
    """A packet could store no answer, so nothing is sent from one."""
    if (ledger := review.ledger()).packet:
        raise UserError(ONLY_SCREENING)
    return ledger


def with_identifier(review: Review, ledger: Ledger, records: Iterable[int]) -> list[int]:
    """Those of them that can be looked up, by a DOI or a PMID."""

    def read() -> set[int]:
        corrected = ledger.corrected_records
        as_imported = ledger.catalogue.records_of(sources_with_identifier(review)) - corrected
        own = read_records(review, ledger, corrected)
        return as_imported | {each.id for each in own if each.citation.doi or each.citation.pmid}

    known = review.remembered("with an identifier", ledger.text_version, read)
    return [record for record in records if record in known]


def source_with(record: Record, identifier: str) -> int:
    """An identifier that a person typed is in no source."""
    own = (s.id for s in record.sources if identifier in (s.citation.doi, s.citation.pmid))
    return next(own, record.lead_source)


def is_same_work(cited: Citation, work: Work) -> bool:
    """Identifiers are mistyped and shared, and another study's abstract could exclude this one."""
    own, its = Profile(cited), Profile(work.citation)
    if not own.title:
        return not (own.year and its.year) or abs(own.year - its.year) <= 1
    if not its.title or own.notice != its.notice:
        return False
    titles = (its, Profile(Citation(work.other_title))) if work.other_title else (its,)
    alike = max(likeness(own, each) for each in titles)
    if alike >= Likeness.SHORTENED:
        return True
    # Meeting abstracts share pages, and many journals start every article on page 1.
    telling = own.pages and not (own.pages.from_one or own.meeting_abstract)
    same_place = telling and own.volume == its.volume and same_start(own.pages, its.pages)
    translated = cited.title.startswith("[") or work.citation.title.startswith("[")
    return bool(same_place and (translated or alike is Likeness.REWORDED))


def identified(question: Question, works: Sequence[Work]) -> Identified:
    """It goes to the source whose title matched, so that a split leaves it with the right part."""
    record = question.record
    holder = source_with(record, question.identifier)
    titled = {each.id: each.citation for each in record.sources if each.citation.title}
    if "title" in record.corrected or len(titled) < 2:
        titled = {holder: record.citation}
    for source in sorted(titled, key=lambda each: each != holder):
        if own := [work for work in works if is_same_work(titled[source], work)]:
            # OpenAlex can hold one publication twice, and know more of one of the two.
            best = max(own, key=lambda w: (w.retraction == "retracted", len(w.citation.abstract)))
            copies = tuple(copy for work in own for copy in work.copies)
            return Identified(question, source, best._replace(copies=copies))
    other_title = works[0].citation.title or "(no title)" if works else ""
    return Identified(question, holder, None, other_title)


def identify(
    client: Client,
    service: Service,
    questions: Sequence[Question],
    fields: str,
    *,
    keep: bool = False,
) -> Iterator[list[Identified]]:
    """A list for each request. A question that got no answer is in none; the client notes why."""
    by_sent: dict[str, list[Question]] = {}
    for question in questions:
        by_sent.setdefault(question.sent, []).append(question)

    def ask(batch: Sequence[str]) -> Iterator[Listed]:
        try:
            if service is OPENALEX:
                yield openalex.works_by_doi(client, batch, fields, keep=keep)
            else:
                yield pubmed.works_by_pmid(client, batch, keep=keep)
        except Failed as error:
            if isinstance(error, Refused) and error.status in (400, 414) and len(batch) > 1:
                # One odd identifier must not keep the others unknown for ever.
                yield from ask(batch[: len(batch) // 2])
                yield from ask(batch[len(batch) // 2 :])
                return
            client.note(error)
            if isinstance(error, Refused):
                client.count_failure(service, error)

    batches = openalex.doi_batches if service is OPENALEX else pubmed.pmid_batches
    done = 0
    for batch in batches(list(by_sent)):
        client.checkpoint(f"Asking {service.name}", done, len(by_sent))
        for listed in ask(batch):
            yield [identified(each, listed[sent]) for sent in listed for each in by_sent[sent]]
        done += len(batch)


@dataclass
class Located:
    """A report as both services know it."""

    record: Record
    works: dict[Service, Work] = field(default_factory=dict)
    unanswered: set[Service] = field(default_factory=set)
    mismatch: str = ""

    @property
    def in_openalex(self) -> Work | None:
        return self.works.get(OPENALEX)

    @property
    def known_as(self) -> tuple[str, str]:
        """Its DOI and its PMID: its own, or else those that a service gave."""
        cited = [self.record.citation, *(work.citation for work in self.works.values())]
        dois, pmids = (each.doi for each in cited), (each.pmid for each in cited)
        return next(filter(None, dois), ""), next(filter(None, pmids), "")

    @property
    def pmcid(self) -> str:
        works = (self.works.get(service) for service in (PUBMED, OPENALEX))
        return next((work.pmcid for work in works if work and work.pmcid), "")

    def take(self, service: Service, found: Identified) -> None:
        self.unanswered.discard(service)
        if found.work:
            self.works[service] = found.work
        elif found.other_title:
            self.mismatch = listed_under(service.name, found.other_title)

    def why_nothing(self) -> Result:
        if self.unanswered:
            names = " and ".join(sorted(each.name for each in self.unanswered))
            return Result(self.record.id, UNKNOWN, f"{names} gave no answer.")
        if self.mismatch:
            return Result(self.record.id, OTHER_WORK, self.mismatch)
        return Result(self.record.id, NOT_LISTED if any(self.known_as) else NO_IDENTIFIER)


def locate(
    client: Client,
    records: Sequence[Record],
    fields: str,
    *,
    in_pmc: bool = False,
    keep: bool = False,
) -> list[Located]:
    """In OpenAlex, for which PubMed may have to give the DOI. With `in_pmc`, its PMCID too."""
    reports = {record.id: Located(record) for record in records}

    def ask(service: Service, sent: Callable[[Located], str]) -> None:
        questions = [Question(r.record, "", name) for r in reports.values() if (name := sent(r))]
        for question in questions:
            reports[question.record.id].unanswered.add(service)
        for batch in identify(client, service, questions, fields, keep=keep):
            for found in batch:
                reports[found.question.record.id].take(service, found)

    def without_doi(report: Located) -> str:
        return "" if report.record.citation.doi else report.record.citation.pmid

    def in_openalex(report: Located) -> str:
        doi, pmid = report.known_as
        return doi or (pmid if PUBMED in report.works else "")

    ask(PUBMED, without_doi)
    ask(OPENALEX, in_openalex)
    if in_pmc:
        ask(PUBMED, lambda each: "" if each.pmcid or without_doi(each) else each.known_as[1])
    return list(reports.values())
