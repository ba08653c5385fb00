"""Keyword groups that mark an exclusion as worth a second reading."""

from collections.abc import Mapping, Sequence

import regex

from srdesk.engine.model.errors import UserError
from srdesk.engine.model.record import Citation

_SECONDS_PER_SEARCH = 1.0  # a sound pattern takes microseconds


class NearMiss:
    def __init__(self, groups: Mapping[str, Sequence[str]]) -> None:
        self._groups = {
            name: [_compile(name, pattern) for pattern in patterns]
            for name, patterns in groups.items()
            if patterns
        }

    def __bool__(self) -> bool:
        return bool(self._groups)

    def matches(self, citation: Citation) -> bool:
        """Whether the title, abstract or keywords match a pattern of every group."""
        text = _searched_text(citation)
        return bool(self) and all(self._group_matches(name, text) for name in self._groups)

    def matching_groups(self, citation: Citation) -> list[str]:
        text = _searched_text(citation)
        return [name for name in self._groups if self._group_matches(name, text)]

    def _group_matches(self, name: str, text: str) -> bool:
        for pattern in self._groups[name]:
            try:
                if pattern.search(text, timeout=_SECONDS_PER_SEARCH):
                    return True
            except TimeoutError:
                raise UserError(
                    f"qc.near_miss.{name}: the pattern “{pattern.pattern}” takes too long to "
                    "search for. Simplify it, for example by removing a repeat inside a repeat."
                ) from None
        return False


def _searched_text(citation: Citation) -> str:
    return "\n".join((citation.title, citation.abstract, *citation.keywords))


def _compile(group: str, pattern: str) -> regex.Pattern[str]:
    try:
        return regex.compile(pattern, regex.IGNORECASE)
    except (regex.error, RecursionError, OverflowError) as error:
        raise UserError(
            f"qc.near_miss.{group}: “{pattern}” is not a valid regular expression ({error}). "
            "Correct it or remove it."
        ) from None
