from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from srdesk.engine.fulltext import collect_pdfs, pdfs_among
from srdesk.engine.model import FT
from srdesk.engine.screening import choose_setup
from srdesk.ui.widgets.blocks import DropZone
from tests.support.deliverables import read_ris, read_sheets
from tests.support.pdfs import scan_of
from tests.support.reports import QUOTE, RECORDS, advanced, article, assessing, saved_pdfs
from tests.support.reviews import decisions, person_votes


def test_from_dropped_pdfs_to_a_lit_passage_and_the_export(user, review, server, tmp_path):
    advanced(review, confirmed=False, seats=server.seats())
    server.answer = assessing(lambda _, name: "E2" if name == "R00001" else "INC")
    folder = saved_pdfs(tmp_path / "in", a=article(RECORDS[0].title), b=article("A wrong title"))
    user.open(review.path, "fulltext")
    user.drop(user.visible(DropZone)[0], folder)
    assert "1 matched, 1 to pair by hand" in user.text()
    user.click("Pair by hand")
    user.click("It is this record's report")
    assert "Check: b.pdf" in user.text()
    user.pick("Show", "To find")
    user.will_choose(tmp_path / "find.ris")
    user.menu("More", "Save those to find as RIS")
    assert [each["ID"] for each in read_ris(tmp_path / "find.ris")] == [["R00003"]]
    user.click("Not retrieved")
    user.click("Mark as not retrieved")
    user.click("Check the rules")
    user.click("Confirm")
    user.click("Confirm")
    user.tab("AI reviewers")
    user.approve()

    user.tab("Read and decide")
    view = user.screen.reading.desk.pane.viewer.pages
    view.go_to_page(0)
    user.click("Show on page 2")
    ((page, box),) = view.lit
    assert (page, round(box.left), 395 < box.top < 420) == (1, 72, True)
    assert view.viewport().rect().contains(view.on_screen(page, box).toRect())
    user.wait(lambda: 1 in view.pictures)
    picture, area = view.viewport().grab().toImage(), view.on_screen(page, box).toRect()
    assert picture.pixelColor(area.left() + 2, area.top() + 1).name() == "#ffe05a"
    user.press("C")
    user.press("C")
    assert user.session.snapshot.full_text.unverified == []

    user.go("export")
    user.will_choose(tmp_path / "out")
    user.click("Add the PDFs")
    user.click("Export everything")
    user.click("Export anyway")
    (row,) = read_sheets(tmp_path / "out" / "FT_screening_log.xlsx")["Excluded_with_reasons"]
    assert {2, QUOTE} <= set(row.values())
    (included,) = read_ris(tmp_path / "out" / "FT_1_include.ris")
    assert (tmp_path / "out" / included["L1"][0]).read_bytes() == (folder / "b.pdf").read_bytes()
    assert "R00003" in (tmp_path / "out" / "FT_not_retrieved.csv").read_text("utf-8-sig")


def test_a_person_selects_the_passage_and_presses_a_digit(user, review, tmp_path):
    advanced(review)
    files = {"R00001": article("A title"), "R00002": scan_of("A picture")}
    collect_pdfs(review, pdfs_among([saved_pdfs(tmp_path / "in", **files)]))
    choose_setup(review, "one person", "Tester", stage=FT)
    user.open(review.path, "fulltext")
    user.tab("Read and decide")
    user.pick("Who is voting", "I am Tester")
    user.press("2")
    assert ("Select the passage" in user.text(), decisions(review, FT)) == (True, {})

    user.type("Search the report", "only 40 children")
    view = user.screen.reading.desk.pane.viewer.pages
    area = view.on_screen(*view.lit[0]).toRect().adjusted(3, 4, -3, -4)
    QTest.mousePress(view.viewport(), Qt.MouseButton.LeftButton, pos=area.topLeft())
    QTest.mouseMove(view.viewport(), area.bottomRight())
    QTest.mouseRelease(view.viewport(), Qt.MouseButton.LeftButton, pos=area.bottomRight())
    user.press("2")
    vote = review.ledger().outcome(1, FT).a
    assert (vote.code, vote.quote, vote.page) == ("E2", "only 40 children", 2)
    assert "is a scan" in user.text()
    user.press("3")
    assert decisions(review, FT) == {1: "E2", 2: "E3"}


def test_the_list_of_reports_does_not_give_an_unlabelled_pilot_away(user, review):
    advanced(review)
    person_votes(review, "PILOT", {2: "INC"})
    user.open(review.path, "fulltext")
    assert [each.title in user.text() for each in RECORDS] == [False, True, False]
