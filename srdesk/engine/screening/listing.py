"""What a list of records says of each at both stages. None of it gives a hidden vote away."""

from dataclasses import dataclass
from typing import Literal

from srdesk.engine.model import FT, STAGES, Ledger, Stage, Vote
from srdesk.engine.screening.blinding import Blinds, read_blinds
from srdesk.engine.screening.status import Status, read_status
from srdesk.engine.store import Review

Standing = Literal[
    "include", "unclear", "exclude", "pending", "conflict", "to check",
    "not screened", "to find", "not retrieved",
]  # fmt: skip
_UNJUDGED: dict[str, Standing] = {
    "unread": "not screened",
    "sought": "to find",
    "not retrieved": "not retrieved",
}


@dataclass(frozen=True)
class Listing:
    statuses: dict[Stage, Status]
    blinds: dict[Stage, Blinds]

    def standing(self, record: int, stage: Stage) -> Standing | None:
        """None if the record has not come to that stage."""
        status, blinds = self.statuses[stage], self.blinds[stage]
        fate = status.fates.get(record)
        if fate is None or (stage.earlier and self.blinds[stage.earlier].hides(record)):
            return None
        if status.waits_for(record) == "check" and not blinds.hides(record):
            return "to check"
        outcome = blinds.outcome(record)
        if outcome.decision:
            return outcome.decision.label
        return _UNJUDGED.get(fate) or ("conflict" if outcome.conflict else "pending")

    def code(self, record: int, stage: Stage) -> str:
        """Of an exclusion."""
        decision = self.blinds[stage].outcome(record).decision
        return decision.code if decision and self.standing(record, stage) == "exclude" else ""

    def own_votes(self, record: int) -> list[Vote]:
        """The last word of the person at the desk, at each stage where they had one."""
        by_stage = (
            [vote for _, vote in blinds.counted_votes(record) if blinds.is_own(vote)]
            for blinds in self.blinds.values()
        )
        return [max(own, key=lambda vote: vote.id) for own in by_stage if own]


def read_listing(review: Review, ledger: Ledger, full_text: Status | None = None) -> Listing:
    """Give the status if it is at hand, since it takes a while in a large review."""
    statuses = (full_text or read_status(review, ledger, FT)).up_to
    return Listing(
        {each.stage: each for each in statuses},
        {stage: read_blinds(review, ledger, stage) for stage in STAGES},
    )
