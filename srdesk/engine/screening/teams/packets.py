"""A screening packet: a review file for one colleague, with the records and no one's votes."""

import zlib
from collections.abc import Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import NamedTuple

from srdesk.engine.errors import UserError
from srdesk.engine.files import write_whole
from srdesk.engine.model import (
    ROLE_NAMES,
    TA,
    FileImported,
    Ledger,
    NoteWritten,
    PacketMerged,
    PacketOrigin,
    PacketSent,
    Placement,
    Protocol,
    RecordCorrected,
    Role,
    Row,
    SearchDetails,
    Seat,
    Tagged,
    Vote,
    counted,
    unwithdrawn,
)
from srdesk.engine.progress import Progress
from srdesk.engine.screening.queues import has_voted, seat_queue
from srdesk.engine.screening.seats import seat_of
from srdesk.engine.store import (
    Review,
    add_placements,
    add_sources,
    add_votes,
    entry_times,
    identifiers,
    read_records,
)


class Merged(NamedTuple):
    person: str
    role: Role
    votes: int  # new or changed
    unchanged: int
    unscreened: int
    gone: int  # votes on records whose import was undone since

    @property
    def message(self) -> str:
        said = f"{counted(self.votes, 'new vote')} from {self.person}"
        said += f", and {self.unchanged:,} already here." if self.unchanged else "."
        if self.unscreened:
            said += f" The packet has {counted(self.unscreened, 'record')} still to screen."
        if self.gone:
            said += f" Left out: {counted(self.gone, 'vote')} on records that are no longer here."
        return said


def _checksum(title: str) -> int:
    return zlib.crc32(title.encode())


def write_packet(review: Review, role: Role, path: Path, progress: Progress) -> int:
    """It holds the records that the seat has still to vote on. Returns how many."""
    ledger = review.ledger()
    protocol = ledger.confirmed_protocol(TA)
    if not (person := protocol.person_in(role)):
        raise UserError(f"No person sits as {ROLE_NAMES[role]}. Choose who screens first.")
    if path.exists():
        raise UserError(f"{path.name} exists, and may hold somebody's votes. Choose another name.")
    records = [r for r in seat_queue(ledger, role) if not has_voted(ledger.outcome(r, TA), role)]
    if not records:
        raise UserError(f"{person} has nothing left to screen, so there is no packet to send.")
    write_whole(path, partial(_fill, review, ledger, person, records, progress))
    review.append(
        PacketSent(
            file=path.name,
            person=person,
            role=role,
            revision=protocol.revision,
            records=len(records),
        )
    )
    return len(records)


def _fill(
    review: Review, ledger: Ledger, person: str, records: list[int], progress: Progress, path: Path
) -> None:
    protocol, origins = ledger.confirmed_protocol(TA), list[tuple[int, int]]()

    def rows() -> Iterator[Row]:
        # Without the original fields, which can hold votes from another tool.
        packed = read_records(review, ledger, records)
        for record in progress.over("Packing the records", packed, len(records)):
            lead = next(each for each in record.sources if each.id == record.lead_source)
            origins.append((lead.id, _checksum(lead.citation.title)))
            yield Row(record.citation, ())

    name = review.path.stem
    with Review.create(path, review.actor) as packet, packet.writing():
        entry = packet.append(
            FileImported(file=name, sha256="", format="csv", rows=len(records), without_abstract=0)
        )
        packet.append(SearchDetails(import_id=entry, database="Packet"))
        added = add_sources(packet, entry, rows())
        add_placements(packet, entry, map(Placement, added, records))
        packet.append(_for_one_person(protocol, person))
        packet.append(
            PacketOrigin(
                review_uid=ledger.review_uid,
                review_name=name,
                revision=protocol.revision,
                person=person,
                sender=review.actor,
                sources=tuple(origins),
            )
        )


def _for_one_person(protocol: Protocol, person: str) -> Protocol:
    seat = Seat(person=person)
    seats = {"A": seat, "B": None, "ADJ": seat, "QC": seat}
    config = protocol.config.model_copy(update={"seats": seats, "seeds": ()})
    return protocol.model_copy(update={"config": config, "change": "first", "carried": frozenset()})


def is_review_file(path: Path) -> bool:
    try:
        with path.open("rb") as file:
            return file.read(16) == b"SQLite format 3\0"
    except OSError:
        return False


