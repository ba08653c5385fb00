"""What the approval form needs to know, gathered off the window's thread."""

from typing import NamedTuple

from srdesk.engine.ai import (
    Approval,
    Estimate,
    Job,
    Route,
    Routing,
    approval_at,
    estimate,
    job_of,
    open_waves,
    resumable,
    why_pending,
)
from srdesk.engine.errors import UserError
from srdesk.engine.progress import Progress
from srdesk.engine.store import Review


class OpenBatch(NamedTuple):
    job: Job
    approval: Approval
    route: Route
    calls: int
    reserved_usd: float


class Quote(NamedTuple):
    estimate: Estimate | None
    refusal: UserError | None = None  # why there is no estimate
    resume: tuple[Approval, float] | None = None
    failed: dict[int, str] = {}  # noqa: RUF012
    batch: OpenBatch | None = None


def read_quote(review: Review, job: Job, routing: Routing, progress: Progress) -> Quote:
    batch = batch_to_collect(review, job.NAME)
    try:
        estimated = estimate(review, job, routing, progress)
    except UserError as error:
        return Quote(None, error, batch=batch)
    failed = why_pending(review, review.ledger(), job)
    return Quote(estimated, None, resumable(review, estimated), failed, batch)


def batch_to_collect(review: Review, job_name: str = "") -> OpenBatch | None:
    ledger = review.ledger()
    waves = [each for each in open_waves(review, ledger) if job_name in ("", each.calls[0].job)]
    if not waves:
        return None
    approval = approval_at(ledger, waves[-1].calls[0].approval)
    reserved = [call.reserved_usd for wave in waves for call in wave.calls]
    job = job_of(approval.terms)
    return OpenBatch(job, approval, waves[-1].route, len(reserved), sum(reserved))
