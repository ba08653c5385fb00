from srdesk.engine.model import TA, Citation
from srdesk.engine.screening import choose_setup
from srdesk.ui.desk.desk import Desk
from tests.support.judging import by_last_word
from tests.support.reviews import add_records, confirm_protocol, ready_to_screen, study


def test_the_desk_brings_likely_records_forward_and_can_stop_early(user, review):
    titles = [f"{'Walking programme' if n in (20, 30) else 'Rat kidney'} {n}" for n in range(1, 41)]
    add_records(review, [*map(Citation, titles)])
    confirm_protocol(review)
    choose_setup(review, "one person", "Tester", stage=TA)
    user.open(review.path, "screening")
    user.click("I am Tester")
    desk, shown = user.visible(Desk)[0], []
    for key in "2II":
        shown.append(desk.current)
        user.press(key)
    assert shown == [1, 20, 30]
    user.click("Progress and stopping")
    assert all(words in user.text() for words in ("by words alone", "not met", "2 of 3 records"))
    user.click("Stop screening early")
    user.type("Stop screening early", "Out of time")
    user.click("Stop early")
    assert "37 records not screened" in user.text()
    assert user.session.snapshot.screening.complete


def test_from_drafted_questions_to_a_grid_that_sorts_again(user, review, server, tmp_path):
    abstracts = ["They walked with dogs.", "They rested.", "They walked."]
    ready_to_screen(
        review, citations=[study(1, abstract=each) for each in abstracts], seats=server.seats()
    )
    draft = {
        "inclusion": ["Have they walked?"],
        "exclusion": ["Is it about dogs?"],
        "for_people": ["Dose"],
    }
    server.answer = lambda _: draft
    user.open(review.path, "records")
    user.menu("Ask AI", "Rank")
    user.click("Draft them with AI")
    user.approve()
    assert "Dose" in user.text()
    user.click("Confirm the questions")
    server.answer = by_last_word
    user.click("Approve")
    grid = user.screen.grid
    assert grid.table.rows == [3, 1, 2]
    grid.table.setCurrentIndex(grid.table.model().index(1, 4))
    user.wait()
    assert "Against." in user.text()
    user.click("Count E1")
    assert grid.table.rows == [1, 3, 2]
    user.click("Check it against known studies")
    assert "Post hoc" in user.text()
    user.click("Close")
    user.will_choose(tmp_path / "grid.csv")
    user.click("Save the grid")
    assert "post hoc" in (tmp_path / "grid.csv").read_text("utf-8-sig")
