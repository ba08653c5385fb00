"""Every kind of job, by the name that the ledger and the command line know it by."""

from collections.abc import Sequence

from srdesk.engine.jobs.advice import AdjudicateJob, AuditJob, TriageJob, record_reason
from srdesk.engine.jobs.boundary import BoundaryJob
from srdesk.engine.jobs.drafting import ClarifyJob, DraftJob
from srdesk.engine.jobs.fulltext import FullTextJob
from srdesk.engine.jobs.ranking import QuestionsJob, RankJob
from srdesk.engine.jobs.screening import PilotJob, RecheckJob, ScreenJob
from srdesk.engine.model.errors import UserError
from srdesk.engine.model.record import parse_id
from srdesk.engine.quality.pilot import override_gate
from srdesk.engine.runs.facts import RunApproved
from srdesk.engine.runs.job import Job
from srdesk.engine.store.review import Review

_KINDS: tuple[type[Job], ...] = (
    DraftJob, ClarifyJob, BoundaryJob, PilotJob, ScreenJob, RecheckJob, FullTextJob,
    QuestionsJob, RankJob, TriageJob, AdjudicateJob, AuditJob,
)  # fmt: skip
JOBS = {kind.NAME: kind for kind in _KINDS}


def job_of(approved: RunApproved) -> Job:
    return JOBS[approved.job].model_validate(approved.job_fields)


def named_job(review: Review, name: str, ids: Sequence[str], pilot_override: str | None) -> Job:
    """The job that a command asks for, with any reason for going on unpiloted on record."""
    kind = JOBS[name]
    if ids and "ids" not in kind.model_fields:
        raise UserError(f"Only triage and audit take a list of records. Run {name} without it.")
    if pilot_override is not None and kind in (ScreenJob, RecheckJob):
        override_gate(review, pilot_override)
    if pilot_override is not None and kind in (AdjudicateJob, AuditJob):
        record_reason(review, pilot_override)
    return kind.model_validate({"ids": tuple(map(_record, ids))} if ids else {})


def _record(text: str) -> int:
    if (record := parse_id(text)) is None:
        raise UserError(f"“{text[:40]}” is no record ID. They look like R00012.")
    return record
