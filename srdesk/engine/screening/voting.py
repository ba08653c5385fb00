"""People's votes, and taking them back."""

from collections.abc import Sequence
from typing import NamedTuple

from srdesk.engine.errors import UserError
from srdesk.engine.fulltext import require_advanced
from srdesk.engine.model import (
    FT,
    ROLE_NAMES,
    SEATS,
    TA,
    Ledger,
    Protocol,
    Record,
    Role,
    Stage,
    Verdict,
    Vote,
    format_id,
    unwithdrawn,
    vote_on,
)
from srdesk.engine.quality import (
    ReasonNeeded,
    allow_relabelling,
    draw_pilot,
    record_due_draw,
    widen_pilot,
)
from srdesk.engine.store import Review, add_votes


class Ballot(NamedTuple):
    record: Record  # as the person saw it
    verdict: Verdict
    voter: str = ""  # by default the seat's holder, or else whoever is at the desk


def cast(
    review: Review, role: Role, ballots: Sequence[Ballot], *, stage: Stage, reason: str = ""
) -> list[Vote]:
    """Store the ballots as one action, and return the votes so that it can be undone."""
    with review.writing():
        ledger = review.ledger()
        protocol = ledger.confirmed_protocol(stage)
        if role in SEATS and not protocol.person_in(role):
            raise UserError(f"No person sits as {ROLE_NAMES[role].lower()}. Take the seat first.")
        votes = [_vote(review, ledger, protocol, role, ballot) for ballot in ballots]
        if role == "PILOT":
            _check_pilot_labels(review, ledger, votes, reason)
        elif role not in SEATS:
            record_due_draw(review)
        add_votes(review, votes)
        after = review.ledger()
        return [after.votes_by_source[vote.source][-1] for vote in votes]


def _vote(review: Review, ledger: Ledger, protocol: Protocol, role: Role, ballot: Ballot) -> Vote:
    record, verdict, voter = ballot
    if record.lead_source not in ledger.catalogue.record_of:
        raise UserError(
            f"{format_id(record.id)} is no longer in the review: its import was undone."
        )
    if protocol.stage is FT:
        require_advanced(ledger, [ledger.catalogue.record_of[record.lead_source]])
    seated = protocol.person_in(role) if role in SEATS else ""
    return vote_on(
        record,
        verdict._replace(code=protocol.checked_code(verdict.label, verdict.code)),
        stage=protocol.stage,
        revision=protocol.revision,
        role=role,
        voter=voter or seated or review.actor,
        by_model=False,
    )


def _check_pilot_labels(review: Review, ledger: Ledger, votes: Sequence[Vote], reason: str) -> None:
    if any(vote.stage is not TA for vote in votes):
        raise UserError("The pilot belongs to title/abstract screening; full text has none.")
    scope = set(draw_pilot(review))
    changed = [
        vote.record
        for vote in votes
        if (held := ledger.outcome(vote.record, TA).pilot)
        and (held.label, held.code) != (vote.label, vote.code)
    ]
    allow_relabelling(review, changed, reason)
    if outside := [vote.record for vote in votes if vote.record not in scope]:
        if not reason.strip():
            raise ReasonNeeded(
                f"{format_id(outside[0])} is not in the pilot, whose scope is fixed. "
                "Leave it out, or give a reason for widening the pilot."
            )
        widen_pilot(review, reason, outside)


def withdraw(review: Review, votes: Sequence[Vote], *, reason: str = "") -> None:
    """Undo people's votes. Whatever stood before them stands again, and all stay in the history."""
    if any(vote.by_model for vote in votes):
        raise UserError("A model's vote cannot be taken back. Override the decision instead.")
    with review.writing():
        record_of = review.ledger().catalogue.record_of
        labelled = [record_of[vote.source] for vote in votes if vote.role == "PILOT"]
        allow_relabelling(review, labelled, reason)
        add_votes(review, [vote._replace(withdraws=vote.id) for vote in votes])


def remove_override(review: Review, record: int, stage: Stage) -> None:
    with review.writing():
        votes = unwithdrawn(review.ledger().votes(record, stage))
        withdraw(review, [vote for vote in votes if vote.role == "OVERRIDE"])
