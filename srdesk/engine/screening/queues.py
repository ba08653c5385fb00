"""Which records wait for a person."""

from srdesk.engine.model import Ledger, Outcome, Role, Stage, is_by, is_unread
from srdesk.engine.screening.blinding import Blinds, owes_vote
from srdesk.engine.screening.seats import own_seat_on, seat_of
from srdesk.engine.screening.status import Status
from srdesk.engine.screening.voting import Intent


def waits_for(
    ledger: Ledger, stage: Stage, intent: Intent | None, person: str, record: int
) -> bool:
    """Whether a record on this person's desk still needs them. With no intent, for anything."""
    outcome = ledger.outcome(record, stage)
    if record not in ledger.catalogue.sources_of:
        return False
    if intent == "pilot":
        return (
            not outcome.pilot
        )  # an override leaves nothing to decide, but a pilot needs its label
    if intent == "recheck":
        return not (outcome.qc or outcome.override)
    if intent == "verify":
        return not (outcome.verification or outcome.override)
    if intent == "adjudicate":
        return outcome.conflict and not (outcome.decision or outcome.hold)
    protocol = ledger.protocol(stage)
    seat = seat_of(protocol, person) if protocol else None
    owed = seat is not None and _owed(outcome, seat, person)
    if intent == "vote":
        return owed
    for_colleague = own_seat_on(outcome, person) and not (outcome.a and outcome.b)
    return owed or outcome.by_automation or not (outcome.decision or for_colleague)


def _owed(outcome: Outcome, seat: Role, person: str) -> bool:
    return not outcome.override and owes_vote(outcome, seat) and not own_seat_on(outcome, person)


def to_screen(status: Status, person: str) -> list[int]:
    """The records on which this person still owes their vote."""
    protocol, outcomes = status.protocol, status.ledger.outcomes[status.stage]
    if protocol is None or (seat := seat_of(protocol, person)) is None:
        return []
    return [
        record
        for record in status.tally.by_fate["pending"]
        if record not in outcomes or _owed(outcomes[record], seat, person)
    ]


def seat_queue(status: Status, person: str) -> list[int]:
    """What this person has voted on, in that order, and then what they have not."""
    voted = {
        record: vote.id
        for record, outcome in status.ledger.outcomes[status.stage].items()
        for vote in (outcome.a, outcome.b)
        if vote and is_by(vote, person) and record in status.fates
    }
    return [*sorted(voted, key=voted.__getitem__), *to_screen(status, person)]


def conflict_queue(status: Status, blinds: Blinds) -> list[int]:
    """Those that wait for a person, and then those that are settled."""
    records = dict.fromkeys((*status.waiting["adjudication"], *status.conflicts))
    return [record for record in records if not blinds.hides(record)]


def check_queue(status: Status, blinds: Blinds) -> list[int]:
    return [
        record
        for record in status.to_check
        if not blinds.hides(record) or is_unread(status.ledger, record)
    ]


def awaits_check(status: Status, ledger: Ledger, record: int) -> bool:
    """Whether an item of this status is still open in a later ledger."""
    answer = ledger.outcome(record, status.stage).override
    return record in status.to_check and not (answer and answer.entry > status.ledger.version)
