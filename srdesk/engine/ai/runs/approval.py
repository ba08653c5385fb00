"""Approving an estimate, and what is left of an approval."""

import math
from typing import NamedTuple

from srdesk.engine.ai.runs.estimates import Estimate
from srdesk.engine.ai.runs.run_entries import RunApproved
from srdesk.engine.errors import UserError
from srdesk.engine.model import Ledger
from srdesk.engine.store import Review, charges


class Approval(NamedTuple):
    id: int
    terms: RunApproved


def approve(review: Review, estimate: Estimate, cap_usd: float) -> Approval:
    if not (math.isfinite(cap_usd) and cap_usd >= 0):
        raise UserError("The sum to approve is a number of dollars, 0 or more.")
    job = estimate.job
    with review.writing():
        ledger = review.ledger()
        if job.revision(ledger) != estimate.revision:
            raise UserError("The protocol changed after this estimate. Look at the new one.")
        job.require_gates(review, ledger)
        terms = RunApproved(
            job=job.NAME,
            job_fields=job.model_dump(mode="json"),
            revision=estimate.revision,
            records=estimate.records | estimate.in_open_batches,
            routing=estimate.routing,
            destinations={line.role: line.destination for line in estimate.lines},
            estimated_usd=estimate.expected_usd,
            cap_usd=cap_usd,
        )
        return Approval(review.append(terms), terms)


def approval_at(ledger: Ledger, entry: int) -> Approval:
    logged = ledger.log.logged(RunApproved)
    return next(Approval(entry, each.fact) for each in logged if each.entry.id == entry)


def committed_usd(review: Review, approval: Approval) -> float:
    """A call that may have been billed counts at its worst."""
    return sum(each.usd + each.unconfirmed_usd for each in charges(review, approval.id))


def resumable(review: Review, estimate: Estimate) -> tuple[Approval, float] | None:
    """The job's latest approval and its remaining sum, if it covers this work and a call."""
    job = estimate.job
    own = [each for each in review.ledger().log.logged(RunApproved) if each.fact.job == job.NAME]
    if not own or not estimate.lines:
        return None
    approval = Approval(own[-1].entry.id, own[-1].fact)
    terms = approval.terms
    left = terms.cap_usd - committed_usd(review, approval)
    covers = (
        (terms.revision, terms.job_fields) == (estimate.revision, job.model_dump(mode="json"))
        and terms.routing == estimate.routing
        and estimate.records <= terms.records
        and all(terms.destinations.get(line.role) == line.destination for line in estimate.lines)
        and left >= max(line.dearest_call for line in estimate.lines)
    )
    return (approval, left) if covers else None
