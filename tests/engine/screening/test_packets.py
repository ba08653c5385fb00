import shutil

import pytest

from srdesk.engine.errors import UserError
from srdesk.engine.model import TA
from srdesk.engine.progress import Progress
from srdesk.engine.records import write_note
from srdesk.engine.screening import choose_setup, read_details, withdraw
from srdesk.engine.screening.teams import merge_packet, write_packet
from srdesk.engine.store import Review, read_record
from tests.support.reviews import (
    add_records,
    confirm_protocol,
    decisions,
    person_votes,
    study,
)


def two_people(review):
    add_records(review, [study(n) for n in range(3)])
    confirm_protocol(review)
    choose_setup(review, "two people", "Tester", "Colleague", "Tester", stage=TA)


@pytest.fixture
def packet(review, tmp_path):
    two_people(review)
    person_votes(review, "A", {1: "INC", 2: "E1", 3: "E1"})
    write_packet(review, "B", tmp_path / "packet.srdesk", Progress())
    with Review.open(tmp_path / "packet.srdesk", "Colleague") as opened:
        yield opened


def test_a_packet_holds_the_records_and_no_vote(review, packet):
    assert (packet.ledger().catalogue.records, packet.ledger().votes_by_source) == ((1, 2, 3), {})
    assert b"excludeE1" in review.path.read_bytes()
    assert b"excludeE1" not in packet.path.read_bytes()


def test_merging_is_repeatable_and_an_older_copy_undoes_nothing(review, packet, tmp_path):
    person_votes(packet, "A", {1: "INC", 2: "INC"})
    write_note(packet, read_record(packet, packet.ledger(), 1), "Check the dose")
    older = shutil.copy(packet.path, tmp_path / "older.srdesk")
    assert merge_packet(review, packet.path)[2:5] == (2, 0, 1)
    person_votes(packet, "A", {2: "E2"})
    assert merge_packet(review, packet.path).votes == 1
    version = review.ledger().version
    assert merge_packet(review, packet.path).votes == merge_packet(review, older).votes == 0
    assert (review.ledger().version, decisions(review)) == (version, {1: "INC", 2: "E1"})
    assert read_details(review, review.ledger(), 1, TA).other_notes == [
        ("Colleague", "Check the dose")
    ]


def test_a_vote_that_the_colleague_took_back_is_taken_back_here(review, packet):
    votes = person_votes(packet, "A", {3: "E1"})
    merge_packet(review, packet.path)
    withdraw(packet, "Colleague", votes)
    merge_packet(review, packet.path)
    assert decisions(review) == {}


def test_a_packet_of_another_review_is_refused(review, packet, tmp_path):
    person_votes(packet, "A", {1: "INC"})
    with Review.create(tmp_path / "other.srdesk", "Tester") as other:
        two_people(other)
        with pytest.raises(UserError, match="another review"):
            merge_packet(other, packet.path)


def test_a_packet_never_overwrites_a_file(review, packet):
    with pytest.raises(UserError, match="exists"):
        write_packet(review, "B", packet.path, Progress())
