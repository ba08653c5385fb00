"""Long histories in which seats change hands while work is half done."""

import pytest

from srdesk.engine.errors import UserError
from srdesk.engine.model import TA
from srdesk.engine.screening import choose_setup, read_status, seat_queue
from srdesk.engine.screening.teams import merge_packet
from tests.histories.test_known_faults import amend, two_people
from tests.support.exports import saved, table
from tests.support.reviews import (
    PROTOCOL_TEXT,
    decisions,
    person_votes,
    study,
)
from tests.support.teams import answer, send, vote


def voters(review, record):
    return sorted(each.voter for each in review.ledger().outcome(record, TA).screening_votes)


def reseat(review, **people):
    """As a config file does it."""
    amend(review, text=PROTOCOL_TEXT, seats={s: {"person": name} for s, name in people.items()})


@pytest.mark.parametrize("by_packet", [False, True])
def test_half_screened_records_can_be_finished_after_two_people_swap_seats(review, by_packet):
    two_people(review, 3)
    vote(review, "Kim", {1: "INC"})
    vote(review, "Lee", {2: "E2"})
    reseat(review, A="Lee", B="Kim")
    assert seat_queue(read_status(review, review.ledger(), TA), "Lee") == [2, 1, 3]
    if by_packet:
        merge_packet(review, answer(send(review, "Lee")[0], {1: "INC", 3: "E3"}))
    else:
        vote(review, "Lee", {1: "INC", 3: "E3"})
    vote(review, "Kim", {2: "E2", 3: "E3"})
    assert decisions(review) == {1: "INC", 2: "E2", 3: "E3"}
    assert [voters(review, record) for record in (1, 2, 3)] == [["Kim", "Lee"]] * 3


def test_a_model_is_not_given_a_seat_in_which_it_would_never_be_asked(review):
    two_people(review, 2)
    vote(review, "Kim", {1: "INC"})
    with pytest.raises(UserError, match="Kim has voted as Reviewer A"):
        reseat(review, B="Kim")
    vote(review, "Lee", {1: "INC"})
    reseat(review, B="Kim")


def test_a_late_reply_counts_beside_the_votes_of_whoever_stood_in(review):
    two_people(review, 2)
    reply = answer(send(review, "Lee")[0], {1: "E3", 2: "E2"})
    choose_setup(review, "two people", "Kim", "Max", "Kim", stage=TA)
    vote(review, "Kim", {1: "E2", 2: "E2"})
    vote(review, "Max", {1: "E2"})
    choose_setup(review, "two people", "Kim", "Lee", "Kim", stage=TA)
    merge_packet(review, reply)
    assert [voters(review, 1), voters(review, 2)] == [["Kim", "Lee", "Max"], ["Kim", "Lee"]]
    assert merge_packet(review, reply).votes == 0


@pytest.mark.parametrize("work", ["pilot labels", "packet"])
def test_a_newcomer_from_another_tool_unseats_nobody_who_is_at_work(
    review, command, tmp_path, work
):
    two_people(review, 2)
    vote(review, "Lee", {1: "E2", 2: "E2"})
    if work == "packet":
        reply = answer(send(review, "Kim")[0], {1: "E2"})
    else:
        review.actor = "Kim"
        person_votes(review, "PILOT", {1: "E2"})
    export = table([study(0)], notes=['RAYYAN-INCLUSION: {"Max"=>"Excluded"}'])
    assert command("votes", review.path, saved(tmp_path / "articles.csv", export)).code == 0
    if work == "packet":
        merge_packet(review, reply)
    assert voters(review, 1) == ["Kim", "Lee", "Max"]
