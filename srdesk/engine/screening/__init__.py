"""Who screens, their votes, what they may see, and the status of each stage."""

from srdesk.engine.screening.blinding import Blinds, read_blinds
from srdesk.engine.screening.deciding import decide_records
from srdesk.engine.screening.full_text_status import (
    NOT_RETRIEVED,
    PENDING,
    SOUGHT,
    FullText,
    is_unverified,
    read_fates,
    read_full_text,
)
from srdesk.engine.screening.history import Event, record_history
from srdesk.engine.screening.label_files import import_labels
from srdesk.engine.screening.likeliest import likeliest_next, second_look
from srdesk.engine.screening.queues import (
    disputes,
    has_voted,
    needs_settling,
    reports_to_read,
    seat_queue,
    settling_role,
)
from srdesk.engine.screening.record_details import RecordDetails, read_details
from srdesk.engine.screening.search import (
    DECISIONS,
    Choices,
    Query,
    filter_choices,
    find_records,
    first_hits,
)
from srdesk.engine.screening.seats import Setup, choose_setup, seat_of, seated_people, setup_of
from srdesk.engine.screening.status import Standing, read_standing
from srdesk.engine.screening.stopping import Reading, read_reading, resume_screening, stop_early
from srdesk.engine.screening.voting import Ballot, cast, remove_override, withdraw
