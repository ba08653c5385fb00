"""Calibration: every reviewer labels the same few records, with votes that count."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from srdesk.engine.errors import UserError
from srdesk.engine.model import (
    SCREENING,
    TA,
    Fact,
    Ledger,
    Logged,
    Protocol,
    Stage,
    Vote,
    first_compared,
    is_by,
    unread_records,
    unwithdrawn,
)
from srdesk.engine.quality import Agreement, between_pairs, spread_sample
from srdesk.engine.screening.seats import reviewers_of, seat_of
from srdesk.engine.store import Review

CALIBRATION_SIZES = range(25, 101)


class CalibrationDrawn(Fact):
    KIND = "calibration_drawn"
    sources: frozenset[int]
    people: tuple[str, ...]


class CalibrationEnded(Fact):
    """Nobody waits any longer for those who have not labelled all of it."""

    KIND = "calibration_ended"
    drawn: int  # the entry of the CalibrationDrawn


class Calibration(NamedTuple):
    entry: int  # at which it was drawn
    people: tuple[str, ...]
    # By record, the votes from before anybody could see another's. Later changes are left out.
    votes: Mapping[int, Sequence[Vote]]
    left: Mapping[str, Sequence[int]]  # by person, the records that it still waits for

    @property
    def finished(self) -> bool:
        return not self.left

    @property
    def pairs(self) -> dict[tuple[str, str], Agreement]:
        return between_pairs(self.votes.values())

    @property
    def disagreements(self) -> list[int]:
        return [
            record for record, votes in self.votes.items() if len({v.advances for v in votes}) > 1
        ]


def can_calibrate(protocol: Protocol) -> bool:
    return len(reviewers_of(protocol)) > 1


def draw_calibration(review: Review, size: int) -> None:
    """From the records that nobody has voted on, spread over all imports."""
    if size not in CALIBRATION_SIZES:
        raise UserError(
            f"A calibration has {CALIBRATION_SIZES[0]} to {CALIBRATION_SIZES[-1]} records."
        )
    with review.writing():
        ledger = review.ledger()
        protocol, catalogue = ledger.confirmed_protocol(TA), ledger.catalogue
        if not can_calibrate(protocol):
            raise UserError("A calibration needs two or more people. Change who screens first.")
        if open_calibration(ledger):
            raise UserError("A calibration is under way. Finish it or end it first.")
        passed_over = ledger.outcomes[TA].keys() | unread_records(ledger)
        fresh = [record for record in catalogue.records if record not in passed_over]
        if not fresh:
            raise UserError("Every record has a vote already, so none is left for a calibration.")
        seed = f"calibration/{protocol.config.qc.random_seed}"
        sources = frozenset(catalogue.sources_of[r][0] for r in spread_sample(fresh, size, seed))
        review.append(CalibrationDrawn(sources=sources, people=tuple(reviewers_of(protocol))))


def end_calibration(review: Review) -> None:
    with review.writing():
        if drawn := _latest(review.ledger(), TA):
            review.append(CalibrationEnded(drawn=drawn.entry.id))


def _latest(ledger: Ledger, stage: Stage) -> Logged[CalibrationDrawn] | None:
    if stage is not TA or CalibrationDrawn.KIND not in ledger.log.by_kind:
        return None
    drawn, ended = ledger.log.logged(CalibrationDrawn)[-1], ledger.log.latest(CalibrationEnded)
    return None if ended and ended.drawn == drawn.entry.id else drawn


def _labels(ledger: Ledger, record: int, person: str) -> list[Vote]:
    """Also those that an amendment has voided, since a calibration often leads to one."""
    votes = sorted(unwithdrawn(ledger.votes(record, TA)), key=lambda vote: vote.id)
    return [vote for vote in votes if vote.role in SCREENING and is_by(vote, person)]


def yet_to_label(ledger: Ledger, stage: Stage, record: int) -> list[str]:
    """The people whom a calibration record waits for. One who has left holds nothing up."""
    drawn = _latest(ledger, stage)
    if not drawn or drawn.fact.sources.isdisjoint(ledger.catalogue.sources_of.get(record, ())):
        return []
    protocol, outcome = ledger.confirmed_protocol(TA), ledger.outcome(record, TA)
    if outcome.override or outcome.hold or not can_calibrate(protocol):
        return []
    # Fixed seats take one vote each, so only a team can wait for a third.
    if not protocol.team and len(outcome.screening_votes) > 1:
        return []
    return [
        person
        for person in drawn.fact.people
        if seat_of(protocol, person) and not _labels(ledger, record, person)
    ]


def is_calibrating(ledger: Ledger, stage: Stage, record: int) -> bool:
    return bool(yet_to_label(ledger, stage, record))


def calibrating(ledger: Ledger, stage: Stage) -> list[int]:
    drawn = _latest(ledger, stage)
    records = ledger.catalogue.records_of(drawn.fact.sources) if drawn else set()
    return [record for record in sorted(records) if is_calibrating(ledger, stage, record)]


def calibrations(ledger: Ledger) -> list[Calibration]:
    """Every round, oldest first."""
    ends = {each.fact.drawn: each.entry.id for each in ledger.log.logged(CalibrationEnded)}
    found, latest = [], _latest(ledger, TA)
    for drawn in ledger.log.logged(CalibrationDrawn):
        people, end = drawn.fact.people, ends.get(drawn.entry.id, ledger.version)
        records = sorted(ledger.catalogue.records_of(drawn.fact.sources))
        left: dict[str, list[int]] = {}
        for record in records if drawn is latest else ():
            for person in yet_to_label(ledger, TA, record):
                left.setdefault(person, []).append(record)
        votes = {record: _blind_votes(ledger, record, people, end) for record in records}
        found.append(Calibration(drawn.entry.id, people, votes, left))
    return found


def open_calibration(ledger: Ledger) -> Calibration | None:
    return calibrations(ledger)[-1] if calibrating(ledger, TA) else None


def _blind_votes(ledger: Ledger, record: int, people: Sequence[str], end: int) -> list[Vote]:
    votes = sorted(ledger.votes(record, TA), key=lambda vote: vote.id)
    votes = [vote for vote in votes if vote.role in SCREENING and vote.entry <= end]
    histories = ([vote for vote in votes if is_by(vote, person)] for person in people)
    given = [own for own in histories if unwithdrawn(own)]
    return first_compared(given, len(given))
