"""Delimited tables as people save them: any separator, title rows, empty rows, stray quotes."""

import csv
import re
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple, TextIO

from srdesk.engine.errors import UserError
from srdesk.engine.files.text_files import read_bytes, text_stream

HEADER_WITHIN_ROWS = 100
_SWALLOWED_ROWS = "One cell holds what look like several rows; check for a stray quotation mark"
_SEPARATORS = ",;\t|"
_SAMPLE_CHARACTERS = 2**18
_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?[,;\t]*\s*', re.IGNORECASE)
_WELL_QUOTED = re.compile(r'"(?:[^"]|"")*+"')

# Lists of cited references are far longer than the module's default of 128 KB.
csv.field_size_limit(2**24)

# How well a row would serve as the header: 0 for not at all.
HeaderScore = Callable[[Sequence[str]], int]
Warn = Callable[[str, str], None]  # with the cause and the place


class Line(NamedTuple):
    number: int  # where the row starts, from 1
    cells: list[str]


class Table(NamedTuple):
    above: list[Line]  # title rows
    header: Line
    rows: Iterator[Line]  # those that are not empty


def read_table(
    path: Path, required: Sequence[str], limit_mb: int
) -> list[tuple[int, dict[str, str]]]:
    """Each row's line number and its trimmed cells, by case-folded header."""
    wanted = [name.casefold() for name in required]

    def score(cells: Sequence[str]) -> int:
        return len({cell.casefold() for cell in cells}.intersection(wanted))

    def refuse(cause: str, place: str) -> None:
        raise UserError(f"{path.name}, {place}: {cause}.")

    table = open_table(text_stream(read_bytes(path, limit_mb), path.name), path.name, score, refuse)
    header = [cell.casefold() for cell in table.header.cells]
    if missing := [name for name in wanted if name not in header]:
        raise UserError(
            f"{path.name} has no column named {' or '.join(missing)}. "
            f"Give it a header row with {', '.join(wanted)}."
        )
    if twice := [name for name in wanted if header.count(name) > 1]:
        raise UserError(f"{path.name} has two columns named {twice[0]}. Rename or remove one.")
    width = max(at for at, name in enumerate(header, 1) if name)
    rows = []
    for number, cells in table.rows:
        if any(cells[width:]):
            raise UserError(
                f"{path.name}, line {number} has more cells than the header. "
                "Put quotes around text that holds the separator, or save it from a spreadsheet."
            )
        padded = chain(cells, [""] * width)
        named = {name: cell for name, cell in zip(header, padded, strict=False) if name}
        rows.append((number, named))
    return rows


def open_table(stream: TextIO, name: str, score: HeaderScore, warn: Warn) -> Table:
    """Find the separator and the header from the first rows; the rest is read as it is used."""
    sample = stream.read(_SAMPLE_CHARACTERS).split("\n")
    stream.seek(0)
    declared = _SEPARATOR_LINE.fullmatch(sample[0])
    trials = {
        each: _first_rows(sample, each) for each in (declared[1] if declared else _SEPARATORS)
    }

    def merit(separator: str) -> tuple[int, float, int]:
        rows = trials[separator]
        width, count = _usual_width(rows)
        return max((score(row.cells) for row in rows), default=0), count / (len(rows) or 1), width

    separator = max(trials, key=merit)
    rows = trials[separator]
    width = len(rows[_header_index(rows, score)].cells) if rows else 0
    lines = _rows(stream, name, separator, width, warn)
    return table_from(islice(lines, 1, None) if declared else lines, name, score)


def table_from(lines: Iterable[Line], name: str, score: HeaderScore) -> Table:
    """Split rows, from text or from a worksheet, at their header."""
    filled = (line for line in lines if any(line.cells))
    first = list(islice(filled, HEADER_WITHIN_ROWS))
    if not first:
        raise UserError(f"{name} is empty. Check that it is the right file.")
    at = _header_index(first, score)
    return Table(first[:at], first[at], chain(first[at + 1 :], filled))


