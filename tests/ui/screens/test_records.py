import pytest

from tests.support.reviews import both_models_vote, decisions, expected_codes, ready_to_screen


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
    user.tab("History")
    assert "Override: exclude E5" in user.text()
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
