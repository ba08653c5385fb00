"""A report's lines, and where a reader's eye goes at the end of each.

A PDF stores its text in any order, with running headers, tables and captions in the middle of
sentences. These rules say which line can carry on from another, and no more than that: a quote
that leaves out a line of the running text must not be found.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import median

from srdesk.engine.model import BLOCK_END, LINE_END, Box, Page

# Shares of the page's height, at its top and bottom.
_MARGIN, _HEADER_ZONE = 0.085, 0.16
_LONGEST_HEADER = 2  # lines
_FEWEST_LINE_NUMBERS = 8
_SAME_TYPE = 0.06  # how far the heights of two lines of one font may differ
_PROSE_WORDS, _PROSE_LETTERS = 5, 24
_PAGES_OF_FLOATS = 4  # a sentence may go on after this many pages of tables and figures
_CAPTION = re.compile(
    r"(table|fig(ure|\.)?|box|panel)\s*[\dIVX]+\b[.:|]?\s*(?-i:[^a-z\s,)]|$)", re.I
)


@dataclass(eq=False)
class Line:
    page: int  # from 0
    words: range  # of its page
    text: str
    box: Box
    height: float  # of its usual word
    block: int
    furniture: bool = False  # a running header or footer, or a page's or line's number
    caption: bool = False

    @property
    def is_prose(self) -> bool:
        unspaced = not self.text.isascii() and " " not in self.text
        return len(self.text) >= _PROSE_LETTERS and (unspaced or len(self.words) >= _PROSE_WORDS)

    def shares_column(self, other: "Line") -> bool:
        return self.box.left < other.box.right and other.box.left < self.box.right


def page_lines(page: Page, number: int = 0) -> list[Line]:
    lines: list[Line] = []
    first = block = 0
    for at, word in enumerate(page.words, 1):
        if word.after in (LINE_END, BLOCK_END):
            words = page.words[first:at]
            left, top, right, bottom = zip(*(each.box for each in words), strict=True)
            text = "".join(each.shown + each.after for each in words).strip()
            height = median(each.box.bottom - each.box.top for each in words)
            box = Box(min(left), min(top), max(right), max(bottom))
            in_caption = lines[-1].caption if lines and lines[-1].block == block else None
            caption = bool(_CAPTION.match(text)) if in_caption is None else in_caption
            lines.append(Line(number, range(first, at), text, box, height, block, caption=caption))
            first, block = at, block + (word.after == BLOCK_END)
    return lines


class Layout:
    def __init__(self, pages: Sequence[Page]) -> None:
        self._pages = pages
        self.lines = [page_lines(page, number) for number, page in enumerate(pages)]
        self._mark_furniture()

    def _mark_furniture(self) -> None:
        def within(line: Line, share: float) -> bool:
            height = self._pages[line.page].height
            return line.box.bottom < height * share or line.box.top > height * (1 - share)

        def wording(line: Line) -> str:
            return re.sub(r"[\d\s]+", "", line.text)

        outer = [[line for line in own if within(line, _HEADER_ZONE)] for own in self.lines]
        pages_with = Counter(text for own in outer for text in set(map(wording, own)))
        for lines, edges in zip(self.lines, outer, strict=True):
            size = Counter(line.block for line in lines)
            for line in edges:
                apart = size[line.block] <= _LONGEST_HEADER
                repeats = pages_with[wording(line)] > 1 and (apart or line.is_prose)
                line.furniture = repeats or (apart and within(line, _MARGIN))
            text_edge = min((line.box.left for line in lines if line.is_prose), default=0)
            numbers = [each for each in lines if each.text.isdigit() and each.box.right < text_edge]
            if len(numbers) >= _FEWEST_LINE_NUMBERS:
                for line in numbers:
                    line.furniture = True

    def continuations(self, line: Line) -> list[Line]:
        """Lines that the text may go on in, whatever their place in the file."""
        found: list[Line] = []
        for other in self._read_after(line):
            same_type = abs(other.height - line.height) <= _SAME_TYPE * line.height
            beneath = other.page == line.page and line.shares_column(other)
            adjoins = beneath and other.box.top - line.box.bottom < line.height / 2
            if adjoins and (same_type or other.block == line.block):
                return [*found, other]
            if same_type and not other.caption:
                found.append(other)
                if other.is_prose:
                    break
        return found

    def _read_after(self, line: Line) -> Iterator[Line]:
        """The rest of its column, the columns to its right, and then the next pages."""
        own = self.lines[line.page]
        middle = (line.box.top + line.box.bottom) / 2
        below = [each for each in own if each.box.top > middle and line.shares_column(each)]
        yield from sorted((each for each in below if not each.furniture), key=_top_left)
        yield from _by_column([each for each in own if each.box.left >= line.box.right])
        for lines in self.lines[line.page + 1 : line.page + 2 + _PAGES_OF_FLOATS]:
            yield from _by_column(lines)


def _top_left(line: Line) -> tuple[float, float]:
    return line.box.top, line.box.left


def _by_column(lines: Sequence[Line]) -> Iterator[Line]:
    left = [line for line in lines if not line.furniture]
    while left:
        first = min([each for each in left if each.is_prose] or left, key=lambda it: it.box.left)
        edge = (first.box.left + first.box.right) / 2
        yield from sorted((each for each in left if each.box.left <= edge), key=_top_left)
        left = [each for each in left if each.box.left > edge]
