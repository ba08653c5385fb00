"""Work for models: prompts, prices, providers, the runner and its jobs."""

from srdesk.engine.ai.jobs.advisory import (
    AUDIT_ORDER,
    MOST_TRIAGED,
    AdjudicateJob,
    AdviceJob,
    AuditJob,
    TriageJob,
    Unpiloted,
    accept_advice,
    record_reason,
    write_audit_csv,
)
from srdesk.engine.ai.jobs.amendment_cost import Consequence, rehearse_amendment
from srdesk.engine.ai.jobs.assessing import FullTextJob
from srdesk.engine.ai.jobs.boundary import BoundaryJob, boundary_verdicts
from srdesk.engine.ai.jobs.connection import (
    MADE_UP,
    ConnectionJob,
    Tested,
    connection_job,
    try_connection,
)
from srdesk.engine.ai.jobs.criterion_ranking import QuestionsJob, RankJob, current_draft
from srdesk.engine.ai.jobs.drafting import ClarifyJob, DraftJob, Suggestion
from srdesk.engine.ai.jobs.known_studies import Known, list_known, listed_known, read_known
from srdesk.engine.ai.jobs.registry import JOBS, job_of, named_job
from srdesk.engine.ai.jobs.screening import PilotJob, RecheckAllJob, RecheckJob, ScreenJob
from srdesk.engine.ai.prices import PriceNeeded, dollars, give_price, known_price
from srdesk.engine.ai.prompts import citation_text, fixed_part, user_message
from srdesk.engine.ai.providers.claude import Claude
from srdesk.engine.ai.providers.clients import list_models
from srdesk.engine.ai.providers.families import model_family
from srdesk.engine.ai.providers.keys import (
    checked_key,
    checked_workspace,
    find_key,
    find_workspace,
    forget_key,
    keep_key,
    keep_workspace,
    require_key,
)
from srdesk.engine.ai.providers.routes import Route, Routing
from srdesk.engine.ai.providers.services import SERVICES, Service, service_of
from srdesk.engine.ai.runs.approval import Approval, approval_at, approve, resumable
from srdesk.engine.ai.runs.call_log import why_pending, write_calls
from srdesk.engine.ai.runs.estimates import Estimate, Line, ModelRetired, estimate, estimate_json
from srdesk.engine.ai.runs.job import Job
from srdesk.engine.ai.runs.open_batches import open_waves
from srdesk.engine.ai.runs.pasting import (
    AlreadyAnswered,
    Pasted,
    accept_answer,
    open_prompts,
    prompt_text,
)
from srdesk.engine.ai.runs.runner import MOST_CONCURRENCY, Ended, run_job, sole_run
