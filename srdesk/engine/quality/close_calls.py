"""Exclusions that a model thought near enough for a person to read.

Two readings by one model miss the same studies, but it marks most of its own misses.
"""

from collections.abc import Collection
from typing import NamedTuple

from srdesk.engine.errors import ReasonNeeded, UserError
from srdesk.engine.model import (
    TA,
    Ledger,
    Likelihoods,
    Outcome,
    PilotPassedOnCondition,
    counted,
)
from srdesk.engine.protocols import confirm
from srdesk.engine.protocols.draft import Draft
from srdesk.engine.protocols.protocol_files import changed_config
from srdesk.engine.quality.pilot import read_pilot
from srdesk.engine.store import Review

SECONDS_PER_RECORD = 30  # a usual pace for abstracts, not this person's own


class CloseCall(NamedTuple):
    record: int
    likelihood: int
    required: bool


class Answered(NamedTuple):
    """A close call that a person has read."""

    record: int
    person: str
    rescued: bool


def close_calls_from(ledger: Ledger) -> int:
    return ledger.confirmed_protocol(TA).config.qc.close_calls_from


def is_unread_exclusion(outcome: Outcome) -> bool:
    return outcome.decision is not None and not (outcome.advances or outcome.read_by_person)


def _conditional_until(ledger: Ledger) -> int:
    """The latest revision whose pilot passed only because its misses were close calls."""
    return max((each.revision for each in ledger.log.facts(PilotPassedOnCondition)), default=0)


def reading_is_required(ledger: Ledger) -> bool:
    """For what the models screen from now on."""
    protocol = ledger.confirmed_protocol(TA)
    return protocol.model_alone or _conditional_until(ledger) == protocol.revision


def open_close_calls(ledger: Ledger, among: Collection[int] | None = None) -> list[CloseCall]:
    """Likeliest first, and not blinded.

    A duty to read one stays with the votes, whoever is seated or whatever is amended later.
    """
    outcomes = ledger.outcomes[TA]
    if not outcomes:
        return []
    likelihoods, lowest, found = Likelihoods(ledger), close_calls_from(ledger), []
    conditional, alone = _conditional_until(ledger), ledger.confirmed_protocol(TA).single_screening
    for record in likelihoods.ever_reaching(lowest) if among is None else among:
        outcome = ledger.outcome(record, TA)
        if not (outcome.decision and is_unread_exclusion(outcome)):
            continue
        if not (outcome.b or alone):
            continue  # a second reviewer has joined, and is still to read it
        if (likelihood := likelihoods.of(record)) is not None and likelihood >= lowest:
            required = not outcome.b or outcome.decision.votes[0].revision <= conditional
            found.append(CloseCall(record, likelihood, required))
    return sorted(found, key=lambda each: (-each.likelihood, each.record))


def answered_close_calls(ledger: Ledger) -> list[Answered]:
    """In the order in which they were read, under any threshold that was ever in force."""
    history, likelihoods = ledger.protocol_history(TA), Likelihoods(ledger)
    lowest = min((each.config.qc.close_calls_from for each in history), default=1)
    found = []
    for record in likelihoods.ever_reaching(lowest):
        outcome = ledger.outcome(record, TA)
        answer, before, likelihood = outcome.override, outcome.replaced, likelihoods.of(record)
        if not (answer and answer.role == "CHECK" and before and not before.advances):
            continue
        unread = all(vote.by_model or vote is answer for _, vote in outcome.counted_votes)
        if unread and likelihood is not None and likelihood >= lowest:
            found.append((answer.id, Answered(record, answer.voter, answer.advances)))
    return [each for _, each in sorted(found)]


def without_likelihood(ledger: Ledger) -> list[int]:
    """The unread exclusions that could not be close calls, since no model gave them a number."""
    likelihoods = Likelihoods(ledger)
    unread = (record for record, each in ledger.outcomes[TA].items() if is_unread_exclusion(each))
    return [record for record in unread if likelihoods.of(record) is None]


def set_close_calls_from(review: Review, lowest: int, reason: str) -> None:
    """A change of the settings, which moves no decision and is told in the methods text."""
    if not reason.strip():
        raise ReasonNeeded("Changing which close calls are read needs a reason. Give one.")
    with review.writing():
        pilot = read_pilot(review, review.ledger())
        needed = min((row.likelihood or 0 for row in pilot.missed), default=0)
        if pilot.on_condition and lowest > needed:
            raise UserError(
                f"The pilot passed because a miss with a likelihood of {needed} would have "
                f"reached you. Choose {needed} or less."
            )
        protocol = pilot.protocol
        qc = protocol.config.qc.model_dump() | {"close_calls_from": lowest}
        draft = Draft(protocol.text, changed_config(protocol.config, qc=qc), TA)
        confirm(review, draft, review.actor, reason=reason)


def reading_time(records: int) -> str:
    minutes = max(1, round(records * SECONDS_PER_RECORD / 60))
    return f"about {counted(minutes, 'minute') if minutes < 90 else f'{minutes / 60:.1f} hours'}"