def _first_rows(sample: Sequence[str], separator: str) -> list[Line]:
    reader = csv.reader(
        (f"{line}\n" for line in sample), delimiter=separator, skipinitialspace=True
    )
    rows = (Line(0, [cell.strip() for cell in cells]) for cells in reader)
    return list(islice((row for row in rows if any(row.cells)), HEADER_WITHIN_ROWS))


def _usual_width(rows: Sequence[Line]) -> tuple[int, int]:
    """The commonest width above one cell, and how many rows have it."""
    widths = Counter(len(row.cells) for row in rows if len(row.cells) > 1)
    return widths.most_common(1)[0] if widths else (1, 0)


def _header_index(rows: Sequence[Line], score: HeaderScore) -> int:
    """The first row that scores best or, if none scores, the first that is mostly filled."""
    scores = [score(row.cells) for row in rows]
    if any(scores):
        return scores.index(max(scores))
    filled = [sum(map(bool, row.cells)) for row in rows]
    enough = min(max(filled), _usual_width(rows)[0]) / 2
    return next(at for at, count in enumerate(filled) if count > enough)


def _rows(stream: TextIO, name: str, separator: str, width: int, warn: Warn) -> Iterator[Line]:
    """Strictly, since a lenient reader lets one stray quote swallow the rows after it."""
    put_back: deque[str] = deque()
    taken: list[str] = []

    def feed() -> Iterator[str]:
        while line := put_back.popleft() if put_back else stream.readline():
            taken.append(line)
            yield line

    number = 1
    while True:
        try:
            for cells in csv.reader(
                feed(), delimiter=separator, strict=True, skipinitialspace=True
            ):
                if len(taken) > 1:
                    if separator == "\t" and _are_whole_rows(taken, width):
                        break
                    if _may_be_whole_rows(taken, separator, width):
                        warn(_SWALLOWED_ROWS, f"line {number}")
                yield Line(number, [cell.strip() for cell in cells])
                number += len(taken)
                taken.clear()
            else:
                return
        except csv.Error:
            pass
        mended = _mend(taken[0].rstrip("\n"), separator, width)
        if mended is None:
            raise UserError(
                f"{name}, line {number}: a quotation mark is not closed, or stands undoubled "
                "inside a cell. The file may be cut off. Export it again, or correct that line."
            )
        yield Line(number, mended)
        number += 1
        put_back.extendleft(reversed(taken[1:]))
        taken.clear()


def _are_whole_rows(lines: Sequence[str], width: int) -> bool:
    """Tab-delimited exports quote nothing, so there a quote that spans full rows is only text."""
    return width > 1 and all(line.count("\t") >= width - 1 for line in lines)


def _may_be_whole_rows(lines: Sequence[str], separator: str, width: int) -> bool:
    """A stray quote is closed by a later one. In a cell's paragraphs a space follows a comma."""
    counts = (
        line.count(separator) - line.count(f"{separator} ") for line in lines if not line.isspace()
    )
    return all(count >= width - 1 for count in counts)


def _mend(line: str, separator: str, width: int) -> list[str] | None:
    """Read a line with undoubled quotes, if some reading of it has the header's width."""
    if separator not in line:
        return None if width > 1 and line.count('"') % 2 else [line.strip()]
    if separator == "\t":
        cells = [
            cell[1:-1].replace('""', '"') if _WELL_QUOTED.fullmatch(cell) else cell
            for cell in map(str.strip, line.split("\t"))
        ]
        return cells if len(cells) >= width and not any(cells[width:]) else None
    mark = re.escape(separator)
    # In prose a space follows the separator; between quoted cells a quote does.
    for cell_end in (f"{mark}(?! )", f'{mark} ?(?:"|{mark}|$)', mark):
        cell = re.compile(f'(?: *"(.*?)" *(?={cell_end}|$)|([^{mark}]*)){mark}')
        found = list(islice(cell.finditer(line + separator), width + 1))
        if len(found) == width and not _ends_inside_quotes(found[-1][2]):
            return [(each[2] or (each[1] or "").replace('""', '"')).strip() for each in found]
    return None


def _ends_inside_quotes(unquoted_cell: str | None) -> bool:
    return bool(unquoted_cell and unquoted_cell[0] == '"' and unquoted_cell.count('"') % 2)
