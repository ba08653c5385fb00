"""Excel workbooks, new and old. Every sheet with records is read, and the others are named."""

import io
import warnings
from collections.abc import Callable, Iterable, Iterator
from datetime import date
from itertools import chain, islice
from typing import Any

from srdesk.engine.errors import UserError
from srdesk.engine.files import HEADER_WITHIN_ROWS, Line, table_from
from srdesk.engine.records.importing.formats import columns, table
from srdesk.engine.records.importing.raw_record import NotAnExport, RawRecord, Reading

XLS_START = b"\xd0\xcf\x11\xe0"
_Sheets = list[tuple[str, Iterator[Iterable[object]]]]  # each one's name and rows

# It remarks on styles and extensions that it skips, none of which hold data.
warnings.filterwarnings("ignore", module="openpyxl")


def read_xlsx(file: io.BytesIO, reading: Reading) -> Iterator[RawRecord]:
    cause = "is not an Excel workbook, or is damaged. Export the search again as RIS"
    return _read(_opened(_xlsx_sheets, file, f"{reading.name} {cause}."), reading)


def read_xls(file: io.BytesIO, reading: Reading) -> Iterator[RawRecord]:
    cause = (
        "is an Office file, but protected, damaged or not a workbook. "
        "Save it as .xlsx, or export the search again as RIS"
    )
    return _read(_opened(_xls_sheets, file, f"{reading.name} {cause}."), reading)


def _opened(sheets: Callable[[io.BytesIO], _Sheets], file: io.BytesIO, refusal: str) -> _Sheets:
    try:
        return sheets(file)
    except Exception as error:  # both libraries pass on whatever their parsers raise
        raise NotAnExport(refusal) from error


def _xlsx_sheets(file: io.BytesIO) -> _Sheets:
    from openpyxl import load_workbook  # slow to load, and most imports do without it
    from openpyxl.utils.escape import unescape

    def rows(sheet: Any) -> Iterator[Iterable[object]]:  # noqa: ANN401
        sheet.reset_dimensions()  # exporters state them wrongly, and rows past them would be lost
        for cells in sheet.iter_rows(values_only=True):
            yield [unescape(cell) if isinstance(cell, str) else cell for cell in cells]

    book = load_workbook(file, read_only=True, data_only=True)
    return [(sheet.title, rows(sheet)) for sheet in book.worksheets]


def _xls_sheets(file: io.BytesIO) -> _Sheets:
    import xlrd

    book = xlrd.open_workbook(
        file_contents=file.read(),
        logfile=io.StringIO(),
        ragged_rows=True,
        on_demand=True,
        ignore_workbook_corruption=True,  # some exporters list a sector twice, and Excel allows it
    )

    def value(cell: Any) -> object:  # noqa: ANN401
        if cell.ctype == xlrd.XL_CELL_DATE:
            return xlrd.xldate_as_datetime(cell.value, book.datemode)
        return None if cell.ctype == xlrd.XL_CELL_ERROR else cell.value

    def rows(name: str) -> Iterator[Iterable[object]]:
        for cells in book.sheet_by_name(name).get_rows():
            yield list(map(value, cells))
        book.unload_sheet(name)

    return [(name, rows(name)) for name in book.sheet_names()]


def _read(sheets: _Sheets, reading: Reading) -> Iterator[RawRecord]:
    read_from: list[str] = []
    not_understood: dict[str, NotAnExport] = {}
    for title, rows in sheets:
        filled = (line for line in _lines(rows, title, reading.name) if any(line.cells))
        first = list(islice(filled, HEADER_WITHIN_ROWS))
        if not first or (read_from and _explains_columns(first, reading)):
            continue
        found = table_from(chain(first, filled), reading.name, columns.header_score)
        try:
            drafts = table.read_rows(found, reading, title)
        except NotAnExport as error:
            not_understood[title] = error
        else:
            read_from.append(title)
            yield from drafts
    if not_understood and not read_from:
        raise next(iter(not_understood.values()))
    for title in not_understood:
        reading.warn("Sheets without a title column were not read", title)
    for title in read_from if len(read_from) > 1 else ():
        reading.warn("Records were read from several sheets", title)


def _explains_columns(lines: list[Line], reading: Reading) -> bool:
    """Ovid adds a sheet that says what each of its tags stands for."""
    names = set(reading.columns.names if reading.columns else ())
    explained = names.intersection(line.cells[0] for line in lines)
    return len(explained) > max(2, min(len(names), len(lines)) // 2)


def _lines(rows: Iterator[Iterable[object]], title: str, name: str) -> Iterator[Line]:
    number = width = 0
    try:
        for number, row in enumerate(rows, 1):
            cells = [_text(cell).strip() for cell in row]
            width = max(width, len(cells))  # empty cells at a row's end may not be stored
            yield Line(number, cells + [""] * (width - len(cells)))
    except Exception as error:
        raise UserError(
            f"{name}, sheet {title}, row {number + 1} is damaged. Export it again."
        ) from error


def _text(cell: object) -> str:
    if isinstance(cell, date):
        return cell.isoformat()[:10]
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    return "" if cell is None else str(cell)
