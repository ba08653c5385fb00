import re

import pytest
from PySide6.QtGui import QAction
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QTabBar

from srdesk.engine.model import FT, TA
from srdesk.ui import settings
from srdesk.ui.help import TOPICS, manual
from srdesk.ui.new_review import file_name
from srdesk.ui.steps import STEPS, TOOLS
from tests.support import exports
from tests.support.reports import advanced
from tests.support.reviews import mixed_studies

CLICKS_IN_A_FILE_DIALOG = 2  # the file, and Open


@pytest.fixture
def folder(tmp_path):
    settings.remember("folder of reviews", str(tmp_path))
    return tmp_path


def choose(user, entry):
    (action,) = (each for each in user.window.findChildren(QAction) if each.text() == entry)
    action.trigger()
    user.wait()


def test_the_first_vote_takes_ten_clicks_at_most(user, folder, monkeypatch):
    clicks, click = [], QTest.mouseClick
    monkeypatch.setattr(QTest, "mouseClick", lambda *a, **k: (clicks.append(a), click(*a, **k)))
    user.will_choose(exports.saved(folder / "search.ris", exports.ris(mixed_studies(3))))
    user.click("New review")
    user.type("Title", "Walking: does it help?")
    user.click("Create the review")
    assert "Pilot" not in user.steps()
    user.click("Choose files")
    user.click("Import 3 records")
    user.click("Next: Protocol")
    assert user.window.focusWidget() is user.find("Question")
    user.type("Question", "Does walking help?")
    user.press("Tab", "Tab", "Tab", "Tab")
    assert user.window.focusWidget() is user.find("Population")
    user.type("Population", "Adults")
    user.click("Confirm")
    user.click("Confirm")
    user.click("Include")
    assert user.session.snapshot.screening.count("include") == 1
    assert 5 < len(clicks) + CLICKS_IN_A_FILE_DIALOG <= 10
    user.press("2")
    assert user.session.snapshot.screening.count("exclude") == 1
    assert user.session.path == folder / "Walking does it help.srdesk"
    assert user.session.snapshot.protocol.config.review_title == "Walking: does it help?"


def test_a_new_review_never_takes_the_place_of_a_file_and_needs_its_names(user, folder):
    (folder / "My review.srdesk").write_text("mine")
    user.click("New review")
    user.click("Two people")
    user.click("Create the review")
    assert "two different names" in user.text()
    user.type("Second reviewer", "Lee")
    user.click("Create the review")
    assert user.session.path.name == "My review 2.srdesk"
    assert (folder / "My review.srdesk").read_text() == "mine"
    assert user.session.snapshot.config.person_in(TA, "B") == "Lee"


@pytest.mark.parametrize(
    ("title", "name"),
    [("../a/b: c?", "a b c"), ("NUL", "My review"), ("步行 " * 40, " ".join(["步行"] * 16))],
)
def test_any_title_gives_a_usable_file_name(title, name):
    assert file_name(title) == name


def test_nine_steps_and_24_tabs_at_most_and_never_two_rows(user, review, server):
    advanced(review, seats=server.seats())
    user.open(review.path, "overview")
    walked = []
    for _ in user.steps():
        walked.append(user.window.workspace.step)
        choose(user, "&Next step")
    assert walked == [step.key for step in STEPS]
    assert len(walked) <= 9
    tabs = 0
    for key in [*walked, *(tool.key for tool in TOOLS)]:
        user.session.go(key)
        user.wait()
        bars = user.screen.findChildren(QTabBar)
        assert len(bars) <= 1, key
        tabs += sum(bar.count() for bar in bars)
    assert 0 < tabs <= 24


def test_next_step_passes_over_what_does_not_apply(user, folder):
    user.new_review(folder / "Alone.srdesk")
    user.go("protocol")
    choose(user, "&Next step")
    assert user.window.workspace.step == "screening"


def test_settings_change_who_screens_before_and_after_confirming(user, folder):
    user.new_review(folder / "Mood.srdesk")
    user.go("protocol")
    user.type("Question", "Does walking help?")
    user.click("Review settings")
    assert user.unreachable_controls() == []
    user.click("Two AI reviewers")
    assert "sonnet" in user.text()
    user.click("Save")
    assert "Pilot" in user.steps()
    assert user.find("Question").toPlainText() == "Does walking help?"
    assert "Name the core criteria" in user.text()
    user.type("Population", "Adults")
    user.type("Core criteria", "adults")
    user.click("Confirm")
    user.click("Confirm")

    user.go("protocol")
    user.type("Population", "Adults over 65")
    user.click("Review settings")
    user.click("A person and an AI")
    user.click("Highest quality")
    user.click("Save")
    user.type("Reason", "A better model")
    user.click("Confirm")
    protocol = user.session.snapshot.protocol
    assert (protocol.revision, protocol.person_in("A")) == (2, user.session.actor)
    assert "opus" in protocol.models["QC"]
    assert "over 65" not in protocol.text
    assert user.find("Population").toPlainText() == "Adults over 65"


def test_full_text_is_confirmed_with_the_people_chosen_while_its_form_was_open(user, review):
    advanced(review, confirmed=False)
    user.open(review.path, "fulltext")
    user.click("Check the rules")
    user.click("Review settings")
    user.click("One person")
    user.type("Your name", "Kim")
    user.click("Save")
    user.click("Confirm")
    user.click("Confirm")
    ledger = review.ledger()
    assert (ledger.protocol(FT).person_in("A"), ledger.protocol(TA).person_in("A")) == ("Kim", "")


def test_starting_the_protocol_again_keeps_who_screens(user, folder):
    user.new_review(folder / "Mood.srdesk")
    user.go("protocol")
    user.type("Question", "Does walking help?")
    user.click("Discard changes")
    user.click("Discard")
    assert user.find("Question").toPlainText() == ""
    assert user.session.snapshot.one_person_screens


def test_help_opens_at_the_step_in_view(user, review):
    user.open(review.path, "protocol")
    user.click("Help")
    page = user.dialog.page
    top = page.cursorForPosition(page.viewport().rect().topLeft()).block()
    assert any("Protocol" in block.text() for block in (top, top.next()))
    user.type("Search the manual", "fill the window")
    assert page.textCursor().selectedText().lower() == "fill the window"
    user.dialog.reject()


def test_every_step_has_its_place_in_the_manual():
    assert {step.key for step in STEPS} <= TOPICS.keys()
    for page, heading in TOPICS.values():
        assert re.search(f"(?mi)^#+ .*{heading}", manual()[page]), (page, heading)
