"""Which records wait for a person."""

from collections.abc import Sequence

from srdesk.engine.model import FT, PAIR, TA, Ledger, Outcome, Role, Stage, unread_records
from srdesk.engine.screening.blinding import Blinds, owes_vote
from srdesk.engine.screening.full_text_status import is_unverified
from srdesk.engine.screening.status import Standing


def has_voted(outcome: Outcome, role: Role) -> bool:
    """An override leaves nothing for a seat to decide, but a pilot still needs its label."""
    voted = not owes_vote(outcome, role) if role in PAIR else outcome.vote(role)
    return bool(voted or (outcome.override and role != "PILOT"))


def seat_queue(ledger: Ledger, role: Role) -> list[int]:
    """What the seat has voted on, in that order, and then what it has not."""
    voted = {
        record: vote.id
        for record, outcome in ledger.outcomes[TA].items()
        if (vote := outcome.vote(role)) and not vote.by_model
    }
    unread = unread_records(ledger)
    waiting = [
        record
        for record in ledger.catalogue.records
        if record not in unread and not has_voted(ledger.outcome(record, TA), role)
    ]
    return [*sorted(voted, key=voted.__getitem__), *waiting]


def needs_settling(outcome: Outcome) -> bool:
    return outcome.qc_flagged or outcome.merge_clash or (outcome.conflict and not outcome.decision)


def disputes(standing: Standing, blinds: Blinds) -> list[int]:
    """Those that wait for a person, and then the conflicts that are settled."""
    waiting = [*standing.open_conflicts, *standing.merge_clashes, *standing.flagged]
    settled = sorted(
        record
        for record, outcome in standing.ledger.outcomes[TA].items()
        if outcome.conflict and not needs_settling(outcome)
    )
    return [record for record in (*waiting, *settled) if not blinds.hides(record)]


def settling_role(ledger: Ledger, record: int, stage: Stage) -> Role:
    """A person in the adjudicator's seat adjudicates. Any other last word is an override."""
    outcome, protocol = ledger.outcome(record, stage), ledger.confirmed_protocol(stage)
    adjudicated = outcome.decision is None or outcome.decision.by == "ADJ"
    liberal = stage is TA and protocol.config.conflict_policy == "liberal"
    in_seat = protocol.person_in("ADJ") and not liberal
    return (
        "ADJ"
        if in_seat and outcome.conflict and adjudicated and not outcome.merge_clash
        else "OVERRIDE"
    )


def reports_to_read(ledger: Ledger, records: Sequence[int], person: str) -> list[int]:
    """Those on which this person owes a vote or a check, or that nobody else can decide."""
    protocol = ledger.protocol(FT)

    def waits(record: int) -> bool:
        outcome = ledger.outcome(record, FT)
        voted = any(vote and vote.voter == person for vote in (outcome.a, outcome.b))
        for_colleague = voted and not (outcome.a and outcome.b)
        return is_unverified(outcome) or not (outcome.decision or for_colleague)

    return list(filter(waits, records)) if protocol else []
