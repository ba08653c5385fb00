"""Worksheets that are written row by row, and in which text stays text."""

import textwrap
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from copy import copy
from pathlib import Path
from typing import Any, NamedTuple

from openpyxl import Workbook
from openpyxl.cell import Cell, WriteOnlyCell
from openpyxl.styles import Alignment, Font, NamedStyle, PatternFill
from openpyxl.utils import get_column_letter

from srdesk.engine.files import printable

# Excel's own limits. It calls a file that passes one damaged.
_CELL_CHARACTERS = 32_767
_LINK_CHARACTERS = 2_000
_TALLEST_ROW = 409
_TITLE_POINTS, _TEXT_POINTS = 14, 11
_HEADER_POINTS, _ROW_POINTS = 31, 46  # two lines and three
# Each link stays in memory until the file is saved. Further ones are written as text.
_LINKS_PER_SHEET = 20_000
_CUT = " … [cut to fit a cell]"
_FORMULA_STARTS = frozenset("=+-@#")

_FILLS = {"include": "D9F0DD", "unclear": "FFF2CC", "exclude": "F8DCDA", "pending": "E4E7EB"}


class Styled(NamedTuple):
    value: str | float | None
    style: str  # "title", "heading", "warning", "wrapped", "link", or a key of _FILLS
    link: str = ""


Value = str | float | Styled | None


def _styles() -> Iterator[NamedStyle]:
    def style(
        name: str, fill: str = "", color: str = "000000", *, bold: bool = False, wrap: bool = False
    ) -> NamedStyle:
        points = _TITLE_POINTS if name == "title" else _TEXT_POINTS
        font = Font("Calibri", points, bold=bold, color=color)
        font.underline = "single" if name == "link" else None
        made = NamedStyle(name, font, alignment=Alignment(vertical="top", wrap_text=wrap))
        if fill:
            made.fill = PatternFill("solid", fgColor=fill)
        return made

    yield style("plain")
    yield style("wrapped", wrap=True)
    yield style("title", bold=True, wrap=True)
    yield style("heading", "24405E", "FFFFFF", bold=True, wrap=True)
    yield style("warning", _FILLS["unclear"], "7A3E00", bold=True, wrap=True)
    yield style("link", color="0B57D0")
    yield from (style(name, fill, wrap=True) for name, fill in _FILLS.items())


class Sheet:
    def __init__(self, book: Workbook, name: str, widths: Sequence[int]) -> None:
        self._sheet = book.create_sheet(name)
        self._rows = self._links = 0
        self._filtered_to = ""
        self._looks: dict[str, Any] = {}
        for number, width in enumerate(widths, 1):
            self._sheet.column_dimensions[get_column_letter(number)].width = width

    def fold(self, shown: int) -> None:
        """Before any row: the columns after these are one group, which a click on + opens."""
        columns = self._sheet.column_dimensions
        columns.max_outline = 1
        for number, column in enumerate(columns.values(), 1):
            column.hidden, column.outlineLevel = number > shown, int(number > shown)
        # LibreOffice looks only at the column after a group to tell + from -.
        columns[get_column_letter(len(columns) + 1)].collapsed = True

    def add_header(self, names: Sequence[str]) -> None:
        """As the first row: it stays in view with the IDs, and carries the filters."""
        self._sheet.freeze_panes = "B2"
        # Left to themselves, rows stay one line high in LibreOffice and grow very tall in Excel.
        self._sheet.sheet_format.defaultRowHeight = _ROW_POINTS
        self._sheet.sheet_format.customHeight = True
        self._sheet.row_dimensions[1].height = _HEADER_POINTS
        self._filtered_to = get_column_letter(len(names))
        self.add(Styled(name, "heading") for name in names)

    def add(self, values: Iterable[Value] = ()) -> None:
        self._sheet.append([self._cell(value) for value in values])
        self._rows += 1

    def add_tall(self, text: Styled, *rest: Value) -> None:
        """As high as its first cell needs, since LibreOffice would show one line of it."""
        points = _TITLE_POINTS if text.style == "title" else _TEXT_POINTS
        room = self._sheet.column_dimensions["A"].width * _TEXT_POINTS / points
        lines = len(textwrap.wrap(str(text.value), int(room))) or 1
        self._sheet.row_dimensions[self._rows + 1].height = min(1.4 * points * lines, _TALLEST_ROW)
        self.add((text, *rest))

    def finish(self) -> None:
        if self._filtered_to:
            self._sheet.auto_filter.ref = f"A1:{self._filtered_to}{self._rows}"

    def _cell(self, given: Value) -> Cell | None:
        value, style, link = given if isinstance(given, Styled) else (given, "plain", "")
        if value in (None, "") and style == "plain":
            return None
        if self._links >= _LINKS_PER_SHEET or len(link) > _LINK_CHARACTERS:
            style, link = "plain" if style == "link" else style, ""
        cell = WriteOnlyCell(self._sheet, _fitted(value) if isinstance(value, str) else value)
        # Looking a style up by its name, for every cell, would take a third of the time.
        if style not in self._looks:
            cell.style = style
            self._looks[style] = copy(cell._style)  # type: ignore[attr-defined]
        cell._style = self._looks[style]  # type: ignore[attr-defined]
        if isinstance(value, str):
            cell.data_type = "s"
            if value[:1] in _FORMULA_STARTS:
                cell._style = copy(self._looks[style])  # type: ignore[attr-defined]
                cell.quotePrefix = True  # so that it stays text when someone edits the cell
        if link:
            cell.hyperlink = link
            self._links += 1
        return cell


def _fitted(text: str) -> str:
    text = printable(text)
    if len(text) > _CELL_CHARACTERS // 2:
        units = text.encode("utf-16-le")  # which is how Excel counts
        if len(units) > 2 * _CELL_CHARACTERS:
            return units[: 2 * (_CELL_CHARACTERS - len(_CUT))].decode("utf-16-le", "ignore") + _CUT
    return text


@contextmanager
def workbook(path: Path) -> Iterator[Workbook]:
    book = Workbook(write_only=True)
    book.properties.creator = "srdesk"
    for style in _styles():
        book.add_named_style(style)
    try:
        yield book
    finally:
        # Also after a failure: only saving closes and removes the sheets' temporary files.
        book.save(path)
