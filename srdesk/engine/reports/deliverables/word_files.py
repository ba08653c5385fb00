"""What the Word files share."""

import docx
from docx.document import Document
from docx.enum.section import WD_ORIENT
from docx.shared import Length, Mm, Pt, RGBColor

from srdesk.engine.reports.results import Results

A4 = (Mm(210), Mm(297))
MARGIN = Mm(20)


def new_document(results: Results, *, landscape: bool = False) -> Document:
    document = docx.Document()
    about = document.core_properties
    about.author, about.last_modified_by, about.comments = "srdesk", "srdesk", ""
    about.created = about.modified = results.made_at
    normal = document.styles["Normal"]
    normal.font.name, normal.font.size = "Calibri", Pt(11)
    for heading in ("Heading 1", "Heading 2"):
        document.styles[heading].font.color.rgb = RGBColor(0, 0, 0)
    set_page(document, *(A4[::-1] if landscape else A4))
    return document


def set_page(document: Document, width: int, height: int) -> None:
    page = document.sections[0]
    page.orientation = WD_ORIENT.LANDSCAPE if width > height else WD_ORIENT.PORTRAIT
    page.page_width, page.page_height = Length(width), Length(height)
    page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = MARGIN
