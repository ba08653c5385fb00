"""A figure in the window comes with what it does not show."""

from srdesk.engine.model import TA
from srdesk.engine.quality import draw_pilot
from srdesk.engine.reports.deliverables import export
from srdesk.engine.store import add_votes, read_records
from tests.support.reviews import (
    add_records,
    both_models_vote,
    confirm_protocol,
    model_vote,
    person_votes,
    study,
    verdict,
)
from tests.support.teams import vote, with_team


def test_agreement_says_that_votes_were_changed_later(user, review):
    with_team(review, 2, ("Kim", "Lee"))
    vote(review, "Kim", {1: "INC", 2: "E2"})
    vote(review, "Lee", {1: "E2", 2: "E2"})
    vote(review, "Lee", {1: "INC"})
    user.open(review.path, "quality")
    user.tab("Agreement")
    assert "agreed on 1 of 2" in user.text()
    assert "which settled 1 disagreement" in user.text()


def test_the_pilot_names_a_model_that_it_did_not_test(user, review, tmp_path):
    add_records(review, [study(1)])
    confirm_protocol(review)
    draw_pilot(review)
    both_models_vote(review, {1: "INC"})
    person_votes(review, "PILOT", {1: "INC"})
    added = add_records(review, [study(2)])
    (record,) = read_records(review, review.ledger(), added)
    add_votes(review, [model_vote(record, verdict("E2"), TA, 1, "A", "small-model")])
    said = "The pilot tested test-model, and says nothing of small-model"
    assert any(said in note.text for note in export(review, tmp_path / "out", TA).notes)
    user.open(review.path, "pilot")
    assert said in user.text()
