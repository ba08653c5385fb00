"""The grid of records by criteria, and the order that its sums give."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

from srdesk.engine.model import (
    CriteriaJudged,
    CriteriaLeftOut,
    Judgement,
    Ledger,
    Question,
    QuestionsConfirmed,
)
from srdesk.engine.store import Review


@dataclass(frozen=True)
class Grid:
    questions: tuple[Question, ...] = ()
    # For every record, in import order, its judgements by question key.
    cells: Mapping[int, Mapping[str, Judgement]] = field(default_factory=dict)
    left_out: frozenset[str] = frozenset()
    reworded: bool = False  # the questions changed once judgements could be seen
    models: tuple[str, ...] = ()

    @cached_property
    def counted(self) -> tuple[Question, ...]:
        return tuple(each for each in self.questions if each.key not in self.left_out)

    @property
    def post_hoc(self) -> bool:
        return self.reworded or self.counted != self.questions

    @cached_property
    def scores(self) -> dict[int, int]:
        """A record has one once every counted question is judged: a gap is never taken for 0."""
        keys = [each.key for each in self.counted]
        wanted = set(keys)
        return {
            record: sum(cells[key].point for key in keys)
            for record, cells in self.cells.items()
            if wanted <= cells.keys()
        }

    @cached_property
    def order(self) -> list[int]:
        """The sort is stable, so ties stay in import order."""
        return sorted(self.scores, key=self.scores.__getitem__, reverse=True)

    @cached_property
    def unjudged(self) -> dict[tuple[Question, ...], list[int]]:
        """The records that lack a judgement, by the questions that are open for them."""
        question_of = {each.key: each for each in self.questions}
        by_keys: dict[tuple[str, ...], list[int]] = {}
        for record, cells in self.cells.items():
            if keys := tuple(key for key in question_of if key not in cells):
                by_keys.setdefault(keys, []).append(record)
        return {tuple(map(question_of.__getitem__, keys)): each for keys, each in by_keys.items()}

    def cell(self, record: int, question: Question) -> Judgement | None:
        return self.cells[record].get(question.key)

    def marked_down(self, question: Question) -> list[int]:
        key = question.key
        return [r for r, cells in self.cells.items() if key in cells and cells[key].point < 0]


def read_grid(review: Review, ledger: Ledger) -> Grid:
    kinds = (QuestionsConfirmed, CriteriaJudged, CriteriaLeftOut)
    entries = [ledger.log.by_kind.get(kind.KIND) for kind in kinds]
    return review.remembered("criterion grid", (entries, ledger.catalogue), lambda: _grid(ledger))


def _grid(ledger: Ledger) -> Grid:
    confirmed = ledger.log.latest(QuestionsConfirmed)
    if confirmed is None:
        return Grid()
    sources_of, record_of = ledger.catalogue.sources_of, ledger.catalogue.record_of
    in_import_order = sorted(sources_of, key=lambda record: sources_of[record][0])
    cells: dict[int, dict[str, Judgement]] = {record: {} for record in in_import_order}
    answers = ledger.log.facts(CriteriaJudged)
    for answer in answers:
        keys = [each.key for each in answer.questions]
        for source, judgements in answer.by_source.items():
            if source in record_of:
                # The earliest judgement stands, so nobody reruns for a nicer one.
                own = cells[record_of[source]]
                cells[record_of[source]] = {**dict(zip(keys, judgements, strict=True)), **own}
    asked = {each.key for each in confirmed.questions}
    choice = ledger.log.latest(CriteriaLeftOut)
    # After an edit, what was left out may be all that remains.
    left_out = choice.keys & asked if choice and asked - choice.keys else frozenset()
    return Grid(
        confirmed.questions,
        cells,
        left_out,
        reworded=bool(answers) and {each.key for each in answers[0].questions} != asked,
        models=tuple(dict.fromkeys(answer.model for answer in answers)),
    )


def record_scores(review: Review, ledger: Ledger) -> Mapping[int, int]:
    """The criterion score of each record that has one."""
    return read_grid(review, ledger).scores
