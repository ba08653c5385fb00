"""Ways of comparing and counting text that several rules share."""

import re
import unicodedata

_NOT_ALPHANUMERIC = re.compile(r"[\W_]+")


def letters(text: str) -> str:
    """Only the letters and digits, without case or accents."""
    return _NOT_ALPHANUMERIC.sub("", unicodedata.normalize("NFKD", text).casefold())


def counted(number: int, noun: str, plural: str = "") -> str:
    """'1 record', '2,008 records'."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"
