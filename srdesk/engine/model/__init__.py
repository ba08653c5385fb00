"""Frozen values and pure rules. Nothing here touches a disk or a network."""

from srdesk.engine.model.advice import (
    MODE_NAMES,
    Advice,
    AdviceAllowed,
    AdviceGiven,
    Mode,
    current_advice,
)
from srdesk.engine.model.attachments import Attachment, Matched, PdfsAttached, PdfStored
from srdesk.engine.model.call import (
    FAULTS,
    SPLIT_AFTER,
    WAIT_AFTER,
    Call,
    Ending,
    Item,
    Reply,
    Request,
    Usage,
)
from srdesk.engine.model.catalogue import Catalogue, Placement
from srdesk.engine.model.config import (
    CODE_PATTERN,
    QUALITY_PROFILE,
    SMALLEST_RECHECK,
    Batching,
    BoundaryCase,
    Code,
    Config,
    Personas,
    Provider,
    Seat,
    Seed,
)
from srdesk.engine.model.criteria import (
    CriteriaJudged,
    CriteriaLeftOut,
    Judgement,
    KnownStudiesListed,
    Question,
    QuestionsConfirmed,
    QuestionsDrafted,
)
from srdesk.engine.model.decision import seats_decide, settle, unwithdrawn
from srdesk.engine.model.demo_notice import DemoNotice
from srdesk.engine.model.digits import code_keys
from srdesk.engine.model.duplicate_entries import (
    Answer,
    DuplicatesAnswered,
    DuplicatesAnswerUndone,
    PairsDoubted,
)
from srdesk.engine.model.early_stop import (
    EarlyStop,
    ScreeningResumed,
    all_sent_back,
    current_stop,
    found_after_stop,
    is_unread,
    stop_in_round,
    unread_records,
)
from srdesk.engine.model.entries import Entry, Fact, Logged, Value
from srdesk.engine.model.first_votes import first_compared
from srdesk.engine.model.flags import (
    RETRACTION_CLUES,
    Flag,
    address_to_reviewers,
    is_retracted,
    outside_languages,
)
from srdesk.engine.model.guard import guards_due
from srdesk.engine.model.languages import language_name
from srdesk.engine.model.ledger import ONLY_SCREENING, Import, Ledger, require_packet_work
from srdesk.engine.model.likelihood import Likelihoods, LikelihoodsGiven
from srdesk.engine.model.lookups import (
    AbstractsLookedUp,
    DatedAnswer,
    Finding,
    LookedUp,
    RetractionsLookedUp,
    ServiceAnswer,
    answers_on,
    fetched_abstracts,
    listed_retractions,
    open_questions,
    retraction_answer,
    retraction_sentence,
    retraction_state,
    with_fetched_abstract,
)
from srdesk.engine.model.notes import (
    Correctable,
    HighlightWords,
    NoteWritten,
    RecordCorrected,
    Tagged,
)
from srdesk.engine.model.outcome import PENDING, Hold, Outcome
from srdesk.engine.model.outside_votes import (
    PacketMerged,
    PacketOrigin,
    PacketSent,
    ShareTakenBack,
    VotesBroughtIn,
    VotesImported,
    imports_by_entry,
)
from srdesk.engine.model.pages import BLOCK_END, LINE_END, Box, Page, Word
from srdesk.engine.model.policy import Amendment, Policy
from srdesk.engine.model.protocol import NO_REASON, Change, Protocol, Rescreen, SentBackLate
from srdesk.engine.model.record import (
    Citation,
    FileImported,
    ImportKind,
    ImportUndone,
    Record,
    Row,
    SearchDetails,
    Source,
    combine,
    format_id,
    parse_id,
)
from srdesk.engine.model.rounds import (
    PREVIOUS_VERSION,
    PreviousListImported,
    Round,
    Rounds,
    UpdateStarted,
    UpdateTakenBack,
    read_rounds,
)
from srdesk.engine.model.samples import (
    DisagreementAnswered,
    GateOverridden,
    PilotAnswer,
    PilotCompleted,
    PilotDrawn,
    PilotPassedOnCondition,
    PilotRelabelled,
    PilotShown,
    RecheckDrawn,
    VerificationPlanned,
    VerificationWidened,
)
from srdesk.engine.model.stage import FT, STAGES, TA, SeatName, Stage
from srdesk.engine.model.text import (
    counted,
    letters,
    locate,
    p_value_text,
    percent,
    same_person,
    says_something,
)
from srdesk.engine.model.throttle import Throttle
from srdesk.engine.model.vote import (
    ADVANCE_CODES,
    DECIDERS,
    LABELS,
    PAIR,
    ROLE_NAMES,
    SCREENING,
    SEATS,
    UNNAMED_PERSON,
    Decision,
    Label,
    Role,
    Verdict,
    Vote,
    is_by,
)
