from PySide6.QtWidgets import QTableView

from srdesk.engine.fulltext import collect_pdfs
from srdesk.engine.model import FT, TA
from srdesk.engine.protocols import confirm
from srdesk.engine.protocols.draft import Draft
from srdesk.engine.screening import Lineup, choose_lineup
from srdesk.ui.desk.desk import Desk
from srdesk.ui.screens.screening.progress import ProgressBars, Timeline
from srdesk.ui.widgets.blocks import DropZone
from tests.support.deliverables import read_audit
from tests.support.reports import RECORDS, article
from tests.support.reviews import (
    PROTOCOL_TEXT,
    add_records,
    both_models_vote,
    confirm_protocol,
    decisions,
    ready_to_screen,
    study,
)
from tests.support.teams import vote, with_team


def screen_all(user, keys):
    """`keys` maps a record to its key; any other is excluded. Returns the records in turn."""
    (desk,) = user.visible(Desk)
    seen = []
    while desk.isVisible() and desk.current:
        seen.append(desk.current)
        user.press(keys.get(desk.current, "2"))
    return seen


def send(user, name, path):
    user.will_choose(path)
    user.click(f"Packet for {name}")
    if user.dialog and user.dialog.windowTitle().startswith("What goes"):
        user.click("Save the packet")
    return path


def reply(user, packet):
    user.will_choose(path := packet.with_suffix(".srreply"))
    user.click("Save the reply for Kim")
    assert f"Send {path.name} to Kim" in user.message
    return path


def test_three_people_from_calibration_to_conflicts_by_packet(
    user, review, tmp_path, monkeypatch, command
):
    # A small calibration keeps the journey short.
    monkeypatch.setattr("srdesk.engine.screening.calibration.CALIBRATION_SIZES", range(3, 101))
    monkeypatch.setattr("srdesk.ui.screens.pilot.calibration._SIZES", (3, 3))
    add_records(review, [study(n) for n in range(6)])
    confirm_protocol(review)
    user.open(review.path, "screening")
    user.click("Who screens")
    user.click("A team")
    user.type("Your name", "Kim")
    user.type("The other members", "Lee, Max")
    user.click("Save")
    user.go("pilot")
    user.click("Start the calibration")
    assert "Voting as Kim" in user.text()
    first, *_ = drawn = screen_all(user, {})
    user.click("Packets and replies")
    packets = [send(user, name, tmp_path / f"{name}.srdesk") for name in ("Lee", "Max")]
    user.click("Close")
    replies = []
    for packet, keys in zip(packets, ({}, {first: "I"}), strict=True):
        user.open(packet)
        assert sorted(screen_all(user, keys)) == sorted(drawn)
        replies.append(reply(user, packet))

    user.open(review.path, "pilot")
    assert "Still to label: Lee (3), Max (3)" in user.text()
    user.click("Packets and replies")
    user.drop(user.visible(DropZone)[0], *replies)
    user.click("Close")
    assert "You agreed on 2 of 3 records" in user.text()
    assert "Kim and Max | 3 | 66.7%" in user.text()
    user.click("Go through the disagreements")
    user.pick("Settled by", "Consensus")
    user.press("I")

    user.go("screening")
    user.tab("Votes and packets")
    packets = [send(user, name, tmp_path / f"{name}2.srdesk") for name in ("Lee", "Max")]
    assert user.text().count("2 of 2 records with them since") == 2
    user.tab("By hand")
    own = screen_all(user, {})
    (theirs,) = {*range(1, 7)} - {*drawn, *own}
    replies = []
    for packet, keys in zip(packets, ({theirs: "I"}, {}), strict=True):
        user.open(packet)
        screen_all(user, keys)
        replies.append(reply(user, packet))
    user.open(review.path, "screening")
    user.tab("Votes and packets")
    user.drop(user.visible(DropZone)[0], *reversed(replies), replies[0])
    assert "15 of 15 votes" in user.text()
    user.go("quality")
    user.press("U")
    assert decisions(review) == dict.fromkeys(range(1, 7), "E2") | {first: "INC", theirs: "UNC"}

    command("export", review.path, tmp_path / "out")
    text = (tmp_path / "out" / "TA_methods_selection.md").read_text("utf-8")
    assert "by consensus of the reviewers" in text and "by a third person (Kim)" in text
    methods = read_audit(tmp_path / "out")
    assert "1 by consensus of the reviewers" in methods
    assert "1 by a third person (Kim)" in methods
    assert "Kim (5), Lee (5) and Max (5)" in methods
    assert "disagreed on 1" in methods


