"""Confirming a protocol, amending it, and changing who sits in its seats."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import permutations

from srdesk.engine.errors import UserError
from srdesk.engine.model import (
    PAIR,
    ROLE_NAMES,
    SEATS,
    Amendment,
    Config,
    Ledger,
    Protocol,
    Rescreen,
    Role,
    Seat,
    Stage,
    is_by,
)
from srdesk.engine.progress import Progress
from srdesk.engine.protocols.amendments import RescreenChosen
from srdesk.engine.protocols.draft import Draft, blockers
from srdesk.engine.protocols.near_miss import count_matches
from srdesk.engine.protocols.protocol_files import changed_config
from srdesk.engine.protocols.revisions import default_rescreen, next_protocol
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
        if protocol.model_alone and not protocol.asks_likelihood:
            raise UserError(
                "One AI reviewer may screen alone only if it marks its close calls, and this "
                "review's prompts are too old for that. Amend the protocol with the newest prompts."
            )
        protocol = protocol.model_copy(update={"reason": reason.strip()})
        if protocol.amends:
            if not protocol.reason:
                raise AmendmentNeedsReason(
                    "This amends the confirmed protocol and starts a new revision, "
                    "so it needs a reason."
                )
            protocol, chosen = amended(ledger, protocol, rescreen)
            review.append(chosen, name.strip())
        review.append(protocol, name.strip())
        _require_second_reader(ledger.protocol(draft.stage), protocol, review.ledger())
    return protocol


def _require_second_reader(before: Protocol | None, protocol: Protocol, ledger: Ledger) -> None:
    """A model is not asked where its seat has a vote, and a person does not vote twice."""
    for seat, other in permutations(PAIR):
        name = protocol.person_in(seat)
        moves = name and before and (before.person_in(seat) != name or not before.model_sits(other))
        if moves and protocol.model_sits(other):
            for outcome in ledger.outcomes[protocol.stage].values():
                vote = outcome.vote(other)
                if vote and is_by(vote, name) and not (outcome.vote(seat) or outcome.override):
                    raise UserError(
                        f"{name} has voted as {ROLE_NAMES[other]} on records that still need a "
                        f"second vote. Keep {name} in that seat, and give the model the other."
                    )


def amended(
    ledger: Ledger, protocol: Protocol, rescreen: Rescreen | None
) -> tuple[Protocol, RescreenChosen]:
    """A new revision with what it sends back, and the count of what that voids and keeps."""
    rescreen, stage = rescreen or default_rescreen(protocol.change), protocol.stage
    known = {code.code for each in ledger.protocol_history(stage) for code in each.codes}
    if unknown := rescreen.codes - known:
        raise UserError(f"The confirmed protocol has no exclusion code {min(unknown)}.")
    outcomes = ledger.outcomes[stage]
    sent_back = frozenset(
        source
        for record, outcome in outcomes.items()
        if not rescreen.everything and rescreen.sends_back(outcome.decision)
        for source in ledger.catalogue.sources_of[record]
    )
    protocol = protocol.model_copy(update={"rescreen": rescreen, "sent_back": sent_back})
    voids, voided, records = Amendment.of(protocol).voids, Counter[str](), Counter[str]()
    for outcome in outcomes.values():
        # In its seat, so that a pilot label counts as the vote that it stood in for.
        votes = [
            vote._replace(role=role) if vote.role != role else vote
            for role, vote in outcome.counted_votes
        ]
        lost = [*filter(voids, votes)]
        voided.update(vote.voter for vote in lost if not vote.by_model)
        if outcome.decision:
            rests_on = (
                [outcome.override]
                if outcome.override
                else [v for v in votes if v.role in (*SEATS, "TEAM", "CONSENSUS")]
            )
            records["again" if any(map(voids, rests_on)) else "carried"] += 1
        elif len(lost) < len(votes):
            records["undecided"] += 1
    chosen = RescreenChosen(
        stage=stage,
        revision=protocol.revision,
        everything=rescreen.everything,
        advanced=rescreen.advanced,
        codes=tuple(sorted(rescreen.codes)),
        again=records["again"],
        carried=records["carried"],
        carried_undecided=records["undecided"],
        voided=voided,
    )
    return protocol, chosen


def try_new_patterns(review: Review, draft: Draft) -> None:
    """A runaway pattern is refused now, not when the recheck is due."""
    current, patterns = review.ledger().protocol(draft.stage), draft.config.qc.near_miss
    if patterns and not (current and current.config.qc.near_miss == patterns):
        review.remembered(
            "patterns tried", patterns, lambda: count_matches(review, patterns, Progress())
        )


def change_seats(
    review: Review,
    seats: Mapping[Role, Seat | None],
    stage: Stage,
    team: Sequence[str] | None = None,
) -> Protocol:
    """Seats only say who is asked for missing votes, so no vote is lost by changing them."""
    with review.writing():
        current = review.ledger().confirmed_protocol(stage)
        config = with_seats(current.config, seats, stage, team)
        return confirm(review, Draft(current.text, config, stage), review.actor)


def with_seats(
    config: Config, seats: Mapping[Role, Seat | None], stage: Stage, team: Sequence[str] | None
) -> Config:
    """A `team` takes seats A and B, and an empty one gives them up. With None it stays as it is."""
    team = config.team_at(stage) if team is None else tuple(team)
    named = {**config.seats, **{stage.seats[role]: seat for role, seat in seats.items()}}
    for role in PAIR if team and stage.earlier else ():
        named.pop(stage.seats[role], None)
    return changed_config(config, seats=named, team=team)
