"""Page numbers, which every database writes and damages in its own way."""

import re
from typing import NamedTuple

_PAGE = re.compile(r"\b([a-z]{0,3})0*([0-9]{1,9})([a-z]?)|\b([ivxl]+)\b")
# Some indexes give a length, as in "7 pp".
_LENGTH = re.compile(r"[0-9]+ ?p(?:p|ages)?\W*")
# Ovid cuts "Suppl 3:S15-25" to "Suppl-25".
_FIRST_LOST = re.compile(r"[a-z]+-[0-9]+")
_ARTICLE_NUMBER = re.compile(r"[a-z]{1,2}[0-9]{4,}|[0-9]{6,}")


class Pages(NamedTuple):
    first: str  # without the letters that databases keep or drop at will; empty if lost
    last: str
    section: str  # those letters, as in S12 or 100A
    article_number: bool = False

    @property
    def length(self) -> int:
        """In pages, or 0 if it cannot be told."""
        if self.article_number or not (self.first.isdigit() and self.last.isdigit()):
            return 0
        return max(int(self.last) - int(self.first) + 1, 0)

    @property
    def from_one(self) -> bool:
        """Online journals, proceedings and early versions number every paper from page 1."""
        return self.first == "1" and not self.section


def is_article_number(text: str) -> bool:
    return bool(_ARTICLE_NUMBER.fullmatch(text))


def parse_pages(text: str) -> Pages | None:
    """Of case-folded text. What follows the range, such as "; discussion 12", is ignored."""
    text = text.partition(";")[0].strip()
    found = [] if _LENGTH.fullmatch(text) else _PAGE.findall(text)
    if not found:
        return None
    first, last = (number or roman for _, number, _, roman in (found[0], found[-1]))
    if _FIRST_LOST.fullmatch(text):
        return Pages("", last, "")
    if first.isdigit() and last.isdigit() and len(last) < len(first):
        last = first[: -len(last)] + last  # 1049-58
    section = (found[0][0] + found[0][2]).strip("p")
    return Pages(first, last, section, first == last and is_article_number(text.partition("-")[0]))


def same_start(a: Pages | None, b: Pages | None) -> bool:
    if not a or not b:
        return False
    same_section = a.section == b.section or not (a.section and b.section)
    return bool(a.first) and a.first == b.first and same_section


def same_end(a: Pages, b: Pages) -> bool:
    """A damaged range may keep only the last digits of its end."""
    return any(
        one.first != one.last and other.last.endswith(one.last) for one, other in ((a, b), (b, a))
    )


def overlap(a: Pages, b: Pages) -> bool:
    if not (a.length and b.length) or a.section != b.section:
        return False
    return int(a.first) <= int(b.last) and int(b.first) <= int(a.last)
