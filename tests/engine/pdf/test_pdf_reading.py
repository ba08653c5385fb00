import os
import time
from concurrent.futures import ThreadPoolExecutor

import pymupdf
import pytest

from srdesk.engine.errors import UserError
from srdesk.engine.pdf import Pdf, document, page_texts
from srdesk.engine.pdf.process import PdfProcess, PdfUnreadable
from tests.support import faulty_pdf_worker
from tests.support.pdfs import html_pdf, locked_pdf, pdf_of, scan_of


def test_each_page_gives_its_text():
    assert page_texts(pdf_of("One line.\nAnother.", "", "Last")) == [
        "One line.\nAnother.",
        "",
        "Last",
    ]


def test_a_superscript_never_joins_a_number_and_ligatures_are_spelt_out():
    assert page_texts(html_pdf("The ﬁrst 40<sup>12</sup> left")) == ["The first 40^12 left"]


def test_boxes_follow_a_rotated_page():
    document = pymupdf.open("pdf", pdf_of("Corner"))
    document[0].set_rotation(90)
    (page,) = Pdf.of(document.tobytes()).pages()
    assert (page.width, page.height) == (842, 595)
    assert page.words[0].box.left > 700
    assert page.words[0].box.top == 72


def test_a_stamped_scan_is_pictured_and_a_short_or_blank_page_is_not():
    assert Pdf.of(scan_of("Text", stamp="Downloaded by a library")).pages()[0].pictured
    assert not any(page.pictured for page in Pdf.of(pdf_of("Short.", "")).pages())


def test_a_page_is_drawn_at_the_scale_asked():
    picture = Pdf.of(pdf_of("Ink")).draw(0, 2)
    assert (picture.width, picture.height, len(picture.rgb)) == (1190, 1684, 1190 * 1684 * 3)
    assert min(picture.rgb) < 50


@pytest.mark.parametrize("data", [b"", b"<html><body>Please sign in</body></html>", b"%PDF-1.7 x"])
def test_what_is_no_pdf_is_called_damaged(data):
    with pytest.raises(PdfUnreadable, match="damaged"):
        page_texts(data)


def test_a_password_is_named_but_a_mere_ban_on_copying_is_no_obstacle():
    with pytest.raises(PdfUnreadable, match="password"):
        page_texts(locked_pdf("Secret"))
    restricted = pdf_of("Open", encryption=pymupdf.PDF_ENCRYPT_AES_256, owner_pw="o", permissions=0)
    assert page_texts(restricted) == ["Open"]


def test_too_many_pages_are_refused(monkeypatch):
    monkeypatch.setattr(document, "MOST_PAGES", 2)
    with pytest.raises(UserError, match="has 3 pages"):
        page_texts(pdf_of("a", "b", "c"))


def test_threads_each_get_their_own_answers():
    files = [pdf_of(f"File {n}", f"More of {n}") for n in range(12)]
    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(page_texts, files)) == [
            [f"File {n}", f"More of {n}"] for n in range(12)
        ]


@pytest.mark.parametrize(("fault", "cause"), [("crash", "damaged"), ("hang", "stuck")])
def test_a_crash_or_a_hang_costs_one_request(fault, cause):
    process = PdfProcess(patience=1, serve=faulty_pdf_worker.serve)
    first = process.ask("file", bytes, "pid")
    started = time.monotonic()
    with pytest.raises(PdfUnreadable) as raised:
        process.ask("file", bytes, fault)
    assert raised.value.cause == cause
    assert time.monotonic() - started < faulty_pdf_worker.HANG_SECONDS
    assert process.ask("file", bytes, "pid") not in (first, os.getpid())
    process.stop()


def test_a_child_that_cannot_start_blames_no_file():
    with pytest.raises(UserError, match="did not start") as raised:
        PdfProcess(serve=faulty_pdf_worker.never_start).ask("file", bytes, "pid")
    assert not isinstance(raised.value, PdfUnreadable)
