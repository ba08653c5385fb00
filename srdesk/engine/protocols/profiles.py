"""The two ready choices of models."""

from srdesk.engine.model.config import QUALITY_PROFILE, STAGE_SEATS, SeatName
from srdesk.engine.model.protocol import Protocol
from srdesk.engine.model.vote import Stage
from srdesk.engine.pricing.models import resolve_model
from srdesk.engine.protocols.confirming import confirm
from srdesk.engine.protocols.draft import Draft
from srdesk.engine.protocols.exchange import changed_config
from srdesk.engine.store.review import Review

PROFILES = {"standard": "Standard profile", "quality": "Quality profile: Opus has the last word"}


def _models(stage: Stage, profile: str) -> dict[SeatName, str]:
    named = QUALITY_PROFILE if profile == "quality" else {}
    return {seat: named.get(seat, "") for seat in STAGE_SEATS[stage].values()}


def profile_of(protocol: Protocol) -> str | None:
    """None if the team named models of its own."""
    seats = STAGE_SEATS[protocol.stage]
    pinned = {seats[role]: model for role, model in protocol.models.items()}
    for profile in PROFILES:
        if pinned == {
            s: resolve_model(name) for s, name in _models(protocol.stage, profile).items()
        }:
            return profile
    return None


def choose_profile(review: Review, stage: Stage, profile: str) -> Protocol:
    with review.writing():
        current = review.ledger().confirmed_protocol(stage)
        models = {**current.config.models, **_models(stage, profile)}
        draft = Draft(current.text, changed_config(current.config, models=models), stage)
        return confirm(review, draft, review.actor, reason=f"Changed to the {profile} profile")
