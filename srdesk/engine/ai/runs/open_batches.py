"""Message Batches that are with the provider, and so must not be asked for again."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import NamedTuple

from srdesk.engine.ai.providers.routes import Route
from srdesk.engine.ai.runs.job import Job
from srdesk.engine.ai.runs.run_entries import BatchAccepted, BatchPrepared
from srdesk.engine.model import Call, Ledger
from srdesk.engine.store import Review, unanswered_calls


class Wave(NamedTuple):
    entry: int
    at: datetime
    route: Route
    size: int
    batch_id: str  # empty if the provider's receipt never arrived
    calls: Sequence[Call]  # those without a reply


def open_waves(review: Review, ledger: Ledger) -> list[Wave]:
    if not (prepared := ledger.log.logged(BatchPrepared)):
        return []
    unanswered = {call.id: call for call in unanswered_calls(review, "claude-batch")}
    ids = {fact.prepared: fact.batch_id for fact in ledger.log.facts(BatchAccepted)}
    return [
        Wave(
            each.entry.id,
            datetime.fromisoformat(each.entry.at),
            Route("claude-batch", each.fact.address),
            len(each.fact.calls),
            ids.get(each.entry.id, ""),
            waiting,
        )
        for each in prepared
        if (waiting := [unanswered[call] for call in each.fact.calls if call in unanswered])
    ]


def unasked(
    review: Review, ledger: Ledger, job: Job, missing: Mapping[str, Sequence[int]]
) -> Mapping[str, Sequence[int]]:
    """By role, what is missing and not on its way."""
    revision, alike = job.revision(ledger), (job.NAME, *job.ALIKE)
    asked = {
        (call.role, record)
        for wave in open_waves(review, ledger)
        for call in wave.calls
        if call.job in alike and call.revision == revision
        for record in call.records
    }
    return {
        role: left
        for role, records in missing.items()
        if (left := [record for record in records if (role, record) not in asked])
    }
