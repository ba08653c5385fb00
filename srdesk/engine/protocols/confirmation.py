"""Confirming a protocol, amending it, and changing who sits in its seats."""

from collections.abc import Mapping

from srdesk.engine.errors import UserError
from srdesk.engine.model import Ledger, Protocol, Role, Seat, Stage
from srdesk.engine.progress import Progress
from srdesk.engine.protocols.amendments import RescreenChosen
from srdesk.engine.protocols.draft import Draft, blockers
from srdesk.engine.protocols.near_miss import count_matches
from srdesk.engine.protocols.protocol_files import changed_config
from srdesk.engine.protocols.revisions import (
    Rescreen,
    carried_records,
    default_rescreen,
    next_protocol,
)
from srdesk.engine.store import Review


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
    try_new_patterns(review, draft)
    with review.writing():
        ledger = review.ledger()
        protocol = next_protocol(ledger, draft, refresh=refresh)
        if protocol is None:
            return ledger.confirmed_protocol(draft.stage)
        protocol = protocol.model_copy(update={"reason": reason.strip()})
        if protocol.change in ("rules", "reviewers"):
            if not protocol.reason:
                raise AmendmentNeedsReason(
                    "This amends the confirmed protocol and starts a new revision, "
                    "so it needs a reason."
                )
            protocol, chosen = amended(ledger, protocol, rescreen)
            review.append(chosen, name.strip())
        review.append(protocol, name.strip())
    return protocol


def amended(
    ledger: Ledger, protocol: Protocol, rescreen: Rescreen | None
) -> tuple[Protocol, RescreenChosen]:
    """A new revision with the votes that carry over into it, and how many records those are."""
    rescreen, stage = rescreen or default_rescreen(protocol.change), protocol.stage
    records = carried_records(ledger, protocol, rescreen)
    carried = frozenset(vote.record for record in records for vote in ledger.votes(record, stage))
    # New reviewers void nothing that people alone decided.
    decided = {
        record
        for record, outcome in ledger.outcomes[stage].items()
        if outcome.screened
        and (protocol.change == "rules" or any(v and v.by_model for v in (outcome.a, outcome.b)))
    }
    chosen = RescreenChosen(
        stage=stage,
        revision=protocol.revision,
        everything=rescreen.everything,
        advanced=rescreen.advanced,
        codes=tuple(sorted(rescreen.codes)),
        again=len(decided.difference(records)),
        carried=len(records),
    )
    return protocol.model_copy(update={"carried": carried}), chosen


def try_new_patterns(review: Review, draft: Draft) -> None:
    """A runaway pattern is refused now, not when the recheck is due."""
    current, patterns = review.ledger().protocol(draft.stage), draft.config.qc.near_miss
    if patterns and not (current and current.config.qc.near_miss == patterns):
        review.remembered(
            "patterns tried", patterns, lambda: count_matches(review, patterns, Progress())
        )


def change_seats(review: Review, seats: Mapping[Role, Seat | None], stage: Stage) -> Protocol:
    """Seats only say who is asked for missing votes, so no vote is lost by changing them."""
    with review.writing():
        current = review.ledger().confirmed_protocol(stage)
        named = {stage.seats[role]: seat for role, seat in seats.items()}
        config = changed_config(current.config, seats={**current.config.seats, **named})
        return confirm(review, Draft(current.text, config, stage), review.actor)
