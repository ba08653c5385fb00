"""Tables in HTML, which CNKI and others save under the name of an Excel file."""

import re
from collections.abc import Iterator
from html.parser import HTMLParser
from itertools import islice
from typing import TextIO

from srdesk.engine.errors import UserError
from srdesk.engine.files import HEADER_WITHIN_ROWS, Line, Table
from srdesk.engine.records.importing import limits
from srdesk.engine.records.importing.formats import columns, table
from srdesk.engine.records.importing.raw_record import NotAnExport, RawRecord, Reading

SIGNATURE = re.compile(r"(?i)\A\W{0,9}<(?:!doctype html|html|head|meta|body|table|style)\b")
_LEAST_PARTS = 3  # a page's own layout can have a cell that says Title
_PIECE = 2**16


def read(stream: TextIO, reading: Reading) -> Iterator[RawRecord]:
    lines = _lines(stream, reading.name)
    above: list[Line] = []
    for line in islice(lines, HEADER_WITHIN_ROWS):
        if columns.header_score(line.cells) >= _LEAST_PARTS:
            filled = (each for each in lines if any(each.cells))
            return table.read_rows(Table(above, line, filled), reading)
        above += [line] * any(line.cells)
    raise NotAnExport(f"{reading.name} is a web page. Sign in to the database and export again.")


class _Rows(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.finished: list[list[str]] = []
        self.is_open = False  # a table has begun and not ended
        self._cells: list[list[str]] = []
        self._in_cell = False

    def handle_starttag(self, tag: str, attrs: object) -> None:
        if tag in ("tr", "table"):
            self.handle_endtag("tr")  # HTML lets end tags be left out
            self.is_open = True
        elif tag in ("td", "th"):
            self._cells.append([])
            self._in_cell = True
        elif tag in ("br", "p", "div"):
            self.handle_data("\n")

    def handle_endtag(self, tag: str) -> None:
        if tag in ("td", "th", "tr", "table"):
            self._in_cell = False
        if tag in ("tr", "table") and self._cells:
            self.finished.append(["".join(cell).strip() for cell in self._cells])
            self._cells = []
        if tag == "table":
            self.is_open = False

    def handle_data(self, data: str) -> None:
        if self._in_cell:
            self._cells[-1].append(data)


def _lines(stream: TextIO, name: str) -> Iterator[Line]:
    rows, number, unfinished = _Rows(), 0, 0
    while piece := stream.read(_PIECE):
        rows.feed(piece)
        unfinished = 0 if rows.finished else unfinished + len(piece)
        if unfinished > limits.RECORD_CHARACTERS:
            raise UserError(
                f"{name}, row {number + 1} is longer than {limits.RECORD_CHARACTERS:,} "
                "characters, the limit. Export it again."
            )
        yield from (Line(at, cells) for at, cells in enumerate(rows.finished, number + 1))
        number += len(rows.finished)
        rows.finished.clear()
    if rows.is_open and number:
        raise UserError(f"{name} ends in row {number + 1} of its table. Export it again.")
