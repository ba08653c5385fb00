"""Each step of a review with AI reviewers shows the way on, also after something went wrong."""

import pytest
from PySide6.QtWidgets import QCheckBox, QLabel

from srdesk.engine.ai import PilotJob, RecheckJob, ScreenJob
from srdesk.engine.model import FT, TA
from srdesk.engine.quality import draw_pilot
from srdesk.ui.widgets.blocks import DropZone
from srdesk.ui.widgets.record_table import RecordTable
from tests.support.close_calls import chat
from tests.support.model_server import Error, deciding
from tests.support.reports import QUOTE, RECORDS, advanced, article, assessing, saved_pdfs
from tests.support.reviews import (
    add_records,
    confirm_protocol,
    decisions,
    mixed_studies,
    person_votes,
    ready_to_screen,
)


def wholly_in_view(widget):
    return widget.visibleRegion().boundingRect() == widget.rect()


@pytest.fixture
def two_pdfs(user, review, server, tmp_path):
    advanced(review, seats=server.seats())
    files = {name: article(record.title) for name, record in zip("ab", RECORDS, strict=False)}
    user.open(review.path, "fulltext")
    user.drop(user.visible(DropZone)[0], saved_pdfs(tmp_path / "in", **files))


def test_a_report_that_the_ai_failed_on_is_decided_at_full_text(user, review, server, two_pdfs):
    def answer(asked):
        quote = QUOTE if "R00001" in asked.records else "Words that no report has in it"
        return assessing(lambda *_: "E2", quote)(asked)

    server.answer = answer
    user.tab("AI reviewers")
    user.approve()
    assert wholly_in_view(user.find("Approve"))
    user.click("Decide them")
    assert user.screen.reading.desk.current == 2
    user.press("I")
    assert "verrid" not in user.text()
    user.click("Decide")
    assert decisions(review, FT) == {1: "E2", 2: "INC"}
    user.session.show_records("", [2], "fulltext")
    user.wait()
    assert "Direct decision" in user.text() and "verrid" not in user.text()
    user.press("Left", wait=True)
    user.press("C")
    user.session.show_records("", [1], "fulltext")
    user.wait()
    user.press("I")
    assert "This is an override" in user.text()
    user.click("Cancel")
    assert set(decisions(review, TA).values()) == {"INC"}


def test_a_full_text_run_ends_on_its_result_and_leads_to_its_reports(user, server, two_pdfs):
    server.answer = assessing(lambda _, name: "E2" if name == "R00001" else "INC")
    user.tab("AI reviewers")
    user.approve()
    shown = user.text()
    assert all(each in shown for each in ("1\nIncluded", "1\nExcluded", f"${server.billed:.2f}"))
    assert user.session.snapshot.screening.verified is False
    user.click("Read the reports")
    assert user.screen.reading.desk.isVisible()


def test_giving_up_on_all_reports_spares_those_with_a_pdf(user, two_pdfs):
    user.visible(RecordTable)[0].selectAll()
    user.click("Not retrieved")
    assert "1 report?" in user.text()
    user.click("Mark as not retrieved")
    assert user.session.snapshot.full_text.fates == {1: "pending", 2: "pending", 3: "not retrieved"}


def test_a_stopped_run_can_be_resumed_without_scrolling(user, review, server):
    ready_to_screen(review, 45, seats=server.seats())
    server.answer = deciding(lambda _, name, text: f"E{1 + int(name[1:]) % 5}")
    server.fault = lambda _: Error(402) if len(server.requests) > 4 else None
    user.open(review.path, "screening")
    user.approve()
    assert "Undecided" in user.text()
    assert wholly_in_view(user.find("Resume"))
    assert "Resume stays within that" in user.text()
    server.fault = lambda _: None
    user.click("Resume")
    assert "Next step" in user.text()


@pytest.fixture
def failed_pilot(user, review):
    add_records(review, mixed_studies(2))
    confirm_protocol(review)
    person_votes(review, "PILOT", dict.fromkeys(draw_pilot(review), "INC"))
    chat(review, PilotJob(), {1: ("INC", 50)})
    user.open(review.path, "pilot")


def test_a_clarification_leads_through_the_amendment_to_a_second_run(user, review, failed_pilot):
    assert "usual for a first pilot" in user.text()
    user.click("Go through")
    user.click("The rules are not clear")
    user.type("Sentence for the protocol", "Hiking counts.")
    user.click("Keep it")
    user.click("Amend the protocol with 1 clarification")
    assert "Press “Amend…”" in user.message
    user.click("Amend…")
    assert "+ Clarification" in user.text()
    user.type("Reason", "After the pilot")
    for label in user.visible(QLabel):
        assert label.height() >= label.heightForWidth(label.width()), label.text()
    assert all(box.height() >= box.sizeHint().height() for box in user.visible(QCheckBox))
    user.click("Confirm")
    user.go("pilot")
    assert user.find("Approve").isEnabled()

    chat(review, PilotJob(), {1: ("INC", 50)})
    user.session.refresh()
    user.tab("3")
    assert "Not passed" in user.text()
    assert not any(each in user.text() for each in ("first pilot", "that limit"))


def test_a_widened_pilot_leads_to_its_new_records(user, review, failed_pilot):
    add_records(review, mixed_studies(3)[2:])
    user.click("Widen the pilot")
    user.type("Reason", "Too few")
    user.click("Add them")
    user.click("Label the records")
    user.press("I")
    user.tab("3")
    user.click("Run the AI")
    assert user.find("Approve").isEnabled()


def test_a_complete_recheck_accounts_for_its_whole_sample(user, review):
    ready_to_screen(review, 4)
    chat(review, ScreenJob(), {1: ("E2", 9)})
    user.open(review.path, "quality")
    user.press("C")
    chat(review, RecheckJob(), {})
    user.session.refresh()
    user.tab("Recheck")
    assert "3 of 4 records rechecked. 1 no longer needed it." in user.text()
