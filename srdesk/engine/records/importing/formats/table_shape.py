"""Whether rows are a table at all, and which of a table's rows are not records."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import zip_longest

from srdesk.engine.files import Line
from srdesk.engine.records.importing.formats import columns
from srdesk.engine.records.importing.raw_record import Part

_MOST_TITLE_ROWS = 3  # above a single column
_REGULAR = 0.8
_THINGS = r"(?:records?|results?|rows?|references?|items?|articles?|studies|citations?|hits)"
_TOTAL = re.compile(
    rf"\W*(?:(?:(?:grand |sub-?)?totals?|sum|count|number)(?: number)?(?: of)?(?: {_THINGS})?"
    rf"|{_THINGS}(?= ?:)|gesamt(?:ergebnis)?|summe|anzahl|total général|totale|totaal|итого|всего"
    rf"|合计|总计|合計|합계|page [0-9]+ of|end of (?:report|list|file|export|{_THINGS})"
    rf"|[0-9][0-9,.]* {_THINGS}(?: found| in total| exported)?)[\W0-9]*(?:{_THINGS}\W*)?",
    re.IGNORECASE,
)
_NUMBER = re.compile(rf"[\W0-9]*(?:{_THINGS})?|=.*", re.IGNORECASE)
_RULE = re.compile(r"[-=_*#~.`\s]{3,}|```\w+")
_RULED_HEADING = re.compile(r"[-=_*#~]{3,}.*[-=_*#~]{3,}")
# Prose has a space after its commas. A program writes none between cells.
_BARE_SEPARATOR = re.compile(r'\t|[,;|](?![ 0-9])|[^0-9][,;|][0-9]|", "')
_VALUE = re.compile(
    r"(?:19|20)[0-9]{2}|.*\b10\.[0-9]{4,9}/.*|https?://.*|[A-Z][A-Za-z/-]*[0-9][0-9/-]{5,}.*"
)
_LONGEST_FILLER = 200
_SEPARATOR = re.compile("[,;\t|]")
_MOST_ROWS_OF_A_HEADING = 20


def is_table(above: Sequence[Line], header: Line, rows: Sequence[Line]) -> bool:
    """Any text can be cut at its commas, and can have a line that says Title."""
    width = sum(map(bool, header.cells))
    score = columns.header_score(header.cells)
    if width <= 2 and score <= 1:
        others = (cell for line in (*above, *rows) for cell in line.cells[:2])
        if len(columns.parts_named(others) - {"title"}) > 1:
            return False  # the names run down the page: labelled text, or a list of the columns
    if width == 1:
        return len(above) <= _MOST_TITLE_ROWS and not any(
            columns.parts_named(line.cells) for line in above
        )
    if not rows or (score > 1 and not above):
        return True
    widths = Counter(len(line.cells) for line in rows)
    if not score:
        return widths[len(header.cells)] >= _REGULAR * len(rows)
    usual, count = widths.most_common(1)[0]
    return (
        not above
        or 2 * widths[len(header.cells)] >= len(rows)
        or (usual > 1 and 2 * count >= len(rows))
    )


def is_prose(lines: Sequence[str]) -> bool:
    """Of lines that name no known column."""
    return 2 * sum(bool(_BARE_SEPARATOR.search(line.rstrip(",;\n"))) for line in lines) < len(lines)


def is_a_record(header: Line, rows: Sequence[Line]) -> bool:
    """Some tables have no header, and their first record must not be taken for one."""
    if columns.header_score(header.cells):
        return False
    values = [at for at, cell in enumerate(header.cells) if _VALUE.fullmatch(cell)]
    below = [row.cells[at] for row in rows for at in values if at < len(row.cells)]
    return bool(values) and (not below or any(map(_VALUE.fullmatch, below)))


def is_a_header(cells: Sequence[str]) -> bool:
    """Beyond doubt, even among records, and even if it has another separator than they."""
    if any(map(str.isdigit, cells)):
        return False
    names = list(filter(None, _parted(cells, _other_separator(cells))))
    parts = columns.parts_named(names)
    enough = len(parts) > 2 or len(parts) == len(names) == 2
    return enough and "title" in parts and not any(map(_VALUE.fullmatch, names))


def _other_separator(cells: Sequence[str]) -> str:
    found = None if any(cells[1:]) else _SEPARATOR.search(cells[0])
    return found[0] if found else ""


def _parted(cells: Sequence[str], separator: str) -> Sequence[str]:
    return ",".join(cells).rstrip(",").split(separator) if separator else cells


def repeats(header: Sequence[str], cells: Sequence[str]) -> bool:
    """The header again, or one that has the same parts in the same columns."""
    if any(header[1:]):
        if cells[1:] == header[1:] and cells[0].endswith(header[0]):  # after a byte order mark
            return True
    elif not any(cells[1:]):
        return bool(header[0]) and cells[0].lstrip("\ufeff").strip('"') == header[0]
    if not is_a_header(cells) or _other_separator(cells):
        return False
    pairs = zip_longest(header, cells, fillvalue="")
    return all(columns.part_named(old) == columns.part_named(new) for old, new in pairs if new)


def holds_a_table(above: Sequence[Line]) -> bool:
    """A header with a record under it, as against a list of the fields that were searched."""
    for at, (_, names) in enumerate(above, 1):
        if is_a_header(names):
            separator = _other_separator(names)
            title_at = list(map(columns.part_named, _parted(names, separator))).index("title")
            for row in (_parted(line.cells, separator) for line in above[at:]):
                titled = any(" " in cell for cell in row[title_at : title_at + 1])
                if titled and any(map(_VALUE.fullmatch, row)):
                    return True
    return False


def may_hold_records(above: Sequence[Line]) -> bool:
    """A heading has a few rows, each with a label and its value at most."""
    filled = [list(filter(None, line.cells)) for line in above]
    return (
        len(filled) > _MOST_ROWS_OF_A_HEADING
        or any(len(cells) > 2 for cells in filled)
        or any(is_a_header(cells) or _names_only_a_title(cells) for cells in filled[:-1])
    )


def _names_only_a_title(cells: Sequence[str]) -> bool:
    return list(map(columns.part_named, cells)) == ["title"]


def is_filler(cells: Sequence[str], width: int, first_part: Part | None) -> bool:
    """A divider, a remark or a total. In doubt a row is a record."""
    first, *others = filled = [cell for cell in cells if cell]
    if len(first) > _LONGEST_FILLER:
        return False
    if all(map(_RULE.fullmatch, filled)) or (not others and _RULED_HEADING.fullmatch(first)):
        return True
    if _TOTAL.fullmatch(first):
        return all(map(_NUMBER.fullmatch, others))
    if others or not cells[0] or width < 3 or first_part in ("title", "abstract"):
        return False
    # A lone ID, DOI or name is a record, though a poor one.
    is_sentence = len(first.split()) >= (2 if len(cells) == 1 else 3)
    return is_sentence and not re.search(
        r"10\.[0-9]{4}|://" if first_part != "authors" else "[,;.]", first
    )
