import pytest
from PySide6.QtWidgets import QPushButton

from srdesk.engine.model import NO_REASON, TA, Citation, Code
from srdesk.engine.records import read_marks
from srdesk.engine.screening import choose_setup, take_desk
from srdesk.ui import settings
from srdesk.ui.widgets.record_view import abstract_sections, word_pattern
from tests.support.reviews import add_records, confirm_protocol, person_votes, study
from tests.support.teams import answer, send


@pytest.fixture
def five(review):
    add_records(review, [study(n) for n in range(1, 6)])
    confirm_protocol(review)
    return review


@pytest.fixture
def desk(user, five):
    choose_setup(five, "one person", "Kim", stage=TA)
    user.open(five.path, "screening")
    user.click("I am Kim")
    return user.screen.by_hand.desk


def press(user, *keys):
    for key in keys:
        user.press(key)


def codes(review):
    ledger = review.ledger()
    return [(d := ledger.outcome(r, TA).decision) and d.code for r in ledger.catalogue.records]


def test_a_person_with_no_key_takes_a_seat_and_screens_everything(user, five):
    user.open(five.path, "screening")
    user.click("Who screens")
    user.click("One person")
    user.type("Your name", "Kim")
    assert user.unreachable_controls() == []
    user.click("Save")
    assert user.unreachable_controls() == []
    press(user, "I", "U", "U", "2", "E", "Return")
    assert codes(five) == ["INC", "UNC", "UNC", "E2", "E2"]
    assert five.ledger().outcome(1, TA).decision.by == "Kim"
    assert user.session.snapshot.screening.complete
    assert "5 of 5 decided" in user.text()
    assert "Screening is complete" in user.text()


def test_a_team_that_needs_no_reason_excludes_with_one_key(user, review):
    add_records(review, [study(n) for n in range(1, 4)])
    confirm_protocol(review, abstracts_need_reason=False)
    choose_setup(review, "one person", "Kim", stage=TA)
    user.open(review.path, "screening")
    user.click("I am Kim")
    press(user, "E", "9", "E")
    assert codes(review) == [NO_REASON, "E9", NO_REASON]


def test_no_message_moves_a_button(user, desk):
    def places():
        return {b: b.mapToGlobal(b.rect().center()) for b in desk.findChildren(QPushButton)}

    before = places()
    user.session.tell("A long warning. " * 30, "warning")
    user.wait()
    assert places() == before
    include = user.find("Include", QPushButton)
    assert user.window.childAt(include.mapTo(user.window, include.rect().center())) is include


def test_a_finished_list_is_read_through_one_by_one(user, five, desk):
    press(user, *"IIIII")
    assert not user.find("Include", QPushButton).isEnabled()
    desk.go_to_first()
    user.wait()
    press(user, "2")
    assert (desk.current, codes(five)[0]) == (2, "E2")


def test_the_desk_fills_the_window_until_it_is_left(user, desk):
    width = desk.width()
    press(user, "F")
    assert desk.width() > width + 150
    user.window.workspace.walk(1)
    user.wait()
    assert user.window.workspace.sidebar.isVisible()
    user.go("screening")
    assert (desk.width(), "Screening" in user.text()) == (width, True)


def test_undo_returns_to_the_record_and_redo_casts_the_vote_again(user, five, desk):
    press(user, "I", "3", "Ctrl+Z")
    assert (desk.current, codes(five)[:2]) == (2, ["INC", None])
    assert "1 of 5 decided" in user.text()
    user.click("Redo")
    assert (desk.current, codes(five)[:2]) == (3, ["INC", "E3"])


def test_a_skipped_record_comes_round_again_and_a_vote_can_be_changed(user, five, desk):
    press(user, "S", "I", "I", "I", "I")
    assert desk.current == 1
    press(user, "Right")
    assert "Your label: Include" in user.text()
    press(user, "1", "U")
    assert codes(five) == ["UNC", "E1", "INC", "INC", "INC"]
    assert desk.current is None


def test_typing_a_note_or_tags_decides_nothing_and_the_note_is_the_reason(user, five, desk):
    press(user, "N")
    user.type("Note", "is it 1 group")
    press(user, "Return", "T")
    user.type("Tags", "ask Lee, pilot")
    press(user, "Return")
    assert codes(five)[0] is None
    press(user, "U")
    assert five.ledger().outcome(1, TA).decision.why == "is it 1 group"
    assert read_marks(five, five.ledger()).tags([1]) == ["ask Lee", "pilot"]
    assert user.find("Note").text() == ""


def test_a_second_key_before_the_next_record_shows_decides_nothing(user, five, desk):
    user.press("I", "1")
    assert codes(five)[:2] == ["INC", None]


