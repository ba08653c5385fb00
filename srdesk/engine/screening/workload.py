"""Sharing the work out evenly, and how far each reviewer has come."""

from collections import Counter
from collections.abc import Iterator
from itertools import permutations
from typing import Literal, NamedTuple

from srdesk.engine.model import PAIR, PacketMerged, Vote, read_rounds, same_person
from srdesk.engine.quality import Agreement, between_pairs
from srdesk.engine.screening.calibration import calibrating, yet_to_label
from srdesk.engine.screening.queues import to_screen
from srdesk.engine.screening.seats import reviewers_of, seated_name
from srdesk.engine.screening.shares import last_shares, records_out, taken_by
from srdesk.engine.screening.status import Status
from srdesk.engine.store import Review, entry_times

# What a packet can hold.
Portion = Literal["calibration", "even share", "all"]


class Workload(NamedTuple):
    name: str
    voted: int
    left: int  # in a team: what is out with them, and an even share of the rest

    @property
    def total(self) -> int:
        return self.voted + self.left


def portions(status: Status, person: str) -> dict[Portion, list[int]]:
    """The different packets that this person could be sent now, the usual one first."""
    ledger, stage = status.ledger, status.stage
    protocol = ledger.confirmed_protocol(stage)
    person, everything = seated_name(protocol, person), to_screen(status, person)
    labels = {record for record in everything if person in yet_to_label(ledger, stage, record)}
    # A new packet takes the place of the last, so it holds what that had left.
    held = labels.union(_out(status).get(person, ()))
    share = held.union(even_shares(status, person).get(person, ()))
    choices: dict[Portion, set[int]] = {
        "calibration": held if labels else set(),
        "even share": share if protocol.team else set(),
        "all": set(everything),
    }
    found: dict[Portion, list[int]] = {}
    for portion, chosen in choices.items():
        records = sorted(chosen.intersection(everything))
        if records and records not in found.values():
            found[portion] = records
    return found


def _out(status: Status) -> dict[str, list[int]]:
    protocol = status.ledger.confirmed_protocol(status.stage)
    out = records_out(status.ledger, status.stage)
    return {seated_name(protocol, person): records for person, records in out.items()}


def even_shares(status: Status, recipient: str = "") -> dict[str, list[int]]:
    """Who should cast each vote that is neither cast nor out with somebody.

    Each goes to the member with the least work, and among equals to the one who has met the
    record's other reviewer least. Nothing is stored, so the answer follows every vote.
    """
    ledger, stage = status.ledger, status.stage
    protocol = ledger.confirmed_protocol(stage)
    if not protocol.team:
        return {}
    load, met, spelt = Counter[str](), Counter[tuple[str, ...]](), dict[str, str]()
    wanting: list[tuple[int, list[str]]] = []
    in_calibration = set(calibrating(ledger, stage))
    rounds = read_rounds(ledger)
    for record, fate in status.fates.items():
        if fate != "pending" and not rounds.is_new(record):
            continue  # an update is shared out afresh
        taken = taken_by(ledger, stage, record)
        if record in in_calibration:
            taken = [*dict.fromkeys((*taken, *yet_to_label(ledger, stage, record)))]
        taken = [spelt.get(n) or spelt.setdefault(n, seated_name(protocol, n)) for n in taken]
        load.update(taken)
        met.update(permutations(taken, 2))
        if len(taken) < 2 and status.waits_for(record) == "votes":
            wanting.append((record, taken))

    sent = {seated_name(protocol, n): back for n, back in last_shares(ledger, stage).items()}
    active = [each for each in protocol.team if each == recipient or not sent.get(each)]
    votes = sum(load[each] for each in active) + sum(2 - len(taken) for _, taken in wanting)
    # Those who were sent their part get no remainder, which would need a second packet.
    served = {each for each in sent if (load[each] + 2) * len(active) > votes} - {recipient}
    shares: dict[str, list[int]] = {each: [] for each in protocol.team}
    for record, taken in sorted(wanting, key=lambda pair: -len(pair[1])):
        while len(taken) < 2 and (free := [each for each in active if each not in taken]):
            other = taken[0] if taken else ""
            chosen = min(free, key=lambda each: (each in served, load[each], met[each, other]))
            load[chosen] += 1
            met.update(((chosen, other), (other, chosen)) if other else ())
            taken.append(chosen)
            shares[chosen].append(record)
    return shares


def _votes(status: Status) -> Iterator[tuple[str, Vote]]:
    """Each screening vote, under its person or its model's seat."""
    for record, outcome in status.ledger.outcomes[status.stage].items():
        for vote in outcome.screening_votes if record in status.fates else ():
            yield _model_name(vote.role) if vote.by_model else vote.voter, vote


def _model_name(seat: str) -> str:
    return f"AI reviewer {seat}"


def read_workloads(status: Status) -> list[Workload]:
    """Of every reviewer, and of anybody who has voted and left. It gives no vote away."""
    ledger, stage = status.ledger, status.stage
    if (protocol := status.protocol) is None:
        return []
    voted = Counter[str]()
    for name, count in Counter(name for name, _ in _votes(status)).items():
        voted[seated_name(protocol, name)] += count
    left = {}
    if protocol.team:
        shares, out = even_shares(status), _out(status)
        labels = {each: yet_to_label(ledger, stage, each) for each in calibrating(ledger, stage)}
        for person in protocol.team:
            own = (r for r, who in labels.items() if any(same_person(person, n) for n in who))
            left[person] = len({*shares[person], *out.get(person, ()), *own})
    else:
        left = {person: len(to_screen(status, person)) for person in reviewers_of(protocol)}
    for seat in filter(protocol.model_sits, PAIR):
        waiting = (ledger.outcome(record, stage) for record in status.waiting["votes"])
        left[_model_name(seat)] = sum(not outcome.vote(seat) for outcome in waiting)
    return [Workload(name, voted[name], left.get(name, 0)) for name in left | voted]


def votes_cast(status: Status) -> tuple[int, int]:
    """How many screening votes there are, and how many more the stage needs."""
    return sum(1 for _ in _votes(status)), status.votes_missing


def votes_by_day(review: Review, status: Status) -> dict[str, Counter[str]]:
    """For each reviewer, how many of their votes were cast on each day, in UTC."""
    votes, ledger = list(_votes(status)), status.ledger
    times = entry_times(review, {vote.entry for _, vote in votes})
    in_packets = {
        (each.person, source): at
        for each in ledger.log.facts(PacketMerged)
        if each.stage is status.stage
        for source, at in each.touched.items()
    }
    days: dict[str, Counter[str]] = {}
    for name, vote in votes:
        at = in_packets.get((name, vote.source)) if vote.entry in ledger.events.brought_in else ""
        days.setdefault(name, Counter())[(at or times[vote.entry])[:10]] += 1
    return days


def agreement_by_pair(status: Status) -> dict[tuple[str, str], Agreement]:
    """Without the records of a calibration that somebody has still to label."""
    ledger, stage = status.ledger, status.stage
    shown = status.fates.keys() - calibrating(ledger, stage)
    outcomes = ledger.outcomes[stage].items()
    return between_pairs(each.first_votes for record, each in outcomes if record in shown)
