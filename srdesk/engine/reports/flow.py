"""The PRISMA 2020 flow. Each box holds its records, so a count can always be traced."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from srdesk.engine.model import FT, TA, ImportKind, Rounds
from srdesk.engine.screening import Status, Tally
from srdesk.engine.store import Review, source_ranges

# PRISMA gives everything else a column of its own, "other methods".
SEARCHED_KINDS: tuple[ImportKind, ...] = ("database", "register")


class Origin(NamedTuple):
    """A database or another place where records were found, over all its imports."""

    name: str
    kind: ImportKind
    identified: int
    records: tuple[int, ...]


@dataclass(frozen=True)
class Column:
    origins: tuple[Origin, ...]
    records: tuple[int, ...]
    with_duplicates: tuple[int, ...]  # the records that took in this column's duplicates
    screening: Tally
    full_text: Tally | None
    ongoing: tuple[int, ...]  # the reports of studies without results, which count as eligible
    found_before: int = 0  # rows that repeat a record of an earlier round
    earlier_records: tuple[int, ...] = ()  # the records that those rows repeat

    @property
    def identified(self) -> int:
        return sum(origin.identified for origin in self.origins)

    @property
    def duplicates(self) -> int:
        return self.identified - len(self.records) - self.found_before

    @property
    def included(self) -> list[int]:
        """The reports of included studies."""
        eligible = self.full_text.having("include") if self.full_text else ()
        return sorted(set(eligible).difference(self.ongoing))


@dataclass(frozen=True)
class Flow:
    whole: Column
    searched: Column  # databases and registers
    other: Column | None  # records that no database or register gave


def read_flow(review: Review, status: Status, rounds: Rounds | None = None) -> Flow:
    """Of the current one among `rounds`, or else of all searches together."""
    ledger, tallies = status.ledger, {each.stage: each.tally for each in status.up_to}
    record_of = ledger.catalogue.record_of
    found: dict[tuple[str, ImportKind], list[int]] = {}
    ranges = source_ranges(review)
    ongoing = {record for study in status.ongoing for record in study} if FT in tallies else set()
    for key, each in ledger.imports.items():
        if rounds and rounds.of_import(key) < rounds.current.number:
            continue
        found.setdefault((each.search.database, each.search.kind), []).extend(
            record_of[source] for source in ranges.get(key, ()) if source in record_of
        )

    def column(kinds: Iterable[ImportKind], taken: frozenset[int] = frozenset()) -> Column:
        chosen = {place: hits for place, hits in found.items() if place[1] in kinds}
        seen = Counter(record for hits in chosen.values() for record in hits)
        earlier = {r: seen.pop(r) for r in sorted(seen) if not rounds.is_new(r)} if rounds else {}
        records = tuple(sorted(seen.keys() - taken))
        return Column(
            origins=tuple(
                Origin(*place, len(hits), tuple(sorted(set(hits))))
                for place, hits in chosen.items()
            ),
            records=records,
            with_duplicates=tuple(sorted(r for r, n in seen.items() if n > 1 or r in taken)),
            screening=tallies[TA].among(records),
            full_text=tallies[FT].among(records) if FT in tallies else None,
            ongoing=tuple(sorted(ongoing.intersection(records))),
            found_before=sum(earlier.values()),
            earlier_records=tuple(earlier),
        )

    kinds = {kind for _, kind in found}
    whole = column(kinds)
    if not (other_kinds := kinds.difference(SEARCHED_KINDS)):
        return Flow(whole, whole, None)
    searched = column(SEARCHED_KINDS)
    return Flow(whole, searched, column(other_kinds, taken=frozenset(searched.records)))
