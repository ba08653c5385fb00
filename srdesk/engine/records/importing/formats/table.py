"""Tables with a record in each row, and Embase's with a field in each row."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from textwrap import shorten
from typing import TextIO

from srdesk.engine.errors import UserError
from srdesk.engine.files import HEADER_WITHIN_ROWS, Line, Table, open_table
from srdesk.engine.records.importing.formats import columns, ovid, table_shape, trial_registers
from srdesk.engine.records.importing.raw_record import (
    Columns,
    Fields,
    Layout,
    NotAnExport,
    RawRecord,
    Reading,
    draft,
    unknown_format,
)
from srdesk.engine.records.values import plain

_SAMPLE_ROWS = 5
_SAMPLE_CELL = 200
_FILLER_SHOWN = 50
_TEXT_FORMULA = re.compile(r'="(.*)"', re.DOTALL)  # how EBSCO keeps Excel off its numbers
_PUBMED_CITATION = re.compile(r"\. [0-9]{4}[^;.]*;([^(:.]*)(?:\(([^)]*)\))?(?::([^. ]+))?")
# SpringerLink writes "Eva LindLi Ng", with nothing between two names.
_GLUED_NAMES = re.compile(r"(?<=[a-zß-ÿ])(?<!\bMc)(?<!\bMac)(?<!\b[DL][aei])(?=[A-ZÀ-Þ])")
_FIELD_NAMES_BY_ROW = frozenset(
    {"AUTHOR NAMES", "SOURCE", "SOURCE TITLE", "ABSTRACT", "PUI", "DOI"}
)


def read(stream: TextIO, reading: Reading) -> Iterator[RawRecord]:
    lines = list(islice(filter(str.strip, stream), HEADER_WITHIN_ROWS))
    stream.seek(0)
    try:
        table = open_table(stream, reading.name, columns.header_score, reading.warn)
    except UserError:
        # Prose has stray quotes too, and they are not what is wrong with it.
        if lines and not any(map(columns.is_header, lines)):
            raise unknown_format(reading.name) from None
        raise
    if not columns.header_score(table.header.cells) and table_shape.is_prose(lines):
        raise unknown_format(reading.name)
    return read_rows(table, reading)


def read_rows(table: Table, reading: Reading, sheet: str = "") -> Iterator[RawRecord]:
    first = list(islice(table.rows, HEADER_WITHIN_ROWS))
    rows, sample = chain(first, table.rows), first[:_SAMPLE_ROWS]
    for _, cells in table.above:
        if cells[0].upper() == "SEARCH QUERY":
            reading.search_string = plain(" ".join(cells[1:]))
    first_cells = {line.cells[0] for line in (table.header, *sample)}
    if table.header.cells[0] == "TITLE" and first_cells & _FIELD_NAMES_BY_ROW:
        return _fields_by_row(chain([table.header], rows))

    if table_shape.holds_a_table(table.above):
        raise _two_tables(reading, table.header.number, sheet)
    if not table_shape.is_table(table.above, table.header, first):
        raise unknown_format(reading.name)
    if table_shape.is_a_record(table.header, first):
        unread = [*table.above, table.header]
        rows, sample = chain(unread, rows), [*unread, *sample]
        table = Table([], Line(table.header.number, [""] * len(table.header.cells)), rows)
    header = _distinct_names(table.header.cells)
    layout = _layout(header, reading.chosen_layout)
    if len(header) > 1 or layout:
        shown = tuple(tuple(plain(cell[:_SAMPLE_CELL]) for cell in row.cells) for row in sample)
        sheets = filter(None, (reading.columns, Columns(header, shown, layout)))
        reading.columns = max(sheets, key=lambda each: ("title" in each.layout, len(each.names)))
    if not layout.get("title"):
        raise _not_understood(reading, table.header)
    if table_shape.may_hold_records(table.above):
        reading.warn(
            "Filled rows above the header were not read", sheet or f"line {table.header.number}"
        )
    return _record_by_row(table.header, header, rows, layout, reading, sheet)


def _layout(header: tuple[str, ...], chosen: Layout | None) -> Layout:
    """A person's choice was made for one sheet, and may not fit a workbook's others."""
    fits = chosen and set(chosen.get("title", ())).intersection(header)
    return chosen if chosen and fits else columns.layout_for(header)


def _not_understood(reading: Reading, header: Line) -> NotAnExport:
    if reading.columns is None:
        return unknown_format(reading.name)
    return NotAnExport(
        f"{reading.name}, line {header.number}: no column is named Title. If it is a table of "
        "records, choose its columns or rename them; if not, export it as RIS."
    )


def _two_tables(reading: Reading, number: int, sheet: str) -> UserError:
    place = f"row {number} of sheet {sheet}" if sheet else f"line {number}"
    return UserError(
        f"{reading.name} holds two tables, the second from {place}, whose columns or separators "
        "differ. Save each as a file of its own, and import both."
    )


def _distinct_names(cells: Sequence[str]) -> tuple[str, ...]:
    names: dict[str, None] = {}
    for number, cell in enumerate(cells, 1):
        name = plain(cell) or f"Column {number}"
        names[f"{name} (column {number})" if name in names else name] = None
    return tuple(names)


def _record_by_row(
    header_line: Line,
    header: Sequence[str],
    rows: Iterable[Line],
    layout: Layout,
    reading: Reading,
    sheet: str,
) -> Iterator[RawRecord]:
    database, width = columns.telltale_database(header), len(header)
    first_part = next((part for part, names in layout.items() if header[0] in names), None)
    title_at = header.index(next(name for name in layout["title"] if name in header))
    longest_name = max(columns.LONGEST_NAME, 2 * len(header[title_at]))
    for number, cells in rows:
        # Files joined end to end bring their headers. A title is seldom as short as a name.
        if len(cells) != width or len(cells[title_at]) <= longest_name:
            if table_shape.repeats(header_line.cells, cells):
                continue
            if table_shape.is_a_header(cells):
                raise _two_tables(reading, number, sheet)
        place = f"{sheet}, row {number}" if sheet else f"line {number}"
        if table_shape.is_filler(cells, width, first_part):
            text = shorten(" ".join(filter(None, cells)), _FILLER_SHOWN, placeholder="…")
            reading.warn(
                "Dividers and totals are not records, and were left out", f"{place} “{text}”"
            )
            continue
        if first_part == "title" and width > 3 and not any(cells[1:]):
            reading.warn(
                "Rows with nothing but a title were kept; check that they are records", place
            )
        fields = [(name, _text(cell)) for name, cell in zip(header, cells, strict=False) if cell]
        # A worksheet's cells cannot slip into the next column.
        if not sheet and (len(cells) < width or any(cells[width:])):
            reading.warn(
                "Rows with more or fewer cells than the header were kept; check their values",
                place,
            )
        fields += [
            (f"Column {at}", cell) for at, cell in enumerate(cells[width:], width + 1) if cell
        ]
        yield _completed(draft(fields, layout), database)


def _text(cell: str) -> str:
    formula = cell[0] == "=" and _TEXT_FORMULA.fullmatch(cell)
    return formula[1] if formula else cell


def _completed(made: RawRecord, database: str) -> RawRecord:
    """Add what a database says in columns of its own."""
    if not database:
        return made
    if database == "Ovid":
        return ovid.completed(made)
    if database == trial_registers.ICTRP:
        return trial_registers.from_ictrp(made)
    parts, cells = made.parts, {columns.key(name): value for name, value in made.original}
    parts["origin"] = [database]
    if database == "PubMed" and (cited := _PUBMED_CITATION.search(cells.get("citation", ""))):
        parts["volume"], parts["issue"], parts["pages"] = ([each] for each in cited.groups(""))
    if database == "SpringerLink":
        parts["authors"] = [_GLUED_NAMES.sub(";", each) for each in parts.get("authors", ())]
    if trial := cells.get("nctnumber"):
        trial_registers.registered(made, database, [trial])
    return made


def _fields_by_row(rows: Iterable[Line]) -> Iterator[RawRecord]:
    def finished(fields: Fields) -> RawRecord:
        made = draft(fields, columns.layout_for(tuple(dict(fields))))
        made.parts["origin"] = ["Embase"]
        return made

    fields: Fields = []
    seen: set[str] = set()
    for _, (name, *cells) in rows:
        if name in seen or (name == "TITLE" and fields):
            yield finished(fields)
            fields, seen = [], set()
        seen.add(name)
        fields += [(plain(name), cell) for cell in cells if cell] or [(plain(name), "")]
    yield finished(fields)
