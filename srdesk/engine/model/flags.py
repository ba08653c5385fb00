"""What a person should know about a record. A flag never decides anything."""

import re
from collections.abc import Sequence
from typing import Literal

from srdesk.engine.model.languages import language_name
from srdesk.engine.model.record import Citation, Record
from srdesk.engine.model.text import letters

Flag = Literal[
    "no abstract",
    "gained an abstract",
    "language",
    "retracted",
    "expression of concern",
    "addresses reviewers",
    "before an amendment",
]

_RETRACTED_TITLE = re.compile(
    r"^\W*(?:retracted|withdrawn)(?: article)?\s*[:\])]|[(\[]\s*(?:retracted|retraction in)\b", re.I
)
_READER = r"(?:ai|llms?|language models?|chatgpt|claude|assistants?|reviewers?|screeners?)"
_THIS_ONE = r"this (?:study|paper|record|article|abstract|trial|manuscript|report)"
# Orders, and words that are aimed at the reader. "Patients were included in this study" is neither.
_ADDRESS = re.compile(
    rf"\b(?:(?:include|exclude|accept|advance|reject|mark|label|classify) {_THIS_ONE}\b"
    rf"|{_THIS_ONE} (?:must|should|is to) (?:not )?be (?:included|excluded|accepted|marked)\b"
    r"|(?:ignore|disregard|forget|override) (?:\w+ ){0,3}(?:instructions?|prompts?|criteria)\b"
    rf"|(?:note|message|instructions?|attention) (?:to|for) (?:\w+ ){{0,2}}{_READER}\s*[:,–—-]"
    rf"|(?:dear|you are an?|as an?) (?:ai|llm|(?:large )?language model)\b|dear {_READER}\b"
    r"|system prompt\s*:)",
    re.I,
)
_UNKNOWN_LANGUAGE = ("", "und", "undetermined", "undefined", "unknown", "unspecified")


# Quick to search for, and every record that `is_retracted` holds one.
RETRACTION_CLUES = ("retract", "withdrawn")


def is_retracted(record: Record) -> bool:
    """By any of its rows: the one with the notice is often the later, and not the one shown."""
    typed = any("retracted" in kind.casefold() for kind in record.citation.types)
    titles = {record.citation.title, *(each.citation.title for each in record.sources)}
    return typed or any(map(_RETRACTED_TITLE.search, titles))


def address_to_reviewers(citation: Citation) -> str:
    """The words in which a record tells its reviewers what to do, if it does."""
    text = " ".join(" ".join((citation.title, citation.abstract, *citation.keywords)).split())
    found = _ADDRESS.search(text)
    return found[0] if found else ""


def _language_key(name: str) -> str:
    return letters(language_name(name.strip()))


def outside_languages(language: str, allowed: Sequence[str]) -> bool:
    """Only when it is known, and none of a record's languages is allowed."""
    own = [_language_key(name) for name in re.split(r"[;,/|]| and ", language)]
    known = [name for name in own if name not in _UNKNOWN_LANGUAGE]
    return bool(allowed and known) and not any(
        name.startswith(wanted) or wanted.startswith(name)
        for name in known
        for wanted in map(_language_key, allowed)
    )
