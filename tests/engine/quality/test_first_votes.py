"""Agreement is that of the votes from before a reviewer could see another's."""

import pytest

from srdesk.engine.fulltext import collect_pdfs
from srdesk.engine.model import FT, TA, Rescreen
from srdesk.engine.quality import Agreement, draw_pilot
from srdesk.engine.screening import (
    agreement_by_pair,
    calibrations,
    choose_setup,
    draw_calibration,
    read_status,
    withdraw,
)
from tests.support.reports import RECORDS, advanced, article, saved_pdfs
from tests.support.reviews import (
    PROTOCOL_TEXT,
    add_records,
    confirm_protocol,
    model_votes,
    person_votes,
    study,
)
from tests.support.teams import vote, with_team

AGREED, DIFFERED = Agreement(both_advance=1), Agreement(only_a_advances=1)


def status(review):
    return read_status(review, review.ledger(), TA)


@pytest.mark.parametrize(
    ("steps", "expected"),
    [
        ("Kim:INC Lee:E2 Lee:INC", DIFFERED),
        ("Kim:INC Lee:E2 Kim:E2", DIFFERED),
        ("Kim:INC Lee:INC Lee:E2", AGREED),
        ("Kim:E2 Kim:INC Lee:INC", AGREED),
        ("Kim:INC Lee:E2 Lee:undo Lee:INC", AGREED),
        ("Kim:INC Lee:E2 Lee:other Lee:undo Lee:INC", DIFFERED),
        ("Kim:INC Lee:E2 Kim:undo Kim:E2", DIFFERED),
        ("Kim:E2 Kim:other Kim:undo Lee:INC Kim:INC", AGREED),
        ("Kim:E2 Kim:INC Lee:E2 Kim:undo", DIFFERED),
    ],
)
def test_agreement_counts_what_stood_when_the_second_vote_came(review, steps, expected):
    with_team(review, 2, ("Kim", "Lee"))
    last = {}
    for person, act in (step.split(":") for step in steps.split()):
        if act == "undo":
            withdraw(review, person, last[person])
        elif act == "other":
            vote(review, person, {2: "E2"})
        else:
            last[person] = vote(review, person, {1: act})
    found = status(review)
    assert found.agreement.observed == expected.observed
    assert agreement_by_pair(found) == {("Kim", "Lee"): expected}


def test_a_pilot_label_changed_to_the_models_vote_is_no_agreement(review):
    add_records(review, [study(1)])
    confirm_protocol(review)
    choose_setup(review, "person and model", "Tester", stage=TA)
    draw_pilot(review)
    person_votes(review, "PILOT", {1: "INC"})
    model_votes(review, "B", {1: "E2"})
    person_votes(review, "PILOT", {1: "E2"}, reason="The AI is right")
    assert status(review).agreement == DIFFERED


def test_screening_again_after_an_amendment_is_compared_afresh(review):
    with_team(review, 1, ("Kim", "Lee"))
    vote(review, "Kim", {1: "INC"}), vote(review, "Lee", {1: "E2"})
    text, everything = PROTOCOL_TEXT + "- Hiking counts.\n", Rescreen(everything=True)
    confirm_protocol(review, text, "Wider", everything, team=["Kim", "Lee"])
    vote(review, "Kim", {1: "INC"}), vote(review, "Lee", {1: "INC"})
    assert status(review).agreement == AGREED


def test_a_calibration_keeps_a_disagreement_that_was_undone_after_the_discussion(review):
    records = with_team(review, 25, ("Kim", "Lee"))
    draw_calibration(review, 25)
    lees = vote(review, "Lee", dict.fromkeys(records, "E2"))
    vote(review, "Kim", {**dict.fromkeys(records, "E2"), 1: "INC"})
    withdraw(review, "Lee", lees[:1])
    vote(review, "Lee", {1: "INC"})
    (calibration,) = calibrations(review.ledger())
    assert calibration.disagreements == [1]
    assert calibration.pairs == agreement_by_pair(status(review))


def test_votes_on_a_replaced_pdf_are_no_first_votes(review, tmp_path):
    def attach(front):
        files = saved_pdfs(tmp_path / front, R00001=article(RECORDS[0].title, front)).iterdir()
        collect_pdfs(review, [*files], replace=True)

    advanced(review, RECORDS[:1])
    choose_setup(review, "two people", "Kim", "Lee", stage=FT)
    attach("Preprint")
    vote(review, "Kim", {1: "INC"}, FT), vote(review, "Lee", {1: "E2"}, FT)
    attach("Published")
    vote(review, "Kim", {1: "INC"}, FT), vote(review, "Lee", {1: "INC"}, FT)
    assert read_status(review, review.ledger(), FT).agreement == AGREED