def merge_packet(review: Review, path: Path) -> Merged:
    """It can be done again with any copy: only what the colleague did later changes anything."""
    with Review.open(path) as packet:
        theirs = packet.ledger()
        latest = {source: votes[-1].entry for source, votes in theirs.votes_by_source.items()}
        times = entry_times(packet, latest.values())
    with review.writing():
        ledger = review.ledger()
        origin, role = _checked_origin(review, ledger, theirs, path.name)
        own = {place: source for place, (source, _) in enumerate(origin.sources, 1)}
        seen: dict[int, str] = {}
        for earlier in ledger.log.facts(PacketMerged):
            seen |= earlier.touched if earlier.role == role else {}
        touched = {own[place]: times[entry] for place, entry in latest.items() if place in own}
        present = touched.keys() & ledger.catalogue.record_of.keys()
        newer = {
            source: touched[source] for source in present if touched[source] > seen.get(source, "")
        }
        votes = [
            vote
            for place, source in own.items()
            if source in newer
            for vote in _changes(ledger, origin, role, source, theirs.votes_by_source[place])
        ]
        add_votes(review, votes)
        _copy_marks(review, ledger, theirs, own, origin.person)
        if newer:
            review.append(
                PacketMerged(
                    file=path.name, person=origin.person, role=role, votes=len(votes), touched=newer
                )
            )
    screened = sum(bool(unwithdrawn(each)) for each in theirs.votes_by_source.values())
    changed, gone = len({vote.source for vote in votes}), len(touched) - len(present)
    return Merged(origin.person, role, changed, len(present) - changed, len(own) - screened, gone)


def _checked_origin(
    review: Review, ledger: Ledger, theirs: Ledger, name: str
) -> tuple[PacketOrigin, Role]:
    origin, protocol = theirs.log.latest(PacketOrigin), ledger.confirmed_protocol(TA)
    if origin is None:
        raise UserError(f"{name} is a review, not a screening packet. Choose the returned packet.")
    # Two copies of one review share its identity, but may have imported different files since.
    here = {source: _checksum(title) for source, _, _, title in identifiers(review)}
    if origin.review_uid != ledger.review_uid or not set(origin.sources) <= here.items():
        raise UserError(
            f"{name} is a packet of another review, “{origin.review_name}”. Open that review to "
            "merge it."
        )
    later = (each for each in ledger.protocol_history(TA) if each.revision > origin.revision)
    amended = theirs.confirmed_protocol(TA).revision != origin.revision
    if amended or origin.revision > protocol.revision or any(p.change == "rules" for p in later):
        raise UserError(
            f"{name} was screened under another revision of the protocol than this review's "
            f"revision {protocol.revision}. Send {origin.person} a new packet."
        )
    if (role := seat_of(protocol, origin.person)) is None:
        raise UserError(f"{origin.person} no longer has a seat. Give them one, then merge again.")
    return origin, role


def _changes(
    ledger: Ledger, origin: PacketOrigin, role: Role, source: int, cast: tuple[Vote, ...]
) -> list[Vote]:
    """What makes the seat's vote here equal to the colleague's last word."""
    held = [
        vote
        for vote in unwithdrawn(ledger.votes_by_source.get(source, ()))
        if (vote.stage, vote.role, vote.voter) == (TA, role, origin.person)
    ]
    if not (standing := unwithdrawn(cast)):
        return [vote._replace(withdraws=vote.id) for vote in held]
    record = ledger.catalogue.record_of[source]
    return [standing[-1]._replace(role=role, record=record, source=source, voter=origin.person)]


def _copy_marks(
    review: Review, ledger: Ledger, theirs: Ledger, own: Mapping[int, int], person: str
) -> None:
    """The colleague's notes, corrections and tags."""
    for kind in (NoteWritten, RecordCorrected, Tagged):
        held = {
            entry.detail for entry in ledger.log.by_kind.get(kind.KIND, ()) if entry.actor == person
        }
        for fact in theirs.log.facts(kind):
            if isinstance(fact, Tagged):
                moved: dict[str, object] = {
                    "sources": tuple(filter(None, map(own.get, fact.sources)))
                }
            else:
                moved = {"source": own.get(getattr(fact, "source", 0), 0)}
            here = fact.model_copy(update=moved)
            if all(moved.values()) and here.model_dump_json() not in held:
                review.append(here, person)
