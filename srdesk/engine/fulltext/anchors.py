"""Finding a quote in a report: the page where it starts, and the rectangles to light."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from srdesk.engine.fulltext.page_layout import Layout, Line
from srdesk.engine.fulltext.tokens import key_of, tokens
from srdesk.engine.model import BLOCK_END, LINE_END, Box, Page

_NUMBERS = r"\d{1,3}(?:\s?[,–−-]\s?\d{1,3})*"
# What a person who copies a sentence leaves out. The exponent in 10^6 is not among it.
_CITATION = re.compile(
    rf"""(?<!\b10)\^[^\s^]+(?:(?<=[,–-])\s\^[^\s^]+)* | (?<!\b10)[⁰¹²³⁴-⁹]+
    | \[{_NUMBERS}\] | \({_NUMBERS}\) | (?<=[a-z)][.,;]){_NUMBERS}(?=\s)
    | \((?:[A-Z][^()\d]{{1,80}}\s(?:19|20)\d\d[a-z]?[;,]?\s?)+\)""",
    re.VERBOSE,
)
# A quote may not start after one of these, nor stop before one of the endings.
_NEGATING_START = re.compile(r"\b(non|un|in|im|dis|anti)[-‐‑\u00ad]\s*$", re.IGNORECASE)
_NEGATING_ENDS = ("not", "less")
_APOSTROPHES = ("'t", "’t")


class Spot(NamedTuple):
    """A word, by its page and its place there, both from 0."""

    page: int
    word: int


class Anchor(NamedTuple):
    spots: tuple[Spot, ...]

    @property
    def page(self) -> int:
        """Where it starts, from 1."""
        return self.spots[0].page + 1


def rectangles(pages: Sequence[Page], spots: Iterable[Spot]) -> list[tuple[int, Box]]:
    """One for each line that the words touch, with its page from 0."""
    found: list[tuple[int, Box]] = []
    follows = None
    for spot in spots:
        word = pages[spot.page].words[spot.word]
        box = found.pop()[1].united(word.box) if spot == follows else word.box
        found.append((spot.page, box))
        follows = None if word.after in (LINE_END, BLOCK_END) else Spot(spot.page, spot.word + 1)
    return found


class Finder:
    """Every word of a quote must be there, in order. Only typesetting may come between them."""

    def __init__(self, pages: Sequence[Page]) -> None:
        self._layout = Layout(pages)
        # These four have an element for each token of the report.
        self._keys: list[str] = []
        self._spots: list[Spot] = []
        self._lines: list[Line] = []
        self._gaps: list[str] = []  # the characters just before it
        self._first_token: dict[Line, int] = {}
        self._after_citation: dict[int, int] = {}
        self._continuations: dict[Line, list[int]] = {}
        for number, page in enumerate(pages):
            self._add(number, page)

    def _add(self, number: int, page: Page) -> None:
        pieces = [word.shown + word.after for word in page.words]
        text, word_ends = "".join(pieces), list(accumulate(map(len, pieces)))
        line_of = [line for line in self._layout.lines[number] for _ in line.words]
        base, starts, end = len(self._keys), [], 0
        for token in tokens(text):
            word = bisect_right(word_ends, token.start)
            self._first_token.setdefault(line_of[word], len(self._keys))
            self._keys.append(token.key)
            self._spots.append(Spot(number, word))
            self._lines.append(line_of[word])
            self._gaps.append(text[end : token.start] if end else " ")
            starts.append(token.start)
            end = token.end
        for mark in _CITATION.finditer(text):
            first, after = (base + bisect_left(starts, edge) for edge in mark.span())
            if after > first:
                self._after_citation[first] = after

    def find(self, quote: str, page: int | None = None) -> Anchor | None:
        """Of several places, the one nearest to the page that was cited."""
        return min(
            self.find_all(quote), key=lambda each: abs(each.page - (page or 1)), default=None
        )

    def find_all(self, quote: str) -> Iterator[Anchor]:
        wanted = key_of(quote)
        for start, key in enumerate(self._keys if wanted else ()):
            fits = key[0] == wanted[0] and not self._follows_negation(start)
            if fits and (path := self._match(start, wanted)):
                yield Anchor(self._words_of(path))

    def _follows_negation(self, at: int) -> bool:
        return at > 0 and bool(_NEGATING_START.match(self._keys[at - 1] + self._gaps[at]))

    def _match(self, start: int, wanted: str) -> list[int] | None:
        """The tokens that spell `wanted`. A state is a token and how much is spelt before it."""
        came_from: dict[tuple[int, int], tuple[int, int] | None] = {(start, 0): None}
        open_states = [(start, 0)]
        while open_states:
            at, spelt = state = open_states.pop()
            key = self._keys[at]
            if len(key) >= len(wanted) - spelt:
                if key.startswith(wanted[spelt:]) and self._may_end(at, len(wanted) - spelt):
                    path = [state]
                    while earlier := came_from[path[-1]]:
                        path.append(earlier)
                    return [token for token, _ in reversed(path)]
            elif wanted.startswith(key, spelt):
                for following in reversed(self._next_tokens(at)):
                    if (step := (following, spelt + len(key))) not in came_from:
                        came_from[step] = state
                        open_states.append(step)
        return None

    def _may_end(self, at: int, used: int) -> bool:
        rest = self._keys[at][used:]
        if not rest and at + 1 < len(self._keys):
            gap, following = self._gaps[at + 1], self._keys[at + 1]
            if gap + following in _APOSTROPHES:
                return False
            rest = following if gap.startswith(("-", "‐", "\u00ad")) else ""
        return not rest.startswith(_NEGATING_ENDS)

    def _next_tokens(self, at: int) -> list[int]:
        """What may follow a token, the plain next one first."""
        found: list[int] = []
        ends = [at]  # of what is read or passed over
        for end in ends:
            for following in self._directly_after(end):
                if following not in found:
                    found.append(following)
                    if following in self._after_citation:
                        ends.append(self._after_citation[following] - 1)
        return found

    def _directly_after(self, at: int) -> list[int]:
        line, following, count = self._lines[at], at + 1, len(self._keys)
        if following < count and self._lines[following] is line:
            return [following]
        if line not in self._continuations:
            in_file = [following]
            while in_file[-1] < count and self._lines[in_file[-1]].furniture:
                in_file.append(in_file[-1] + 1)
            on_paper = (self._first_token.get(each) for each in self._layout.continuations(line))
            self._continuations[line] = [
                token
                for token in (in_file[0], in_file[-1], *on_paper)
                if token is not None and token < count
            ]
        return self._continuations[line]

    def _words_of(self, path: Sequence[int]) -> tuple[Spot, ...]:
        """With the signs and citation marks between them, so that a line is lit in one piece."""
        spots = [self._spots[path[0]]]
        for before, at in pairwise(path):
            page, word = self._spots[at]
            same_line = self._lines[before] is self._lines[at]
            first = self._spots[before].word + 1 if same_line else word
            spots += [Spot(page, each) for each in range(first, word + 1)]
        return tuple(spots)
