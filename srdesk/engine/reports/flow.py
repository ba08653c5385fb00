"""The PRISMA 2020 flow. Each box holds its records, so a count can always be traced."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from srdesk.engine.model import FT, TA, ImportKind, Ledger, Stage
from srdesk.engine.store import Review, source_ranges

# Where a record ends up at one stage.
Fate = Literal["include", "unclear", "exclude", "pending", "unread", "sought", "not retrieved"]

# PRISMA gives everything else a column of its own, "other methods".
SEARCHED_KINDS: tuple[ImportKind, ...] = ("database", "register")


class Origin(NamedTuple):
    """A database or another place where records were found, over all its imports."""

    name: str
    kind: ImportKind
    identified: int
    records: tuple[int, ...]


@dataclass(frozen=True)
class Tally:
    """Some records at one stage, each under exactly one fate."""

    by_fate: Mapping[Fate, Sequence[int]]
    by_code: Mapping[str, Sequence[int]]  # the exclusions, in protocol order
    by_people: Sequence[int]
    by_automation: Sequence[int]

    def having(self, *fates: Fate) -> list[int]:
        return sorted(record for fate in fates for record in self.by_fate.get(fate, ()))

    def count(self, *fates: Fate) -> int:
        return sum(len(self.by_fate.get(fate, ())) for fate in fates)


JUDGED: tuple[Fate, ...] = ("include", "unclear", "exclude", "pending")
ADVANCED: tuple[Fate, ...] = ("include", "unclear")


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


def read_flow(
    review: Review,
    ledger: Ledger,
    fates: Mapping[Stage, Mapping[int, Fate]],
) -> Flow:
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
            screening=_tally(ledger, TA, records, fates[TA]),
            full_text=_tally(ledger, FT, records, fates[FT]) if FT in fates else None,
        )

    kinds = {kind for _, kind in found}
    whole = column(kinds)
    if not (other_kinds := kinds.difference(SEARCHED_KINDS)):
        return Flow(whole, whole, None)
    searched = column(SEARCHED_KINDS)
    return Flow(whole, searched, column(other_kinds, taken=frozenset(searched.records)))


def _tally(
    ledger: Ledger, stage: Stage, records: Iterable[int], fates: Mapping[int, Fate]
) -> Tally:
    by_fate: dict[Fate, list[int]] = {}
    for record in records:
        if record in fates:
            by_fate.setdefault(fates[record], []).append(record)
    protocol = ledger.protocol(stage)
    by_code: dict[str, list[int]] = {code.code: [] for code in protocol.codes} if protocol else {}
    by_people: list[int] = []
    by_automation: list[int] = []
    for record in by_fate.get("exclude", ()):
        if decision := ledger.outcome(record, stage).decision:
            by_code.setdefault(decision.code, []).append(record)
            (by_automation if decision.by_automation else by_people).append(record)
    return Tally(by_fate, by_code, by_people, by_automation)
