"""The gate between the pilot and the rest, and the results kept on record so that it is honest."""

from collections.abc import Iterable, Sequence

from srdesk.engine.errors import ReasonNeeded, UserError
from srdesk.engine.model import (
    TA,
    GateOverridden,
    Ledger,
    PilotCompleted,
    PilotDrawn,
    PilotPassedOnCondition,
    PilotRelabelled,
    PilotShown,
    counted,
)
from srdesk.engine.quality.pilot import read_pilot
from srdesk.engine.quality.pilot_draw import pilot_records
from srdesk.engine.store import Review


def record_pilot_result(review: Review, voted_on: Iterable[int] | None = None) -> None:
    """Call after votes that may have completed the pilot, so that a failure stays on record."""
    ledger = review.ledger()
    draws, protocol = ledger.log.facts(PilotDrawn), ledger.protocol(TA)
    if not (draws and protocol and protocol.models_screen):
        return
    this = (protocol.revision, len(draws))
    if any((each.revision, each.draws) == this for each in ledger.log.facts(PilotCompleted)):
        return
    records = pilot_records(review, ledger)
    if (voted_on is not None and set(records).isdisjoint(voted_on)) or not all(
        ledger.outcome(record, TA).pilot for record in records
    ):
        return
    pilot = read_pilot(review, ledger)
    if pilot.rows and not pilot.undecided:
        found, advanced = pilot.sensitivity()
        review.append(
            PilotCompleted(
                revision=protocol.revision,
                draws=len(draws),
                compared=len(pilot.compared),
                people_advanced=advanced,
                missed=advanced - found,
                passed=pilot.passed,
            )
        )


def note_shown(review: Review) -> None:
    """Keep the figures as they were when the models' votes were first put before a person."""
    with review.writing():
        record_pilot_result(review)
        ledger = review.ledger()
        pilot = read_pilot(review, ledger)
        revision = pilot.protocol.revision
        noted = any(fact.revision == revision for fact in ledger.log.facts(PilotShown))
        if pilot.compared and not noted:
            found, advanced = pilot.sensitivity()
            review.append(
                PilotShown(
                    revision=revision,
                    compared=len(pilot.compared),
                    people_advanced=advanced,
                    missed=advanced - found,
                )
            )


def allow_relabelling(review: Review, records: Sequence[int], reason: str) -> None:
    """Call before labels are changed: after the models' votes were shown, that needs a reason."""
    ledger = review.ledger()
    informed = [record for record in records if any(v.by_model for v in ledger.votes(record, TA))]
    if not informed:
        return
    pilot = read_pilot(review, ledger)
    if not (pilot.votes_were_shown or (pilot.to_look_at_again and not pilot.unlabelled)):
        return
    if not reason.strip():
        raise ReasonNeeded(
            f"This changes {counted(len(informed), 'pilot label')} after the AI's votes were "
            "shown. Give a reason; the first figures stay on record."
        )
    note_shown(review)
    review.append(
        PilotRelabelled(
            revision=pilot.protocol.revision, records=tuple(informed), reason=reason.strip()
        )
    )


def override_gate(review: Review, reason: str) -> None:
    """Let models screen without a passed pilot, for this revision only."""
    if not reason.strip():
        raise ReasonNeeded("Screening without a passed pilot needs a reason. Give one.")
    with review.writing():
        pilot = read_pilot(review, review.ledger())
        if not pilot.gate_open:
            review.append(GateOverridden(revision=pilot.protocol.revision, reason=reason.strip()))


def pass_on_condition(review: Review) -> None:
    """Open the gate because every miss was a close call. Reading those is then required."""
    with review.writing():
        pilot = read_pilot(review, review.ledger())
        if pilot.passed:
            return
        if not pilot.may_pass_on_condition:
            far = sum(not row.close_call for row in pilot.missed) if pilot.may_be_shown else 0
            lost = [f"{counted(far, 'miss', 'misses')} would not have reached you."] * bool(far)
            raise UserError(
                " ".join(["The pilot cannot pass by way of close calls.", *lost, *pilot.obstacles])
            )
        note_shown(review)
        missed = tuple(row.record for row in pilot.missed)
        review.append(PilotPassedOnCondition(revision=pilot.protocol.revision, missed=missed))


class GateShut(UserError):
    """Only a passed pilot, or an override on record, opens it."""


def require_open_gate(review: Review, ledger: Ledger) -> None:
    pilot = read_pilot(review, ledger)
    if not pilot.gate_open:
        raise GateShut(
            "AI screens outside the pilot only after the pilot has passed, or with a recorded "
            f"override. {' '.join(pilot.obstacles)}"
        )
