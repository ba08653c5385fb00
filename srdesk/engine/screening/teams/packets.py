"""A screening packet: a review file for one colleague, with their records and no one's votes."""

import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path

from srdesk.engine.errors import UserError
from srdesk.engine.files import write_whole
from srdesk.engine.model import (
    ONLY_SCREENING,
    PAIR,
    ROLE_NAMES,
    TA,
    FileImported,
    HighlightWords,
    Ledger,
    PacketOrigin,
    PacketSent,
    PdfsAttached,
    Placement,
    Protocol,
    Role,
    Row,
    SearchDetails,
    Seat,
    Stage,
    Verdict,
    same_person,
)
from srdesk.engine.progress import Progress
from srdesk.engine.screening.seats import people_of, reviewers_of, seat_of, seated_name
from srdesk.engine.screening.status import read_status
from srdesk.engine.screening.voting import Ballot, cast
from srdesk.engine.screening.workload import Portion, portions
from srdesk.engine.store import Review, add_placements, add_sources, copy_pdf, read_records


def title_checksum(title: str) -> int:
    return zlib.crc32(title.encode())


def write_packet(
    review: Review,
    reviewer: str,
    path: Path,
    progress: Progress,
    stage: Stage = TA,
    portion: Portion | None = None,
) -> int:
    """For a person, or for whoever sits as "A" or "B". Returns how many records it holds."""
    ledger = review.ledger()
    if ledger.packet:
        raise UserError(ONLY_SCREENING)
    protocol = ledger.confirmed_protocol(stage)
    person, role = _recipient(protocol, reviewer)
    if path.exists():
        raise UserError(f"{path.name} exists, and may hold somebody's votes. Choose another name.")
    choices = portions(read_status(review, ledger, stage), person)
    if not choices:
        raise UserError(
            f"{person} has nothing left to {stage.verb}, so there is no packet to send."
        )
    records = choices[portion if portion and portion in choices else next(iter(choices))]
    sources: list[int] = []

    def fill(scratch: Path) -> None:
        with Review.create(scratch, review.actor) as packet, packet.writing():
            origin = _fill(review, ledger, packet, stage, person, records, progress)
        sources.extend(source for source, _ in origin.sources)

    write_whole(path, fill)
    review.append(
        PacketSent(
            file=path.name,
            person=person,
            role=role,
            revision=protocol.revision,
            records=len(records),
            stage=stage,
            sources=tuple(sources),
        )
    )
    return len(records)


def _recipient(protocol: Protocol, reviewer: str) -> tuple[str, Role]:
    for seat in PAIR:
        if reviewer == seat and (person := protocol.person_in(seat)):
            return person, seat
    if role := seat_of(protocol, reviewer):
        return seated_name(protocol, reviewer), role
    names = ", ".join(reviewers_of(protocol))
    advice = f"Name one of {names}." if names else "Choose who screens first."
    for seat in PAIR:
        if reviewer == seat:
            raise UserError(f"No person sits as {ROLE_NAMES[seat]}. {advice}")
    raise UserError(f"{reviewer} is not a reviewer for {protocol.stage.noun} screening. {advice}")


def _fill(
    review: Review,
    ledger: Ledger,
    packet: Review,
    stage: Stage,
    person: str,
    records: Sequence[int],
    progress: Progress,
) -> PacketOrigin:
    origins: list[tuple[int, int]] = []

    def rows() -> Iterator[Row]:
        # Without the original fields, which can hold votes from another tool.
        packed = read_records(review, ledger, records)
        for record in progress.over("Packing the records", packed, len(records)):
            own = {each.id: each for each in record.sources}
            holder = ledger.attachments.holder(own) if stage.reads_reports else None
            judged = own[holder or record.lead_source]
            origins.append((judged.id, title_checksum(judged.citation.title)))
            yield Row(record.citation, ())

    name = ledger.confirmed_protocol(TA).config.review_title or review.path.stem
    entry = packet.append(
        FileImported(file=name, sha256="", format="csv", rows=len(records), without_abstract=0)
    )
    packet.append(SearchDetails(import_id=entry, database="Packet"))
    added = add_sources(packet, entry, rows())
    add_placements(packet, entry, map(Placement, added, records))
    for each in stage.up_to:
        packet.append(_for_one_person(ledger.confirmed_protocol(each), person))
    if words := ledger.log.latest(HighlightWords):
        packet.append(words)
    if earlier := stage.earlier:
        # All that the colleague learns of the stage before is that each record came through it.
        passed = Verdict("include", "INC", "Advanced in the review that this packet came from.")
        by = f"{earlier.noun} screening"
        cast(packet, earlier, "override", [Ballot(by, record, passed) for record in records])
    if stage.reads_reports:
        places = zip(added, records, strict=True)
        for source, record in progress.over("Packing the PDFs", places, len(records), every=1):
            for file in (files := ledger.pdfs(record)):
                copy_pdf(review, packet, file.sha256)
                packet.append(ledger.attachments.stored[file.sha256])
            packet.append(PdfsAttached(source=source, files=files))
    origin = PacketOrigin(
        review_uid=ledger.review_uid,
        review_name=name,
        revision=ledger.confirmed_protocol(stage).revision,
        person=person,
        sender=_sender(review, ledger, stage),
        sources=tuple(origins),
        as_of=ledger.version,
        stage=stage,
    )
    packet.append(origin)
    return origin


def _sender(review: Review, ledger: Ledger, stage: Stage) -> str:
    """Whoever is at the desk, if the review knows them, and else who confirmed its protocol."""
    known = people_of(ledger.confirmed_protocol(stage))
    confirmer = ledger.log.logged(Protocol)[0].entry.actor
    return next((name for name in known if same_person(name, review.actor)), confirmer)


def _for_one_person(protocol: Protocol, person: str) -> Protocol:
    seat = Seat(person=person)
    seats = {name: None if role == "B" else seat for role, name in protocol.stage.seats.items()}
    config = protocol.config.model_copy(update={"seats": seats, "team": (), "seeds": ()})
    no_amendment: dict[str, object]
    no_amendment = {"rescreen": None, "sent_back": frozenset(), "carried": frozenset()}
    return protocol.model_copy(update={"config": config, "change": "first", **no_amendment})
