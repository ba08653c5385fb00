"""Checking records for retractions and expressions of concern."""

from collections.abc import Sequence
from datetime import UTC, datetime, timedelta

from srdesk.engine.lookup.answers import Inquiry, without_text
from srdesk.engine.lookup.client import Client
from srdesk.engine.lookup.identify import ledger_for_lookup
from srdesk.engine.lookup.openalex import FOR_RETRACTIONS
from srdesk.engine.lookup.summary import COMMON_RESULTS, NOT_LISTED, UNKNOWN, Result, Summary
from srdesk.engine.model import (
    TA,
    Fact,
    Ledger,
    Record,
    RetractionsLookedUp,
    answers_on,
    counted,
    is_retracted,
    listed_retractions,
    retraction_sentence,
)
from srdesk.engine.progress import Progress
from srdesk.engine.store import Review

_RESULTS = {
    "retracted": "retracted",
    "concern": "under an expression of concern",
    "clear": "with no notice",
    **COMMON_RESULTS,
}
_RESUMED_WITHIN = timedelta(days=2)  # long enough to wait for a new daily allowance


class RetractionCheckFinished(Fact):
    """Every service has answered. The next check starts afresh instead of resuming this one."""

    KIND = "retraction_check_finished"


def _resumed_from(ledger: Ledger) -> int:
    oldest = datetime.now(UTC) - _RESUMED_WITHIN
    answered = (each.entry for each in ledger.log.logged(RetractionsLookedUp))
    stale = (entry.id for entry in answered if datetime.fromisoformat(entry.at) < oldest)
    finished = (each.entry.id for each in ledger.log.logged(RetractionCheckFinished))
    return max((0, *stale, *finished))


def check_retractions(
    review: Review, progress: Progress, among: Sequence[int] | None = None, *, again: bool = False
) -> Summary:
    """Of all records, unless some are named. With `again`, an unfinished check starts afresh."""
    ledger = ledger_for_lookup(review)
    chosen = ledger.catalogue.records if among is None else ledger.catalogue.resolve_all(among)
    # Those that go on come first, in case the day's allowance does not last.
    in_order = sorted(chosen, key=lambda record: not ledger.outcome(record, TA).advances)
    records = without_text(review, ledger, in_order)
    since = ledger.version if again else _resumed_from(ledger)
    inquiry = Inquiry(review, ledger, RetractionsLookedUp, since)
    with Client(progress) as client:
        inquiry.ask(client, records, FOR_RETRACTIONS, lambda work: (work.retraction, work.notice))
    answered = review.ledger()
    if answered.version > ledger.version and not any(map(inquiry.questions, records)):
        review.append(RetractionCheckFinished())
    listed = listed_retractions(answered)

    def result(record: Record) -> Result:
        said = listed.get(record.id)
        if is_retracted(record) and not (said and said.answer.finding == "retracted"):
            return Result(record.id, "retracted", "Its own title or publication type says so.")
        if said:
            return Result(record.id, said.answer.finding, retraction_sentence(said))
        clear = any(each.answer.finding == "clear" for each in inquiry.answers(record))
        return inquiry.why_nothing(record) or Result(record.id, "clear" if clear else NOT_LISTED)

    results = sorted(map(result, records))
    keys = [each.key for each in results]
    told = ("retracted", "concern", "clear")
    retracted, concern, clear = map(keys.count, told)
    headline = (
        f"Of {counted(len(records), 'record')}: {retracted:,} retracted, {concern:,} under an "
        f"expression of concern, and {clear:,} with no notice."
    )
    if keys and keys.count(UNKNOWN) == len(keys):
        headline = "No record could be checked."
    flagged = [each.record for each in results if each.key in told[:2]]
    return Summary(headline, _RESULTS, results, client.troubles, told, flagged)


def last_check(ledger: Ledger, records: Sequence[int]) -> str:
    """The day, if any service has answered about one of these."""
    days = (day for record in records for day in last_checked(ledger, record).values())
    return max(days, default="")


def last_checked(ledger: Ledger, record: int) -> dict[str, str]:
    """By each service that has said whether the record is retracted, the latest day."""
    answers = answers_on(ledger, RetractionsLookedUp, record)
    telling = (a for a in answers if a.answer.finding not in ("not listed", "other work"))
    return {each.service: each.date for each in telling}
