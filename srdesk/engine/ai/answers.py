"""The checks that every answer passes, by whichever route it came."""

import json
import re
import unicodedata
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import regex

from srdesk.engine.ai.prompts import field_values
from srdesk.engine.ai.typeset_json import as_typed
from srdesk.engine.errors import UserError
from srdesk.engine.model import LABELS, Protocol, Verdict, says_something

# Models straighten quotation marks and dashes, and drop what cannot be seen.
_PLAIN = str.maketrans("‘’‚“”„‐‑‒–—−", "'''\"\"\"------", "\u00ad\u200b\u200c\u200d\u2060\ufeff")
_OBJECT_START = re.compile(r'\{\s*"')
_MOST_STARTS = 2000

# Scripts that are written without spaces have no inside of a word.
_SPACED = r"(?![\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Hangul}])[^\W_]"
_INSIDE_A_WORD = regex.compile(rf"(?<={_SPACED})(?={_SPACED})")


class Fault(Exception):
    """Why an item is discarded. The model is told this when it is asked again."""


def find_object(text: str, key: str) -> dict[str, Any] | None:
    """The last JSON object that has the key, whatever code fences and chatter surround it."""
    return _last_object(text, key) or _last_object(as_typed(text), key)


def _last_object(text: str, key: str) -> dict[str, Any] | None:
    decoder = json.JSONDecoder(strict=False)
    found, end = None, 0
    for _ in range(_MOST_STARTS):
        if not (start := _OBJECT_START.search(text, end)):
            break
        end = start.start() + 1
        with suppress(ValueError, RecursionError):
            candidate, after = decoder.raw_decode(text, start.start())
            if key in candidate:
                found, end = candidate, after
    return found


def text_in(entry: Mapping[str, Any], key: str) -> str:
    value = entry.get(key)
    if value is not None and not isinstance(value, str):
        raise Fault(f"“{key}” is not text")
    # JSON can spell half a character, which no file can hold.
    return (value or "").encode(errors="replace").decode().strip()


def _normalised(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).casefold().translate(_PLAIN).split())


def require_quote(quote: str, text: str) -> None:
    """It must be whole words of one of the record's fields."""
    if not says_something(quote):
        raise Fault("the quote is missing")
    wanted = _normalised(quote)
    if wanted not in _normalised(text):
        raise Fault("the quote is not in the text")
    if not any(_holds_whole(_normalised(value), wanted) for value in field_values(text)):
        raise Fault("the quote is not whole words of the record, without the field's name")


def _holds_whole(text: str, words: str) -> bool:
    start = -1
    while (start := text.find(words, start + 1)) >= 0:
        if not any(_INSIDE_A_WORD.match(text, edge) for edge in (start, start + len(words))):
            return True
    return False


def stated_verdict(entry: Mapping[str, Any], protocol: Protocol) -> Verdict:
    """Its label and code agree; its quote is still to be checked."""
    said, code = text_in(entry, "d").casefold(), text_in(entry, "code")
    label = next((each for each in LABELS if each == said), None)
    if label is None:
        raise Fault("“d” is not include, unclear or exclude")
    if not code:
        raise Fault("the code is missing")
    try:
        code = protocol.checked_code(label, code)
    except UserError as error:
        raise Fault(f"label and code disagree: {error}") from None
    return Verdict(label, code, text_in(entry, "why"), text_in(entry, "quote"))


def stated_likelihood(entry: Mapping[str, Any]) -> int | None:
    """A whole number from 0 to 100. Anything else gives none, and costs the answer nothing."""
    given = entry.get("p")
    if isinstance(given, str) and re.fullmatch(r"[0-9]{1,3}", given.strip()):
        given = int(given)
    if isinstance(given, bool) or not isinstance(given, int | float):
        return None
    return int(given) if given in range(101) else None


def abstract_verdict(entry: Mapping[str, Any], text: str, protocol: Protocol) -> Verdict:
    verdict = stated_verdict(entry, protocol)
    if verdict.quote or verdict.label == "exclude":
        require_quote(verdict.quote, text)
    return verdict
