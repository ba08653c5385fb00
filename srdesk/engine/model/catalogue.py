"""Which sources make up which record, after every import, merge and split."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from math import inf
from typing import NamedTuple

from srdesk.engine.errors import UserError
from srdesk.engine.model.record import parse_id


class Placement(NamedTuple):
    """Puts a source into a record, or with None takes it out. A source's latest one stands."""

    source: int
    record: int | None
    why: str = ""  # why it matched; empty for the source that starts a record
    entry: int = 0


class Lineage(NamedTuple):
    """Some of a record's sources, and the records that their latest merge joined, by ID."""

    sources: frozenset[int]
    merged_at: int = 0
    parts: tuple["Lineage", ...] = ()


@dataclass(frozen=True)
class Catalogue:
    record_of: Mapping[int, int] = field(default_factory=dict)
    sources_of: Mapping[int, tuple[int, ...]] = field(default_factory=dict)
    # The first source of every ID ever issued, so that none is reused and aliases can be followed.
    founder: Mapping[int, int] = field(default_factory=dict)
    # By source, each entry that moved it, and the record that it left.
    moves: Mapping[int, tuple[tuple[int, int], ...]] = field(default_factory=dict)
    # By entry, the last source that it placed.
    last_placed: Mapping[int, int] = field(default_factory=dict)

    @cached_property
    def records(self) -> tuple[int, ...]:
        return tuple(sorted(self.sources_of))

    @cached_property
    def next_id(self) -> int:
        return max(self.founder, default=0) + 1

    @property
    def identified(self) -> int:
        return len(self.record_of)

    @property
    def duplicates(self) -> int:
        return len(self.record_of) - len(self.sources_of)

    def resolve(self, record: int) -> int | None:
        """The record that an ID stands for today: itself, the one it merged into, or none."""
        if record in self.sources_of:
            return record
        return self.record_of.get(self.founder.get(record, 0))

    def named(self, written_id: str) -> int | None:
        return self.resolve(parse_id(written_id) or 0)

    def required(self, written_id: str) -> int:
        if (record := self.named(written_id)) is None:
            raise UserError(f"This review has no record “{written_id[:40]}”. IDs look like R00012.")
        return record

    def resolve_all(self, records: Sequence[int]) -> tuple[int, ...]:
        resolved = (self.resolve(record) for record in records)
        return tuple(dict.fromkeys(record for record in resolved if record is not None))

    def records_of(self, sources: Iterable[int]) -> set[int]:
        return {self.record_of[source] for source in sources if source in self.record_of}

    def found_since(self, record: int, entry: int) -> bool:
        """Whether one of its sources was imported after this entry."""
        known = (source for at, source in self.last_placed.items() if at < entry)
        return self.sources_of[record][-1] > max(known, default=0)

    def lineage(self, record: int) -> Lineage | None:
        """None unless a person has moved one of its sources."""
        sources = self.sources_of[record]
        if not self.moves or self.moves.keys().isdisjoint(sources):
            return None
        return self._lineage(frozenset(sources), inf)

    def _lineage(self, sources: frozenset[int], before: float) -> Lineage:
        moved = {at for source in sources for at, _ in self.moves.get(source, ()) if at < before}
        for entry in sorted(moved, reverse=True):
            parts: dict[int, set[int]] = {}
            for source in sources:
                left = (record for at, record in self.moves.get(source, ()) if at >= entry)
                parts.setdefault(next(left, self.record_of[source]), set()).add(source)
            if len(parts) > 1:
                earlier = (self._lineage(frozenset(parts[each]), entry) for each in sorted(parts))
                return Lineage(sources, entry, tuple(earlier))
        return Lineage(sources)

    def placed(self, placements: Sequence[Placement]) -> tuple["Catalogue", set[int]]:
        """The catalogue after these placements, and the records that they touched."""
        if not placements:
            return self, set()
        record_of, sources_of = dict(self.record_of), dict(self.sources_of)
        founder, moves = dict(self.founder), dict(self.moves)
        members: dict[int, set[int]] = {}

        def members_of(record: int) -> set[int]:
            if record not in members:
                members[record] = set(sources_of.pop(record, ()))
            return members[record]

        for source, record, _, entry in placements:
            previous = record_of.pop(source, None)
            if previous is None and record is not None and record not in founder:
                # A new record of one source, as nearly all are, needs no set of members.
                record_of[source], sources_of[record], founder[record] = record, (source,), source
                continue
            if previous is not None:
                members_of(previous).discard(source)
            if record is None:
                continue
            if previous is not None:
                moves[source] = (*moves.get(source, ()), (entry, previous))
            members_of(record).add(source)
            record_of[source] = record
            founder.setdefault(record, source)
        sources_of.update((record, tuple(sorted(ids))) for record, ids in members.items() if ids)
        touched = members.keys() | (founder.keys() - self.founder.keys())
        last_placed = {**self.last_placed, **{each.entry: each.source for each in placements}}
        return Catalogue(record_of, sources_of, founder, moves, last_placed), touched
