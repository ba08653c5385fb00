"""The pilot and its gate, the recheck, close calls, verification and agreement."""

from srdesk.engine.quality.agreement import (
    Agreement,
    between_pairs,
    between_reviewers,
    by_one_model,
    later_changes,
)
from srdesk.engine.quality.bounds import ALPHA, hypergeometric_cdf
from srdesk.engine.quality.close_calls import (
    SECONDS_PER_RECORD,
    Answered,
    CloseCall,
    answered_close_calls,
    close_calls_from,
    is_unread_exclusion,
    open_close_calls,
    reading_is_required,
    reading_time,
    set_close_calls_from,
    without_likelihood,
)
from srdesk.engine.quality.explanations import (
    bound_sentence,
    sensitivity_sentences,
)
from srdesk.engine.quality.pilot import (
    Origin,
    Pilot,
    PilotRow,
    SeedState,
    Sensitivity,
    models_alone,
    pilot_results,
    read_pilot,
)
from srdesk.engine.quality.pilot_draw import (
    PILOT_SIZE,
    draw_pilot,
    draw_validation_sample,
    pilot_records,
    widen_pilot,
)
from srdesk.engine.quality.pilot_gate import (
    GateShut,
    allow_relabelling,
    note_shown,
    override_gate,
    pass_on_condition,
    record_pilot_result,
    require_open_gate,
)
from srdesk.engine.quality.pilot_json import pilot_report
from srdesk.engine.quality.pilot_models import Untested, untested_models
from srdesk.engine.quality.pilot_patterns import find_patterns
from srdesk.engine.quality.recheck import (
    Group,
    Recheck,
    not_rechecked,
    read_recheck,
    record_due_draw,
    start_recheck,
)
from srdesk.engine.quality.sampling import spread_sample
from srdesk.engine.quality.seeds import FoundSeed, find_seeds
from srdesk.engine.quality.verification import (
    SMALLEST_SAMPLE,
    Bound,
    Verification,
    bound_for,
    earlier_samples,
    extend_verification,
    is_verified,
    plan_verification,
    planned_sizes,
    read_verification,
    widen_verification,
)
