"""The editor's form, kept in the review as it is typed and when it is confirmed."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from srdesk.engine.errors import UserError
from srdesk.engine.model import FT, TA, Fact, Ledger, Protocol, Rescreen, Stage, Value
from srdesk.engine.protocols.ai_draft import with_clarification
from srdesk.engine.protocols.amendments import Difference, differences
from srdesk.engine.protocols.confirmation import confirm, try_new_patterns
from srdesk.engine.protocols.draft import Draft
from srdesk.engine.protocols.form import Form, rebased
from srdesk.engine.protocols.form_config import (
    Checked,
    check_form,
    free_text_form,
    full_text_copy,
    with_config,
)
from srdesk.engine.protocols.form_text import protocol_text
from srdesk.engine.protocols.protocol_files import changed_config, read_config, read_protocol_text
from srdesk.engine.protocols.revisions import next_protocol
from srdesk.engine.protocols.templates import emptied
from srdesk.engine.store import Review, load_draft, save_draft


class FormConfirmed(Fact):
    """The form that a confirmed text was written from, so that it can be amended as a form."""

    KIND = "protocol_form"

    text: str
    form: Form


class _Kept(Value):
    form: Form
    edited_from: Form | None


def confirmed_form(ledger: Ledger, stage: Stage) -> Form | None:
    protocol = ledger.protocol(stage)
    if protocol is None:
        return None
    for logged in reversed(ledger.log.logged(FormConfirmed)):
        if (logged.fact.text, logged.fact.form.stage) == (protocol.text, stage):
            return with_config(logged.fact.form, protocol.config)
    return free_text_form(Draft(protocol.text, protocol.config, stage))


def open_form(review: Review, ledger: Ledger, stage: Stage) -> Form | None:
    """What the editor shows. None until a protocol is begun."""
    confirmed = confirmed_form(ledger, stage)
    if detail := load_draft(review, stage):
        kept = _Kept.model_validate_json(detail)
        if kept.edited_from and confirmed:
            return rebased(kept.form, kept.edited_from, confirmed)
        return kept.form
    if confirmed is None and stage is FT and (first := confirmed_form(ledger, TA)):
        return full_text_copy(first)
    return confirmed


def starting_form(ledger: Ledger, form: Form) -> Form:
    """What is left of the editor's form if its changes are discarded."""
    if confirmed := confirmed_form(ledger, form.stage):
        return confirmed
    first = confirmed_form(ledger, TA)
    return (
        full_text_copy(first).changed(models=form.models, rest=form.rest)
        if first
        else emptied(form)
    )


def keep_form(review: Review, form: Form, edited_from: Form | None) -> None:
    """`edited_from` is the confirmed form at the time, which tells a person's edits apart."""
    kept = _Kept(form=form, edited_from=edited_from)
    save_draft(review, form.stage, None if form == edited_from else kept.model_dump_json())


def discard_form(review: Review, stage: Stage) -> None:
    save_draft(review, stage, None)


def add_clarification(review: Review, sentence: str) -> None:
    """Into the form only: it takes effect when a person amends the protocol."""
    with review.writing():
        ledger = review.ledger()
        if form := open_form(review, ledger, TA):
            keep_form(review, with_clarification(form, sentence), confirmed_form(ledger, TA))


def check_edits(ledger: Ledger, form: Form) -> Checked:
    """An update of srdesk may word a form's text differently; that alone amends nothing."""
    checked, confirmed = check_form(form), confirmed_form(ledger, form.stage)
    if confirmed and protocol_text(confirmed) == checked.draft.text:
        text = ledger.confirmed_protocol(form.stage).text
        return checked._replace(draft=replace(checked.draft, text=text))
    return checked


class Outlook(NamedTuple):
    """What confirming the form would do."""

    checked: Checked
    upcoming: Protocol | None  # None if nothing would change
    differences: list[Difference]
    newer_available: bool  # this srdesk has other prompts, or an alias now means another model


def outlook(ledger: Ledger, form: Form, *, refresh: bool = False) -> Outlook:
    checked, current = check_edits(ledger, form), ledger.protocol(form.stage)
    pinned = next_protocol(ledger, checked.draft)
    newest = next_protocol(ledger, checked.draft, refresh=True)
    upcoming = newest if refresh else pinned
    changed = differences(current, upcoming) if current and upcoming else []
    return Outlook(checked, upcoming, changed, newest != pinned)


def with_files(form: Form, paths: Sequence[Path]) -> Form:
    """Take in a protocol text, a config, or one of each. A fault in either refuses both."""
    configs = [path for path in paths if path.suffix.casefold() == ".json"]
    texts = [path for path in paths if path not in configs]
    if len(configs) > 1 or len(texts) > 1:
        raise UserError("Choose one protocol text (.md or .txt), one config (.json), or both.")
    if texts:
        form = form.changed(
            free_text=read_protocol_text(texts[0]), restatement="", open_questions=()
        )
    if not configs:
        return form if form.codes else with_config(form, form.rest)
    config = read_config(configs[0])
    config = changed_config(config, review_title=config.review_title or form.title)
    # The team is chosen elsewhere, so a file that names none unseats nobody.
    named = config if config.seats or config.team else form.rest
    return with_config(form, changed_config(config, seats=named.seats, team=named.team))


def confirm_form(
    review: Review,
    form: Form,
    name: str,
    *,
    reason: str = "",
    rescreen: Rescreen | None = None,
    refresh: bool = False,
    keep_draft: bool = False,
) -> Protocol:
    """With `keep_draft`, the form is not the editor's, whose edits stay to be confirmed later."""
    draft, blockers, _ = check_edits(review.ledger(), form)
    if blockers:
        raise UserError(" ".join(blockers))
    try_new_patterns(review, draft)  # slow, so before the review is locked
    with review.writing():
        protocol = confirm(review, draft, name, reason=reason, rescreen=rescreen, refresh=refresh)
        if form.free_text is None:
            settled = form.changed(restatement="", open_questions=())
            review.append(FormConfirmed(text=protocol.text, form=settled), name.strip())
        if not keep_draft:
            discard_form(review, form.stage)
    return protocol
