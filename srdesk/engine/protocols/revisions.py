"""What an edit does to a confirmed protocol, and what it is proposed to send back."""

import re
from collections.abc import Sequence
from dataclasses import replace

from srdesk.engine.errors import UserError
from srdesk.engine.folders import resource
from srdesk.engine.model import PAIR, Change, Ledger, Protocol, Rescreen, Role, Stage
from srdesk.engine.protocols.draft import Draft
from srdesk.engine.protocols.model_names import resolve_model
from srdesk.engine.protocols.protocol_files import changed_config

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


# What marks a line of the amendment log. Any other line under its heading may be a rule.
_DATE = r"(\d{4}-\d\d-\d\d|\d\d?[./]\d\d?[./]\d{4}|\d\d? [a-z]{3,9} \d{4})\b"
_LOG_LINE = re.compile(
    rf"\W*(\d+(\.\d+)*\W+)?{_DATE}|\W*(v|version |revision |amendment )\d"
    r"|\W*(none|no amendments?)( yet| so far)?\W*$"
    r"|\s*\|\W*((version|no)\W*)?date\W*\||[\s|:–—-]*$",
    re.IGNORECASE,
)
_LIKE_A_HEADING = re.compile(r"#|\s*(\*\*|__)|.*:\s*$|\s*=+\s*$")


def rule_lines(text: str) -> list[str]:
    """The text without its header fields and its amendment log. When in doubt, a line stays."""
    lines: list[str] = []
    in_header, after_field, in_log = True, False, False
    for line in filter(str.strip, text.splitlines()):
        heading = _HEADING.match(line)
        in_header = in_header and not (heading and len(heading[1]) > 1)
        is_log = bool(
            (heading and _LOG_HEADING.fullmatch(heading[2])) or (in_log and _LOG_LINE.match(line))
        )
        in_log = is_log or (in_log and not _LIKE_A_HEADING.match(line))
        is_field = _HEADER_FIELD.match(line) or (after_field and _CONFIRMER.match(line))
        after_field = in_header and bool(is_field)
        if not (is_log or after_field):
            lines.append(" ".join(line.split()))
    return lines


def rule_words(text: str) -> list[str]:
    return " ".join(rule_lines(text)).split()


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
    draft = with_inherited_reviewers(ledger, draft)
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
    """On the command line, new rules void every vote unless a person says otherwise."""
    return Rescreen(everything=change == "rules")


def named_rescreen(written: Sequence[str]) -> Rescreen:
    """From "none", from "all", or from any of "advanced" and exclusion codes."""
    names = {name for each in written for name in each.replace(",", " ").split()}
    if names & {"none", "all"} and len(names) > 1:
        raise UserError("“none” and “all” stand alone. Give one, or name what to send back.")
    codes = frozenset(name.upper() for name in names - {"none", "all", "advanced"})
    return Rescreen(everything="all" in names, advanced="advanced" in names, codes=codes)


def proposed_rescreen(current: Protocol, upcoming: Protocol) -> Rescreen:
    """What the window proposes. It never voids a person's vote."""
    if not (current.models_screen or upcoming.models_screen):
        return Rescreen()  # nobody but people could screen again
    names = "|".join(re.escape(each.code) for each in (*current.codes, *upcoming.codes))
    lists_a_code = re.compile(rf"\W*(\d+\W+)?({names})\b").match
    old, new = (
        (
            [line for line in rule_lines(each.text) if not lists_a_code(line)],
            each.config.core_criteria,
        )
        for each in (current, upcoming)
    )
    if upcoming.change == "rules" and old != new:
        return Rescreen(everything=True, keep_peoples_votes=True)
    # Only the codes differ. One that is gone, and not merely renamed, no longer excludes.
    remaining = {name for each in upcoming.codes for name in (each.code, each.label)}
    gone = (each.code for each in current.codes if remaining.isdisjoint((each.code, each.label)))
    return Rescreen(codes=frozenset(gone), keep_peoples_votes=True)


def with_inherited_reviewers(ledger: Ledger, draft: Draft) -> Draft:
    """A later stage starts with the people, models and servers of the one before."""
    stage, config = draft.stage, draft.config
    if stage.earlier is None:
        return draft
    current = ledger.protocol(stage)
    known = current or ledger.protocol(stage.earlier)
    giver, stage_of_giver = known.config if known else config, stage if current else stage.earlier
    names = stage_of_giver.seats
    seats, models = dict(config.seats), dict(config.models)
    # A and B only go together: half of a pair could seat one person twice.
    pair_given = any(stage.seats[role] in seats for role in PAIR)
    team = config.team
    if known and not (pair_given or team):
        team = known.team
    if giver.seat(stage_of_giver, "B") is None and giver.model_sits(stage_of_giver, "A"):
        # A report has no close calls, so a model that screened alone reads each one twice.
        names = {**names, "B": names["A"]}
    for role, name in stage.seats.items():
        if names[role] in giver.seats and not (role in PAIR and (pair_given or team)):
            seats.setdefault(name, giver.seats[names[role]])
        if name not in models and giver.models.get(names[role]):
            models[name] = giver.models[names[role]]
    return replace(draft, config=changed_config(config, seats=seats, models=models, team=team))
