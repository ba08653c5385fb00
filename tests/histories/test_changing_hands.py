"""Long histories in which seats change hands, and rules change while work is out."""

import pytest

from srdesk.engine.ai import PilotJob, ScreenJob
from srdesk.engine.errors import UserError
from srdesk.engine.model import FT, TA, Rescreen
from srdesk.engine.protocols import confirm
from srdesk.engine.protocols.draft import Draft
from srdesk.engine.quality import override_gate, pass_on_condition
from srdesk.engine.reports.deliverables import export
from srdesk.engine.screening import choose_setup, read_status, seat_queue
from srdesk.engine.screening.teams import merge_packet
from srdesk.engine.store import add_votes, read_record
from tests.histories.test_known_faults import (
    AMENDED,
    add_pdfs,
    amend,
    checks,
    methods,
    status,
    two_people,
)
from tests.support.close_calls import chat
from tests.support.deliverables import confirm_exclusions, read_sheets
from tests.support.exports import saved, table
from tests.support.reports import RECORDS, advanced, article
from tests.support.reviews import (
    PROTOCOL_TEXT,
    add_records,
    both_models_vote,
    confirm_protocol,
    decisions,
    model_vote,
    person_votes,
    study,
    verdict,
)
from tests.support.teams import answer, send, vote, with_team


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
    rayyan = table([study(0)], notes=['RAYYAN-INCLUSION: {"Max"=>"Excluded"}'])
    assert command("votes", review.path, saved(tmp_path / "articles.csv", rayyan)).code == 0
    if work == "packet":
        merge_packet(review, reply)
    assert voters(review, 1) == ["Kim", "Lee", "Max"]


def test_the_methods_text_tells_of_an_amendment_made_while_all_votes_were_out(review, tmp_path):
    with_team(review, 2, ("Kim", "Lee"))
    replies = [answer(send(review, name)[0], {1: "INC", 2: "E2"}) for name in ("Kim", "Lee")]
    amend(review, Rescreen())
    for reply in replies:
        merge_packet(review, reply)
    assert "We amended the title/abstract criteria" in methods(review, tmp_path)


def piloted(review, answers):
    add_records(review, [study(n) for n in range(4)])
    confirm_protocol(review)
    chat(review, PilotJob(), answers)
    person_votes(review, "PILOT", {1: "INC", 2: "INC", 3: "E2", 4: "E3"})


@pytest.mark.parametrize("on_condition", [False, True])
def test_a_passed_pilot_is_still_reported_after_a_clarification(review, tmp_path, on_condition):
    piloted(review, {1: ("INC", 90), 2: ("E2", 20) if on_condition else ("INC", 90)})
    pass_on_condition(review)
    amend(review, Rescreen())
    confirm_exclusions(review)
    text = methods(review, tmp_path)
    assert f"the AI excluded {int(on_condition) or 'none'} of the 2 that people advanced" in text
    assert ("passed only on condition" in text) == on_condition
    assert "did not pass" not in text
    assert "not tested" not in text


def test_screening_some_pilot_records_again_is_not_reported_as_a_pilot(review, tmp_path):
    piloted(review, {1: ("INC", 90), 2: ("INC", 90)})
    amend(review, Rescreen(codes={"E2"}))
    override_gate(review, "No time")
    chat(review, ScreenJob(), {})
    confirm_exclusions(review)
    text = methods(review, tmp_path)
    assert "none of the 0" not in text
    assert "none of the 2 that people advanced" in text
    assert "as finally used were not tested" in text


def test_a_full_text_export_does_not_name_what_the_ai_advanced_in_an_unlabelled_pilot(
    review, tmp_path
):
    add_records(review, [study(n) for n in range(2)])
    confirm_protocol(review)
    chat(review, PilotJob(), {1: ("INC", 90), 2: ("INC", 90)})
    person_votes(review, "PILOT", {2: "INC"})
    done = export(review, tmp_path / "out", stage=FT)
    log = read_sheets(tmp_path / "out" / "FT_screening_log.xlsx")
    for shown in (str(log), (tmp_path / "out" / "FT_not_retrieved.csv").read_text("utf-8")):
        assert ("R00001" in shown, "R00002" in shown) == (False, True)
    assert "R00001" not in str(done.notes)


