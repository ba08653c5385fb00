"""Who screens (models, named people or a team), and who is at the desk."""

import hashlib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Literal, NamedTuple

from srdesk.engine.errors import UserError
from srdesk.engine.folders import user_folder
from srdesk.engine.model import (
    PAIR,
    ROLE_NAMES,
    STAGES,
    Config,
    Ledger,
    Outcome,
    Protocol,
    Role,
    Seat,
    Stage,
    is_by,
    same_person,
)
from srdesk.engine.protocols import change_seats, with_seats
from srdesk.engine.store import Review

Setup = Literal["two models", "one model", "person and model", "two people", "team", "one person"]
OTHER_SEAT: dict[Role, Role] = {"A": "B", "B": "A"}


def setup_of(protocol: Protocol) -> Setup:
    if protocol.team:
        return "team"
    if protocol.single_screening:
        return "one model" if protocol.model_alone else "one person"
    by_people: tuple[Setup, ...] = ("two models", "person and model", "two people")
    return by_people[len(seated_people(protocol))]


def seated_people(protocol: Protocol) -> dict[Role, str]:
    return {seat: name for seat in PAIR if (name := protocol.person_in(seat))}


def reviewers_of(protocol: Protocol) -> list[str]:
    """The people who cast screening votes."""
    return [*(protocol.team or seated_people(protocol).values())]


def people_of(protocol: Protocol) -> list[str]:
    """Everybody who has a seat of any kind."""
    seated = filter(None, map(protocol.person_in, protocol.stage.seats))
    return [*dict.fromkeys((*protocol.team, *seated))]


def seat_of(protocol: Protocol, name: str) -> Role | None:
    if team := protocol.team:
        return "TEAM" if any(same_person(each, name) for each in team) else None
    people = seated_people(protocol)
    return next((seat for seat in people if same_person(people[seat], name)), None)


def seated_name(protocol: Protocol, name: str) -> str:
    """A name as the protocol spells it, if that person has a seat."""
    spelt = (each for each in people_of(protocol) if same_person(each, name))
    return next(spelt, " ".join(name.split()))


def own_seat_on(outcome: Outcome, person: str) -> Role | None:
    """The seat in which this person's vote on a record counts."""
    vote = outcome.vote_by(person)
    return vote and ("A" if vote is outcome.a else "B" if vote is outcome.b else "TEAM")


def seat_to_fill(ledger: Ledger, stage: Stage, outcome: Outcome, seat: Role) -> Role:
    """For a seat's holder. If their colleague voted in it before moving over, it is the other."""
    other, held = OTHER_SEAT.get(seat), outcome.vote(seat)
    if not (other and held) or outcome.vote(other):
        return seat
    return other if is_by(held, ledger.confirmed_protocol(stage).person_in(other)) else seat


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


def _seats(
    config: Config, names: Mapping[Role, str | None], stage: Stage
) -> dict[Role, Seat | None]:
    def seat(role: Role, name: str) -> Seat:
        # The way to reach a model is kept, in case one takes the seat again.
        held = config.seat(stage, role) or config.seat(stage, "A") or Seat()
        return held.model_copy(update={"person": " ".join(name.split())})

    return {role: None if name is None else seat(role, name) for role, name in names.items()}


def seat_people(
    review: Review,
    names: Mapping[Role, str | None],
    stage: Stage,
    team: Sequence[str] | None = None,
) -> Protocol:
    """For each seat a person's name, "" for a model, or None for nobody."""
    with review.writing():
        config = review.ledger().confirmed_protocol(stage).config
        return change_seats(review, _seats(config, names, stage), stage, team)


class Lineup(NamedTuple):
    """An answer to "who screens?". Without an `adjudicator`, a model settles conflicts."""

    setup: Setup
    people: tuple[str, ...] = ()
    adjudicator: str = ""

    @property
    def team(self) -> tuple[str, ...]:
        return tuple(filter(str.strip, self.people)) if self.setup == "team" else ()

    def names(self, stage: Stage) -> dict[Role, str | None]:
        """For `seat_people`. It refuses a lineup that lacks a name."""
        setup = self.setup
        first, second, *_ = (name.strip() for name in (*(self.team or self.people), "", ""))
        if setup not in ("two models", "one model") and not first:
            raise UserError("Give the name of the person who screens.")
        if setup in ("two people", "team") and (not second or same_person(first, second)):
            raise UserError("Two people need two different names. Give the second reviewer's.")
        names: dict[Role, str | None] = {
            "A": "" if setup in ("two models", "one model", "team") else first,
            "B": {"two people": second, "one person": None, "one model": None}.get(setup, ""),
            "ADJ": first if setup == "one person" else self.adjudicator,
        }
        if stage.samples_exclusions:
            names["QC"] = first if setup in ("one person", "two people", "team") else ""
        return names

    def applied_to(self, config: Config, stage: Stage) -> Config:
        """For a protocol that is not confirmed yet."""
        return with_seats(config, _seats(config, self.names(stage), stage), stage, self.team)


def lineup_of(protocol: Protocol) -> Lineup:
    return Lineup(setup_of(protocol), tuple(reviewers_of(protocol)), protocol.person_in("ADJ"))


def choose_setup(
    review: Review,
    setup: Setup,
    first: str = "",
    second: str = "",
    adjudicator: str = "",
    *,
    stage: Stage,
) -> Protocol:
    return choose_lineup(review, Lineup(setup, (first, second), adjudicator), stage)


def choose_lineup(review: Review, lineup: Lineup, stage: Stage) -> Protocol:
    """No vote is lost by a change."""
    names = lineup.names(stage)
    with review.writing():
        ledger = review.ledger()
        if lineup.setup == "person and model" and has_voted_in(
            ledger, "B", names["A"] or "", stage
        ):
            names |= {"A": "", "B": names["A"]}
        for seat, other in OTHER_SEAT.items():
            name = names[seat]
            moves = name and name != ledger.confirmed_protocol(stage).person_in(seat)
            if name and moves and has_voted_in(ledger, other, name, stage):
                raise UserError(
                    f"{name} has voted as {ROLE_NAMES[other]}, and one person cannot be both "
                    f"reviewers. Keep {name} in that seat."
                )
        return seat_people(review, names, stage, lineup.team)


def has_voted_in(ledger: Ledger, seat: Role, name: str, stage: Stage) -> bool:
    return any(same_person(voter, name) for voter in voters_in(ledger, seat, stage))
