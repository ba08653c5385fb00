"""Small PDFs for tests. Only the test's own thread may build them."""

import pymupdf

BODY = (72, 90, 520, 760)


def pdf_of(*pages, title="", **saving):
    """A page is its text, or a list of (rectangle, text) or (rectangle, text, size)."""
    document = pymupdf.open()
    for content in pages:
        page = document.new_page()
        for box, text, *size in [(BODY, content)] if isinstance(content, str) else content:
            assert page.insert_textbox(box, text, fontsize=size[0] if size else 10) >= 0
    document.set_metadata({"title": title})
    return document.tobytes(no_new_id=True, **saving)


def html_pdf(html):
    """For superscripts, ligatures and letters beyond Latin-1."""
    document = pymupdf.open()
    document.new_page().insert_htmlbox(BODY, html)
    return document.tobytes(no_new_id=True)


def scan_of(*pages, stamp=""):
    """The same pages as pictures, with no text but a library's stamp."""
    document = pymupdf.open()
    for original in pymupdf.open("pdf", pdf_of(*pages)):
        page = document.new_page()
        page.insert_image(page.rect, pixmap=original.get_pixmap(dpi=40, colorspace="gray"))
        page.insert_text((72, 830), stamp, fontsize=7)
    return document.tobytes(deflate=True, no_new_id=True)


def locked_pdf(*pages):
    return pdf_of(*pages, encryption=pymupdf.PDF_ENCRYPT_AES_256, user_pw="u", owner_pw="o")
