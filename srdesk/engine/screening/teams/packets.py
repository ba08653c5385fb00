"""A screening packet: a review file for one colleague, with the records and no one's votes."""

import zlib
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from srdesk.engine.errors import UserError
from srdesk.engine.files import write_whole
from srdesk.engine.model import (
    ONLY_SCREENING,
    PAIR,
    ROLE_NAMES,
    TA,
    FileImported,
    Ledger,
    Logged,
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
    SentBackLate,
    Tagged,
    Vote,
    VotesBroughtIn,
    counted,
    is_by,
    same_person,
    settle,
    unwithdrawn,
)
from srdesk.engine.progress import Progress
from srdesk.engine.screening.queues import to_screen
from srdesk.engine.screening.seats import own_seat_on, seat_of
from srdesk.engine.screening.status import read_status
from srdesk.engine.screening.voting import Ballot, Seen, cast, withdraw
from srdesk.engine.store import (
    Review,
    add_placements,
    add_sources,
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
    voided: int = 0  # among the new votes, those that a later amendment sends back

    @property
    def message(self) -> str:
        said = f"{counted(self.votes, 'new vote')} from {self.person}"
        said += f", and {self.unchanged:,} already here." if self.unchanged else "."
        if self.unscreened:
            said += f" The packet has {counted(self.unscreened, 'record')} still to screen."
        if self.gone:
            said += f" Left out: {counted(self.gone, 'vote')} on records that are no longer here."
        if self.voided:
            said += f" An amendment sends {counted(self.voided, 'record')} of these back."
        return said


def _checksum(title: str) -> int:
    return zlib.crc32(title.encode())


def write_packet(review: Review, role: Role, path: Path, progress: Progress) -> int:
    """It holds the records that the seat has still to vote on. Returns how many."""
    ledger = review.ledger()
    protocol = ledger.confirmed_protocol(TA)
    if ledger.packet:
        raise UserError(ONLY_SCREENING)
    if not (person := protocol.person_in(role)):
        raise UserError(f"No person sits as {ROLE_NAMES[role]}. Choose who screens first.")
    if path.exists():
        raise UserError(f"{path.name} exists, and may hold somebody's votes. Choose another name.")
    records = to_screen(read_status(review, ledger, TA), person)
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
                as_of=ledger.version,
            )
        )


def _for_one_person(protocol: Protocol, person: str) -> Protocol:
    seat = Seat(person=person)
    seats = {"A": seat, "B": None, "ADJ": seat, "QC": seat}
    config = protocol.config.model_copy(update={"seats": seats, "seeds": ()})
    no_amendment: dict[str, object]
    no_amendment = {"rescreen": None, "sent_back": frozenset(), "carried": frozenset()}
    return protocol.model_copy(update={"config": config, "change": "first", **no_amendment})


def packets_out(ledger: Ledger) -> list[Logged[PacketSent]]:
    """Each person's latest packet, unless a vote has come back on all of its records."""
    latest = {each.fact.person: each for each in ledger.log.logged(PacketSent)}

    def is_out(sent: Logged[PacketSent]) -> bool:
        returned = {
            source
            for each in ledger.log.logged(PacketMerged)
            if each.entry.id > sent.entry.id and each.fact.person == sent.fact.person
            for source in each.fact.touched
        }
        return len(returned) < sent.fact.records

    return [*filter(is_out, latest.values())]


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
        touched = {own[place]: times[entry] for place, entry in latest.items() if place in own}
        present = touched.keys() & ledger.catalogue.record_of.keys()
        known = _last_known(review, ledger, origin.person, present)
        newer = {source: touched[source] for source in present if touched[source] > known[source]}
        last_words = {
            source: unwithdrawn(theirs.votes_by_source[place])[-1:]
            for place, source in own.items()
            if source in newer
        }
        _copy_marks(review, ledger, theirs, own, origin.person)
        changed, cast_here = _bring_in(review, origin, role, last_words)
        if newer:
            review.append(
                PacketMerged(
                    file=path.name, person=origin.person, role=role, votes=changed, touched=newer
                )
            )
        _send_back_late(review, origin.revision, cast_here)
        is_current = review.ledger().policies[TA].is_current
    screened = sum(bool(unwithdrawn(each)) for each in theirs.votes_by_source.values())
    return Merged(
        origin.person, role, changed, len(present) - changed, len(own) - screened,
        gone=len(touched) - len(present), voided=sum(not is_current(vote) for vote in cast_here),
    )  # fmt: skip