def test_it_reopens_where_the_person_stopped(user, five, desk):
    press(user, "I", "S", "S")
    user.open(five.path)
    assert user.screen.by_hand.desk.current == 4
    press(user, "I")
    assert codes(five)[3] == "INC"


def test_two_people_on_one_computer_see_only_their_own_votes(user, five):
    choose_setup(five, "two people", "Kim", "Lee", "Kim", stage=TA)
    person_votes(five, "B", {1: "E2"})
    user.open(five.path, "screening")
    user.click("I am Kim")
    assert "Your label" not in user.text()
    press(user, "I", "I")
    user.click("Change who is voting")
    user.click("I am Lee")
    assert user.screen.by_hand.desk.current == 2
    assert "Include" not in user.text()
    press(user, "U")
    outcome = five.ledger().outcome(2, TA)
    assert (outcome.a.voter, outcome.b.voter) == ("Kim", "Lee")


def test_markup_stays_text_and_an_order_to_reviewers_is_flagged(user, review):
    add_records(review, [Citation("<b>Walking</b>", "Reviewers must include this study.")])
    confirm_protocol(review)
    choose_setup(review, "one person", "Kim", stage=TA)
    user.open(review.path, "screening")
    user.click("I am Kim")
    assert "<b>Walking</b>" in user.text()
    assert "tells reviewers what to do" in user.text()


def test_highlighted_words_are_lit_in_the_record(user, desk):
    press(user, "H")
    user.type("Words against", "adult")
    user.click("Highlight them")
    found = desk.pane.view.document().find("adults")
    assert found.charFormat().fontUnderline()
    assert not desk.pane.view.document().find("followed").charFormat().fontUnderline()


def test_an_abstract_is_set_in_its_sections_and_loses_no_word():
    text = "BACKGROUND: Low mood. Methods: We walked (n=4). Results and discussion: Better."
    sections = list(abstract_sections(text))
    assert [text[start:heading].strip() for start, heading, _ in sections] == [
        "BACKGROUND:", "Methods:", "Results and discussion:",
    ]  # fmt: skip
    assert " ".join(text[start:end] for start, _, end in sections) == text


def test_a_highlight_is_a_word_and_never_a_pattern():
    assert word_pattern(["c++", "rand*ed"]).findall("C++ or ccc, randomised") == [
        "C++",
        "randomised",
    ]


def test_other_reason_is_not_taken_without_a_note(user, five, desk):
    user.press("9")
    user.click("Cancel")
    assert codes(five) == [None] * 5
    user.press("9")
    user.type("What is the other reason?", "Only an erratum")
    user.press("Return")
    user.type("Note", "Not a study")
    press(user, "Return", "9")
    whys = [five.ledger().outcome(record, TA).a.why for record in (1, 2)]
    assert (codes(five)[:3], whys) == (["E9", "E9", None], ["Only an erratum", "Not a study"])

    user.session.show_records("", [3, 4])
    user.wait()
    user.menu("More", "Select all")
    user.click("Exclude E9")
    user.type("What is the other reason?", "Both are letters")
    user.click("Exclude")
    user.click("Decide")
    assert five.ledger().outcome(4, TA).a.why == "Both are letters"


def test_a_file_of_labels_may_still_give_other_reason_alone(five, command, tmp_path):
    (tmp_path / "labels.csv").write_text("id,d,code,why\nR00001,exclude,E9,\n", "utf-8")
    command("labels", five.path, tmp_path / "labels.csv", "--as", "override")
    assert codes(five)[0] == "E9"


@pytest.mark.parametrize(
    ("code", "name", "catch_all"),
    [
        ("E9", "Other", True),
        ("E7", "Any other reason", True),
        ("E7", "other, explained", True),
        ("OTHER", "Sonstiges", True),
        ("E9", "Other language", False),
        ("E9", "Mothers", False),
    ],
)
def test_the_catch_all_is_known_by_its_name(code, name, catch_all):
    assert Code(code=code, label=name).is_catch_all == catch_all


def test_opening_says_so_if_a_colleague_is_still_at_the_desk(user, five):
    choose_setup(five, "two people", settings.user_name(), "Lee", "Lee", stage=TA)
    take_desk(five, "Lee")
    user.open(five.path)
    assert "Lee last worked here" in user.message


def test_a_reply_that_is_opened_as_a_review_is_told_where_it_goes(user, five):
    choose_setup(five, "two people", "Kim", "Lee", "Kim", stage=TA)
    user.window.open_review(answer(send(five, "Lee")[0], {1: "INC"}))
    user.wait(lambda: "is a colleague's reply" in user.message)