def test_two_people_through_full_text_to_the_figure(user, review, tmp_path):
    records = add_records(review, RECORDS[:2])
    protocol = confirm_protocol(review)
    choose_lineup(review, Lineup("two people", ("Kim", "Lee"), "Kim"), TA)
    confirm(review, Draft(PROTOCOL_TEXT, protocol.config, FT), "Kim")
    vote(review, "Lee", dict.fromkeys(records, "INC"))
    user.open(review.path, "screening")
    user.click("I am Kim")
    screen_all(user, dict.fromkeys(records, "I"))
    for record, cited in zip(records, RECORDS, strict=False):
        (file := tmp_path / f"{record}.pdf").write_bytes(article(cited.title))
        collect_pdfs(review, [file], {file: [record]})

    def assess(code):
        user.press("I")
        user.type("Note", "No adults took part")
        user.press("Return")
        user.press(code)

    user.open(review.path, "fulltext")
    user.tab("Read")
    assess("3")
    user.click("Votes and packets")
    user.open(packet := send(user, "Lee", tmp_path / "lee.srdesk"))
    assert "Voting as Lee" in user.text()
    assert "No adults" not in user.text()
    assess("2")
    back = reply(user, packet)

    user.open(review.path, "fulltext")
    user.click("Votes and packets")
    user.drop(user.visible(DropZone)[0], back)
    assert "2 new votes from Lee" in user.text()
    user.go("quality")
    assert "Kim excluded it as E3, and Lee as E2" in user.text()
    user.press("3")
    assert decisions(review, FT) == {1: "INC", 2: "E3"}
    assert user.session.snapshot.full_text.checked
    user.go("overview")
    assert [bar[:3] for bar in user.visible(ProgressBars)[0].bars.bars] == [
        ("Kim", 2, 2),
        ("Lee", 2, 2),
    ]
    user.click("Studies included")
    assert list(user.screen.table.rows) == [1]


def test_a_person_lists_and_changes_their_own_votes_and_takes_a_share_back(user, review, tmp_path):
    with_team(review, 6)
    vote(review, "Kim", {1: "E2", 2: "INC"})
    vote(review, "Lee", {3: "UNC"})
    user.open(review.path, "screening")
    user.click("I am Kim")
    user.click("My votes")
    assert user.find("Your votes", QTableView).model().rowCount() == 2
    user.pick("Show", "Exclude (1)")
    user.click("Open the record")
    user.press("U")
    assert review.ledger().outcome(1, TA).vote_by("Kim").label == "unclear"
    user.tab("Votes and packets")
    assert user.visible(Timeline) == []
    send(user, "Max", tmp_path / "max.srdesk")
    assert user.unreachable_controls() == []
    user.click("Take back from Max")
    user.click("Take it back")
    assert "with them since" not in user.text()
    user.go("overview")
    assert "9 votes to go" in user.text()


def test_finished_ai_screening_shows_what_it_decided_and_the_way_on(user, review):
    ready_to_screen(review, 3)
    both_models_vote(review, {1: "INC", 2: "UNC", 3: "E2"})
    user.open(review.path, "screening")
    assert "1\nIncluded\n1\nUnclear, so advanced\n1\nExcluded, 1 not yet final" in user.text()
    user.click("Go to Conflicts and checks")
    assert type(user.screen).__name__ == "QualityScreen"
