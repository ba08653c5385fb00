"""What came of a look-up, as the window and the command line show it."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

NO_IDENTIFIER, NOT_LISTED, OTHER_WORK = "no_identifier", "not_listed", "other_work"
UNKNOWN = "unknown"
# What any look-up can end in, as the words after a number.
COMMON_RESULTS = {
    OTHER_WORK: "whose identifier leads to another title",
    NOT_LISTED: "not listed by the services",
    NO_IDENTIFIER: "without a DOI or PMID",
    UNKNOWN: "still unknown, because a request failed",
}


class Result(NamedTuple):
    record: int
    key: str
    note: str = ""


@dataclass(frozen=True)
class Summary:
    headline: str
    phrases: Mapping[str, str]  # by the key of each result that this look-up can end in
    results: Sequence[Result]  # one for each record
    troubles: Sequence[str] = ()
    told: Sequence[str] = ()  # the keys that the headline has covered
    for_a_person: Sequence[int] = ()  # records that want a look because of it

    @property
    def counts(self) -> dict[str, int]:
        counted = Counter(each.key for each in self.results)
        return {key: counted[key] for key in self.phrases}

    @property
    def complete(self) -> bool:
        return not self.counts[UNKNOWN]

    @property
    def message(self) -> str:
        rest = ((key, n) for key, n in self.counts.items() if n and key not in self.told)
        others = "; ".join(f"{n:,} {self.phrases[key]}" for key, n in rest)
        return f"{self.headline} The rest: {others}." if others else self.headline


def listed_under(service: str, other_title: str) -> str:
    return f"{service} has “{other_title[:200]}” under its identifier."
