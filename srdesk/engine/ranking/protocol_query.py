"""What a protocol's text asks for, apart from what it rules out."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

Part = Literal["question", "wanted", "unwanted", "full text", "aside"]

_BULLET = re.compile(r"(?:[-*+•]|\d{1,2}[.)])\s+")
_HEADING = re.compile(r"#+\s*(.*)|([^:]{1,60}):")
# The first that fits a heading names the part under it.
_PARTS: tuple[tuple[Part, re.Pattern[str]], ...] = tuple(
    (part, re.compile(pattern, re.IGNORECASE))
    for part, pattern in dict[Part, str](
        {
            "aside": r"\bcodes?\b|decisions|unclear|without an abstract|not met|instructions"
            r"|limits|amendment|persona|boundary|seed",
            "full text": r"full.text",
            "unwanted": r"^(?!.*inclu).*(exclu|ineligib)",
            "question": r"question|objective",
        }
    ).items()
)
_LABEL = re.compile(r"([^:]{1,40}):\s*(\S.*)")
_NEGATIVE = re.compile(r"exclu|ineligib|\bnot count|unclear|^E\d", re.IGNORECASE)
_NO_CRITERIA = re.compile(r"definition|counts|core criteria", re.IGNORECASE)


class Statement(NamedTuple):
    part: Part
    label: str  # "Population"
    text: str
    criterion: bool  # an item of a list of criteria


def statements(text: str) -> Iterator[Statement]:
    """Each line of free Markdown, placed by the heading above it and the label before it."""
    section: Part = "wanted"
    lists_criteria = True
    for raw in text.splitlines():
        line = " ".join(raw.replace("**", "").split())
        bullet = _BULLET.match(line)
        if not bullet and (heading := _HEADING.fullmatch(line)):
            name = heading[1] or heading[2] or ""
            # A document's title says what it is about, and nothing of what follows.
            named = (part for part, pattern in _PARTS if pattern.search(name))
            section = "wanted" if _is_title(line, text) else next(named, "wanted")
            lists_criteria = not _NO_CRITERIA.search(name)
            continue
        line = line[bullet.end() :] if bullet else line
        label, said = found.groups() if (found := _LABEL.fullmatch(line)) else ("", line)
        part = section
        if section in ("wanted", "question") and _NEGATIVE.search(label):
            part = "unwanted" if label.casefold().startswith("exclu") else "aside"
        elif section == "wanted" and re.search(r"full.text", said, re.IGNORECASE):
            part = "full text"
        if said:
            yield Statement(part, label, said, lists_criteria and bullet is not None)


def _is_title(line: str, text: str) -> bool:
    return line.startswith("# ") and "\n## " in text


def wanted_words(text: str) -> str:
    """Lines about exclusion name the very things that the search is not for."""
    kept = ("question", "wanted", "full text")
    return " ".join(each.text for each in statements(text) if each.part in kept)
