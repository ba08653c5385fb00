"""Filling the abstracts that no import had."""

from typing import NamedTuple

from srdesk.engine.lookup.answers import Inquiry
from srdesk.engine.lookup.client import Client
from srdesk.engine.lookup.identify import ledger_for_lookup
from srdesk.engine.lookup.openalex import FOR_ABSTRACTS
from srdesk.engine.lookup.summary import COMMON_RESULTS, Result, Summary
from srdesk.engine.lookup.works import Work
from srdesk.engine.model import TA, AbstractsLookedUp, Finding, Ledger, Record, counted
from srdesk.engine.progress import Progress
from srdesk.engine.store import Review, read_records, sources_without_abstract

_RESULTS = {"filled": "filled", "none": "listed without an abstract", **COMMON_RESULTS}


class MissingAbstracts(NamedTuple):
    records: int
    with_identifier: int
    to_ask: int  # those about which a service has yet to answer


def _lacking(review: Review, ledger: Ledger) -> list[Record]:
    """Not those whose abstract a person took out: a fetched one would not show."""

    def read() -> list[Record]:
        blank, catalogue = sources_without_abstract(review), ledger.catalogue
        named = sorted(catalogue.records_of(blank))
        bare = (each for each in named if blank.issuperset(catalogue.sources_of[each]))
        records = read_records(review, ledger, bare)
        return [r for r in records if not (r.citation.abstract or "abstract" in r.corrected)]

    return review.remembered("without an abstract", ledger.text_version, read)


def missing_abstracts(review: Review, ledger: Ledger) -> MissingAbstracts:
    records, inquiry = _lacking(review, ledger), Inquiry(review, ledger, AbstractsLookedUp, 0)
    return MissingAbstracts(
        len(records),
        sum(bool(each.citation.doi or each.citation.pmid) for each in records),
        sum(bool(inquiry.questions(each)) for each in records),
    )


def fill_abstracts(review: Review, progress: Progress, *, again: bool = False) -> Summary:
    """With `again`, also those for which the services had none when they were last asked."""
    ledger = ledger_for_lookup(review)
    records = _lacking(review, ledger)
    inquiry = Inquiry(review, ledger, AbstractsLookedUp, ledger.version if again else 0)
    with Client(progress) as client:
        inquiry.ask(client, records, FOR_ABSTRACTS, _abstract_of)

    def result(record: Record) -> Result:
        for each in inquiry.answers(record):
            if each.answer.finding == "found":
                return Result(record.id, "filled", f"From {each.service}.")
        return inquiry.why_nothing(record) or Result(record.id, "none")

    results = list(map(result, records))
    filled = [each.record for each in results if each.key == "filled"]
    headline = f"Filled {len(filled):,} of {counted(len(records), 'missing abstract')}."
    outcomes = {record: ledger.outcome(record, TA) for record in filled}
    if lost := [record for record, each in outcomes.items() if each.decision and not each.advances]:
        headline += f" To check again: {counted(len(lost), 'record')} excluded on the title alone."
    headline = headline if records else "No record lacks an abstract."
    return Summary(headline, _RESULTS, results, client.troubles, ["filled"], lost)


def _abstract_of(work: Work) -> tuple[Finding, str]:
    return ("found", work.citation.abstract) if work.citation.abstract else ("none", "")
