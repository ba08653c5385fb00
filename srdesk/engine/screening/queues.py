"""Which records wait for a person."""

from srdesk.engine.model import Ledger, Role, Stage, Vote, is_unread, same_person
from srdesk.engine.screening.blinding import Blinds, owes_vote
from srdesk.engine.screening.calibration import is_calibrating, yet_to_label
from srdesk.engine.screening.seats import seat_of, seat_to_fill
from srdesk.engine.screening.shares import taken_by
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
    if intent in ("adjudicate", "consensus"):
        return outcome.conflict and not (outcome.decision or outcome.hold)
    protocol = ledger.protocol(stage)
    seat = seat_of(protocol, person) if protocol else None
    owed = seat is not None and _owed(ledger, stage, record, seat, person)
    if intent == "vote":
        return owed
    for_colleague = not (outcome.a and outcome.b) and (seat == "TEAM" or outcome.vote_by(person))
    return (
        owed
        or outcome.by_automation
        or not (outcome.decision or (for_colleague and not outcome.hold))
    )


def _owed(ledger: Ledger, stage: Stage, record: int, seat: Role, person: str) -> bool:
    outcome = ledger.outcome(record, stage)
    # A held record's votes are on view under To check, and only an answer there settles it.
    if outcome.override or outcome.hold or outcome.vote_by(person):
        return False
    if any(same_person(each, person) for each in yet_to_label(ledger, stage, record)):
        return True
    if seat != "TEAM" or not owes_vote(outcome, seat):
        return owes_vote(outcome, seat_to_fill(ledger, stage, outcome, seat))
    # At a desk, a member takes whatever has not been shared out to two others.
    taken = taken_by(ledger, stage, record)
    return len(taken) < 2 or any(same_person(each, person) for each in taken)


def to_screen(status: Status, person: str) -> list[int]:
    """The records that are open for this person's vote, those of a calibration first."""
    protocol, ledger, stage = status.protocol, status.ledger, status.stage
    if protocol is None or (seat := seat_of(protocol, person)) is None:
        return []
    outcomes = ledger.outcomes[stage]
    records = [
        record
        for record in status.tally.by_fate["pending"]
        if (seat != "TEAM" and record not in outcomes) or _owed(ledger, stage, record, seat, person)
    ]
    return sorted(records, key=lambda record: not is_calibrating(ledger, stage, record))


def own_votes(status: Status, person: str) -> dict[int, Vote]:
    """By record, in the order in which they were cast."""
    voted = (
        (record, vote)
        for record, outcome in status.ledger.outcomes[status.stage].items()
        if (vote := outcome.vote_by(person)) and record in status.fates
    )
    return dict(sorted(voted, key=lambda pair: pair[1].id))


def seat_queue(status: Status, person: str) -> list[int]:
    """What this person has voted on, in that order, and then what they have not."""
    return [*own_votes(status, person), *to_screen(status, person)]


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
