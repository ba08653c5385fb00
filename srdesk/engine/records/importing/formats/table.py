"""Tables with a record in each row, and Embase's with a field in each row."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import TextIO

from srdesk.engine.files import Line, Table, open_table
from srdesk.engine.records.importing.formats import columns
from srdesk.engine.records.importing.raw_record import (
    Columns,
    Fields,
    Layout,
    NotAnExport,
    RawRecord,
    Reading,
    draft,
)
from srdesk.engine.records.values import plain

_SAMPLE_ROWS = 5
_SAMPLE_CELL = 200
_TEXT_FORMULA = re.compile(r'="(.*)"', re.DOTALL)  # how EBSCO keeps Excel off its numbers
_PUBMED_CITATION = re.compile(r"\. [0-9]{4}[^;.]*;([^(:.]*)(?:\(([^)]*)\))?(?::([^. ]+))?")
_FIELD_NAMES_BY_ROW = frozenset(
    {"AUTHOR NAMES", "SOURCE", "SOURCE TITLE", "ABSTRACT", "PUI", "DOI"}
)


def read(stream: TextIO, reading: Reading) -> Iterator[RawRecord]:
    return read_rows(open_table(stream, reading.name, columns.header_score), reading)


def read_rows(table: Table, reading: Reading, sheet: str = "") -> Iterator[RawRecord]:
    sample = list(islice(table.rows, _SAMPLE_ROWS))
    rows = chain(sample, table.rows)
    for _, cells in table.above:
        if cells[0].upper() == "SEARCH QUERY":
            reading.search_string = plain(" ".join(cells[1:]))
    first_cells = {line.cells[0] for line in (table.header, *sample)}
    if table.header.cells[0] == "TITLE" and first_cells & _FIELD_NAMES_BY_ROW:
        return _fields_by_row(chain([table.header], rows))

    header = _distinct_names(table.header.cells)
    layout = _layout(header, reading.chosen_layout)
    if len(header) > 1 or layout:
        shown = tuple(tuple(plain(cell[:_SAMPLE_CELL]) for cell in row.cells) for row in sample)
        sheets = filter(None, (reading.columns, Columns(header, shown, layout)))
        reading.columns = max(sheets, key=lambda each: ("title" in each.layout, len(each.names)))
    if not layout.get("title"):
        raise _not_understood(reading, table.header)
    if sum(sum(map(bool, line.cells)) > max(2, len(header) // 2) for line in table.above):
        reading.warn(
            "Filled rows above the header were not read", sheet or f"line {table.header.number}"
        )
    return _record_by_row(table.header, header, rows, layout, reading, sheet)


def _layout(header: Sequence[str], chosen: Layout | None) -> Layout:
    """A person's choice was made for one sheet, and may not fit a workbook's others."""
    fits = chosen and set(chosen.get("title", ())).intersection(header)
    return chosen if chosen and fits else columns.layout_for(header)


def _not_understood(reading: Reading, header: Line) -> NotAnExport:
    if reading.columns is None:
        return NotAnExport(
            f"{reading.name} is not in a format that srdesk reads. "
            "Export the search again as RIS, which every database offers."
        )
    return NotAnExport(
        f"{reading.name}, line {header.number}: no column is named Title. If it is a table of "
        "records, choose its columns in the window or rename them; if not, export it as RIS."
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
    for number, cells in rows:
        if cells[1:] == header_line.cells[1:] and cells[0].endswith(header_line.cells[0]):
            continue  # files joined end to end repeat their header
        fields = [(name, _text(cell)) for name, cell in zip(header, cells, strict=False) if cell]
        # A worksheet's cells cannot slip into the next column.
        if not sheet and (len(cells) < width or any(cells[width:])):
            reading.warn(
                "Rows with more or fewer cells than the header were kept; check their values",
                f"line {number}",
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
    parts, cells = made.parts, {columns.key(name): value for name, value in made.original}
    parts["origin"] = [database]
    if database == "PubMed" and (cited := _PUBMED_CITATION.search(cells.get("citation", ""))):
        parts["volume"], parts["issue"], parts["pages"] = ([each] for each in cited.groups(""))
    if trial := cells.get("nctnumber") or cells.get("trialid"):
        parts["types"] = ["Trial registration", *parts.get("types", ())]
        parts.setdefault("journal", [database])
        # Two trials can share a title, and then only their numbers keep them apart.
        parts["article_number"] = [trial]
        if database == "ClinicalTrials.gov":
            parts.setdefault("url", [f"https://clinicaltrials.gov/study/{trial}"])
    return made


def _fields_by_row(rows: Iterable[Line]) -> Iterator[RawRecord]:
    def finished(fields: Fields) -> RawRecord:
        made = draft(fields, columns.layout_for(list(dict(fields))))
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
