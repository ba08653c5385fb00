"""Ledger entries of the pilot, the recheck and human verification."""

from typing import Literal

from srdesk.engine.model.entries import Fact


class PilotDrawn(Fact):
    """The pilot, or records added to it later."""

    KIND = "pilot_drawn"

    revision: int
    purpose: Literal["pilot", "widening", "validation"] = "pilot"
    random: tuple[int, ...] = ()
    chosen: tuple[int, ...] = ()  # likely eligible, or named by a person
    reason: str = ""


class PilotShown(Fact):
    """The models' votes could be seen from here on. These were the figures at that moment."""

    KIND = "pilot_shown"

    revision: int
    compared: int
    people_advanced: int
    missed: int


class PilotCompleted(Fact):
    """A pilot's first complete result, whether or not anybody looked at it."""

    KIND = "pilot_completed"
    revision: int
    draws: int  # how often records had been drawn for it
    compared: int
    people_advanced: int
    missed: int
    passed: bool


class PilotRelabelled(Fact):
    KIND = "pilot_relabelled"

    revision: int
    records: tuple[int, ...]
    reason: str


PilotAnswer = Literal["ai is right", "unclear rules", "label stands", "no answer"]


class DisagreementAnswered(Fact):
    """What a person made of a pilot record on which they and the AI differed."""

    KIND = "disagreement_answered"
    revision: int
    source: int
    answer: PilotAnswer
    note: str = ""


class PilotPassedOnCondition(Fact):
    """Every miss was a close call, and a person undertook to read the close calls."""

    KIND = "pilot_passed_on_condition"
    revision: int
    missed: tuple[int, ...]


class GateOverridden(Fact):
    KIND = "gate_overridden"

    revision: int
    reason: str


class RecheckDrawn(Fact):
    """The recheck sample, or the share of exclusions that came after it."""

    KIND = "recheck_drawn"

    revision: int
    considered: frozenset[int]  # the exclusions that this draw had to choose from
    joint: int  # how many of them were joint exclusions
    random: tuple[int, ...]
    near_miss: tuple[int, ...]
    patterns: dict[str, tuple[str, ...]]


class VerificationPlanned(Fact):
    """The sample of exclusions that people verify, with every size that it may grow to."""

    KIND = "verification_planned"

    revision: int
    order: tuple[int, ...]  # the exclusions, shuffled: a sample of n is the first n
    sizes: tuple[int, ...]  # rising
    unread_only: bool = False  # in format 1, those that a person had read were among them


class VerificationWidened(Fact):
    KIND = "verification_widened"

    revision: int
    size: int
