from srdesk.engine.model import TA
from srdesk.engine.screening import Lineup, choose_setup
from srdesk.ui.screens.screening.setup import LineupForm
from srdesk.ui.widgets.blocks import DropZone
from tests.support.exports import saved, table
from tests.support.reviews import (
    add_records,
    both_models_vote,
    confirm_protocol,
    decisions,
    mixed_studies,
    ready_to_screen,
    study,
)


def press_each(user, keys):
    for key in keys:
        user.press(key)


def test_two_people_with_a_packet_and_a_conflict(user, review, tmp_path):
    add_records(review, [study(1), study(2)])
    confirm_protocol(review)
    user.open(review.path, "screening")
    user.click("Who screens")
    user.click("Two people")
    user.type("Your name", "First")
    user.type("Second reviewer", "Second")
    user.click("Save")
    press_each(user, "II")
    user.tab("Votes and packets")
    user.will_choose(packet := tmp_path / "packet.srdesk")
    user.click("Packet for Second")

    user.open(packet)
    assert "Voting as Second" in user.text()
    press_each(user, "I2")
    assert user.steps() == ["Screening", "Records"]

    user.open(review.path, "screening")
    user.tab("Votes and packets")
    user.drop(user.visible(DropZone)[0], packet)
    assert "2 new votes from Second" in user.text()
    user.go("quality")
    assert "the reviewers disagree" in user.text()
    user.press("U")
    assert decisions(review) == {1: "INC", 2: "UNC"}
    assert review.ledger().outcome(2, TA).decision.by == "ADJ"
    assert user.session.snapshot.screening.complete


def test_a_person_with_a_model_sees_its_vote_only_after_their_own(user, review, server):
    ready_to_screen(review, citations=[study(1, title="A diet")], seats=server.seats())
    choose_setup(review, "person and model", "Tester", stage=TA)
    user.open(review.path, "screening")
    user.tab("AI reviewers")
    user.approve()
    user.go("records")
    assert "Scripted" not in user.text()
    user.go("screening")
    user.tab("By hand")
    user.click("I am Tester")
    user.press("I")
    user.go("quality")
    assert "Scripted as exclude" in user.text()


def test_from_a_rayyan_import_to_advice_on_a_conflict(user, review, server, tmp_path):
    note = 'RAYYAN-INCLUSION: {"First"=>"%s", "Second"=>"Excluded"}'
    note += " | RAYYAN-EXCLUSION-REASONS: wrong outcome"
    found = mixed_studies(3)
    add_records(review, found[:2])
    confirm_protocol(review, seats=server.seats())
    notes = [note % vote for vote in ("Included", "Excluded", "Maybe")]
    user.open(review.path, "screening")
    user.tab("Votes and packets")
    user.drop(user.visible(DropZone)[0], saved(tmp_path / "r.csv", table(found, notes=notes)))
    user.click("Import the votes")
    assert "no such record" in user.text()
    assert decisions(review) == {2: "E5"}

    user.go("quality")
    user.menu("Ask AI", "Advice on conflicts")
    user.click("Go on without it")
    user.type(user.dialog.windowTitle(), "Advice only")
    user.dialog.action_button.click()
    user.wait()
    user.approve()
    assert "Advice on conflicts: Include" in user.text()
    assert decisions(review) == {2: "E5"}
    user.press("A")
    assert decisions(review) == {1: "INC", 2: "E5"}
    assert not review.ledger().outcome(1, TA).decision.by_automation


def test_an_audit_lists_its_advances_first(user, review, server):
    citations = [study(1, title="A diet"), study(2, title="An overlooked trial")]
    ready_to_screen(review, citations=citations, seats=server.seats())
    both_models_vote(review, {1: "E2", 2: "E2"})
    user.open(review.path, "quality")
    user.menu("Ask AI", "Advice on all exclusions")
    user.approve()
    user.press("A")
    user.click("Override")
    assert decisions(review) == {1: "E2", 2: "INC"}
    user.press("Ctrl+Z")
    assert decisions(review) == {1: "E2", 2: "E2"}


def test_quick_triage_of_selected_and_of_pasted_records(user, review, server):
    add_records(review, mixed_studies(2))
    confirm_protocol(review, seats=server.seats())
    user.open(review.path, "records")
    user.menu("Ask AI", "Quick triage")
    user.approve()
    assert "Quick triage: Include" in user.text()
    user.click("Paste records")
    user.type("Records", "Walking in winter\nThey walked.\n\nA diet\nThey ate.")
    user.click("Use these")
    user.click("Approve")
    assert (decisions(review), review.ledger().catalogue.records) == ({}, (1, 2))
    user.press("A")
    user.click("Decide")
    assert decisions(review) == {3: "INC"}


def test_a_lone_colleague_with_a_comma_in_their_name_stays_one_person(qtbot):
    qtbot.addWidget(form := LineupForm())
    form.show_lineup(Lineup("team", ("Kim", "Lee, S.")))
    assert form.lineup.people == ("Kim", "Lee, S.")
