"""Checking, confirming, amending and exchanging protocols."""

from srdesk.engine.protocols.ai_draft import Drafted, drafted_form, is_quoted, with_draft
from srdesk.engine.protocols.amendments import (
    CHANGE_NAMES,
    Difference,
    LogEntry,
    RescreenChosen,
    amendment_log,
    log_text,
)
from srdesk.engine.protocols.confirmation import (
    AmendmentNeedsReason,
    change_seats,
    confirm,
    with_seats,
)
from srdesk.engine.protocols.draft import Remark, advice
from srdesk.engine.protocols.form import (
    CaseRow,
    CodeRow,
    Criterion,
    Definition,
    Form,
    SeedRow,
    WordGroup,
)
from srdesk.engine.protocols.form_config import group_name, is_findable, near_miss_patterns
from srdesk.engine.protocols.model_names import (
    is_retired,
    price_list,
    resolve_model,
    takes_effort,
    undated,
)
from srdesk.engine.protocols.near_miss import Matches, NearMiss, count_matches
from srdesk.engine.protocols.profiles import PROFILES, choose_profile, profile_of
from srdesk.engine.protocols.proposals import checked_proposal, read_proposal
from srdesk.engine.protocols.protocol_files import (
    CONFIG_NAME,
    LOG_NAME,
    TEXT_NAME,
    read_draft,
    write_draft,
)
from srdesk.engine.protocols.revisions import named_rescreen, proposed_rescreen
from srdesk.engine.protocols.saved_form import (
    Outlook,
    add_clarification,
    check_edits,
    confirm_form,
    confirmed_form,
    discard_form,
    keep_form,
    open_form,
    outlook,
    starting_form,
    with_files,
)
from srdesk.engine.protocols.templates import (
    REVIEW_TYPES,
    Template,
    template,
    with_code_for,
    with_template,
)
