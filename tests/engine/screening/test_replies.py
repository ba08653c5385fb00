import random
import shutil
import tracemalloc
from pathlib import Path

import pytest

from srdesk.engine.errors import Cancelled, UserError
from srdesk.engine.fulltext import collect_pdfs, read_report
from srdesk.engine.model import FT, TA, Attachment, PdfsAttached, PdfStored, Verdict
from srdesk.engine.progress import Progress
from srdesk.engine.protocols import confirm
from srdesk.engine.protocols.draft import Draft
from srdesk.engine.records import write_note
from srdesk.engine.screening import (
    Ballot,
    calibrations,
    cast,
    read_details,
    record_history,
    shares_out,
)
from srdesk.engine.screening.teams import merge_packet, write_packet, write_reply
from srdesk.engine.store import Review, add_pdf, read_record
from tests.support.pdfs import pdf_of
from tests.support.reviews import PROTOCOL_TEXT, decisions
from tests.support.teams import answer, send, vote, with_team

SAMPLES = Path(__file__).parents[2] / "samples"
PASSAGE = "All participants were children under twelve."


def at_full_text(review, count):
    records = with_team(review, count, ("Kim", "Lee"))
    for person in ("Kim", "Lee"):
        vote(review, person, dict.fromkeys(records, "INC"))
    confirm(review, Draft(PROTOCOL_TEXT, review.ledger().protocol(TA).config, FT), "Kim")
    return records


def attach(review, record, text):
    file = review.path.with_name(f"report{review.ledger().version}.pdf")
    file.write_bytes(pdf_of(f"Synthetic study number {record - 1}. " + "Some words. " * 40, text))
    collect_pdfs(review, [file], {file: [record]})


def test_a_saved_team_and_its_reply_open_whole(tmp_path):
    with Review.open(Path(shutil.copy(SAMPLES / "format-2-teams.srdesk", tmp_path))) as review:
        ledger = review.ledger()
        assert decisions(review) == {1: "INC", 2: "INC", 3: "E2"}
        assert (ledger.outcome(2, TA).decision.by, shares_out(ledger, TA)) == ("CONSENSUS", [])
        assert calibrations(ledger)[0].disagreements == [2]
        assert merge_packet(review, SAMPLES / "reply-1.srreply").votes == 1
        assert review.ledger().outcome(3, TA).conflict


def test_full_text_goes_out_with_its_pdfs_and_passages_and_notes_come_back(review, command):
    for record in at_full_text(review, 2):
        attach(review, record, PASSAGE)
    cast(review, FT, "vote", [Ballot("Kim", 1, Verdict("exclude", "E2", "Kim's own reason"))])
    path, reply = review.path.with_name("lee.srdesk"), review.path.with_name("back")
    assert command("packet", review.path, "lee", path, "--stage", "ft").out["records"] == 2
    write_note(review, read_record(review, review.ledger(), 1), "Kim's own reason")
    review.actor, ledger = "Lee", review.ledger()
    assert read_details(review, ledger, 1, TA).other_notes == []
    assert "own reason" not in str(record_history(review, ledger, read_record(review, ledger, 1)))
    review.actor = "Kim"
    assert b"own reason" not in path.read_bytes()
    with Review.open(path, "Lee") as packet:
        assert read_report(packet, packet.ledger(), 1).anchor(PASSAGE).page == 2
        with pytest.raises(UserError, match="for full-text screening"):
            vote(packet, "Lee", {1: "INC"})
        said = Verdict("exclude", "E2", "", PASSAGE, 2)
        cast(packet, FT, "vote", [Ballot("Lee", 1, said), Ballot("Lee", 2, said)])
        write_note(packet, read_record(packet, packet.ledger(), 1), "See table 1")
    assert command("reply", path, reply).out["send_to"] == "Tester"  # who confirmed the protocol
    attach(review, 2, "Another file altogether.")
    out = command("votes", review.path, reply).out
    assert (out["imported"], out["other_pdf"], decisions(review, FT)) == (1, 1, {1: "E2"})
    ledger = review.ledger()
    assert (ledger.outcome(1, FT).vote_by("Lee").verdict, ledger.votes(2, FT)) == (said, [])
    assert read_details(review, ledger, 1, FT).other_notes == [("Lee", "See table 1")]
    assert send(review, "Lee", FT)[1] == (2,)


def test_pdfs_are_packed_one_at_a_time_and_a_cancel_leaves_nothing(review, tmp_path):
    size = 200_000
    with review.writing():
        for record in at_full_text(review, 40):
            add_pdf(review, str(record), random.Random(record).randbytes(size), [])
            review.append(PdfStored(sha256=str(record), size=size))
            file = Attachment(sha256=str(record), name="report.pdf", matched="hand")
            review.append(PdfsAttached(source=record, files=(file,)))
    version, target = review.ledger().version, tmp_path / "out" / "lee.srdesk"
    stopping = Progress(lambda _, done, __: stopping.stop_requested.set() if done == 9 else None)
    with pytest.raises(Cancelled):
        write_packet(review, "Lee", target, stopping, FT)
    assert (review.ledger().version, [*target.parent.iterdir()]) == (version, [])
    tracemalloc.start()
    write_packet(review, "Lee", target, Progress(), FT)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 10 * size < 40 * size < target.stat().st_size


def test_a_note_that_was_changed_back_comes_in_as_it_last_was(review):
    with_team(review, 1, ("Kim", "Lee"))
    vote(review, "Kim", {1: "INC"})
    path, _ = send(review, "Lee")
    replies = []
    for text in ("Yes", "No", "Yes"):
        with Review.open(path, "Lee") as packet:
            write_note(packet, read_record(packet, packet.ledger(), 1), text)
        replies.append(answer(path, {1: "INC"}))
    for reply in (*replies, replies[1]):
        merge_packet(review, reply)
    assert read_details(review, review.ledger(), 1, TA).other_notes == [("Lee", "Yes")]


def test_a_damaged_or_foreign_reply_is_refused_with_its_cause(review, tmp_path):
    with_team(review, 3)
    path, held = send(review, "Lee")
    reply = answer(path, dict.fromkeys(held, "INC"))
    whole, version = reply.read_bytes(), review.ledger().version
    flipped = (whole[:n] + bytes([whole[n] ^ 64]) + whole[n + 1 :] for n in range(0, len(whole), 7))
    for damaged in (*flipped, *(whole[:n] for n in range(0, len(whole), 19)), whole[:-1]):
        reply.write_bytes(damaged)
        with pytest.raises(UserError, match="is damaged"):
            merge_packet(review, reply)
    reply.write_bytes(whole.replace(b"reply 1", b"reply 2"))
    with pytest.raises(UserError, match="newer srdesk"):
        merge_packet(review, reply)
    assert review.ledger().version == version
    reply.write_bytes(whole)
    with Review.create(tmp_path / "other.srdesk", "Kim") as other:
        with_team(other, 3)
        with pytest.raises(UserError, match="another review"):
            merge_packet(other, reply)


def test_a_reply_replaces_only_an_earlier_reply_to_the_same_packet(review):
    with_team(review, 3)
    (lees, _), (maxs, _) = send(review, "Lee"), send(review, "Max")
    own, other = answer(lees, {}), answer(maxs, {})
    with Review.open(lees) as packet:
        vote(packet, "Lee", {packet.ledger().catalogue.records[0]: "INC"})
        write_reply(packet, own)
        for taken in (other, lees, review.path):
            with pytest.raises(UserError, match="exists"):
                write_reply(packet, taken)
    assert merge_packet(review, own).votes == 1
