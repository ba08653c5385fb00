"""How alike two titles are. One changed word can make another study, so words are compared."""

import re
from enum import IntEnum
from itertools import product

from rapidfuzz.distance import OSA, Indel, LCSseq

from srdesk.engine.records.dedup.normalise import FILLERS, Profile

Words = tuple[str, ...]

_LEAST_SIMILARITY = 0.8
_LEAST_SHARED_BYTES = 12
_DISTINCTIVE_BYTES = 25  # in UTF-8, which weighs a Chinese character as three letters
_ORDINALS = (
    ("i", "one", "first"), ("ii", "two", "second"), ("iii", "three", "third"),
    ("iv", "four", "fourth"), ("v", "five", "fifth"), ("vi", "six", "sixth"),
    ("vii", "seven"), ("viii", "eight"), ("ix", "nine"), ("x", "ten"),
)  # fmt: skip
_AS_DIGITS = {name: str(number) for number, names in enumerate(_ORDINALS, 1) for name in names}
_PART = re.compile(r"\b(?:part|pt|teil|partie|parte) ?([0-9]+|[a-e])\b")


class Likeness(IntEnum):
    DIFFERENT = 0
    OTHER_PART = 1  # Part I and Part II
    REWORDED = 2  # much the same, but a word or a number differs
    SHORTENED = 3  # one lacks the other's beginning or end
    MISSPELT = 4
    SAME = 5


def distinctive(profile: Profile) -> bool:
    """Not the heading of a column or section, such as "Editorial" or "Poster abstracts"."""
    return len(profile.title.encode()) >= _DISTINCTIVE_BYTES and not profile.collection


def may_be_translations(a: Profile, b: Profile) -> bool:
    """Of one year and first author, and in two languages or put into English by an indexer."""
    if not (a.year and a.year == b.year and a.first_author and a.first_author == b.first_author):
        return False
    return a.foreign_title != b.foreign_title or a.translated_title or b.translated_title


def likeness(a: Profile, b: Profile) -> Likeness:
    if a.title and a.title == b.title:
        return Likeness.SAME
    # Most candidates end here, before their words are looked at.
    if not any(_close(*pair) for pair in product(a.titles, b.titles)):
        return Likeness.DIFFERENT
    return max(_of_words(*pair) for pair in product(a.title_words, b.title_words))


def _close(one: str, other: str) -> bool:
    return LCSseq.similarity(one, other) >= _LEAST_SIMILARITY * min(len(one), len(other))


def _of_words(one: Words, other: Words) -> Likeness:
    if "".join(one) == "".join(other):
        return Likeness.SAME
    one, other = (tuple(_AS_DIGITS.get(word, word) for word in each) for each in (one, other))
    parts = [_PART.findall(" ".join(each)) for each in (one, other)]
    if all(parts) and parts[0] != parts[1]:
        return Likeness.OTHER_PART
    short, long = sorted(("".join(one), "".join(other)), key=len)
    if parts[0] == parts[1]:
        changes = [change for change in _changes(one, other) if not _misspelt(*change)]
        if not changes:
            return Likeness.MISSPELT
        if _shortened(one, other) or _shortened(other, one):
            return Likeness.SHORTENED
    similar = Indel.normalized_similarity(short, long) >= _LEAST_SIMILARITY
    contained = short in long and len(short.encode()) >= _LEAST_SHARED_BYTES
    return Likeness.REWORDED if similar or contained else Likeness.DIFFERENT


def _changes(one: Words, other: Words) -> list[tuple[Words, Words]]:
    """The stretches of words between those that both titles have."""
    one, other = sorted((one, other))  # so that the result is the same either way round
    changes, at, other_at = [], 0, 0
    for start, other_start, size in LCSseq.editops(one, other).as_matching_blocks():
        if (start, other_start) != (at, other_at):
            changes.append((one[at:start], other[other_at:other_start]))
        at, other_at = start + size, other_start + size
    return changes


def _misspelt(one: Words, other: Words) -> bool:
    """Spacing, a dropped "the", or one slip in a word. Not at its start: "micro" is not "macro"."""
    if "".join(one) == "".join(other) or all(word in FILLERS for word in (*one, *other)):
        return True
    first, second = "".join(one), "".join(other)
    return (
        min(len(first), len(second)) > 4
        and first[:2] == second[:2]
        and re.findall("[0-9]", first) == re.findall("[0-9]", second)
        and OSA.distance(first, second) <= 1
    )


def _shortened(short: Words, long: Words) -> bool:
    """Cut off at any point, or without whole words at the start, such as a section's heading."""
    letters, full = "".join(short), "".join(long)
    if len(letters.encode()) < _LEAST_SHARED_BYTES or len(letters) >= len(full):
        return False
    if full.startswith(letters):
        # "Study 1" is not "Study 12" cut short, nor "Trial" "Trial 2".
        rest = full[len(letters) :]
        return len(rest) > 3 and not (letters[-1].isdigit() and rest[0].isdigit())
    return long[-len(short) :] == short and long[-len(short) - 1] != "non"
