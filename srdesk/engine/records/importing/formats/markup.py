"""XML of any size, a record at a time, with no entity expanded and nothing fetched."""

import re
from collections.abc import Collection, Iterator
from typing import TextIO
from xml.etree.ElementTree import Element, ParseError
from xml.parsers.expat import ErrorString

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import iterparse

from srdesk.engine.errors import UserError
from srdesk.engine.records.importing import limits

# Text pasted from a PDF brings control characters, which EndNote writes and XML forbids.
_FORBIDDEN = re.compile(
    "[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]|&#(?:x0*(?:1?[0-8BCEF]|1[9AD])|0*(?:[0-8]|1[124-9]"
    "|2[0-9]|3[01]));",
    re.IGNORECASE,
)
_BARE_AMPERSAND = re.compile(r"&(?!(?:amp|lt|gt|quot|apos|#[0-9]{1,7}|#x[0-9a-fA-F]{1,6});)")
_LONGEST_REFERENCE = 10


class _Mended:
    """The stream without the slips that do not change its meaning."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream
        self._at_start = True

    def read(self, size: int = 2**14, /) -> str:
        text = self._stream.read(size)
        for _ in range(size):  # a reference such as &amp; must not be cut in two
            if "&" not in text[-_LONGEST_REFERENCE:]:
                break
            text += self._stream.read(_LONGEST_REFERENCE)
        if self._at_start:
            text, self._at_start = text.lstrip(), False
        return _BARE_AMPERSAND.sub("&amp;", _FORBIDDEN.sub(" ", text))


def records(stream: TextIO, name: str, tags: Collection[str]) -> Iterator[Element]:
    count = size = 0
    path: list[Element] = []
    record: Element | None = None
    try:
        for event, element in iterparse(_Mended(stream), ("start", "end")):
            if event == "start":
                path.append(element)
                size += 1
                if record is None and element.tag in tags:
                    record, size = element, 0
                if len(path) > limits.DEPTH or size > limits.XML_ELEMENTS_PER_RECORD:
                    raise UserError(
                        f"{name}, record {count + 1} is nested more than {limits.DEPTH} deep "
                        f"or has over {limits.XML_ELEMENTS_PER_RECORD:,} parts, the limits. "
                        "Check that it is the right file."
                    )
                continue
            path.pop()
            if record is not None and element is record:
                yield record
                record, count = None, count + 1
            if record is None and path:
                path[-1].clear()
    except ParseError as error:
        line, column = error.position
        raise UserError(
            f"{name}, record {count + 1} (line {line}, column {column + 1}) is damaged: "
            f"{ErrorString(error.code)}. The file may be cut off. Export it again."
        ) from None
    except DefusedXmlException:
        raise UserError(
            f"{name} declares XML entities, which can expand without limit and which no export "
            "needs. Export the search again."
        ) from None


def text_of(element: Element | None) -> str:
    """With that of its children, since titles hold <i> and EndNote wraps all text in <style>."""
    return "" if element is None else "".join(element.itertext()).replace("\r", "\n").strip()