@pytest.fixture
def unguarded(review, monkeypatch, tmp_path):
    """A report with its PDF, in a review that writes no guards, as the first release did not."""
    monkeypatch.setattr("srdesk.engine.store.review.guards_due", lambda *_: [])
    advanced(review, RECORDS[:1])
    add_pdfs(review, tmp_path / "first", R00001=article(RECORDS[0].title))


def models_assess(review, code):
    ledger = review.ledger()
    record, revision = read_record(review, ledger, 1), ledger.confirmed_protocol(FT).revision
    add_votes(review, [model_vote(record, verdict(code), FT, revision, seat) for seat in "AB"])


def test_an_inclusion_that_was_lost_by_amending_both_stages_is_shown(review, unguarded):
    models_assess(review, "INC")
    config = amend(review).config
    confirm(review, Draft(AMENDED, config, FT), "Tester", reason="The same change")
    both_models_vote(review, {1: "E2"})
    assert checks(review) == [(1, "reversal")]
    person_votes(review, "CHECK", {1: "E2"})
    assert (checks(review), decisions(review)) == ([], {1: "E2"})


def test_a_persons_inclusion_that_was_lost_to_another_pdf_is_shown(review, unguarded, tmp_path):
    person_votes(review, "OVERRIDE", {1: "INC"}, stage=FT)
    add_pdfs(review, tmp_path / "second", R00001=article(RECORDS[0].title, "The protocol"))
    models_assess(review, "E5")
    assert checks(review, FT) == [(1, "reversal")]
    person_votes(review, "CHECK", {1: "E5"}, stage=FT)
    assert (checks(review, FT), decisions(review, FT)) == ([], {1: "E5"})


def test_a_report_read_on_paper_says_that_the_ai_reviewer_needs_its_pdf(review, tmp_path):
    advanced(review, RECORDS[:1], seats={"FTA": {"person": "Kim"}})
    vote(review, "Kim", {1: "INC"}, FT)
    assert status(review, FT).missing == ["1 report without a PDF for the AI to read"]
    add_pdfs(review, tmp_path / "found", R00001=article(RECORDS[0].title))
    assert status(review, FT).missing == ["1 report to assess"]


@pytest.mark.parametrize("earlier", ["team", "two people"])
def test_a_lone_reviewers_file_after_the_people_gave_way_to_models(
    review, command, tmp_path, earlier
):
    two_people(review, 1)
    choose_setup(review, earlier, "Kim", "Lee", stage=TA)
    for name in ("Kim", "Lee"):
        vote(review, name, {1: "E2"})
    choose_setup(review, "two models", stage=TA)
    rayyan = table([study(0)], notes=['RAYYAN-INCLUSION: {"Max"=>"Excluded"}'])
    ran = command("votes", review.path, saved(tmp_path / "articles.csv", rayyan))
    if earlier == "team":
        assert voters(review, 1) == ["Kim", "Lee", "Max"]
    else:
        assert (ran.code, "Seat a team with Max in it" in ran.err) == (1, True)


def test_a_second_reviewers_old_pilot_label_does_not_reopen_a_lone_decision(review):
    add_records(review, [study(1)])
    confirm_protocol(review)
    choose_setup(review, "one person", "Kim", stage=TA)
    person_votes(review, "A", {1: "E3"})
    person_votes(review, "PILOT", {1: "INC"})
    choose_setup(review, "two people", "Kim", "Tester", stage=TA)
    assert (decisions(review), review.ledger().outcome(1, TA).b) == ({1: "INC"}, None)
