import re

import docx
from PySide6.QtCore import QUrl
from PySide6.QtWidgets import QAbstractButton, QCheckBox

from srdesk.engine.ai import give_price
from srdesk.engine.model import TA
from srdesk.engine.quality import draw_pilot
from tests.support.model_server import by_keywords, deciding
from tests.support.reviews import (
    PROTOCOL_TEXT,
    add_records,
    both_models_vote,
    confirm_protocol,
    decisions,
    mixed_studies,
    person_votes,
    ready_to_screen,
    study,
)
from tests.support.window import name_of

PROPOSAL = (
    "We will review randomised trials of walking programmes for adults with depressive symptoms. "
    "Trials of running or cycling are outside the scope of this review."
)
DRAFT = {
    "title": "Walking for low mood",
    "question": "Does a walking programme lower depressive symptoms in adults?",
    "criteria": [
        {"element": element, "text": text, "quote": quote, "full_text_only": False}
        for element, text, quote in (
            ("Population", "Adults with depressive symptoms", "adults with depressive symptoms"),
            ("Intervention", "A walking programme", "walking programmes"),
            ("Setting", "In the community", "words that the proposal lacks"),
        )
    ],
    "definitions": [],
    "core_criteria": ["adults", "walking"],
    "codes": [{"label": "Not adults", "short": "population"}, {"label": "Other", "short": "other"}],
    "unclear_situations": ["The age is not given."],
    "near_miss": [],
    "boundary_cases": [],
    "restatement": "You want trials in which adults walk.",
    "questions": ["Does Nordic walking count?"],
    "review_type": "intervention",
}


def test_from_a_proposal_to_a_confirmed_protocol(user, review, server, tmp_path):
    document = docx.Document()
    document.add_paragraph(PROPOSAL)
    document.save(tmp_path / "proposal.docx")
    server.answer = lambda _: DRAFT
    give_price(review, "local", 0, 0)
    user.open(review.path, "protocol")
    user.click("Draft from my proposal")
    user.will_choose(tmp_path / "proposal.docx")
    user.click("Read a .docx")
    user.type("Model", "local")
    user.type("Own server", f"{server.url}/v1")
    user.click("See the price")
    assert server.paths == []
    user.click("Approve")
    assert "Nordic walking" in user.text()
    assert not user.find("Confirm", QAbstractButton).isEnabled()
    assert review.ledger().protocol(TA) is None
    user.click("Accept")
    user.click("Confirm")
    user.click("Confirm")
    assert "In the community" in review.ledger().protocol(TA).reviewer_text
    assert "[proposed]" not in review.ledger().protocol(TA).reviewer_text


def test_a_missed_study_an_amendment_and_a_second_pilot_that_passes(user, review, server):
    def answer(asked):
        knows = "Rambling counts" in asked.system
        return deciding(
            lambda *each: "INC" if knows and "Rambling" in each[2] else by_keywords(*each)
        )(asked)

    add_records(review, [*mixed_studies(2), study(3, title="Rambling for low mood")])
    confirm_protocol(review, seats=server.seats())
    draw_pilot(review)
    person_votes(review, "PILOT", dict.fromkeys((1, 2, 3), "INC"))
    server.answer = answer
    user.open(review.path, "pilot")
    user.approve()
    assert all(words in user.text() for words in ("Not passed", "Rambling", "Scripted as exclude"))

    user.click("Amend the protocol")
    user.type("Protocol text", PROTOCOL_TEXT + "- Rambling counts as walking.")
    user.click("Amend")
    assert "+ Rambling counts as walking." in user.text()
    assert "$" in user.text()
    user.type("Reason", "The pilot missed a study")
    user.click("Confirm")
    user.go("pilot")
    user.tab("2")
    user.click("Approve")
    assert "The pilot passed" in user.text()
    assert [vote.revision for vote in review.ledger().votes(3, TA) if vote.role == "A"] == [1, 2]