def _last_known(review: Review, ledger: Ledger, person: str, sources: set[int]) -> dict[int, str]:
    """When the person last spoke on each source's record, in a packet or at the desk here."""
    known = dict.fromkeys(sources, "")
    merges = ledger.log.logged(PacketMerged)
    # Format 1 does not mark a packet's votes, but each merge is logged after its own.
    merged_at = dict.fromkeys(sources, 0)
    for each in merges:
        if same_person(each.fact.person, person):
            for source in each.fact.touched.keys() & sources:
                known[source], merged_at[source] = each.fact.touched[source], each.entry.id
    at_desk = {
        source: max(entries)
        for source in sources
        if (
            entries := [
                vote.entry
                for vote in ledger.votes(ledger.catalogue.record_of[source], TA)
                if vote.role in PAIR and is_by(vote, person) and vote.entry > merged_at[source]
                if vote.entry not in ledger.events.brought_in
            ]
        )
    }
    times = entry_times(review, at_desk.values())
    return known | {source: max(known[source], times[entry]) for source, entry in at_desk.items()}


def _bring_in(
    review: Review, origin: PacketOrigin, seat: Role, last_words: Mapping[int, Sequence[Vote]]
) -> tuple[int, list[Vote]]:
    """Make the votes here equal to the colleague's. Returns how many changed, and those cast."""
    ledger, person, ballots = review.ledger(), origin.person, []
    taken_back: list[Vote] = []
    # Advances come last, so that they stand where two of the packet's records are now one.
    for source, said in sorted(
        last_words.items(), key=lambda pair: any(v.advances for v in pair[1])
    ):
        record = ledger.catalogue.record_of[source]
        held = [
            v for v in unwithdrawn(ledger.votes(record, TA)) if v.role in PAIR and is_by(v, person)
        ]
        on_twin = [v for v in held[-1:] if v.source != source and v.source not in last_words]
        if not said:
            taken_back += (vote for vote in held if vote.source == source)
        elif said[0].advances or not any(
            v.advances and v.entry in ledger.events.brought_in for v in on_twin
        ):
            seen = Seen(source, bool(said[0].saw_abstract), origin.revision)
            role = own_seat_on(ledger.outcome(record, TA), person) or seat
            ballots.append(Ballot(person, record, said[0].verdict, seen, role))
    brought_in = VotesBroughtIn(as_of=origin.as_of)
    withdraw(review, person, taken_back, origin=brought_in)
    votes = cast(review, TA, "vote", ballots, origin=brought_in)
    return len({vote.source for vote in (*taken_back, *votes)}), votes


def _send_back_late(review: Review, revision: int, votes: Sequence[Vote]) -> None:
    """Votes from an earlier revision fare as if they had been there when it was amended."""
    records = sorted({vote.record for vote in votes})
    for later, amendment in sorted(review.ledger().policies[TA].amendments.items()):
        if later <= revision or (rescreen := amendment.rescreen) is None or rescreen.everything:
            continue
        ledger = review.ledger()
        policy, sources = ledger.policies[TA].before(later), set[int]()
        for record in records:
            earlier = [vote for vote in ledger.votes(record, TA) if vote.revision < later]
            outcome = settle(earlier, policy, ledger.catalogue.lineage(record))
            if rescreen.sends_back(outcome.decision):
                sources.update(ledger.catalogue.sources_of[record])
        if not sources <= amendment.sent_back:
            review.append(SentBackLate(stage=TA, revision=later, sources=frozenset(sources)))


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
    amended = theirs.confirmed_protocol(TA).revision != origin.revision
    if amended or origin.revision > protocol.revision:
        raise UserError(
            f"{name} was screened under a revision of the protocol that this review does not have. "
            f"Send {origin.person} a new packet."
        )
    if (role := seat_of(protocol, origin.person)) is None:
        raise UserError(f"{origin.person} no longer has a seat. Give them one, then merge again.")
    return origin, role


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
