"""Excel workbooks. Every sheet that holds records is read, and the others are named."""

import io
import warnings
from collections.abc import Iterator
from datetime import date
from typing import TYPE_CHECKING, Any

from srdesk.engine.errors import UserError
from srdesk.engine.files import Line, table_from
from srdesk.engine.records.importing.formats import columns, table
from srdesk.engine.records.importing.raw_record import NotAnExport, RawRecord, Reading

if TYPE_CHECKING:
    from openpyxl import Workbook

# It remarks on styles and extensions that it skips, none of which hold data.
warnings.filterwarnings("ignore", module="openpyxl")


def read(file: io.BytesIO, reading: Reading) -> Iterator[RawRecord]:
    book = _opened(file, reading.name)
    read_from: list[str] = []
    not_understood: dict[str, NotAnExport] = {}
    for sheet in book.worksheets:
        try:
            drafts = table.read_rows(
                table_from(_lines(sheet, reading.name), reading.name, columns.header_score),
                reading,
                sheet.title,
            )
        except NotAnExport as error:
            not_understood[sheet.title] = error
        except UserError as error:
            if error.__cause__:  # damage, as against an empty sheet
                raise
        else:
            read_from.append(sheet.title)
            yield from drafts
    if not_understood and not read_from:
        raise next(iter(not_understood.values()))
    for title in not_understood:
        reading.warn("Sheets without a title column were not read", title)
    for title in read_from if len(read_from) > 1 else ():
        reading.warn("Records were read from several sheets", title)


def _opened(file: io.BytesIO, name: str) -> "Workbook":
    from openpyxl import load_workbook  # slow to load, and most imports do without it

    try:
        return load_workbook(file, read_only=True, data_only=True)
    except Exception as error:  # openpyxl passes on whatever its ZIP and XML readers raise
        raise NotAnExport(
            f"{name} is not an Excel workbook, or is damaged. Export the search again as RIS."
        ) from error


def _lines(sheet: Any, name: str) -> Iterator[Line]:  # noqa: ANN401
    from openpyxl.utils.escape import unescape

    sheet.reset_dimensions()  # exporters state them wrongly, and rows past them would be lost
    number = 0
    try:
        for number, cells in enumerate(sheet.iter_rows(values_only=True), 1):
            yield Line(number, [unescape(_text(cell)).strip() for cell in cells])
    except Exception as error:
        raise UserError(
            f"{name}, sheet {sheet.title}, row {number + 1} is damaged. Export it again."
        ) from error


def _text(cell: object) -> str:
    if isinstance(cell, date):
        return cell.isoformat()[:10]
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    return "" if cell is None else str(cell)
