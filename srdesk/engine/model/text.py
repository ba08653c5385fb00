"""Ways of comparing and counting text that several rules share."""

import re
import unicodedata

_NOT_ALPHANUMERIC = re.compile(r"[\W_]+")


def letters(text: str) -> str:
    """Only the letters and digits, without case or accents."""
    return _NOT_ALPHANUMERIC.sub("", unicodedata.normalize("NFKD", text).casefold())


def same_person(one: str, other: str) -> bool:
    """Names are compared without case and spacing, however a keyboard composed their accents."""
    return one == other or _name_key(one) == _name_key(other)


def _name_key(name: str) -> list[str]:
    return unicodedata.normalize("NFKC", name).casefold().split()


def locate(text: str, quote: str) -> tuple[int, int] | None:
    """Where a quote starts and ends, whatever its case, spacing and punctuation."""
    if (start := text.find(quote)) >= 0:
        return (start, start + len(quote)) if quote else None
    pieces = [letters(character) for character in text]
    places = [place for place, piece in enumerate(pieces) for _ in piece]
    wanted = letters(quote)
    start = "".join(pieces).find(wanted) if wanted else -1
    return (places[start], places[start + len(wanted) - 1] + 1) if start >= 0 else None


def counted(number: int, noun: str, plural: str = "") -> str:
    """'1 record', '2,008 records'."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def percent(share: float) -> str:
    """To one decimal, but 100% only if it is all."""
    return f"{share if share == 1 else min(share, 0.999):.1%}"


def p_value_text(p: float) -> str:
    return "p < 0.001" if p < 0.001 else f"p = {p:.3f}"


def says_something(quote: str) -> bool:
    """One letter or digit of an alphabet is found in any text."""
    return len(letters(quote).encode()) > 2 or len(letters(quote)) > 1
