"""A PDF page as words with their places. Lengths are points, from the top left of the page."""

from typing import NamedTuple

LINE_END, BLOCK_END = "\n", "\n\n"


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    def united(self, other: "Box") -> "Box":
        return Box(*map(min, self[:2], other[:2]), *map(max, self[2:], other[2:]))


class Word(NamedTuple):
    text: str
    box: Box
    after: str  # what parts it from the next word: nothing, a space, LINE_END or BLOCK_END
    raised: bool = False  # a superscript, such as a citation mark

    @property
    def shown(self) -> str:
        # Unmarked, the citation in "n = 40¹²" would read as part of the number.
        return f"^{self.text}" if self.raised else self.text


class Page(NamedTuple):
    width: float
    height: float
    words: tuple[Word, ...] = ()
    pictured: bool = False  # it shows something, but holds next to no text that can be read

    @property
    def text(self) -> str:
        return "".join(word.shown + word.after for word in self.words).strip()
