from collections import Counter
from itertools import combinations, permutations

import pytest

from srdesk.engine.errors import UserError
from srdesk.engine.model import FT, TA, Rescreen
from srdesk.engine.protocols import confirm
from srdesk.engine.protocols.draft import Draft
from srdesk.engine.protocols.protocol_files import checked_config
from srdesk.engine.records import merge, write_note
from srdesk.engine.screening import (
    Lineup,
    calibrations,
    choose_lineup,
    choose_setup,
    draw_calibration,
    end_calibration,
    read_details,
    read_status,
    read_workloads,
    shares_out,
    take_back,
    votes_cast,
)
from srdesk.engine.screening.queues import to_screen
from srdesk.engine.screening.teams import merge_packet
from srdesk.engine.store import read_record
from tests.support.reviews import PROTOCOL_TEXT, add_records, confirm_protocol, decisions, study
from tests.support.teams import TEAM, answer, send, vote, with_team


def status(review, stage=TA):
    return read_status(review, review.ledger(), stage)


def test_one_members_two_votes_are_one(review):
    with_team(review, 1)
    vote(review, "Kim", {1: "E2"})
    vote(review, " kim", {1: "INC"})
    assert (decisions(review), to_screen(status(review), "Kim")) == ({}, [])
    vote(review, "Max", {1: "UNC"})
    assert (decisions(review), to_screen(status(review), "Lee")) == ({1: "INC"}, [])
    with pytest.raises(UserError, match="Kim, Lee, Max"):
        vote(review, "Ann", {1: "INC"})


def test_of_three_votes_any_disagreement_on_advancing_is_a_conflict(review):
    said = [*permutations(("E2", "E3", "INC")), *permutations(("INC", "UNC", "E2"))]
    said += [*permutations(("E3", "E2", "E9")), *permutations(("UNC", "UNC", "INC"))]
    with_team(review, len(said))
    for person, codes in zip(TEAM, zip(*said, strict=True), strict=True):
        vote(review, person, dict(enumerate(codes, 1)))
    assert status(review).waiting["adjudication"] == [*range(1, 13)]
    assert [*decisions(review).values()] == ["E2"] * 6 + ["INC"] * 6


def test_a_merge_keeps_each_members_vote_once(review):
    with_team(review, 2)
    vote(review, "Kim", {1: "INC", 2: "INC"})
    merge(review, 1, 2)
    assert decisions(review) == {}
    add_records(review, [study(9)])
    vote(review, "Lee", {3: "INC"})
    merge(review, 1, 3)
    assert decisions(review) == {1: "INC"}


def test_a_members_advance_outlives_their_exclusion_of_its_duplicate(review):
    with_team(review, 2)
    vote(review, "Kim", {1: "INC"})
    vote(review, "Kim", {2: "E2"})
    merge(review, 1, 2)
    vote(review, "Lee", {1: "E2"})
    assert status(review).waiting["adjudication"] == [1]
    vote(review, "Kim", {1: "E2"})
    assert decisions(review) == {1: "E2"}


@pytest.mark.parametrize("first", ["Kim", "Lee"])
def test_when_a_team_gives_way_to_two_seats_every_record_can_be_finished(review, first):
    with_team(review, 3)
    for record, person in enumerate(TEAM, 1):
        vote(review, person, {record: "INC"})
    choose_setup(review, "two people", first, "Max", "Kim", stage=TA)
    for person in (first, "Max"):
        vote(review, person, dict.fromkeys(to_screen(status(review), person), "INC"))
    assert status(review).complete


@pytest.mark.parametrize("labeller", ["Kim", "Max"])
def test_a_pilot_label_takes_no_seat_from_a_teams_votes(review, labeller):
    with_team(review, 1)
    for person in ("Kim", "Lee"):
        vote(review, person, {1: "INC"})
    vote(review, labeller, {1: "E2"}, intent="pilot")
    choose_setup(review, "person and model", labeller, stage=TA)
    assert decisions(review) == {1: "INC"}


def test_taking_a_seat_again_does_not_put_a_pilot_label_in_place_of_a_vote(review):
    with_team(review, 1)
    choose_setup(review, "one person", "Kim", stage=TA)
    vote(review, "Kim", {1: "INC"})
    choose_lineup(review, Lineup("team", TEAM), TA)
    vote(review, "Kim", {1: "E2"}, intent="pilot")
    choose_setup(review, "one person", "Kim", stage=TA)
    assert decisions(review) == {1: "INC"}


@pytest.mark.parametrize(("size", "count"), [(2, 7), (3, 10), (3, 90), (4, 61), (5, 100)])
def test_packets_share_the_work_evenly_over_all_pairs(review, size, count):
    people = (*TEAM, "Ann", "Bo")[:size]
    records = with_team(review, count, people)
    held = {}
    for person in reversed(people):
        path, held[person] = send(review, person)
        if len(held) == 1:  # back before the others are sent
            merge_packet(review, answer(path, dict.fromkeys(held[person], "E2")))
    assert Counter(r for own in held.values() for r in own) == dict.fromkeys(records, 2)
    sizes = [*map(len, held.values())]
    pairs = [len({*one} & {*other}) for one, other in combinations(held.values(), 2)]
    assert max(sizes) - min(sizes) <= 1
    assert max(pairs) - min(pairs) <= 2


