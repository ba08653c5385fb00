"""The two ready choices of models."""

from srdesk.engine.model import QUALITY_PROFILE, Protocol, SeatName, Stage
from srdesk.engine.protocols.confirmation import confirm
from srdesk.engine.protocols.draft import Draft
from srdesk.engine.protocols.model_names import resolve_model
from srdesk.engine.protocols.protocol_files import changed_config
from srdesk.engine.store import Review

PROFILES = {
    "standard": "Standard",
    "quality": "Highest quality, with Opus",
}


def _models(stage: Stage, profile: str) -> dict[SeatName, str]:
    named = QUALITY_PROFILE if profile == "quality" else {}
    return {seat: named.get(seat, "") for seat in stage.seats.values()}


def profile_of(protocol: Protocol) -> str | None:
    """None if the team named models of its own."""
    seats = protocol.stage.seats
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
