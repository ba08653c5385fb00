"""Keyword groups that mark an exclusion as worth a second reading."""

from collections import Counter
from collections.abc import Mapping, Sequence
from math import prod
from time import thread_time
from typing import NamedTuple

import regex

from srdesk.engine.errors import UserError
from srdesk.engine.model import Citation
from srdesk.engine.progress import Progress
from srdesk.engine.store import Review, read_records

Groups = Mapping[str, Sequence[str]]

# A sound pattern takes microseconds. One that is slow on every record also runs out of time.
_SECONDS_PER_SEARCH = 1.0
_SECONDS_EARNED_PER_CHARACTER = 2e-6
# Compiling writes out every least count, as in (a{999}){999}, and no timeout covers that.
_MOST_REPEATS = 100_000
_LEAST_COUNT = regex.compile(r"\{0*([1-9]\d{0,9})")
_WORD_START, _GAP, _ANY_LETTERS = r"\b", r"[\s\-‐-―]+", r"\w*"
# Scripts that are written without spaces have no word starts.
_STARTS_A_WORD = regex.compile(r"(?![\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}])\w")


def pattern_for(words: str) -> str:
    """Matches from the start of a word, with any ending. Spaces match hyphens, and * letters."""
    parts = regex.split(r"[\s-]+", words.strip(' "“”*$-'))
    body = _GAP.join(
        _ANY_LETTERS.join(regex.escape(piece) for piece in regex.split(r"\*+", part))
        for part in parts
    )
    anywhere = words.startswith("*") or not _STARTS_A_WORD.match(parts[0])
    return body if anywhere else _WORD_START + body


def words_behind(pattern: str) -> str:
    """What `pattern_for` made this pattern from, or nothing if it did not."""
    body = pattern.removeprefix(_WORD_START).replace(_GAP, " ").replace(_ANY_LETTERS, "*")
    words = regex.sub(r"\\(.)", r"\1", body)
    return words if pattern_for(words) == pattern else ""


class NearMiss:
    def __init__(self, groups: Groups) -> None:
        self._groups = {
            name: [_compile(name, pattern) for pattern in patterns]
            for name, patterns in groups.items()
            if patterns
        }
        self._overdrawn: dict[str, float] = {}  # seconds, by pattern

    def __len__(self) -> int:
        return len(self._groups)

    def matches(self, citation: Citation) -> bool:
        """Whether the title, abstract or keywords match a pattern of every group."""
        text = _searched_text(citation)
        return bool(self) and all(self._group_matches(name, text) for name in self._groups)

    def matching_groups(self, citation: Citation) -> list[str]:
        text = _searched_text(citation)
        return [name for name in self._groups if self._group_matches(name, text)]

    def _group_matches(self, name: str, text: str) -> bool:
        return any(self._search(name, pattern, text) for pattern in self._groups[name])

    def _search(self, group: str, pattern: regex.Pattern[str], text: str) -> bool:
        started = thread_time()
        try:
            found = pattern.search(text, timeout=_SECONDS_PER_SEARCH)
        except TimeoutError:
            raise _too_slow(group, pattern.pattern) from None
        over = thread_time() - started - len(text) * _SECONDS_EARNED_PER_CHARACTER
        total = self._overdrawn[pattern.pattern] = self._overdrawn.get(pattern.pattern, 0) + over
        if total > _SECONDS_PER_SEARCH:
            raise _too_slow(group, pattern.pattern)
        return found is not None


class Matches(NamedTuple):
    records: int
    by_group: Counter[str]
    in_every_group: int


def count_matches(review: Review, groups: Groups, progress: Progress) -> Matches:
    ledger, near_miss = review.ledger(), NearMiss(groups)
    total, by_group, in_every_group = len(ledger.catalogue.records), Counter[str](), 0
    records = read_records(review, ledger) if near_miss else ()
    for record in progress.over("Counting matches", records, total):
        matching = near_miss.matching_groups(record.citation)
        by_group.update(matching)
        in_every_group += len(matching) == len(near_miss)
    return Matches(total, by_group, in_every_group)


def _searched_text(citation: Citation) -> str:
    return "\n".join((citation.title, citation.abstract, *citation.keywords))


def _refusal(group: str, pattern: str, fault: str) -> UserError:
    return UserError(f"Recheck word group “{group}”: the pattern “{pattern[:80]}” {fault}")


def _too_slow(group: str, pattern: str) -> UserError:
    advice = "Simplify it, for example by removing a repeat inside a repeat."
    return _refusal(group, pattern, f"takes too long to search for. {advice}")


def _compile(group: str, pattern: str) -> regex.Pattern[str]:
    if prod(map(int, _LEAST_COUNT.findall(pattern))) > _MOST_REPEATS:
        raise _too_slow(group, pattern)
    try:
        return regex.compile(pattern, regex.IGNORECASE)
    # The library raises the built-in ones for deep nesting and for flags that clash.
    except (regex.error, RecursionError, OverflowError, ValueError, KeyError) as error:
        fault = f"is not a valid regular expression ({error}). Correct it or remove it."
        raise _refusal(group, pattern, fault) from None
