"""The doubtful pairs that await a person, and the answers given so far. Pure."""

from collections.abc import Iterable
from itertools import product
from typing import NamedTuple

from srdesk.engine.model import (
    DuplicatesAnswered,
    DuplicatesAnswerUndone,
    Ledger,
    Logged,
    PairsDoubted,
)


class DoubtfulPair(NamedTuple):
    a: int  # today's record IDs, the lower first
    b: int
    why: str


def current_answers(ledger: Ledger) -> list[Logged[DuplicatesAnswered]]:
    """Those not undone, oldest first."""
    undone = {fact.entry for fact in ledger.log.facts(DuplicatesAnswerUndone)}
    return [each for each in ledger.log.logged(DuplicatesAnswered) if each.entry.id not in undone]


def kept_apart(ledger: Ledger) -> set[tuple[int, int]]:
    """Today's records that a person told apart or split, the lower ID first."""
    record_of = ledger.catalogue.record_of

    def records(sources: Iterable[int]) -> set[int]:
        return {record_of[source] for source in sources if source in record_of}

    return {
        (min(pair), max(pair))
        for each in current_answers(ledger)
        if each.fact.answer != "merge"
        for pair in product(records(each.fact.first_sources), records(each.fact.second_sources))
    }


def doubtful_pairs(ledger: Ledger) -> list[DoubtfulPair]:
    """In order of ID. Each counts as two records until a person answers."""
    record_of, apart = ledger.catalogue.record_of, kept_apart(ledger)
    waiting: dict[tuple[int, int], str] = {}
    for fact in ledger.log.facts(PairsDoubted):
        for one, other, why in fact.pairs:
            a, b = record_of.get(one), record_of.get(other)
            if a and b and a != b:
                waiting.setdefault((min(a, b), max(a, b)), why)
    return [DoubtfulPair(*pair, why) for pair, why in sorted(waiting.items()) if pair not in apart]
