"""What runs in the child process. No other module imports PyMuPDF."""

import math
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import groupby
from multiprocessing.connection import Connection
from typing import Any

import pymupdf

from srdesk.engine.model import BLOCK_END, LINE_END, Box, Page, Word

_KEPT_OPEN = 2  # the one in the viewer, and the one being added
_MOST_PIXELS = 20_000_000
_FEW_LETTERS = 300  # a library's download stamp on a scanned page stays below this
_MANY_SHAPES = 300  # text that was turned into outlines


def serve(connection: Connection) -> None:
    pymupdf.TOOLS.mupdf_display_errors(False)
    pymupdf.TOOLS.mupdf_display_warnings(False)
    documents: dict[str, Any] = {}
    with suppress(EOFError, OSError):  # the parent has gone
        connection.send("ready")
        while True:
            connection.send(_answer(documents, *connection.recv()))


def _answer(
    documents: dict[str, Any], key: str, data: bytes | None, action: str, arguments: tuple[Any, ...]
) -> tuple[str, object]:
    if key not in documents and data is None:
        return "not open", None
    try:
        document = documents.pop(key) if key in documents else pymupdf.open("pdf", data)
        if document.needs_pass:
            return "encrypted", None
        if not document.is_pdf or not document.page_count:
            return "damaged", None
        documents[key] = document
        if len(documents) > _KEPT_OPEN:
            documents.pop(next(iter(documents))).close()
        return "done", _ACTIONS[action](document, *arguments)
    except Exception:  # MuPDF's errors share no narrower base class
        return "damaged", None
    finally:
        pymupdf.TOOLS.reset_mupdf_warnings()


def _outline(document: Any) -> tuple[int, str, bool]:
    return document.page_count, document.metadata.get("title") or "", bool(document.is_repaired)


def _page(document: Any, index: int) -> Page:
    page = document[index]
    turn = page.rotation_matrix if page.rotation else None
    words: list[Word] = []
    for block in page.get_text("rawdict", flags=pymupdf.TEXT_MEDIABOX_CLIP)["blocks"]:
        for line in block.get("lines", ()):
            if found := list(_words(line, turn)):
                words += [*found[:-1], found[-1]._replace(after=LINE_END)]
        if words:
            words[-1] = words[-1]._replace(after=BLOCK_END)
    return Page(page.rect.width, page.rect.height, tuple(words), _is_pictured(page, words))


def _words(line: dict[str, Any], turn: Any) -> Iterator[Word]:
    """Cut a line at its spaces, and where a superscript starts or ends."""
    if not line["spans"]:
        return
    largest = max(line["spans"], key=lambda span: span["size"])
    size, baseline = largest["size"], largest["origin"][1]
    level = line["dir"][0] > 0.99

    def kind(span: dict[str, Any], char: dict[str, Any]) -> str:
        if char["c"].isspace():
            return "space"
        small, high = span["size"] < 0.9 * size, char["origin"][1] < baseline - 0.15 * size
        return "raised" if level and small and high else "plain"

    chars = [(kind(span, char), char) for span in line["spans"] for char in span["chars"]]
    runs = [(name, [char for _, char in run]) for name, run in groupby(chars, lambda c: c[0])]
    for (name, run), (following, _) in zip(runs, [*runs[1:], ("space", [])], strict=False):
        if name != "space":
            left, top, right, bottom = zip(*(char["bbox"] for char in run), strict=True)
            edges = (min(left), min(top), max(right), max(bottom))
            box = Box(*(round(edge, 1) for edge in (pymupdf.Rect(edges) * turn if turn else edges)))
            text = _printable("".join(char["c"] for char in run))
            yield Word(text, box, " " if following == "space" else "", name == "raised")


def _printable(text: str) -> str:
    if text.isprintable():
        return text
    return "".join("\ufffd" if unicodedata.category(c) in ("Cc", "Cs") else c for c in text)


def _is_pictured(page: Any, words: list[Word]) -> bool:
    text = "".join(word.text for word in words)
    letters = sum(map(str.isalnum, text))
    if text.count("\ufffd") > letters:
        return True  # its fonts do not say which letter each shape is
    if letters >= _FEW_LETTERS:
        return False
    drawn = page.get_bboxlog()
    covered = sum(abs(pymupdf.Rect(edges)) for kind, edges in drawn if "-im" in kind)
    shapes = sum(kind.endswith("path") for kind, _ in drawn)
    return bool(covered > abs(page.rect) / 2 or shapes > _MANY_SHAPES)


def _draw(document: Any, index: int, scale: float) -> tuple[int, int, bytes]:
    page = document[index]
    scale = min(scale, math.sqrt(_MOST_PIXELS / abs(page.rect)))
    picture = page.get_pixmap(matrix=pymupdf.Matrix(scale, scale), alpha=False)
    pymupdf.TOOLS.store_shrink(100)  # or every decoded image is kept, up to 256 MB
    return picture.width, picture.height, picture.samples


_ACTIONS: dict[str, Callable[..., object]] = {"outline": _outline, "page": _page, "draw": _draw}
