"""Seeded samples that come out the same on every machine and version of Python."""

from collections.abc import Iterable, Sequence
from hashlib import blake2b


def shuffled(records: Iterable[int], seed: str) -> list[int]:
    """A record's place depends only on itself, so adding others reorders nothing."""
    return sorted(
        records, key=lambda record: blake2b(f"{seed}/{record}".encode(), digest_size=8).digest()
    )


def spread_sample(records: Sequence[int], size: int, seed: str) -> list[int]:
    """One record at random from each of `size` equal stretches, so every import is touched."""
    if len(records) <= size:
        return list(records)
    edges = [len(records) * step // size for step in range(size + 1)]
    return [shuffled(records[edges[step] : edges[step + 1]], seed)[0] for step in range(size)]
