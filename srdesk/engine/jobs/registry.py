"""Every kind of job, by the name that the ledger and the command line know it by."""

from collections.abc import Sequence

from srdesk.engine.jobs.boundary import BoundaryJob
from srdesk.engine.jobs.drafting import ClarifyJob, DraftJob
from srdesk.engine.jobs.screening import PilotJob, RecheckJob, ScreenJob
from srdesk.engine.quality.pilot import override_gate
from srdesk.engine.runs.facts import RunApproved
from srdesk.engine.runs.job import Job
from srdesk.engine.store.review import Review

_KINDS: tuple[type[Job], ...] = (PilotJob, ScreenJob, RecheckJob, DraftJob, ClarifyJob, BoundaryJob)
JOBS = {kind.NAME: kind for kind in _KINDS}


def job_of(approved: RunApproved) -> Job:
    return JOBS[approved.job].model_validate(approved.job_fields)


def named_job(review: Review, name: str, ids: Sequence[str], pilot_override: str | None) -> Job:
    """The job that a command asks for, with any override of the gate on record."""
    if pilot_override is not None and name != "pilot":
        override_gate(review, pilot_override)
    return JOBS[name]()
