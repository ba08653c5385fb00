"""What the rest of srdesk asks of a PDF. Any thread may call these, and they all block."""

import hashlib
from collections.abc import Callable
from typing import NamedTuple, Self

from srdesk.engine.errors import UserError
from srdesk.engine.model import Page
from srdesk.engine.pdf.process import PROCESS
from srdesk.engine.progress import Progress

MOST_PAGES = 2000


class Outline(NamedTuple):
    pages: int
    title: str  # from the file's properties, where it is often wrong or absent
    repaired: bool  # its structure was broken, as by an interrupted download


class Picture(NamedTuple):
    width: int
    height: int
    rgb: bytes  # three bytes a pixel, with no padding


class Pdf(NamedTuple):
    """Its methods raise PdfUnreadable, a UserError, if the file is locked, damaged or stuck."""

    sha256: str
    load: Callable[[], bytes]

    @classmethod
    def of(cls, data: bytes) -> Self:
        return cls(hashlib.sha256(data).hexdigest(), lambda: data)

    def outline(self) -> Outline:
        return Outline(*PROCESS.ask(*self, "outline"))

    def pages(self, progress: Progress | None = None) -> list[Page]:
        count = self.outline().pages
        if count > MOST_PAGES:
            raise UserError(
                f"The PDF has {count:,} pages, and srdesk reads up to {MOST_PAGES:,}. "
                "Save the pages that you need as a new PDF, and use that."
            )
        pages = []
        for index in range(count):
            if progress:
                progress.checkpoint("Reading the PDF", index, count)
            pages.append(PROCESS.ask(*self, "page", index))
        return pages

    def draw(self, index: int, scale: float) -> Picture:
        """`scale` is pixels to the point. A huge page comes back smaller than asked."""
        return Picture(*PROCESS.ask(*self, "draw", index, scale))


def page_texts(data: bytes, progress: Progress | None = None) -> list[str]:
    """Each page's text. A scanned page has none."""
    return [page.text for page in Pdf.of(data).pages(progress)]
