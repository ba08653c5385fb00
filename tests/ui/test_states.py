"""What the window shows while it is busy, after a failure, and after a change of theme."""

import threading

from PySide6.QtCore import QPoint, QRect
from PySide6.QtWidgets import QAbstractButton, QTabBar

from srdesk.engine import screening
from srdesk.engine.errors import Cancelled, UserError
from srdesk.engine.model import TA
from srdesk.engine.quality import draw_pilot
from srdesk.engine.screening import choose_setup
from srdesk.ui import step_states, theme
from srdesk.ui.screens.export.figure_view import FigureView
from srdesk.ui.widgets.comparison import Comparison
from srdesk.ui.widgets.dialogs import confirm
from tests.support.model_server import KEY, Error
from tests.support.reviews import both_models_vote, ready_to_screen, study
from tests.support.rounds import finished
from tests.support.teams import with_team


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


def in_window(widget):
    return QRect(widget.mapTo(widget.window(), QPoint()), widget.size())


def test_a_long_warning_covers_no_title_tab_or_button_until_more_is_asked_for(user, review):
    finished(review)
    user.open(review.path)
    message = user.window.message
    for step in ("overview", "import", "protocol", "screening", "quality", "fulltext", "records"):
        user.go(step)
        user.window.tell("A long warning. " * 40, "warning")
        user.wait()
        kept = [*user.visible(QAbstractButton), *user.visible(QTabBar), user.screen.title]
        covered = [
            each
            for each in kept
            if each.isVisible()
            and not message.isAncestorOf(each)
            and in_window(each).intersects(message.geometry())
        ]
        assert covered == [], step
    user.click("More of the message")
    assert message.height() >= message.heightForWidth(message.width())


def test_a_slow_ranker_says_that_it_is_at_work(user, review, monkeypatch):
    ready_to_screen(review, 3)
    choose_setup(review, "one person", "Kim", stage=TA)
    released = threading.Event()
    monkeypatch.setattr(screening, "likeliest_next", lambda *_: released.wait(60) and [])
    user.open(review.path, "screening")
    user.click("I am Kim", wait=False)
    user.wait(lambda: any("sorting" in each.text() for each in user.visible(QAbstractButton)))
    released.set()
    user.wait()
    assert "by words" in user.find("Likeliest first").text()


def test_copying_the_first_prompt_after_a_pilot_moves_nothing(user, review):
    ready_to_screen(review, 4)
    both_models_vote(review, {1: "INC"})
    user.open(review.path, "screening")
    user.pick("Send by", "Copy and paste")
    before = in_window(user.find("Copy the next prompt"))
    user.click("Copy the next prompt")
    assert in_window(user.find("Copy the next prompt")) == before


def test_the_figure_opens_large_and_its_counts_still_lead_to_records(user, review):
    finished(review)
    user.open(review.path, "overview")
    (small,) = user.visible(FigureView)
    user.click("Enlarge the figure")
    (large,) = user.visible(FigureView)
    assert large.width() > small.width() * 1.3
    user.click("Records screened")
    assert (user.dialog, user.window.workspace.step) == (None, "records")


def test_a_failed_draft_is_not_taken_for_a_pending_record(user, review, monkeypatch):
    ready_to_screen(review, 2)
    failed = {1: "Drafter gave no usable answer."}
    monkeypatch.setattr("srdesk.ui.runs.cost_preview.why_pending", lambda *_: failed)
    user.open(review.path, "records")
    user.menu("Ask AI", "Rank")
    user.click("Draft them with AI")
    assert "no usable answer" in user.text() and "record stayed" not in user.text()
    assert "Decide them" not in [each.text() for each in user.visible(QAbstractButton)]


def test_a_vote_that_waits_says_so_and_then_that_it_was_not_saved(user, review, monkeypatch):
    def locked(*_, **__):
        released.wait(60)
        raise UserError("The file is in use.")

    released = threading.Event()
    ready_to_screen(review, 2)
    draw_pilot(review)
    monkeypatch.setattr("srdesk.ui.desk.desk.cast", locked)
    user.open(review.path, "pilot")
    user.click("Include", wait=False)
    user.wait(lambda: "Saving…" in user.text())
    released.set()
    user.wait()
    assert "not saved" in user.text() and "in use" in user.message


def test_a_calibration_that_compared_nothing_is_not_called_done(user, review):
    with_team(review, 30)
    user.open(review.path, "pilot")
    user.click("Start the calibration")
    user.click("End it now")
    user.click("End it")
    assert step_states.pilot(user.session.snapshot).mark == "none"
