"""A team's files: the size of a reply, and the memory that a packet of PDFs takes."""

import random
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from benchmarks.measuring import cost_of
from benchmarks.synthetic import FOLDER, review_of
from srdesk.engine.model import FT, TA, Attachment, NoteWritten, PdfsAttached, PdfStored, Verdict
from srdesk.engine.progress import Progress
from srdesk.engine.protocols import confirm
from srdesk.engine.protocols.draft import Draft
from srdesk.engine.screening import Ballot, Lineup, cast, choose_lineup, read_status, read_workloads
from srdesk.engine.screening.teams import merge_packet, write_packet, write_reply
from srdesk.engine.store import Review, add_pdf, read_records
from tests.support.reviews import PROTOCOL_TEXT
from tests.support.teams import TEAM, vote, with_team

PDF_BYTES = 1_000_000


def fresh(name: str) -> Path:
    (path := FOLDER / name).unlink(missing_ok=True)
    return path


def reply() -> None:
    """Every vote has a note of 15 words and a marked passage of 20."""
    packet_path, reply_path = fresh("packet.srdesk"), fresh("reply.srreply")
    with Review.open(review_of(10_000), "Kim") as review:
        choose_lineup(review, Lineup("team", TEAM, "Kim"), TA)
        write_packet(review, "Lee", packet_path, Progress(), TA, "all")
        with Review.open(packet_path, "Lee") as packet:
            with packet.writing():
                ballots = []
                for record in read_records(packet, packet.ledger()):
                    words = record.citation.abstract.split()
                    note, quote = " ".join(words[:15]), " ".join(words[50:70])
                    packet.append(NoteWritten(source=record.lead_source, text=note))
                    ballots.append(Ballot("Lee", record.id, Verdict("exclude", "E2", note, quote)))
                cast(packet, TA, "vote", ballots)
            votes = write_reply(packet, reply_path).votes
        started = time.process_time()
        merge_packet(review, reply_path)
        merged = time.process_time()
        read_workloads(read_status(review, review.ledger(), TA))
    print(
        f"reply with {votes:,} votes: {reply_path.stat().st_size / 1e6:.2f} MB, merged in "
        f"{merged - started:.1f} s of CPU; progress in {time.process_time() - merged:.2f} s"
    )


def with_pdfs(path: Path, count: int) -> None:
    with Review.create(path, "Kim") as review, review.writing():
        records = with_team(review, count, TEAM[:2])
        for person in TEAM[:2]:
            vote(review, person, dict.fromkeys(records, "INC"))
        confirm(
            review, Draft(PROTOCOL_TEXT, review.ledger().confirmed_protocol(TA).config, FT), "Kim"
        )
        for record in records:
            add_pdf(review, str(record), random.Random(record).randbytes(PDF_BYTES), [])
            review.append(PdfStored(sha256=str(record), size=PDF_BYTES))
            file = Attachment(sha256=str(record), name="report.pdf", matched="hand")
            review.append(PdfsAttached(source=record, files=(file,)))


def main() -> None:
    for count in (30, 300):
        review, packet = fresh("reports.srdesk"), fresh("packet.srdesk")
        with ProcessPoolExecutor(1) as pool:
            pool.submit(with_pdfs, review, count).result()
        cost = cost_of("-m", "srdesk", "packet", review, "Lee", packet, "--stage", "ft")
        print(f"packet of {count} PDFs, {packet.stat().st_size / 1e6:.0f} MB: {cost}", flush=True)
    review.unlink()
    reply()


if __name__ == "__main__":
    main()
