"""Every kind of job, by the name that the ledger and the command line know it by."""

from collections.abc import Sequence

from srdesk.engine.ai.jobs.advisory import AdjudicateJob, AuditJob, TriageJob
from srdesk.engine.ai.jobs.assessing import FullTextJob
from srdesk.engine.ai.jobs.boundary import BoundaryJob
from srdesk.engine.ai.jobs.connection import ConnectionJob
from srdesk.engine.ai.jobs.criterion_ranking import QuestionsJob, RankJob
from srdesk.engine.ai.jobs.drafting import ClarifyJob, DraftJob
from srdesk.engine.ai.jobs.screening import PilotJob, RecheckAllJob, RecheckJob, ScreenJob
from srdesk.engine.ai.runs.job import Job
from srdesk.engine.ai.runs.run_entries import RunApproved
from srdesk.engine.errors import UserError
from srdesk.engine.model import parse_id
from srdesk.engine.store import Review

_KINDS: tuple[type[Job], ...] = (
    DraftJob, ClarifyJob, BoundaryJob, PilotJob, ScreenJob, RecheckJob, RecheckAllJob, FullTextJob,
    QuestionsJob, RankJob, TriageJob, AdjudicateJob, AuditJob, ConnectionJob,
)  # fmt: skip
JOBS = {kind.NAME: kind for kind in _KINDS}


def job_of(approved: RunApproved) -> Job:
    return JOBS[approved.job].model_validate(approved.job_fields)


def named_job(review: Review, name: str, ids: Sequence[str], pilot_override: str | None) -> Job:
    """The job that a command asks for, with any reason for going on unpiloted on record."""
    kind = JOBS[name]
    if ids and "ids" not in kind.model_fields:
        raise UserError(f"Only triage and audit take a list of records. Run {name} without it.")
    job = kind.model_validate({"ids": tuple(map(_record, ids))} if ids else {})
    if pilot_override is not None:
        job.go_on_unpiloted(review, pilot_override)
    return job


def _record(text: str) -> int:
    if (record := parse_id(text)) is None:
        raise UserError(f"“{text[:40]}” is not a record ID. They look like R00012.")
    return record
