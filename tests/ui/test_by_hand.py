"""A review that two people do without AI says what is so, and leads on."""

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QLabel, QScrollArea

from srdesk.engine.fulltext import collect_pdfs
from srdesk.engine.model import FT, TA, Verdict
from srdesk.engine.protocols import confirm
from srdesk.engine.protocols.draft import Draft
from srdesk.engine.screening import Ballot, Lineup, cast, choose_lineup
from srdesk.engine.screening.teams import merge_packet
from srdesk.ui.desk.desk import Desk
from srdesk.ui.screens.ranking.ranker import Ranker
from srdesk.ui.widgets.blocks import DropZone
from tests.support.reports import RECORDS, article
from tests.support.reviews import PROTOCOL_TEXT, add_records, confirm_protocol, decisions, study
from tests.support.teams import answer, send, vote


@pytest.fixture
def pair(review):
    add_records(review, RECORDS[:2])
    confirm_protocol(review)
    choose_lineup(review, Lineup("two people", ("Kim", "Lee"), "Kim"), TA)
    return review


def sit(user, review, step):
    user.open(review.path)
    user.session.actor = "Kim"
    user.go(step)


def to_full_text(review, tmp_path):
    """Kim has assessed both reports. The abstracts had one conflict, which is settled."""
    vote(review, "Kim", {1: "INC", 2: "INC"})
    vote(review, "Lee", {1: "INC", 2: "E2"})
    vote(review, "Kim", {2: "INC"}, intent="adjudicate")
    confirm(review, Draft(PROTOCOL_TEXT, review.ledger().protocol(TA).config, FT), "Kim")
    for record, cited in enumerate(RECORDS[:2], 1):
        (file := tmp_path / f"{record}.pdf").write_bytes(article(cited.title))
        collect_pdfs(review, [file], {file: [record]})
    excluded = Verdict("exclude", "E2", "No adults took part. " * 12, RECORDS[0].title, 1)
    cast(review, FT, "vote", [Ballot("Kim", 1, excluded)])
    vote(review, "Kim", {2: "INC"}, FT)


@pytest.mark.parametrize(("choice", "kept"), [(None, 2), ("Screen everything again", 0)])
def test_an_amendment_sends_back_what_was_chosen_and_by_default_nothing(user, pair, choice, kept):
    for person in ("Kim", "Lee"):
        vote(pair, person, {1: "INC", 2: "E2"})
    sit(user, pair, "protocol")
    user.type("Protocol text", PROTOCOL_TEXT + "- Rambling counts as walking.")
    user.click("Amend")
    assert user.find("Screen nothing again").isChecked()
    if choice:
        user.click(choice)
    user.type("Reason", "A wider question")
    user.click("Confirm")
    assert pair.ledger().protocol(TA).revision == 2
    assert sum(pair.ledger().outcome(n, TA).decision is not None for n in (1, 2)) == kept


def test_the_desk_leads_to_the_packet_and_stops_asking_for_it_after_the_reply(user, pair, tmp_path):
    vote(pair, "Kim", {1: "INC", 2: "E2"})
    sit(user, pair, "screening")
    assert "A colleague's vote is still needed on 2 records." in user.text()
    user.click("Send a packet")
    user.will_choose(packet := tmp_path / "lee.srdesk")
    user.click("Packet for Lee")
    assert "Send it to Lee" in user.text()
    user.drop(user.visible(DropZone)[0], answer(packet, {1: "INC", 2: "E2"}))
    assert decisions(pair) == {1: "INC", 2: "E2"}
    assert "Send it to Lee" not in user.text()


def test_a_reply_brings_its_full_text_conflicts_to_both_desks(user, pair, tmp_path):
    to_full_text(pair, tmp_path)
    reply = answer(send(pair, "Lee", FT)[0], {1: "INC", 2: "INC"})
    sit(user, pair, "quality")
    user.tab("Conflicts")
    user.go("fulltext")
    assert "A colleague's vote is still needed on 2 reports." in user.text()
    user.click("Send a packet")
    user.drop(user.visible(DropZone)[0], reply)
    for step in ("fulltext", "quality"):
        user.go(step)
        assert [(desk.stage, desk.current) for desk in user.visible(Desk)] == [(FT, 1)]


def test_a_full_text_conflict_shows_both_answers_without_scrolling(user, pair, tmp_path):
    to_full_text(pair, tmp_path)
    merge_packet(pair, answer(send(pair, "Lee", FT)[0], {1: "INC", 2: "INC"}))
    sit(user, pair, "quality")
    (both,) = (each for each in user.visible(QLabel) if "Lee: Include" in each.text())
    assert "Kim: Exclude E2" in both.text()
    port = user.find("Reasons", QScrollArea).viewport()
    assert both.mapTo(port, QPoint(0, both.height())).y() <= port.height()


def test_a_packet_says_that_the_protocol_was_amended(user, pair):
    config = pair.ledger().protocol(TA).config
    confirm(pair, Draft(PROTOCOL_TEXT + "- Rambling counts.", config, TA), "Kim", reason="Wider")
    user.open(send(pair, "Lee")[0])
    assert "The protocol has been amended (revision 2)." in user.text()


def test_people_who_read_every_record_are_offered_no_sample_of_nothing(user, pair):
    for person in ("Kim", "Lee"):
        vote(pair, person, {1: "INC", 2: "E2"})
    sit(user, pair, "quality")
    user.tab("Human verification")
    assert "There is nothing to verify" in user.text()
    assert "the AI may have missed" not in user.text()


def test_after_a_merge_the_record_that_stays_is_the_selected_one(user, pair):
    add_records(pair, [study(7)])
    sit(user, pair, "records")
    user.screen.table.selectRow(2)
    user.menu("More", "Merge as duplicates")
    user.type("Find the other record", "R00001")
    user.click("Merge them")
    assert (list(user.screen.table.rows), user.screen.table.current) == ([1, 2], 1)


def test_the_reader_says_when_a_passage_is_held_and_stops_asking_for_one(user, pair, tmp_path):
    to_full_text(pair, tmp_path)
    user.open(send(pair, "Lee", FT)[0])
    user.press("2")
    assert "Select the passage that excludes R00001" in user.message
    pages = user.visible(Desk)[0].pane.viewer.pages
    pages.select(pages.report.anchor(RECORDS[0].title, 1).spots)
    assert "The selected text is saved with your answer." in user.text()
    user.press("2")
    assert not user.message
    assert "The selected text" not in user.text()


def test_a_reordering_that_was_put_off_does_not_start_once_the_review_closes(user, pair):
    sit(user, pair, "screening")
    session = user.session
    ranker = Ranker.of(session)
    user.wait(lambda: not ranker._learning)
    session.stop()
    ranker.learn()
    assert not session.tasks.running
