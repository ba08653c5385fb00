import json
import re

from PySide6.QtWidgets import QDoubleSpinBox

from srdesk.ui.desk.desk import Desk
from srdesk.ui.widgets.blocks import DropZone
from tests.support import exports
from tests.support.deliverables import read_counts, read_ris, read_sheets
from tests.support.model_server import KEY
from tests.support.reviews import PROTOCOL_TEXT, mixed_studies, ready_to_screen


def label_by_title(user):
    desk = user.visible(Desk)[0]
    while desk.details:
        user.press("I" if "Walking" in desk.details.record.citation.title else "2")


def test_from_search_exports_to_endnote(user, server, keychain, tmp_path, monkeypatch):
    monkeypatch.setattr("srdesk.engine.quality.pilot_draw.PILOT_SIZE", 10)
    monkeypatch.setattr("srdesk.engine.quality.pilot_draw.LIKELY_ELIGIBLE", 3)
    found = [each._replace(doi=f"10.5555/s{n}") for n, each in enumerate(mixed_studies(30))]
    files = (
        exports.saved(tmp_path / "a.ris", exports.ris(found[:15])),
        exports.saved(tmp_path / "b.nbib", exports.medline(found[10:20])),
        exports.saved(tmp_path / "c.txt", exports.web_of_science(found[20:25])),
        exports.saved(tmp_path / "d.csv", exports.table(found[25:])),
    )
    user.new_review(tmp_path / "Mood.srdesk", "Two AI reviewers")
    user.drop(user.visible(DropZone)[0], *files)
    user.click("Import 35 records")
    assert "5 duplicates" in user.message

    config = {"core_criteria": ["adults", "walking"], "seats": server.seats()}
    user.go("protocol")
    user.will_choose(
        exports.saved(tmp_path / "screening_protocol.md", PROTOCOL_TEXT),
        exports.saved(tmp_path / "screening_config.json", json.dumps(config)),
    )
    user.click("Import files")
    user.click("Confirm")
    user.type("Your name", "Tester")
    user.click("Confirm")

    user.go("pilot")
    user.click("Draw the pilot")
    label_by_title(user)
    user.go("screening")
    user.tab("AI reviewers")
    assert "pilot" in user.text()
    user.go("pilot")
    user.tab("2")
    assert user.find("Spend at most", QDoubleSpinBox).lineEdit().width() > 40
    assert server.paths == []
    user.approve()
    assert "The pilot passed" in user.text()
    assert KEY in keychain.secrets.values()

    user.go("screening")
    user.click("Approve")
    user.go("quality")
    user.click("Approve")
    user.tab("Conflicts")
    user.click("Read the settled conflicts")
    assert all(role in user.text() for role in ("Reviewer A", "Reviewer B", "Adjudicator"))
    user.press("3")
    user.click("Override")

    user.go("export")
    user.will_choose(tmp_path / "out")
    user.click("Export to EndNote")
    user.click("Export anyway")
    assert "Reference Manager (RIS)" in user.text()
    included, excluded = (
        read_ris(tmp_path / "out" / f"TA_{n}.ris") for n in ("1_include", "3_exclude")
    )
    assert (len(included), len(excluded), excluded[0]["LB"]) == (8, 22, ["TA-Exclude-E3"])
    user.click("Export everything")
    assert read_counts(tmp_path / "out")["excluded"] == 22
    assert len(read_sheets(tmp_path / "out" / "TA_screening_log.xlsx")["Conflicts"]) == 3
    assert KEY.encode() not in (tmp_path / "Mood.srdesk").read_bytes()


def test_a_wrong_key_says_what_to_do_and_a_pause_can_be_resumed(user, review, server):
    ready_to_screen(review, 200, seats=server.seats())
    user.open(review.path, "screening")
    user.type("API key", "sk-ant-wrong")
    user.click("Approve")
    assert "key" in user.message
    assert review.ledger().votes_by_source == {}

    server.delay = 0.3
    user.type("API key", KEY)
    user.click("Resume", wait=False)
    user.wait(lambda: server.requests)
    user.click("Pause")
    assert "Paused" in user.message
    server.delay = 0
    user.click("Resume")
    assert user.session.snapshot.screening.waiting["votes"] == []


def test_copy_and_paste_needs_no_key(user, review, qapp):
    ready_to_screen(review, 2)
    user.open(review.path, "screening")
    user.pick("Send by", "Copy and paste")
    user.type("Model in the chat", "A chat model")
    for _ in "AB":
        user.click("Copy the next prompt")
        prompt = qapp.clipboard().text()
        name = re.search(r'"prompt": "(.+?)"', prompt)[1]
        items = [
            {"id": f"R0000{n}", "why": "Fits", "quote": "", "code": "INC", "d": "include"}
            for n in (1, 2)
        ]
        user.type(
            "The chat's answer",
            f"Here:\n```\n{json.dumps({'prompt': name, 'decisions': items})}\n```",
        )
        user.click("Check and save")
    assert user.session.snapshot.screening.count("include") == 2


def test_a_batch_is_collected_when_the_review_is_opened_again(user, review, server):
    ready_to_screen(review, 30, seats=server.seats())
    server.batches_end = False
    user.open(review.path, "screening")
    user.pick("Send by", "Claude batch")
    user.type("API key", KEY)
    user.click("Approve", wait=False)
    user.wait(lambda: server.batches)
    user.window.close_review()
    user.wait()
    assert review.ledger().votes_by_source == {}
    server.batches_end = True
    user.open(review.path)
    assert user.session.snapshot.screening.waiting["votes"] == []
    assert sum(len(each.records) for each in server.requests) == 63


def test_a_retired_model_names_the_way_forward(user, review, server):
    ready_to_screen(review, 2, seats=server.seats(), models={"A": "claude-sonnet-4-5"})
    user.open(review.path, "screening")
    assert "is retired" in user.text()
    user.click("Choose another model")
    assert user.dialog.windowTitle() == "Review settings"
