"""A new review's first answers, and later changes to who screens and with which models."""

from collections.abc import Mapping
from typing import NamedTuple

from srdesk.engine.model import TA, Config, Ledger, Protocol, Seat, SeatName, Stage
from srdesk.engine.protocols import (
    REVIEW_TYPES,
    Form,
    confirm_form,
    confirmed_form,
    keep_form,
    open_form,
    outlook,
    with_template,
)
from srdesk.engine.screening.seats import Lineup, choose_lineup
from srdesk.engine.store import Review


class Models(NamedTuple):
    """By seat, a model's name and the way to reach it."""

    names: Mapping[SeatName, str]
    routes: Mapping[SeatName, Seat | None]


def first_form(title: str, review_type: str, lineup: Lineup) -> Form:
    """It refuses a lineup that lacks a name, so call it before the review's file is made."""
    form = Form(title=" ".join(title.split()), rest=lineup.applied_to(Config(), TA))
    return with_template(form, review_type)


def _unconfirmed_form(review: Review, ledger: Ledger, stage: Stage) -> Form:
    return open_form(review, ledger, stage) or with_template(Form(stage=stage), REVIEW_TYPES[0])


def planned_protocol(review: Review, ledger: Ledger, stage: Stage) -> Protocol:
    """The one in force, or else the one that confirming the form would give."""
    planned = ledger.protocol(stage)
    planned = planned or outlook(ledger, _unconfirmed_form(review, ledger, stage)).upcoming
    assert planned
    return planned


def change_reviewers(
    review: Review, stage: Stage, lineup: Lineup | None, models: Models | None
) -> Form | None:
    """None changes nothing. Another model is an amendment: its form is returned, to be confirmed.

    Edits to the protocol that wait in the editor are neither confirmed nor lost.
    """
    with review.writing():
        ledger = review.ledger()
        if not (lineup or models):
            return None
        if ledger.protocol(stage) is None:
            form = _unconfirmed_form(review, ledger, stage)
            if lineup:
                form = form.changed(rest=lineup.applied_to(form.rest, stage))
            seated = outlook(ledger, form).upcoming
            assert seated
            keep_form(review, _with_models(form, seated, models) if models else form, None)
            return None
        protocol = choose_lineup(review, lineup, stage) if lineup else ledger.protocol(stage)
        confirmed = confirmed_form(review.ledger(), stage)
        if not (models and confirmed and protocol):
            return None
        form = _with_models(confirmed, protocol, models)
        if (upcoming := outlook(review.ledger(), form).upcoming) and not upcoming.amends:
            confirm_form(review, form, review.actor, keep_draft=True)
        return form if upcoming and upcoming.amends else None


def _with_models(form: Form, seated: Protocol, models: Models) -> Form:
    own = seated.stage.seats
    held = [name for role, name in own.items() if seated.model_sits(role)]
    routes = {name: models.routes[name] for name in held if name in models.routes}
    rest = form.rest.model_copy(update={"seats": {**seated.config.seats, **routes}})
    kept = {name: model for name, model in form.models.items() if name not in held}
    named = {name: models.names[name] for name in held if name in models.names}
    return form.changed(models=kept | named, rest=rest)
