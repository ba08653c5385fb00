"""Exports of several formats in one file. Only the first is read, so the others must be named."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

_LINE_END = re.compile("\r\n?")
_LOOKED_AT = 4000  # bytes from a line's start: enough for any signature


class Sought(NamedTuple):
    name: str
    mark: str  # a pattern for the first characters of its first line
    starts: Callable[[str], object]  # whether a text does start in this format


def other_formats(
    content: bytes, encoding: str, formats: Sequence[Sought]
) -> Iterator[tuple[str, int]]:
    """The name of each of these that the text holds, and the line on which it first starts."""
    # One pass over the bytes: decoding them again, or searching for each signature, is too slow.
    if encoding.lower().startswith("utf-16") or b"\n" not in content:
        text = _LINE_END.sub("\n", content.decode(encoding, "replace"))
        content, encoding = text.encode(), "utf-8"
    marks = "|".join(dict.fromkeys(each.mark for each in formats))
    unseen = list(formats)
    for line in re.finditer(rf"\n(?=[^ ])(?:\xef\xbb\xbf)?+(?={marks})".encode(), content):
        at = line.end()
        head = _LINE_END.sub("\n", content[at : at + _LOOKED_AT].decode(encoding, "replace"))
        if found := next((each for each in unseen if each.starts(head)), None):
            unseen.remove(found)
            feeds, returns, both = (content.count(end, 0, at) for end in (b"\n", b"\r", b"\r\n"))
            yield found.name, feeds + returns - both + 1
