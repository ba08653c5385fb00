"""Which reader a file needs, by its content: extensions lie."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple, TextIO

from srdesk.engine.importing.draft import Draft, Reading
from srdesk.engine.importing.formats import medline, ris, table, web_of_science

_HEAD_CHARACTERS = 2**18  # room for a long search strategy above the first record


class TextFormat(NamedTuple):
    key: str
    signature: re.Pattern[str]
    read: Callable[[TextIO, Reading], Iterator[Draft]]


_SIGNED = (
    TextFormat("ris", ris.SIGNATURE, ris.read),
    TextFormat("medline", medline.SIGNATURE, medline.read),
    TextFormat("wos", web_of_science.SIGNATURE, web_of_science.read),
)
_TABLE = TextFormat("csv", re.compile(""), table.read)


def recognise(stream: TextIO) -> TextFormat:
    head = stream.read(_HEAD_CHARACTERS)
    stream.seek(0)
    return next((each for each in _SIGNED if each.signature.search(head)), _TABLE)
