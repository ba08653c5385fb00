"""Who screens: two models, a person and a model, two people, or one person."""

from collections.abc import Mapping
from typing import Literal

from srdesk.engine.errors import UserError
from srdesk.engine.model import PAIR, ROLE_NAMES, TA, Ledger, Protocol, Role, Seat, Stage
from srdesk.engine.protocols import change_seats
from srdesk.engine.store import Review

Setup = Literal["two models", "person and model", "two people", "one person"]
OTHER_SEAT: dict[Role, Role] = {"A": "B", "B": "A"}


def setup_of(protocol: Protocol) -> Setup:
    if protocol.single_screening:
        return "one person"
    by_people: tuple[Setup, ...] = ("two models", "person and model", "two people")
    return by_people[len(seated_people(protocol))]


def seated_people(protocol: Protocol) -> dict[Role, str]:
    return {seat: name for seat in PAIR if (name := protocol.person_in(seat))}


def same_person(first: str, second: str) -> bool:
    return first.casefold().split() == second.casefold().split()


def seat_of(protocol: Protocol, name: str) -> Role | None:
    people = seated_people(protocol)
    return next((seat for seat in people if same_person(people[seat], name)), None)


def voters_in(ledger: Ledger, seat: Role, stage: Stage) -> set[str]:
    """The people whose votes stand in a seat."""
    votes = (outcome.vote(seat) for outcome in ledger.outcomes[stage].values())
    return {vote.voter for vote in votes if vote and not vote.by_model and vote.role == seat}


def seat_people(review: Review, names: Mapping[Role, str | None], stage: Stage) -> Protocol:
    """For each seat a person's name, "" for a model, or None for nobody."""
    with review.writing():
        config = review.ledger().confirmed_protocol(stage).config

        def seat(role: Role, name: str) -> Seat:
            # The way to reach a model is kept, in case one takes the seat again.
            held = config.seat(stage, role) or config.seat(stage, "A") or Seat()
            return held.model_copy(update={"person": " ".join(name.split())})

        return change_seats(
            review,
            {role: None if name is None else seat(role, name) for role, name in names.items()},
            stage,
        )


def choose_setup(
    review: Review,
    setup: Setup,
    first: str = "",
    second: str = "",
    adjudicator: str = "",
    *,
    stage: Stage,
) -> Protocol:
    """Without an `adjudicator`, a model settles conflicts. No vote is lost by a change."""
    first, second = first.strip(), second.strip()
    if setup != "two models" and not first:
        raise UserError("Give the name of the person who screens.")
    if setup == "two people" and (not second or same_person(first, second)):
        raise UserError("Two people need two different names. Give the second reviewer's.")
    with review.writing():
        ledger = review.ledger()
        names: dict[Role, str | None] = {
            "A": "" if setup == "two models" else first,
            "B": {"two people": second, "one person": None}.get(setup, ""),
        }
        if setup == "person and model" and _has_voted_in(ledger, "B", first, stage):
            names = {"A": "", "B": first}
        for seat, other in OTHER_SEAT.items():
            name = names[seat]
            moves = name and name != ledger.confirmed_protocol(stage).person_in(seat)
            if name and moves and _has_voted_in(ledger, other, name, stage):
                raise UserError(
                    f"{name} has voted as {ROLE_NAMES[other]}, and one person cannot be both "
                    f"reviewers. Keep {name} in that seat."
                )
        names["ADJ"] = first if setup == "one person" else adjudicator
        if stage is TA:
            names["QC"] = first if setup in ("one person", "two people") else ""
        return seat_people(review, names, stage)


def _has_voted_in(ledger: Ledger, seat: Role, name: str, stage: Stage) -> bool:
    return any(same_person(voter, name) for voter in voters_in(ledger, seat, stage))
