"""JSON of any size, a record at a time: a list, an object around a list, or bare objects."""

import json
import re
from collections.abc import Iterator
from typing import Any, TextIO

from srdesk.engine.errors import UserError
from srdesk.engine.records.importing import limits
from srdesk.engine.records.importing.raw_record import Fields, Reading

Item = dict[str, Any]

_PIECE = 2**16
_LOOK_AHEAD = 1000
_GAP = re.compile(r"[\s,\ufeff]*")
_LIST_START = re.compile(r'\[|(\{)[^{}\[\]]{0,500}?"(?:studies|items|references)"\s*:\s*\[')
_WRAPPER_END = re.compile(r"\][^{}\[\]]*\}")
# Numbers stay as they are written. Hand-edited files have line breaks inside their strings.
_DECODER = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=str, strict=False)


def items(stream: TextIO, reading: Reading) -> Iterator[Item]:
    text, at, count = "", 0, 0
    closing: re.Pattern[str] | None = None  # of the list that is open

    def more(size: int) -> bool:
        nonlocal text, at
        piece = stream.read(size)
        text, at = text[at:] + piece, 0
        return bool(piece)

    def refused(cause: str) -> UserError:
        return UserError(f"{reading.name}, record {count + 1} {cause}.")

    too_deep = f"is nested more than {limits.DEPTH} deep, the limit. Check the file"
    while True:
        at = gap.end() if (gap := _GAP.match(text, at)) else at
        if len(text) - at < _LOOK_AHEAD and more(_PIECE):
            continue
        if at == len(text) and not closing:
            return
        if mark := (closing or _LIST_START).match(text, at):
            if closing and '"nextPageToken"' in mark[0]:
                reading.warn("It is one page of a longer result; check that you have the others")
            closing = None if closing else _WRAPPER_END if mark[1] else re.compile(r"\]")
            at = mark.end()
            continue
        try:
            item, at = _DECODER.raw_decode(text, at)
        except RecursionError:
            raise refused(too_deep) from None
        except json.JSONDecodeError as error:
            if len(text) - at > limits.RECORD_CHARACTERS:
                raise refused(
                    f"is damaged, or longer than {limits.RECORD_CHARACTERS:,} characters, the "
                    "limit. Export it again"
                ) from None
            if more(max(_PIECE, len(text) - at)):
                continue
            raise refused(
                f"is damaged ({error.msg}). The file may be cut off. Export it again"
            ) from None
        if _is_too_deep(item):
            raise refused(too_deep)
        if not isinstance(item, dict):
            raise refused("is not a reference. Export the search again")
        count += 1
        yield item


def _is_too_deep(item: object) -> bool:
    level = [item]
    for _ in range(limits.DEPTH):
        level = [
            inner
            for each in level
            if isinstance(each, dict | list)
            for inner in (each.values() if isinstance(each, dict) else each)
        ]
        if not level:
            return False
    return True


def flattened(value: object, name: str = "") -> Fields:
    """Every value under its path, such as "issued.date-parts". A list repeats its name."""
    if isinstance(value, dict):
        prefix = f"{name}." if name else ""
        return [field for key, inner in value.items() for field in flattened(inner, prefix + key)]
    if isinstance(value, list):
        return [field for inner in value for field in flattened(inner, name)]
    return [] if value is None or not str(value).strip() else [(name, str(value).strip())]
