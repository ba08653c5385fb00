"""What an edit does to a confirmed protocol, and which votes can carry over."""

import re
from dataclasses import dataclass

from srdesk.engine.errors import UserError
from srdesk.engine.folders import resource
from srdesk.engine.model import Change, Ledger, Outcome, Protocol, Role, Stage
from srdesk.engine.protocols.draft import Draft
from srdesk.engine.protocols.model_names import resolve_model

_HEADING = re.compile(r"(#{1,6})\s+(.*)")
_LOG_HEADING = re.compile(r"[\W\d]*amendments?( log)?\W*", re.IGNORECASE)
# Narrow on purpose: "Status: published" and "Confirmed by biopsy" are criteria.
_CONFIRMER = re.compile(r"\W*confirmed( by| on)?\W*[:|]", re.IGNORECASE)
_HEADER_FIELD = re.compile(
    r"\W*((protocol )?version\W*v?\d|confirmed( by| on)?\b.*\d{4}-\d\d-\d\d"
    r"|status\W*[:|]\W*(draft|confirmed|amended|final)\W*$"
    r"|date\W*[:|]\W*\d{4}-\d\d-\d\d\W*$)",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Rescreen:
    """The decided records that an amendment can flip. The others carry over."""

    everything: bool = False
    advanced: bool = False
    codes: frozenset[str] = frozenset()


def rule_words(text: str) -> list[str]:
    """The text without its header fields, its amendment log and its layout."""
    words: list[str] = []
    in_header, after_field, log_depth = True, False, 0
    for line in text.splitlines():
        if heading := _HEADING.match(line):
            depth = len(heading[1])
            in_header = in_header and depth == 1
            if depth <= log_depth or not log_depth:
                log_depth = depth if _LOG_HEADING.fullmatch(heading[2]) else 0
        if line.strip():
            is_field = _HEADER_FIELD.match(line) or (after_field and _CONFIRMER.match(line))
            after_field = in_header and bool(is_field)
        if not log_depth and not after_field:
            words += line.split()
    return words


def shipped_prompts(stage: Stage) -> dict[str, str]:
    paths = sorted(resource("prompts", stage).glob("*.md"))
    return {path.stem: path.read_text("utf-8") for path in paths}


def _pinned_models(draft: Draft, current: Protocol | None, refresh: bool) -> dict[Role, str]:
    """An alias keeps the model that it meant when confirmed, even if it now means another."""
    pinned = {}
    for role, seat in draft.stage.seats.items():
        named = resolve_model(draft.config.models.get(seat, ""))
        if current and not refresh and named == resolve_model(current.config.models.get(seat, "")):
            exact = draft.config.models.get(seat) == named != current.config.models.get(seat)
            named = named if exact else current.models[role]
        pinned[role] = named
    return pinned


def next_protocol(ledger: Ledger, draft: Draft, *, refresh: bool = False) -> Protocol | None:
    """What confirming the draft would put in force, or None if it changes nothing.

    With `refresh`, it takes up the prompts and model aliases of this version of srdesk.
    """
    current, config = ledger.protocol(draft.stage), draft.config
    models = _pinned_models(draft, current, refresh)
    prompts = current.prompts if current and not refresh else shipped_prompts(draft.stage)
    change: Change
    if current is None:
        change = "first"
    elif (rule_words(draft.text), config.codes(draft.stage), config.core_criteria) != (
        rule_words(current.text),
        current.codes,
        current.config.core_criteria,
    ):
        change = "rules"
    elif (config.personas, models, prompts) != (
        current.config.personas,
        current.models,
        current.prompts,
    ):
        change = "reviewers"
    elif (draft.text, config.model_dump()) != (current.text, current.config.model_dump()):
        change = "settings"
    else:
        return None
    same_revision = current if change == "settings" else None
    return Protocol(
        stage=draft.stage,
        revision=(current.revision if current else 0) + (same_revision is None),
        change=change,
        text=draft.text,
        config=config,
        reviewer_text=same_revision.reviewer_text if same_revision else draft.text,
        models=models,
        prompts=prompts,
    )


def default_rescreen(change: Change) -> Rescreen:
    """New rules void every vote unless a person says otherwise; new reviewers void none."""
    return Rescreen(everything=change == "rules")


def carried_records(ledger: Ledger, amended: Protocol, rescreen: Rescreen) -> list[int]:
    """The records whose decisions would carry over into an amended protocol."""
    earlier = ledger.confirmed_protocol(amended.stage)
    if unknown := rescreen.codes - {code.code for code in earlier.codes}:
        raise UserError(f"The confirmed protocol has no exclusion code {min(unknown)}.")
    if rescreen.everything:
        return []
    safe_codes = {code.code for code in amended.codes} - rescreen.codes

    def carries(outcome: Outcome) -> bool:
        # A half-screened record would end up with votes made under two sets of rules.
        if outcome.screened is None or outcome.decision is None:
            return False
        if outcome.decision.advances and rescreen.advanced:
            return False
        return outcome.screened.advances or outcome.screened.code in safe_codes

    return [record for record, each in ledger.outcomes[amended.stage].items() if carries(each)]
