import re

from srdesk.engine.ai import PilotJob, RecheckJob, ScreenJob
from srdesk.engine.model import TA
from srdesk.engine.quality import draw_pilot
from srdesk.ui.desk.desk import Desk
from srdesk.ui.widgets.curve import Curve
from srdesk.ui.widgets.results import TwoByTwo
from tests.support.close_calls import chat
from tests.support.deliverables import read_ris
from tests.support.model_server import decision
from tests.support.reviews import (
    PROTOCOL_TEXT,
    add_records,
    both_models_vote,
    confirm_protocol,
    mixed_studies,
    person_votes,
    ready_to_screen,
    study,
)

TITLES = ("Walking 80", "Hiking 6", "Diet 0", "Walking 20", "Diet 0")
LATER = ("Walking 70", "Diet 0", "Cycling 2", "Strolling 12")


def by_title(asked):
    """Only walking advances, and each title holds its likelihood."""
    return {
        "decisions": [
            decision(name, text, "INC" if found[1] == "Walking" else "E3") | {"p": int(found[2])}
            for name, text in asked.records.items()
            if (found := re.search(r"Title: (\w+) (\d+)", text))
        ]
    }


def test_from_a_failed_pilot_to_a_rescued_study_in_the_ris(user, review, server, tmp_path):
    server.answer = by_title
    add_records(review, [study(n, title=title) for n, title in enumerate(TITLES)])
    text = f"{PROTOCOL_TEXT}- E3: anything but walking.\n"
    confirm_protocol(review, text, seats=server.seats())
    draw_pilot(review)
    person_votes(review, "PILOT", {1: "INC", 2: "INC", 3: "UNC", 4: "E2", 5: "E3"})
    add_records(review, [study(10 + n, title=title) for n, title in enumerate(LATER)])
    user.open(review.path, "pilot")
    user.approve()
    assert [cell.text() for cell in user.visible(TwoByTwo)[0].cells] == ["1", "2", "1", "1"]
    assert all(each in user.text() for each in ("Not passed", "33", "Yes, 6 of 100"))

    user.click("Go through the 3 disagreements")
    for _ in ("the hiking study", "the diet study"):
        close = "would have reached you" in user.text()
        user.click("The AI is wrong" if close else "The AI is right")
    user.click("Keep my label")
    assert "At first, the AI missed 2 of 3" in user.text()
    user.click("Go on, and read the close calls")
    user.click("I will read them")
    user.click("Go to Screening")
    user.click("Approve")

    user.go("overview")
    assert "2 close calls" in user.text()
    user.go("quality")
    desk = user.visible(Desk)[0]
    assert desk.details.record.citation.title == "Strolling 12"
    assert all(each in user.text() for each in ("about 1 minute", "must read", "Excluded as E3"))
    assert all(each in user.text() for each in ("Scripted as exclude", "Likelihood: 12 of 100"))
    assert "anything but walking" in desk.pane.criteria.extraSelections()[0].cursor.selectedText()
    assert (user.visible(Curve), user.unreachable_controls()) == ([], [])
    user.press("I")
    assert user.visible(Curve)[0].accessibleDescription() == "1 found in 1 of 2 records"
    user.press("C")
    user.tab("Recheck")
    user.click("Approve")
    assert user.session.snapshot.screening.complete

    user.go("export")
    user.will_choose(tmp_path / "out")
    user.click("Export to EndNote")
    user.click("Export anyway")
    titles = {each["TI"][0] for each in read_ris(tmp_path / "out" / "TA_1_include.ris")}
    assert titles == {"Walking 80", "Hiking 6", "Walking 20", "Walking 70", "Strolling 12"}


def test_a_clarification_goes_from_the_pilot_to_the_protocol(user, review):
    add_records(review, mixed_studies(2))
    confirm_protocol(review)
    person_votes(review, "PILOT", dict.fromkeys(draw_pilot(review), "INC"))
    chat(review, PilotJob(), {1: ("INC", 50)})
    user.open(review.path, "pilot")
    user.click("Go through")
    user.click("The rules are not clear")
    user.type("Sentence for the protocol", "Hiking counts.")
    user.click("Keep it")
    user.click("Amend the protocol with 1 clarification")
    assert "Hiking counts." in user.text()


def test_the_checks_lead_somewhere(user, review, server):
    ready_to_screen(review, 30, seats=server.seats(), qc={"random_exclusion_sample": 20})
    chat(review, ScreenJob(), {1: ("E2", 2), 2: ("E2", 9)})
    chat(review, RecheckJob(), lambda _, record: ("INC" if record > 20 else "E2", 0))
    user.open(review.path, "quality")
    user.click("Read fewer")
    user.type("Lowest likelihood to read", "5")
    user.type("Reason", "Little time")
    user.click("Change it")
    assert "1 close call left" in user.text()

    user.tab("Agreement")
    assert "Both reviewers are the same model" in user.text()
    user.click("Compare with a finished review")
    user.type("Included studies", "R00002\nR00003\nA study that the search lacks")
    user.click("Compare")
    said = ("0 of 2 included studies advanced", "1 of 2 advanced or wait", "lacks 1", "E2: Scr")
    assert all(each in user.text() for each in said)
    user.click("Close")

    user.tab("Recheck")
    user.click("Recheck every exclusion")
    assert server.requests == []
    user.approve()
    assert all(each.qc for each in review.ledger().outcomes[TA].values())
    assert "10 of 10 records rechecked" in user.text()


def test_an_answer_to_a_pilot_disagreement_can_be_looked_at_again_and_undone(user, review):
    def state():
        pilot = user.session.snapshot.pilot
        return [row.label.code for row in pilot.rows], len(pilot.missed), pilot.clarifications

    add_records(review, mixed_studies(3))
    confirm_protocol(review)
    draw_pilot(review)
    person_votes(review, "PILOT", {1: "INC", 2: "UNC", 3: "E2"})
    both_models_vote(review, {1: "E3", 2: "E3", 3: "INC"})
    user.open(review.path, "pilot")
    user.click("Go through the 3 disagreements")
    at_first = state()
    user.click("The AI is right")
    assert state() == (["E3", "UNC", "E2"], 1, [])
    user.click("The rules are not clear")
    user.type("Sentence for the protocol", "Hiking counts.")
    user.click("Keep it")
    assert state()[2] == ["Hiking counts."]
    for place in (2, 1):
        user.press("Ctrl+Z")
        assert f"Disagreement {place} of 3" in user.text()
    assert state() == at_first
    user.click("Redo")
    assert "You changed your label" in user.text()
    user.press("S")
    user.click("Previous disagreement")
    assert "Disagreement 1 of 3: R00001" in user.text()

    user.open(review.path, "pilot")
    user.click("Go through the 3 disagreements")
    user.press("Right")
    user.press("Right")
    user.click("The AI is wrong")
    assert state() == at_first
