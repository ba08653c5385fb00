"""Who screens, their votes, what they may see, and the status of each stage."""

from srdesk.engine.screening.blinding import Blinds, hidden_records, read_blinds
from srdesk.engine.screening.calibration import (
    CALIBRATION_SIZES,
    Calibration,
    calibrations,
    can_calibrate,
    draw_calibration,
    end_calibration,
    open_calibration,
)
from srdesk.engine.screening.checks import CheckKind, changed_texts, is_outdated, to_confirm
from srdesk.engine.screening.disagreements import answer_disagreement, collect_clarifications
from srdesk.engine.screening.evaluation import Compared, Evaluation, evaluate
from srdesk.engine.screening.history import Event, record_history
from srdesk.engine.screening.label_files import import_labels
from srdesk.engine.screening.likeliest import likeliest_next, second_look
from srdesk.engine.screening.listing import Listing, Standing, read_listing
from srdesk.engine.screening.queues import (
    awaits_check,
    check_queue,
    conflict_queue,
    own_votes,
    seat_queue,
    waits_for,
)
from srdesk.engine.screening.record_details import RecordDetails, read_details
from srdesk.engine.screening.search import (
    DECISIONS,
    Choices,
    Query,
    filter_choices,
    find_records,
    first_hits,
    publication_types,
    year_range,
)
from srdesk.engine.screening.seats import (
    Lineup,
    Setup,
    choose_lineup,
    choose_setup,
    lineup_of,
    people_of,
    restore_desk,
    reviewers_of,
    seat_of,
    seated_people,
    setup_of,
    take_desk,
)
from srdesk.engine.screening.settings import Models, change_reviewers, first_form, planned_protocol
from srdesk.engine.screening.shares import Share, shares_out, take_back
from srdesk.engine.screening.status import (
    ADVANCED,
    JUDGED,
    Fate,
    Status,
    Tally,
    Wait,
    latest_begun,
    read_status,
    surplus_reports,
)
from srdesk.engine.screening.stopping import Reading, read_reading, resume_screening, stop_early
from srdesk.engine.screening.voting import (
    Ballot,
    EvidenceNeeded,
    Intent,
    Seen,
    cast,
    cast_each,
    likely_intent,
    likely_intents,
    own_vote,
    remove_override,
    withdraw,
)
from srdesk.engine.screening.workload import (
    Portion,
    Workload,
    agreement_by_pair,
    portions,
    read_workloads,
    votes_by_day,
    votes_cast,
)
