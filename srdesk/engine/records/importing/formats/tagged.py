"""What the formats with one tag per line have in common."""

import re
from collections.abc import Callable, Collection, Iterator
from typing import NamedTuple, TextIO

from srdesk.engine.records.importing.raw_record import Fields, Reading

NO_END = "Records without their end mark were kept; check that the file is not cut off"

# What a word processor makes of the spaces and the hyphen that follow a tag.
_RETYPED = re.compile(r"(?:%\S|[A-Z][A-Z0-9]{1,3})[ \xa0]{0,3}(?:[-‐‑–—][ \xa0]?)?")
_AS_TYPED = str.maketrans("\xa0‐‑–—", " ----")


def numbered_lines(stream: TextIO) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(stream, 1):
        if not line[:8].isascii() and (tag := _RETYPED.match(line)):
            line = tag[0].translate(_AS_TYPED) + line[tag.end() :]
        yield number, line


class OpenRecord:
    """The fields read so far."""

    def __init__(self, list_tags: Collection[str]) -> None:
        self._list_tags = list_tags
        self._fields: list[tuple[str, list[str]]] = []
        self._tags: set[str] = set()
        self.line = 0

    @property
    def last_tag(self) -> str:
        return self._fields[-1][0] if self._fields else ""

    @property
    def first_tag(self) -> str:
        return self._fields[0][0] if self._fields else ""

    def has_any(self, tags: Collection[str]) -> bool:
        return not self._tags.isdisjoint(tags)

    def add(self, number: int, tag: str, value: str) -> None:
        self.line = self.line or number
        self._tags.add(tag)
        self._fields.append((tag, [value.strip()]))

    def extend(self, untagged_line: str) -> None:
        if self._fields and (text := untagged_line.strip()):
            tag, lines = self._fields[-1]
            if tag in self._list_tags:
                self._fields.append((tag, [text]))
            else:
                lines.append(text)

    def close(self, joiner: str = "\n") -> tuple[int, Fields]:
        """Its first line and its fields. It is then empty, for the next record."""
        closed = self.line, [(tag, joiner.join(lines).strip()) for tag, lines in self._fields]
        self._fields, self._tags, self.line = [], set(), 0
        return closed


class Syntax(NamedTuple):
    tag: re.Pattern[str]  # its groups are the tag and the value
    once: Collection[str]  # a second one of these starts the next record
    opening: Collection[str] = ()  # these always do
    leading: Collection[str] = ()  # these do after an empty line
    list_tags: Collection[str] = ()
    end: str = ""  # the tag that closes a record, if the format has one
    between: re.Pattern[str] | None = None  # a line that parts records and belongs to none
    joiner: str = " "
    # Given the last tag and what looks like the next: whether that is only more text.
    is_prose: Callable[[str, str], bool] | None = None


def scan(stream: TextIO, syntax: Syntax, reading: Reading) -> Iterator[Fields]:
    record = OpenRecord(syntax.list_tags)
    after_gap = single_spaced = False

    def closed(at_end_mark: bool = False) -> Iterator[Fields]:
        line, fields = record.close(syntax.joiner)
        if fields:
            if syntax.end and not at_end_mark:
                reading.warn(NO_END, f"line {line}")
            yield fields

    for number, raw_line in numbered_lines(stream):
        line = raw_line.lstrip("\ufeff").rstrip()  # files joined end to end keep their BOMs
        if syntax.between and syntax.between.match(line):
            yield from closed()
        elif not (tagged := syntax.tag.match(line)) or (
            syntax.is_prose and syntax.is_prose(record.last_tag, tagged[1])
        ):
            record.extend(line)
        elif (tag := tagged[1]) == syntax.end:
            yield from closed(at_end_mark=True)
        else:
            # Doubled line ends put a gap after every line, and then gaps mean nothing.
            single_spaced = single_spaced or (bool(record.line) and not after_gap)
            gap_parts = after_gap and single_spaced and tag in syntax.leading
            if tag in syntax.opening or (tag in syntax.once and record.has_any([tag])) or gap_parts:
                yield from closed()
            record.add(number, tag, tagged[2] or "")
        after_gap = not line
    yield from closed()
