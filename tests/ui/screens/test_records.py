import pytest

from srdesk.engine.model import FT
from srdesk.engine.protocols import confirm
from srdesk.engine.protocols.draft import Draft
from srdesk.engine.screening import take_desk
from srdesk.engine.updates import start_update
from tests.support.deliverables import read_ris
from tests.support.reviews import (
    add_records,
    both_models_vote,
    confirm_protocol,
    decisions,
    expected_codes,
    person_votes,
    ready_to_screen,
    study,
)
from tests.support.rounds import finished, search


@pytest.fixture
def records(user, review):
    ready_to_screen(review, 20)
    both_models_vote(review, expected_codes(20))
    user.open(review.path, "records")
    return user.screen.table


def test_a_bulk_decision_on_a_search_can_be_undone(user, review, records):
    user.type("Search", "disputed")
    assert (records.rows, decisions(review)) == ([3, 13], expected_codes(20))
    user.menu("More", "Select all")
    user.click("Exclude E5")
    user.click("Override")
    assert [decisions(review)[record] for record in (3, 13)] == ["E5", "E5"]
    user.click("History")
    assert "Override: exclude E5" in user.text()
    user.click("Close")
    user.click("Undo")
    assert decisions(review) == expected_codes(20)


def test_filters_follow_tags_and_decisions(user, records):
    user.pick("Decision", "Advanced")
    assert records.rows == [1, 2, 3, 11, 12, 13]
    user.menu("More", "Tag the selected")
    user.type("Tag", "<b>ask</b>")
    user.click("Tag")
    user.pick("Tag", "<b>ask</b>")
    assert records.rows == [1]


def test_a_refused_correction_keeps_what_was_typed(user, records):
    user.click("Correct")
    user.type("Abstract", "A pasted abstract.")
    user.type("Year", "soon")
    user.click("Save the correction")
    assert "A pasted abstract." in user.text()
    user.type("Year", "2020")
    user.click("Save the correction")
    assert user.dialog is None
    assert "A pasted abstract." in user.text()


def test_a_stray_digit_excludes_nothing(user, review, records):
    records.setFocus()
    user.press("2")
    user.click("Cancel")
    assert decisions(review) == expected_codes(20)


def test_both_stages_and_ones_own_votes_are_listed_filtered_and_saved(user, review, tmp_path):
    kinds = ("Review", "Clinical Trial")
    add_records(
        review, [study(n)._replace(year=2010 + n, types=(kinds[n % 2],)) for n in range(1, 5)]
    )
    protocol = confirm_protocol(review, seats={"A": {"person": review.actor}, "B": None})
    confirm(review, Draft(protocol.text, protocol.config, FT), review.actor)
    person_votes(review, "A", {1: "INC", 2: "INC", 3: "E2"})
    person_votes(review, "OVERRIDE", {1: "E3"}, stage=FT)
    take_desk(review, review.actor)
    user.open(review.path, "records")
    table = user.screen.table
    assert "Include | Exclude E3 | Include, Exclude E3" in user.text()
    assert "Full text: Exclude E3" in user.text()
    for name, choice, listed in (
        ("Full text", "To find", [2]),
        ("My vote", "I excluded", [1, 3]),
        ("My vote", "I have not", [4]),
        ("Reason", "E3", [1]),
        ("Type", "Review", [2, 4]),
    ):
        user.pick(name, choice)
        assert table.rows == listed, choice
        user.click("Show all records")
    user.type("Years", "2011-2013")
    assert table.rows == [1, 2, 3]

    user.menu("More", "Select all")
    user.will_choose(tmp_path / "some")
    user.menu("More", "Save the selected as RIS")
    saved = read_ris(tmp_path / "some.ris")
    assert [each["ID"] for each in saved] == [["R00001"], ["R00002"], ["R00003"]]
    assert {"TA-Include", "FT-Exclude-E3"} <= set(saved[0]["KW"])
    user.menu("More", "Save the selected as a table")
    assert "include,,exclude,E3" in (tmp_path / "some.csv").read_text("utf-8-sig")


def test_the_round_filter_parts_an_update_from_the_review_before_it(user, review):
    finished(review)
    start_update(review, "Spring")
    search(review, 3, 4, 5)  # the first was found before
    user.open(review.path, "records")
    for choice, listed in (("Round 1", [1, 2, 3, 4]), ("Round 2: Spring", [5, 6])):
        user.pick("Round", choice)
        assert user.screen.table.rows == listed
    user.click("Show all records")
    assert len(user.screen.table.rows) == 6
