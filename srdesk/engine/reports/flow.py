"""The PRISMA 2020 flow. Each box holds its records, so a count can always be traced."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from srdesk.engine.model import FT, TA, ImportKind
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

    @property
    def identified(self) -> int:
        return sum(origin.identified for origin in self.origins)

    @property
    def duplicates(self) -> int:
        return self.identified - len(self.records)


@dataclass(frozen=True)
class Flow:
    whole: Column
    searched: Column  # databases and registers
    other: Column | None  # records that no database or register gave


def read_flow(review: Review, status: Status) -> Flow:
    ledger, tallies = status.ledger, {each.stage: each.tally for each in status.up_to}
    record_of = ledger.catalogue.record_of
    found: dict[tuple[str, ImportKind], list[int]] = {}
    ranges = source_ranges(review)
    for key, each in ledger.imports.items():
        found.setdefault((each.search.database, each.search.kind), []).extend(
            record_of[source] for source in ranges.get(key, ()) if source in record_of
        )

    def column(kinds: Iterable[ImportKind], taken: frozenset[int] = frozenset()) -> Column:
        chosen = {place: hits for place, hits in found.items() if place[1] in kinds}
        seen = Counter(record for hits in chosen.values() for record in hits)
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
        )

    kinds = {kind for _, kind in found}
    whole = column(kinds)
    if not (other_kinds := kinds.difference(SEARCHED_KINDS)):
        return Flow(whole, whole, None)
    searched = column(SEARCHED_KINDS)
    return Flow(whole, searched, column(other_kinds, taken=frozenset(searched.records)))
