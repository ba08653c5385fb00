"""Which sources make up which record, after every import, merge and split."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from srdesk.engine.model.record import parse_id


class Placement(NamedTuple):
    """Puts a source into a record, or with None takes it out. A source's latest one stands."""

    source: int
    record: int | None
    why: str = ""  # why it matched; empty for the source that starts a record
    entry: int = 0


@dataclass(frozen=True)
class Catalogue:
    record_of: Mapping[int, int] = field(default_factory=dict)
    sources_of: Mapping[int, tuple[int, ...]] = field(default_factory=dict)
    # The first source of every ID ever issued, so that none is reused and aliases can be followed.
    founder: Mapping[int, int] = field(default_factory=dict)
    # The entry at which a record last took over sources from another.
    merged_at: Mapping[int, int] = field(default_factory=dict)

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

    def resolve_all(self, records: Sequence[int]) -> tuple[int, ...]:
        resolved = (self.resolve(record) for record in records)
        return tuple(dict.fromkeys(record for record in resolved if record is not None))

    def placed(self, placements: Sequence[Placement]) -> tuple["Catalogue", set[int]]:
        """The catalogue after these placements, and the records that they touched."""
        if not placements:
            return self, set()
        record_of, sources_of = dict(self.record_of), dict(self.sources_of)
        founder, merged_at = dict(self.founder), dict(self.merged_at)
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
            if previous is not None and members_of(record):
                merged_at[record] = entry
            members_of(record).add(source)
            record_of[source] = record
            founder.setdefault(record, source)
        sources_of.update((record, tuple(sorted(ids))) for record, ids in members.items() if ids)
        touched = members.keys() | (founder.keys() - self.founder.keys())
        return Catalogue(record_of, sources_of, founder, merged_at), touched
