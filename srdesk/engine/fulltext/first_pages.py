"""What a PDF's first pages say that it is: its own DOIs and the lines that may be its title."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from statistics import median
from typing import NamedTuple

from srdesk.engine.fulltext.page_layout import Line, page_lines
from srdesk.engine.model import Page, letters

_REFERENCES = re.compile(
    r"^\W*(?:\d+\W*)?(?:references?|bibliography|literatur(?:e cited)?|works cited|références"
    r"|referencias|related articles|citing articles)\W*$",
    re.IGNORECASE,
)
# A numbered entry of a reference list, or a notice about another publication.
_CITES = re.compile(
    r"^\W*\d{1,3}[.\])]\s+\w[^.]*\b[A-Z]{1,3}[.,]"
    r"|(?i:original (?:article|version)|(?:correction|erratum|corrigendum|comment|reply) (?:to|on))"
)
_DOI = re.compile(r"10\.\d{4,9}\s?/(?=(\s?\S+)(\s+\S+)?(\s+\S+)?)")
# The kind of article, which some journals set just like the title below it.
_KICKER = re.compile(r"(?:\w+ ){0,2}(?:article|research|paper|study|report|review)", re.IGNORECASE)
_LARGE = 1.15  # times the height of the page's body text
_TITLE_LINES, _TOP_LINES = 6, 25


class Front(NamedTuple):
    dois: list[list[str]]  # for each one found, its readings, since a line may break it
    titles: list[str]  # as letters
    text: str  # as letters


def read_front(pages: Sequence[Page]) -> list[Front]:
    """One for the first page, and one for the second in case the first is a cover."""
    fronts = []
    for page in pages[:2]:
        lines = page_lines(page)
        own = [*_before_references(lines)]
        fronts.append(Front([*_dois(own)], [*_titles(own)], letters(page.text)))
        if len(own) < len(lines):
            break
    return fronts


def _before_references(lines: Sequence[Line]) -> Iterator[Line]:
    for line in lines:
        if _REFERENCES.match(line.text):
            return
        yield line


def _dois(lines: Sequence[Line]) -> Iterator[list[str]]:
    for _, block in groupby(lines, lambda line: line.block):
        text = " ".join(line.text for line in block)
        for found in () if _CITES.search(text) else _DOI.finditer(text):
            parts = [found[0], *filter(None, found.groups())]
            joined = ("".join("".join(parts[:end]).split()) for end in range(len(parts), 1, -1))
            yield [each.lower().replace("–", "-").rstrip(".,;:)]") for each in joined]


def _titles(lines: Sequence[Line]) -> Iterator[str]:
    """Whole headings only: "Erratum to: X" and "X: a study protocol" are not X."""
    if not lines:
        return
    body = median(line.height for line in lines for _ in line.words)
    runs: list[list[Line]] = []
    for line in lines:
        last = runs[-1][-1] if runs else None
        alike = last and abs(last.height - line.height) <= 0.12 * line.height
        if last and alike and abs(line.box.top - last.box.bottom) < 1.2 * line.height:
            runs[-1].append(line)
        else:
            runs.append([line])
    texts = [" ".join(line.text for line in run) for run in runs]
    large = [place for place, run in enumerate(runs) if run[0].height >= _LARGE * body]
    for place in large:
        yield _key(texts[place])
        yield _key(" ".join(texts[place : place + 2]))  # with its subtitle
        if _KICKER.fullmatch(runs[place][0].text.strip()):
            yield _key(" ".join(line.text for line in runs[place][1:]))
    if not any(len(texts[place].split()) >= 5 for place in large):
        # A manuscript sets its title like all the rest.
        top = [line.text for line in lines[:_TOP_LINES]]
        for start in range(len(top)):
            for end in range(start + 1, min(start + _TITLE_LINES, len(top)) + 1):
                yield _key(" ".join(top[start:end]))


def _key(text: str) -> str:
    return letters(re.sub(r"^title\s*:|\s?\^\S+$", "", text, flags=re.IGNORECASE))
