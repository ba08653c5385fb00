"""Confirming a protocol, amending it, and changing who sits in its seats."""

from collections.abc import Mapping

from srdesk.engine.model.config import STAGE_SEATS, Seat
from srdesk.engine.model.errors import UserError
from srdesk.engine.model.progress import Progress
from srdesk.engine.model.protocol import Protocol
from srdesk.engine.model.vote import Role, Stage
from srdesk.engine.protocols.draft import Draft, blockers
from srdesk.engine.protocols.exchange import changed_config
from srdesk.engine.protocols.near_miss import count_matches
from srdesk.engine.protocols.revisions import (
    Rescreen,
    carried_records,
    default_rescreen,
    next_protocol,
)
from srdesk.engine.store.review import Review


class AmendmentNeedsReason(UserError):
    """The edit starts a new revision, and no reason came with it."""


def confirm(
    review: Review,
    draft: Draft,
    name: str,
    *,
    reason: str = "",
    rescreen: Rescreen | None = None,
    refresh: bool = False,
) -> Protocol:
    """Put a draft in force under a person's name. Confirming the same again changes nothing."""
    if not name.strip():
        raise UserError("A person confirms the protocol. Give your name.")
    if found := blockers(draft):
        raise UserError(" ".join(found))
    _try_new_patterns(review, draft)
    with review.writing():
        ledger = review.ledger()
        protocol = next_protocol(ledger, draft, refresh=refresh)
        if protocol is None:
            return ledger.confirmed_protocol(draft.stage)
        carried: set[int] = set()
        if protocol.change in ("rules", "reviewers"):
            if not reason.strip():
                raise AmendmentNeedsReason(
                    "This amends the confirmed protocol and starts a new revision, "
                    "so it needs a reason."
                )
            chosen = rescreen or default_rescreen(protocol.change)
            for record in carried_records(ledger, protocol, chosen):
                carried.update(vote.record for vote in ledger.votes(record, draft.stage))
        protocol = protocol.model_copy(
            update={"reason": reason.strip(), "carried": frozenset(carried)}
        )
        review.append(protocol, name.strip())
    return protocol


def _try_new_patterns(review: Review, draft: Draft) -> None:
    """A runaway pattern is refused now, not when the recheck is due."""
    ledger = review.ledger()
    current, patterns = ledger.protocol(draft.stage), draft.config.qc.near_miss
    if patterns and not (current and current.config.qc.near_miss == patterns):
        count_matches(review, patterns, Progress())


def change_seats(
    review: Review, seats: Mapping[Role, Seat | None], stage: Stage = "ta"
) -> Protocol:
    """Seats only say who is asked for missing votes, so no vote is lost by changing them."""
    with review.writing():
        current = review.ledger().confirmed_protocol(stage)
        named = {STAGE_SEATS[stage][role]: seat for role, seat in seats.items()}
        config = changed_config(current.config, seats={**current.config.seats, **named})
        return confirm(review, Draft(current.text, config, stage), review.actor)
