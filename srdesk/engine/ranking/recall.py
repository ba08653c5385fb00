"""How high the criterion score puts the studies that are known to be included."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from srdesk.engine.model import Question
from srdesk.engine.ranking.scores import Grid

CUTOFFS = (20, 50)


class Placed(NamedTuple):
    record: int
    rank: int | None  # from 1; None until it is judged
    against: tuple[Question, ...]
    not_stated: tuple[Question, ...]


@dataclass(frozen=True)
class Recall:
    known: tuple[Placed, ...]  # best first
    ranked: int
    provisional: bool  # records that are still to judge may come above these
    post_hoc: bool

    @property
    def ranks(self) -> list[int]:
        return [each.rank for each in self.known if each.rank]

    def found_within(self, cutoff: int) -> int:
        return sum(rank <= cutoff for rank in self.ranks)

    def at(self, cutoff: int) -> float | None:
        return self.found_within(cutoff) / len(self.known) if self.known else None


def recall_of(grid: Grid, known: Iterable[int]) -> Recall:
    rank_of = {record: rank for rank, record in enumerate(grid.order, 1)}

    def given(record: int, point: int) -> tuple[Question, ...]:
        cells = ((question, grid.cell(record, question)) for question in grid.counted)
        return tuple(question for question, cell in cells if cell and cell.point == point)

    placed = [
        Placed(record, rank_of.get(record), given(record, -1), given(record, 0))
        for record in set(known)
        if record in grid.cells
    ]
    placed.sort(key=lambda each: (each.rank is None, each.rank or each.record))
    return Recall(tuple(placed), len(rank_of), len(rank_of) < len(grid.cells), grid.post_hoc)
