"""What the window shows while it is busy, after a failure, and after a change of theme."""

import threading

from srdesk.engine.errors import Cancelled
from srdesk.ui import theme
from srdesk.ui.widgets.comparison import Comparison
from srdesk.ui.widgets.dialogs import confirm
from tests.support.model_server import KEY, Error
from tests.support.reviews import ready_to_screen, study
from tests.support.rounds import finished


def test_a_run_that_fails_in_a_dialog_says_why_in_that_dialog(user, review, server):
    cases = [{"title": "A synthetic diet trial", "code": "E3"}]
    ready_to_screen(review, 2, seats=server.seats(), boundary_cases=cases)
    user.open(review.path, "protocol")
    user.click("Boundary cases")
    user.click("Try them")
    server.fault = lambda _: Error(402)
    user.approve()
    cause = user.message
    assert "402" in cause and cause in user.text()
    server.fault = lambda _: None
    user.click("Resume")
    assert cause not in user.text()


def test_overview_shows_a_run_and_can_pause_it(user, review, server):
    ready_to_screen(review, 200, seats=server.seats())
    released, answer = threading.Event(), server.answer
    server.answer = lambda asked: released.wait(60) and answer(asked)
    user.open(review.path, "screening")
    user.type("API key", KEY)
    user.click("Approve", wait=False)
    user.wait(lambda: server.requests)
    user.session.go("overview")
    user.wait(lambda: "The AI is at work" in user.text() or "Answers" in user.text())
    user.click("Pause the AI", wait=False)
    released.set()
    user.wait()
    assert "Paused" in user.message


def test_a_dialog_does_not_repeat_what_it_says_itself(user):
    confirm(user.window, "Changed", "The file was changed.", "Go on", lambda: None)
    user.window.tell("The file was changed.", "bad")
    assert user.text().count("The file was changed.") == 1


def test_a_failed_export_is_no_longer_shown_once_one_has_worked(user, review, tmp_path):
    finished(review)
    user.open(review.path, "export")
    user.will_choose(review.path / "no folder", tmp_path / "out")
    user.click("Export to EndNote")
    assert "cannot be written" in user.text()
    user.click("Change folder")
    user.click("Export to EndNote")
    assert "Exported for EndNote" in user.text() and "cannot be written" not in user.text()


def test_an_update_that_was_stopped_can_be_started_again(user, review, monkeypatch):
    def stopped(*_):
        raise Cancelled

    monkeypatch.setattr("srdesk.engine.updates.import_previous_version", stopped)
    user.open(review.path, "import")
    user.click("Start an update")
    user.click("Start the update")
    assert user.find("Start the update").isEnabled()


def test_an_action_on_no_record_says_so(user, review):
    ready_to_screen(review, 2)
    user.open(review.path, "records")
    user.type("Search", "nowhere")
    user.menu("More", "Save the selected as RIS")
    assert "Select some records" in user.message


def test_lit_differences_follow_a_change_of_theme(themed_app, qtbot):
    qtbot.addWidget(view := Comparison())
    view.compare([("First", study(1)), ("Second", study(2))])
    view.show()
    try:
        theme.apply(themed_app, theme.DARK)
        qtbot.waitUntil(lambda: theme.DARK.highlight in view.toHtml())
    finally:
        theme.apply(themed_app, theme.LIGHT)
