"""What the approval form needs to know, gathered off the window's thread."""

from typing import NamedTuple

from srdesk.engine.ai import (
    Approval,
    Estimate,
    Job,
    Routing,
    approval_at,
    estimate,
    find_key,
    job_of,
    open_waves,
    resumable,
    why_pending,
)
from srdesk.engine.errors import UserError
from srdesk.engine.progress import Progress
from srdesk.engine.store import Review


class Quote(NamedTuple):
    estimate: Estimate | None
    refusal: UserError | None = None  # why there is no estimate
    resume: tuple[Approval, float] | None = None
    keys_kept: frozenset[str] = frozenset()  # the addresses that have one
    failed: dict[int, str] = {}  # noqa: RUF012


def read_quote(review: Review, job: Job, routing: Routing, progress: Progress) -> Quote:
    try:
        estimated = estimate(review, job, routing, progress)
        kept = frozenset(route.address for route in estimated.routes if find_key(route))
    except UserError as error:
        return Quote(None, error)
    failed = why_pending(review, review.ledger(), job)
    return Quote(estimated, None, resumable(review, estimated), kept, failed)


def batch_to_collect(review: Review) -> tuple[Job, Approval] | None:
    ledger = review.ledger()
    if not (waves := open_waves(review, ledger)):
        return None
    approval = approval_at(ledger, waves[-1].calls[0].approval)
    return job_of(approval.terms), approval
