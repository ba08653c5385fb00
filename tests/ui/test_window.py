import sys
import threading

import pytest
from PySide6.QtWidgets import QTabWidget

from srdesk.engine.errors import UserError
from srdesk.engine.store import Review
from srdesk.ui.faults import FaultDialog
from srdesk.ui.steps import STEPS
from srdesk.ui.widgets.dialogs import choose_new_file
from tests.support.reviews import add_records, study


def test_a_new_review_is_one_file_and_becomes_recent(user, tmp_path):
    user.new_review(tmp_path / "Mood")
    user.window.close_review()
    user.wait()
    assert [path.name for path in tmp_path.iterdir()] == ["Mood.srdesk"]
    assert "Mood" in user.text()


def test_a_file_that_is_no_review_is_refused_untouched(user, tmp_path):
    path = tmp_path / "notes.srdesk"
    path.write_text("my notes " * 100)
    user.open(path)
    assert "is not an srdesk review" in user.message
    assert user.window.workspace is None
    assert path.read_text() == "my notes " * 100


def test_the_demo_opens_ready_for_labelling_with_no_votes(user):
    user.click("Try the demo")
    snapshot = user.session.snapshot
    assert "synthetic" in snapshot.protocol.config.review_title
    assert len(snapshot.pilot.unlabelled) == len(snapshot.screening.fates) > 25
    assert snapshot.ledger.catalogue.duplicates > 0
    assert all(seed.records for seed in snapshot.pilot.seeds)
    assert not snapshot.ledger.votes_by_source


def test_every_control_of_every_step_has_a_name_and_takes_the_keyboard(user):
    assert user.unreachable_controls() == []
    user.click("Try the demo")
    for step in STEPS:
        user.go(step.key)
        for _ in each_tab(user):
            assert user.unreachable_controls() == [], step.key


def test_closing_waits_for_a_write_that_was_given(user, review):
    user.open(review.path)
    release = threading.Event()

    def slow_write(opened):
        release.wait(30)
        add_records(opened, [study(1)])

    user.session.write(user.screen, slow_write)
    assert not user.window.close()
    release.set()
    user.wait(lambda: not user.window.isVisible())
    with Review.open(review.path) as reopened:
        assert reopened.ledger().catalogue.records == (1,)


def test_an_expected_error_is_a_message_and_a_bug_is_a_report_without_its_text(user, review, qtbot):
    def fail(error):
        def work(_):
            raise error

        user.session.write(user.screen, work)

    user.open(review.path)
    fail(UserError("The disk is full."))
    user.wait()
    assert user.message == "The disk is full."
    fail(KeyError("sk-secret and an abstract"))
    qtbot.waitUntil(lambda: isinstance(user.dialog, FaultDialog))
    assert "KeyError" in user.text()
    assert "secret" not in user.text()
    user.dialog.reject()


def each_tab(user):
    yield
    for tabs in user.visible(QTabWidget):
        for place in filter(tabs.isTabEnabled, range(tabs.count())):
            tabs.setCurrentIndex(place)
            user.wait()
            yield


@pytest.mark.skipif(sys.platform != "linux", reason="offscreen, only Linux has real font sizes")
def test_every_screen_fits_a_small_display(user):
    user.click("Try the demo")
    for step in STEPS:
        user.go(step.key)
        for _ in each_tab(user):
            assert (user.window.width(), user.window.height()) == (1280, 720), step.key


def test_a_name_without_its_suffix_replaces_no_file_unasked(user, tmp_path):
    (tmp_path / "kept.csv").write_text("mine")
    user.will_choose(tmp_path / "kept", tmp_path / "other")
    assert choose_new_file(user.window, "Save", "table.csv") == tmp_path / "other.csv"
