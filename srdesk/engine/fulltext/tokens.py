"""Text as the pieces that carry its meaning: letters, whole numbers and a few signs.

Spaces, hyphens, quotation marks, accents and case are dropped, since typesetting changes them.
A number is closed on both sides, so that 40 is not found in 140, 4.0 or -40.
"""

import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

import regex

from srdesk.engine.model import letters

_OPENS = r"(?<![^\s(\[=<>≤≥:;,^])"
_TOKEN = regex.compile(
    rf"""(?P<number>(?:{_OPENS}[-‐‑‒–−])?(?:(?<![^-–−\s(=<>≤≥])[.·](?=\d))?\d+(?:[.,·]\d+)*)
    |(?P<raised>[⁰¹²³⁴-⁹]+)
    |(?P<sign>[<>]=|[<>≤≥⩽⩾＜＞%％+])
    |[\p{{Han}}\p{{Hiragana}}\p{{Katakana}}\p{{Thai}}\p{{No}}\p{{Nl}}]\p{{M}}*
    |(?:[\p{{L}}--[\p{{Han}}\p{{Hiragana}}\p{{Katakana}}\p{{Thai}}ʼʹˆˇ]]\p{{M}}*)+""",
    regex.VERBOSE | regex.V1,
)
_IN_NUMBERS = str.maketrans("‐‑‒–−·", "-----.")
_SIGNS = {"<=": "≤", "⩽": "≤", ">=": "≥", "⩾": "≥"}


class Token(NamedTuple):
    key: str
    start: int
    end: int


def tokens(text: str) -> Iterator[Token]:
    for match in _TOKEN.finditer(text):
        piece = match[0]
        if match.lastgroup is None:
            key = piece.lower() if piece.isascii() else letters(piece).replace("ı", "i")
        elif match.lastgroup == "sign":
            key = _SIGNS.get(piece) or unicodedata.normalize("NFKC", piece)
        else:
            key = f"({unicodedata.normalize('NFKC', piece.translate(_IN_NUMBERS))})"
        if key:
            yield Token(key, *match.span())


def key_of(text: str) -> str:
    return "".join(token.key for token in tokens(text))