def test_the_desk_has_what_is_not_out_and_a_share_can_be_handed_on(review):
    records = with_team(review, 9)
    (lees, of_lee), (maxs, of_max) = send(review, "Lee"), send(review, "Max")
    assert {*to_screen(status(review), "Kim")} == {*records} - ({*of_lee} & {*of_max})
    merge_packet(review, answer(maxs, {of_max[0]: "INC"}))
    out = [(each.person, each.left, each.size) for each in shares_out(review.ledger(), TA)]
    assert out == [("Lee", 6, 6), ("Max", 5, 6)]
    assert take_back(review, TA, "Max") == 5
    for person in ("Kim", "Lee"):
        path, held = send(review, person)
        merge_packet(review, answer(path, dict.fromkeys(held, "INC")))
    assert (status(review).complete, shares_out(review.ledger(), TA)) == (True, [])
    # Late votes count too, and a third that differs is heard.
    merge_packet(review, answer(maxs, {of_max[1]: "E2"}))
    assert status(review).waiting["adjudication"] == [of_max[1]]
    assert merge_packet(review, lees).votes == 0


def test_progress_counts_each_persons_votes(review):
    with_team(review, 9)
    vote(review, "Kim", dict.fromkeys(range(1, 5), "E2"))
    assert read_workloads(status(review)) == [("Kim", 4, 2), ("Lee", 0, 6), ("Max", 0, 6)]
    assert votes_cast(status(review)) == (4, 14)


def test_calibration_is_blind_until_everybody_has_labelled_and_its_votes_count(review):
    with_team(review, 40)
    draw_calibration(review, 25)
    path, drawn = send(review, "Max")
    assert (len(drawn), tuple(to_screen(status(review), "Kim")[:25])) == (25, drawn)
    vote(review, "Kim", dict.fromkeys(drawn, "E2") | {drawn[0]: "INC"})
    vote(review, "Lee", dict.fromkeys(drawn, "E2") | {drawn[0]: "INC"})
    write_note(review, read_record(review, review.ledger(), drawn[0]), "Looks eligible")
    review.actor = "Max"
    details = read_details(review, review.ledger(), drawn[0], TA)
    assert (details.votes, details.other_notes, status(review).pending) == ([], [], 40)
    merge_packet(review, answer(path, dict.fromkeys(drawn, "E2")))
    assert (status(review).count("exclude"), status(review).conflicts) == (24, [drawn[0]])
    # What is changed after the discussion does not flatter the agreement.
    vote(review, "Max", {drawn[0]: "INC"})
    confirm_protocol(review, PROTOCOL_TEXT + "- More.\n", "Clearer", Rescreen(everything=True))
    (done,) = calibrations(review.ledger())
    assert (done.finished, done.disagreements) == (True, [drawn[0]])
    assert {pair: each.observed for pair, each in done.pairs.items()} == {
        ("Kim", "Lee"): 1,
        ("Kim", "Max"): 0.96,
        ("Lee", "Max"): 0.96,
    }


def test_a_record_that_waits_on_the_check_list_holds_no_calibration_up(review):
    with_team(review, 2)
    draw_calibration(review, 25)
    for person in ("Kim", "Lee"):
        vote(review, person, {1: "INC", 2: "E2"})
    merge(review, 1, 2)
    assert calibrations(review.ledger())[0].finished
    assert not read_details(review, review.ledger(), 1, TA).hidden


def test_a_calibration_can_end_without_somebody(review):
    records = with_team(review, 3)
    draw_calibration(review, 25)
    for person in ("Kim", "Lee"):
        vote(review, person, dict.fromkeys(records, "E2"))
    assert not status(review).complete
    end_calibration(review)
    assert status(review).complete


def test_full_text_starts_with_the_team_unless_it_has_seats_of_its_own(review):
    with_team(review, 1)

    def full_text(**config):
        return confirm(review, Draft(PROTOCOL_TEXT, checked_config(config), FT), "Kim")

    assert (full_text().team, full_text().models_screen) == (TEAM, False)
    assert full_text(team=TEAM, seats={"FTA": {"person": "Lee"}, "FTB": None}).team == ()
    assert choose_lineup(review, Lineup("team", TEAM[1:]), FT).team == TEAM[1:]
    assert choose_setup(review, "two models", stage=FT).models_screen
    assert review.ledger().protocol(TA).team == TEAM


@pytest.mark.parametrize(("team", "said"), [(["Kim"], "two people"), (["Kim", "kim"], "twice")])
def test_a_team_needs_different_people(team, said):
    with pytest.raises(UserError, match=said):
        checked_config({"team": team})
