"""Who screens (two models, a person and a model, two people, or one), and who is at the desk."""

import hashlib
from collections.abc import Mapping
from pathlib import Path
from typing import Literal

from srdesk.engine.errors import UserError
from srdesk.engine.folders import user_folder
from srdesk.engine.model import (
    PAIR,
    ROLE_NAMES,
    STAGES,
    Ledger,
    Outcome,
    Protocol,
    Role,
    Seat,
    Stage,
    is_by,
    same_person,
)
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


def people_of(protocol: Protocol) -> list[str]:
    """Everybody who has a seat of any kind."""
    return [*dict.fromkeys(filter(None, map(protocol.person_in, protocol.stage.seats)))]


def seat_of(protocol: Protocol, name: str) -> Role | None:
    people = seated_people(protocol)
    return next((seat for seat in people if same_person(people[seat], name)), None)


def seated_name(protocol: Protocol, name: str) -> str:
    """A name as the protocol spells it, if that person has a seat."""
    spelt = (each for each in people_of(protocol) if same_person(each, name))
    return next(spelt, " ".join(name.split()))


def own_seat_on(outcome: Outcome, person: str) -> Role | None:
    """The seat in which this person's vote on a record counts."""
    return next((s for s in PAIR if (vote := outcome.vote(s)) and is_by(vote, person)), None)


def take_desk(review: Review, person: str) -> None:
    """From now on this person is at the desk, also when the review is next opened here."""
    review.actor = person
    _desk_file(review).write_text(person, "utf-8")


def restore_desk(review: Review) -> None:
    """Put the packet's colleague at the desk, or else the reviewer who last sat there."""
    ledger, file = review.ledger(), _desk_file(review)
    packet, last = ledger.packet, file.read_text("utf-8") if file.exists() else ""
    protocols = [protocol for stage in STAGES if (protocol := ledger.protocol(stage))]
    for name in filter(None, (packet.person if packet else last, review.actor)):
        for protocol in protocols:
            if any(same_person(each, name) for each in people_of(protocol)):
                review.actor = seated_name(protocol, name)
                return


def _desk_file(review: Review) -> Path:
    return user_folder("desks") / hashlib.sha256(review.uid.encode()).hexdigest()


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
        if setup == "person and model" and has_voted_in(ledger, "B", first, stage):
            names = {"A": "", "B": first}
        for seat, other in OTHER_SEAT.items():
            name = names[seat]
            moves = name and name != ledger.confirmed_protocol(stage).person_in(seat)
            if name and moves and has_voted_in(ledger, other, name, stage):
                raise UserError(
                    f"{name} has voted as {ROLE_NAMES[other]}, and one person cannot be both "
                    f"reviewers. Keep {name} in that seat."
                )
        names["ADJ"] = first if setup == "one person" else adjudicator
        if stage.samples_exclusions:
            names["QC"] = first if setup in ("one person", "two people") else ""
        return seat_people(review, names, stage)


def has_voted_in(ledger: Ledger, seat: Role, name: str, stage: Stage) -> bool:
    return any(same_person(voter, name) for voter in voters_in(ledger, seat, stage))
