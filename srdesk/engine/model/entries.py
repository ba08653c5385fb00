"""The ledger's small entries: what was imported, confirmed, drawn and approved."""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar

from pydantic import BaseModel, ConfigDict


class Value(BaseModel):
    """A frozen value that is checked when read from JSON."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True, allow_inf_nan=False)


# Every kind of entry whose module is loaded, by the name that it has in review files.
ENTRY_KINDS: dict[str, type["Fact"]] = {}


class Fact(Value):
    """A kind of entry. KIND and the fields are the file format: add only fields with defaults."""

    KIND: ClassVar[str]
    IN_PACKETS: ClassVar[bool] = False  # whether a colleague may add one to a packet

    @classmethod
    def __pydantic_init_subclass__(cls, **options: object) -> None:
        if (taken := ENTRY_KINDS.setdefault(cls.KIND, cls)) is not cls:
            raise TypeError(f"{cls.__name__} repeats the kind “{cls.KIND}” of {taken.__name__}")


F = TypeVar("F", bound=Fact)
T = TypeVar("T")


class Entry(NamedTuple):
    id: int
    at: str  # ISO 8601, UTC
    actor: str
    kind: str
    detail: str  # the fact as JSON


@dataclass(frozen=True)
class Logged(Generic[F]):
    """A fact with its place in the ledger, its time and who stated it."""

    entry: Entry
    fact_type: type[F]

    @cached_property
    def fact(self) -> F:
        return self.fact_type.model_validate_json(self.entry.detail)


@dataclass(frozen=True)
class Log:
    """Every fact of a review, decoded when first asked for."""

    by_kind: Mapping[str, tuple[Entry, ...]] = field(default_factory=dict)
    _decoded: dict[int, Logged[Any]] = field(default_factory=dict, compare=False, repr=False)
    _derived: dict[object, tuple[object, Any]] = field(
        default_factory=dict, compare=False, repr=False
    )

    def extended(self, entries: Iterable[Entry]) -> "Log":
        added: dict[str, list[Entry]] = {}
        for entry in entries:
            added.setdefault(entry.kind, []).append(entry)
        if not added:
            return self
        grown = {kind: (*self.by_kind.get(kind, ()), *new) for kind, new in added.items()}
        return Log({**self.by_kind, **grown}, dict(self._decoded), self._derived)

    def logged(self, fact_type: type[F]) -> list[Logged[F]]:
        """Oldest first."""
        return [
            self._decoded.get(entry.id)
            or self._decoded.setdefault(entry.id, Logged(entry, fact_type))
            for entry in self.by_kind.get(fact_type.KIND, ())
        ]

    def facts(self, fact_type: type[F]) -> list[F]:
        return [logged.fact for logged in self.logged(fact_type)]

    def derived(self, fact_type: type[F], compute: Callable[[Sequence[Logged[F]]], T]) -> T:
        """A module-level function's result on one kind, computed again only when that has grown."""
        entries, held = self.by_kind.get(fact_type.KIND), self._derived.get((fact_type, compute))
        if held is None or held[0] is not entries:
            held = self._derived[fact_type, compute] = (entries, compute(self.logged(fact_type)))
        result: T = held[1]
        return result

    def sources_named(self) -> list[set[int]]:
        """For each fact that hangs on some, those in its field `source` or `sources`."""
        entries = (each for own in self.by_kind.values() for each in own)
        facts = (json.loads(each.detail) for each in entries if '"source' in each.detail)
        named = ((*fact.get("sources", ()), fact.get("source")) for fact in facts)
        return [{each for each in own if isinstance(each, int)} for own in named]

    def latest(self, fact_type: type[F]) -> F | None:
        logged = self.logged(fact_type)
        return logged[-1].fact if logged else None