def test_a_suggested_clarification_reaches_the_form_only_once_accepted(user, review, server):
    add_records(review, mixed_studies(2))
    confirm_protocol(review, seats=server.seats())
    draw_pilot(review)
    person_votes(review, "PILOT", {1: "INC", 2: "INC"})
    both_models_vote(review, {1: "INC", 2: "E3"})
    said = {"quote": "a walking programme", "sentence": "Any pace counts.", "why": "It was missed."}
    server.answer = lambda _: {"suggestions": [said]}
    user.open(review.path, "pilot")
    user.click("Suggest clearer wording")
    user.approve()
    user.click("Accept")
    user.dialog.reject()
    user.go("protocol")
    assert "Any pace counts." in user.text()
    assert "Any pace" not in review.ledger().protocol(TA).text


def test_a_new_title_costs_no_vote(user, review):
    ready_to_screen(review, 2)
    both_models_vote(review, {1: "INC", 2: "E2"})
    user.open(review.path, "protocol")
    user.type("Title of the review", "A better title")
    user.click("Confirm")
    user.click("Confirm")
    protocol = review.ledger().protocol(TA)
    assert (protocol.revision, protocol.config.review_title) == (1, "A better title")
    assert decisions(review) == {1: "INC", 2: "E2"}


def test_boundary_cases_show_expected_beside_actual(user, review, server):
    cases = [{"title": "A synthetic diet trial", "code": "E3"}]
    ready_to_screen(review, 2, seats=server.seats(), boundary_cases=cases)
    user.open(review.path, "protocol")
    user.click("Boundary cases")
    user.click("Try them")
    user.approve()
    assert "E3" in user.text()
    assert "E2" in user.text()
    assert review.ledger().votes_by_source == {}


def test_qc_advances_a_record_and_a_person_verifies(user, review, server):
    citations = [
        study(n, title=title) for n, title in enumerate(("Overlooked", "A diet", "Overlooked"))
    ]
    ready_to_screen(review, citations=citations, seats=server.seats())
    both_models_vote(review, {1: "E2", 2: "E2", 3: "E2"})
    user.open(review.path, "quality")
    user.approve()
    assert all(each in user.text() for each in ("3 of 3 records rechecked", "2 advanced"))
    assert review.ledger().outcome(1, TA).decision.by == "QC"
    user.tab("Human verification")
    user.click("Draw the sample")
    for _ in citations:
        user.press("I")
    assert "found 1 eligible" in user.text()
    assert decisions(review) == {1: "INC", 2: "INC", 3: "INC"}


def test_the_form_keeps_what_is_typed_and_the_order_of_the_codes(user, review):
    user.open(review.path, "protocol")
    user.click("Start from a template")
    user.type("Question", "Does walking help <b>adults</b>?")
    user.click("Move down")
    user.open(review.path, "protocol")
    text = user.find("The text that reviewers get").toPlainText()
    assert "Does walking help <b>adults</b>?" in text
    assert text.index("eligible population") < text.index("original research")
    assert "Write the criteria" in user.text()


def test_each_blocker_and_each_piece_of_advice_leads_to_its_field(user, review):
    user.open(review.path, "protocol")
    user.click("Start from a template")
    checklist = user.find("Checklist")
    reached = []
    for link in re.findall(r'href="(#\w+)"', checklist.toHtml()):
        checklist.anchorClicked.emit(QUrl(link))
        user.wait()
        reached.append(name_of(user.window.focusWidget()))
        assert not user.window.focusWidget().visibleRegion().isEmpty(), link
    assert reached == [
        "Question", "Population", "Core criteria",
        "Add a seed study", "Add a word group", "Add a boundary case",
    ]  # fmt: skip


def test_a_criterion_that_is_left_to_full_text_has_no_code_for_abstracts(user, review):
    def codes():
        return re.findall(r"(E\d):", user.find("The text that reviewers get").toPlainText())

    user.open(review.path, "protocol")
    user.click("Start from a template")
    assert codes() == ["E1", "E2", "E3", "E4", "E9"]
    later = [box for box in user.visible(QCheckBox) if box.isChecked() and "full" in box.text()]
    later[1].click()
    user.wait()
    assert codes() == ["E1", "E2", "E3", "E4", "E6", "E9"]
