"""Authors, however an export lists and spells them, as "Family, Given" or an organisation."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from srdesk.engine.records.values import plain

_ORGANISATION = re.compile(
    r"\b(?:group|consortium|collaborat\w+|committee|investigators|trialists|society|association"
    r"|organi[sz]ation|institut\w*|universi\w+|college|council|network|team|task force|ministry"
    r"|department|cent(?:er|re)s?|foundation|agency|administration|commission|academy|study|trial"
    r"|project|program(?:me)?|initiative|office|hospital|pharmaceuticals?|inc|ltd|llc|gmbh|panel"
    r"|corporation|federation|alliance|services?|health|research|national|international|nations"
    r"|staff|editors|of|for)\b",
    re.I,
)
_NOBODY = re.compile(
    r"\W*+(?:no authors?\b.*+|anon(?:ymous)?|et\.? al|others|n/?a|unknown)?\W*+", re.I
)
# Scopus adds an author's ID, and Zoological Record an e-mail address.
_ANNOTATION = re.compile(r" ?\((?:[0-9]+|[^()@]*@[^()]*|[Ee]ds?\.?|[Ee]ditor|[Aa]uthor)\)")
_SUFFIX = re.compile(r"(?:[Jj]r|[Ss]r|Ph\.?D|II|III|IV|[2-9](?:nd|rd|th))\.?")
_QUOTED_ITEM = re.compile(r"""'([^']*)'|"([^"]*)\"""")
_LINE_BREAK = re.compile(r"\n\s*+(?:and )?")  # Abstrackr starts each further line with "and"
_AND = re.compile(r",? (?:and|AND|&) ")
_PARTICLES = frozenset(
    {"al", "bin", "da", "de", "del", "della", "den", "der", "di", "dos", "du", "el", "la", "le"}
    | {"ten", "ter", "van", "von"}
)
_MOST_WORDS_IN_A_NAME = 5
# Chinese and Korean names are written whole, so commas or spaces between them make a list. Two
# with a space between are left alone: that is how a Japanese name is written.
_WHOLE_NAME = r"[\u3400-\u9fff\uac00-\ud7a3·]{2,5}"
_WHOLE_NAMES = re.compile(
    rf"{_WHOLE_NAME}(?:(?:[,，、]{_WHOLE_NAME})+|(?:,? {_WHOLE_NAME}){{2,}}),?"
)
# An East Asian name, or a Russian one that ends in its patronymic.
_FAMILY_FIRST = re.compile(r"[\u3040-\u9fff\uac00-\ud7a3 ]+|\S+ \S+ \S+(?:вич|вна|ична)")
_AFFILIATION_MARK = re.compile(r"\[[0-9, ]+\]")


def authors(values: Iterable[str]) -> tuple[str, ...]:
    """Each value is one name or a list. A trailing comma marks an organisation, as in RIS."""
    names = (_name(each) for value in values for each in _split(value))
    return tuple(name for name in names if name)


def listed_items(text: str) -> list[str] | None:
    """The items of "['a', 'b']", which is how Python tools write a list into a cell."""
    if text[:2] in ("['", '["') and text.endswith("]"):
        return [single or double for single, double in _QUOTED_ITEM.findall(text)]
    return None


def _split(value: str) -> Iterable[str]:
    if (items := listed_items(value)) is not None:
        return map(plain, items)
    text = plain(_LINE_BREAK.sub(";", value))
    if not text.isascii():
        text = _AFFILIATION_MARK.sub("", text).replace("；", ";")
        if _WHOLE_NAMES.fullmatch(text):
            return re.findall(_WHOLE_NAME, text)
    if "(" in text:
        text = _ANNOTATION.sub("", text)
    if ";" in text or "|" in text:
        return (each.strip() for each in re.split("[;|]", text))
    if text.endswith(",") and (text.count(",") == 1 or _ORGANISATION.search(text)):
        return (text,)
    return (name for part in _split_at_and(text) for name in _split_at_commas(part))


def _split_at_and(text: str) -> list[str]:
    parts = _AND.split(text)
    if len(parts) == 1:
        return parts
    people = [not _ORGANISATION.search(part) and (" " in part or "," in part) for part in parts]
    return parts if any(people) and (people[0] or len(parts) > 2 or "," in parts[-1]) else [text]


def _split_at_commas(text: str) -> Iterator[str]:
    parts: list[str] = []
    for part in filter(None, map(str.strip, text.split(","))):
        if parts and _SUFFIX.fullmatch(part) and not (len(parts) % 2 and part.isupper()):
            parts[-1] += f" {part}"
        else:
            parts.append(part)
    if len(parts) < 2:
        yield text if text.endswith(",") else "".join(parts)
    elif _are_whole_names(parts):
        yield from parts
    elif len(parts) == 2 or _ORGANISATION.search(parts[0]):
        yield ", ".join(parts)
    else:
        remaining = iter(parts)
        for family in remaining:
            given = "" if _ORGANISATION.search(family) else next(remaining, "")
            yield f"{family}, {given}"


def _are_whole_names(parts: list[str]) -> bool:
    """'Yang Z., Jiang B.' and 'Ann Lee, Bo Chen, Cy Ito', as against 'Yang, Z., Jiang, B.'."""
    words = [part.split() for part in parts]
    if len(words[0]) < 2 or any(all(map(_is_initials, each)) for each in words):
        return False
    if _is_initials(words[0][0]) or any(map(_is_initials, words[0][1:])):
        return len(words[1]) > 1
    return len(parts) > 2 and all(len(each) > 1 for each in words)


def _is_initials(word: str) -> bool:
    letters = word.replace(".", "").replace("-", "")
    return letters.isupper() and letters.isalpha() and (len(letters) <= 3 or word.count(".") > 1)


@lru_cache(maxsize=2**14)
def _name(text: str) -> str:
    if _NOBODY.fullmatch(text):
        return ""
    if text.endswith(","):
        return text.rstrip(", ")
    if "," in text:
        family, _, given = text.partition(",")
        return ", ".join(filter(None, (family.strip(), given.strip(", "))))
    words = text.split()
    suffix = [words.pop()] if len(words) > 2 and _SUFFIX.fullmatch(words[-1]) else []
    spelt_out = sum(not word.endswith(".") for word in words)
    if len(words) < 2 or spelt_out > _MOST_WORDS_IN_A_NAME or _ORGANISATION.search(text):
        return text
    family_words, given_words = _family_and_given(words)
    return f"{' '.join(family_words)}, {' '.join(given_words + suffix)}"


def _family_and_given(words: list[str]) -> tuple[list[str], list[str]]:
    if _FAMILY_FIRST.fullmatch(" ".join(words)):
        return words[:1], words[1:]
    initials = [_is_initials(word) for word in words]
    if initials[0] and "." in words[0]:  # S. Raj Paul
        cut = next((at for at, word in enumerate(words) if not word.endswith(".")), len(words) - 1)
        return words[cut:], words[:cut]
    # Four capitals are initials only beside a name that is not in capitals itself.
    if initials[-1] or (words[-1].isupper() and len(words[-1]) == 4 and not words[0].isupper()):
        cut = len(words) - 1
        while cut > 1 and initials[cut - 1] and (len(words[cut - 1]) == 1 or "." in words[cut - 1]):
            cut -= 1
        return words[:cut], words[cut:]  # van Dijk J. P.
    particles = (at for at in range(1, len(words)) if words[at].lower() in _PARTICLES)
    cut = next(particles, len(words) - 1)
    return words[cut:], words[:cut]  # Anna van Dijk
