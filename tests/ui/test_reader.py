import pytest
from PySide6.QtWidgets import QPushButton

from srdesk.engine.fulltext import collect_pdfs, pdfs_among
from srdesk.engine.model import FT, TA, Verdict
from srdesk.engine.screening import Ballot, cast, choose_setup
from srdesk.ui.widgets.pdf_view import PdfView
from tests.support.reports import QUOTE, RECORDS, advanced, article, saved_pdfs
from tests.support.reviews import add_records, decisions, person_votes, study
from tests.support.teams import send


@pytest.fixture
def disputed(review, tmp_path):
    """Two people differ on the first report."""
    advanced(review)
    collect_pdfs(review, pdfs_among([saved_pdfs(tmp_path / "in", a=article(RECORDS[0].title))]))
    choose_setup(review, "two people", "Kim", "Lee", "Tester", stage=FT)
    said = {"Kim": Verdict("exclude", "E2", "Children", QUOTE, 2), "Lee": Verdict("include", "INC")}
    cast(review, FT, "vote", [Ballot(name, 1, verdict) for name, verdict in said.items()])
    return review


def whole(widget):
    return widget.visibleRegion().boundingRect() == widget.rect()


def share_of_window(user):
    pages = user.visible(PdfView)[0].viewport()
    assert (user.window.width(), user.window.height(), whole(pages)) == (1280, 720, True)
    return pages.width() * pages.height() / (1280 * 720)


@pytest.mark.parametrize("step", ["fulltext", "quality"])
def test_the_pdf_has_over_half_of_the_window_and_the_rest_stays_usable(user, disputed, step):
    user.open(disputed.path, step)
    if step == "fulltext":
        user.tab("Read and decide")
    assert share_of_window(user) > 0.5
    names = ("Include", "Exclude E1", "Exclude E9", "Note", "Tags", "Show on page 2", "Undo")
    assert [name for name in names if not whole(user.find(name))] == []
    assert whole(user.find("Full-text protocol" if step == "fulltext" else "Ask AI"))
    view = user.visible(PdfView)[0]
    assert view.viewport().rect().contains(view.on_screen(*view.lit[0]).toRect())
    assert user.unreachable_controls() == []

    usual = share_of_window(user)
    user.press("F")
    assert share_of_window(user) > usual
    user.press("F")
    assert share_of_window(user) == usual
    user.go("records")
    assert user.window.workspace.sidebar.width() > 150


def test_leaving_the_pdf_brings_the_heading_and_its_buttons_back(user, disputed):
    user.open(disputed.path, "fulltext")
    user.tab("PDFs")
    button = user.find("Full-text protocol")
    place = button.mapTo(user.window, button.rect().center())
    user.tab("Read and decide")
    user.tab("PDFs")
    assert button.mapTo(user.window, button.rect().center()) == place
    assert whole(button) and "reports retrieved" in user.text()


def test_the_end_of_one_stage_leads_to_the_conflicts_of_the_other(user, disputed):
    (record,) = add_records(disputed, [study(4)])
    choose_setup(disputed, "two people", "Kim", "Lee", "Tester", stage=TA)
    person_votes(disputed, "A", {record: "INC"})
    person_votes(disputed, "B", {record: "E2"})
    user.open(disputed.path, "quality")
    user.press("2")
    assert "1 conflict to settle at the full-text stage" in user.text()
    assert not [each for each in user.visible(QPushButton) if each.text().startswith("Read the")]
    user.click("Go to the full-text stage")
    user.press("I")
    assert decisions(disputed, FT) == {1: "INC"}
    user.tab("Conflicts")
    user.click("Read the settled conflicts")
    assert user.screen.conflicts.desk.current == 1


def test_a_packet_of_reports_keeps_its_reply_button_beside_the_pdf(user, disputed):
    choose_setup(disputed, "two people", "Kim", "Max", "Tester", stage=FT)
    second = article(RECORDS[1].title)
    collect_pdfs(disputed, pdfs_among([saved_pdfs(disputed.path.parent / "more", b=second)]))
    user.open(send(disputed, "Max", FT)[0])
    assert share_of_window(user) > 0.5
    assert whole(user.find("Save the reply")) and user.find("Save the reply").height() > 25


def test_the_reasons_beside_the_pdf_are_not_cut_short(user, review, tmp_path):
    advanced(review)
    collect_pdfs(review, pdfs_among([saved_pdfs(tmp_path / "in", a=article(RECORDS[0].title))]))
    user.open(review.path, "fulltext")
    user.tab("Read and decide")
    reasons = [b for b in user.visible(QPushButton) if b.accessibleName().startswith("Exclude E")]
    assert reasons
    for button in reasons:
        assert button.text().split()[1:] == button.accessibleName().split()[1:]
