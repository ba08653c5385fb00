"""Exports of several formats in one file. Only the first is read, so the others must be named."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple, TextIO

_PIECE = 2**18
_LOOKED_AT = 4000  # characters from a line's start: enough for any signature


class Sought(NamedTuple):
    name: str
    mark: str  # a pattern for the first characters of its first line
    starts: Callable[[str], object]  # whether a text does start in this format


def other_formats(stream: TextIO, formats: Sequence[Sought]) -> Iterator[tuple[str, int]]:
    """The name of each of these that the text holds, and the line on which it first starts."""
    # One quick pass, since a search for each signature would take as long as reading the file.
    marks = "|".join(dict.fromkeys(each.mark for each in formats))
    marked = re.compile(rf"\n\ufeff?+(?={marks})")
    unseen = list(formats)
    lines_before, text = 0, stream.read(_PIECE)
    while text:
        following = stream.read(_PIECE)
        end, text = len(text), text + following[:_LOOKED_AT]
        for line in marked.finditer(text):
            if line.start() >= end:
                break
            head = text[line.end() : line.end() + _LOOKED_AT]
            if found := next((each for each in unseen if each.starts(head)), None):
                unseen.remove(found)
                yield found.name, lines_before + text.count("\n", 0, line.end()) + 1
        lines_before, text = lines_before + text.count("\n", 0, end), following
