"""What is out with whom by packet, and taking it back."""

from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from srdesk.engine.errors import UserError
from srdesk.engine.model import (
    Entry,
    Ledger,
    PacketMerged,
    PacketSent,
    ShareTakenBack,
    Stage,
    same_person,
)
from srdesk.engine.screening.calibration import yet_to_label
from srdesk.engine.screening.seats import seat_of
from srdesk.engine.store import Review


class Share(NamedTuple):
    """A packet that has not come back whole."""

    id: int  # the entry at which it was sent
    person: str
    file: str
    sent_at: str  # ISO 8601, UTC
    size: int
    left: int  # records that still wait for its vote


class _Sent(NamedTuple):
    entry: Entry
    fact: PacketSent
    unreturned: frozenset[int]  # sources
    returned: int


def _sent(ledger: Ledger, stage: Stage) -> tuple[_Sent, ...]:
    entries = ledger.log.by_kind
    if PacketSent.KIND not in entries:
        return ()
    kinds = (PacketSent.KIND, PacketMerged.KIND, ShareTakenBack.KIND)
    return _latest_sent(stage, *(entries.get(kind, ()) for kind in kinds))


@lru_cache(maxsize=4)  # a desk asks for each record, and no vote changes the answer
def _latest_sent(
    stage: Stage, sent: tuple[Entry, ...], merged: tuple[Entry, ...], back: tuple[Entry, ...]
) -> tuple[_Sent, ...]:
    """Each person's latest packet, which holds all that earlier ones had left."""
    packets = ((entry, PacketSent.model_validate_json(entry.detail)) for entry in sent)
    latest = {fact.person.casefold(): (e, fact) for e, fact in packets if fact.stage is stage}
    taken_back = {ShareTakenBack.model_validate_json(entry.detail).sent for entry in back}
    merges = [(entry.id, PacketMerged.model_validate_json(entry.detail)) for entry in merged]
    found = []
    for entry, fact in latest.values():
        returned = {
            source
            for at, each in merges
            if at > entry.id and each.stage is stage and same_person(each.person, fact.person)
            for source in each.touched
        }
        if entry.id not in taken_back:
            found.append(_Sent(entry, fact, frozenset(fact.sources) - returned, len(returned)))
    return tuple(found)


def _waits(ledger: Ledger, stage: Stage, record: int, person: str) -> bool:
    outcome = ledger.outcome(record, stage)
    if outcome.override or outcome.vote_by(person) or not stage.is_candidate(ledger, record):
        return False
    return not (outcome.a and outcome.b) or person in yet_to_label(ledger, stage, record)


def _of_reviewers(ledger: Ledger, stage: Stage) -> list[_Sent]:
    """Whoever leaves the team holds no record back."""
    sent = _sent(ledger, stage)
    protocol = ledger.protocol(stage) if sent else None
    return [each for each in sent if protocol and seat_of(protocol, each.fact.person)]


def records_out(ledger: Ledger, stage: Stage) -> Mapping[str, list[int]]:
    """By person, the records that wait for the vote in their packet."""
    return {
        each.fact.person: [
            record
            for record in sorted(ledger.catalogue.records_of(each.unreturned))
            if _waits(ledger, stage, record, each.fact.person)
        ]
        for each in _of_reviewers(ledger, stage)
    }


def taken_by(ledger: Ledger, stage: Stage, record: int) -> list[str]:
    """Whoever has voted on a record, or has it in a packet that is out."""
    outcome, sources = ledger.outcome(record, stage), ledger.catalogue.sources_of[record]
    return [vote.voter for vote in outcome.screening_votes] + [
        each.fact.person
        for each in _of_reviewers(ledger, stage)
        if not (each.unreturned.isdisjoint(sources) or outcome.vote_by(each.fact.person))
    ]


def shares_out(ledger: Ledger, stage: Stage) -> list[Share]:
    out, found = records_out(ledger, stage), []
    for entry, fact, _, returned in _of_reviewers(ledger, stage):
        left = len(out[fact.person]) if fact.sources else fact.records - returned
        if left > 0:
            found.append(Share(entry.id, fact.person, fact.file, entry.at, fact.records, left))
    return found


def last_shares(ledger: Ledger, stage: Stage) -> dict[str, bool]:
    """For each person who was ever sent a packet, whether their last one was taken back."""
    kept = {each.entry.id for each in _sent(ledger, stage)}
    sent = (each for each in ledger.log.logged(PacketSent) if each.fact.stage is stage)
    return {each.fact.person: each.entry.id not in kept for each in sent}


def take_back(review: Review, stage: Stage, person: str) -> int:
    """Open the rest of their packet to the others. Returns how many records that is."""
    with review.writing():
        for share in shares_out(review.ledger(), stage):
            if same_person(share.person, person):
                review.append(ShareTakenBack(sent=share.id))
                return share.left
        raise UserError(f"Nothing is out with {person}, so there is nothing to take back.")
