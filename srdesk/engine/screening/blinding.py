"""Nobody sees another's vote on a record before casting their own."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from srdesk.engine.model import (
    PAIR,
    PENDING,
    STAGES,
    GateOverridden,
    Ledger,
    Likelihoods,
    Outcome,
    Role,
    Stage,
    Vote,
    is_by,
)
from srdesk.engine.quality import pilot_records
from srdesk.engine.screening.calibration import is_calibrating
from srdesk.engine.store import Review


def owes_vote(outcome: Outcome, seat: Role) -> bool:
    """What a model said before a person took its seat stands only if something came of it."""
    if seat == "TEAM":
        return not (outcome.a and outcome.b)
    vote = outcome.vote(seat)
    return not vote or (vote.by_model and not (outcome.screened or outcome.conflict))


@dataclass(frozen=True)
class Blinds:
    """What may be shown to the person at the desk.

    It does not ask who they are, since two people may share a computer: a record is hidden for
    as long as any person owes it a vote.
    """

    ledger: Ledger
    stage: Stage
    viewer: str
    pilot: frozenset[int]
    people_seats: tuple[Role, ...]

    def hides(self, record: int) -> bool:
        outcome = self.ledger.outcome(record, self.stage)
        if outcome.override:
            return False
        if record in self.pilot and not outcome.pilot:
            return True
        if is_calibrating(self.ledger, self.stage, record):
            return True
        return not outcome.hold and any(owes_vote(outcome, seat) for seat in self.people_seats)

    def is_own(self, vote: Vote) -> bool:
        return is_by(vote, self.viewer)

    def outcome(self, record: int) -> Outcome:
        return PENDING if self.hides(record) else self.ledger.outcome(record, self.stage)

    @cached_property
    def _likelihoods(self) -> Likelihoods:
        return Likelihoods(self.ledger)

    def likelihood(self, record: int) -> int | None:
        """Ask the title/abstract stage's blinds, since that is where it was given."""
        outcome = self.outcome(record)
        return None if outcome is PENDING else self._likelihoods.of_outcome(outcome)

    def likeliest_first(self, records: Iterable[int]) -> list[int]:
        """Ties keep their order. Hidden records come last, with those that have no likelihood."""
        return sorted(records, key=lambda r: 1 if (p := self.likelihood(r)) is None else -p)

    def counted_votes(self, record: int) -> list[tuple[Role, Vote]]:
        votes = self.ledger.outcome(record, self.stage).counted_votes
        return [pair for pair in votes if self.is_own(pair[1])] if self.hides(record) else votes


def read_blinds(review: Review, ledger: Ledger, stage: Stage) -> Blinds:
    protocol = ledger.protocol(stage)
    if protocol is None:
        return Blinds(ledger, stage, review.actor, frozenset(), ())
    # Once the gate is overridden, nobody is going to label the rest of the pilot blind.
    waived = {fact.revision for fact in ledger.log.facts(GateOverridden)}
    piloting = (
        stage.samples_exclusions and protocol.models_screen and protocol.revision not in waived
    )
    pilot = frozenset(
        record
        for record in (pilot_records(review, ledger) if piloting else ())
        if not (waived and (a := ledger.outcome(record, stage).a) and a.revision in waived)
    )
    seats: tuple[Role, ...] = ("TEAM",) if protocol.team else (*filter(protocol.person_in, PAIR),)
    return Blinds(ledger, stage, review.actor, pilot, seats)


def hidden_records(review: Review, ledger: Ledger) -> dict[Stage, frozenset[int]]:
    """At each stage, those whose votes may not be shown yet."""
    return {
        stage: frozenset(filter(read_blinds(review, ledger, stage).hides, ledger.outcomes[stage]))
        for stage in STAGES
    }


def hides_notes(review: Review, ledger: Ledger, record: int) -> bool:
    """A note usually gives its author's vote away, and it belongs to no one stage."""
    return any(
        stage.is_candidate(ledger, record) and read_blinds(review, ledger, stage).hides(record)
        for stage in STAGES
    )
