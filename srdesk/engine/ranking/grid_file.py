"""The grid as a table for a spreadsheet."""

from collections.abc import Iterator
from pathlib import Path

from srdesk.engine.files import write_csv
from srdesk.engine.model import Ledger, format_id
from srdesk.engine.ranking.questions import confirmed_questions
from srdesk.engine.ranking.scores import read_grid
from srdesk.engine.store import Review, read_records


def write_grid(review: Review, ledger: Ledger, path: Path) -> None:
    """Every record, best first. Those without a score come last, with no rank."""
    confirmed_questions(ledger)
    grid = read_grid(review, ledger)
    header = [
        "rank",
        "id",
        "score (post hoc)" if grid.post_hoc else "score",
        "title",
        "year",
        "doi",
    ]
    for question in grid.questions:
        left_out = " (left out of the score)" * (question.key in grid.left_out)
        header += [f"{question.id}{left_out}: {question.question}", f"{question.id} quote"]

    def rows() -> Iterator[list[object]]:
        order = dict.fromkeys((*grid.order, *grid.cells))
        for rank, record in enumerate(read_records(review, ledger, order), 1):
            score, citation = grid.scores.get(record.id), record.citation
            row: list[object] = [None if score is None else rank, format_id(record.id), score]
            row += [citation.title, citation.year, citation.doi]
            for question in grid.questions:
                row += grid.cell(record.id, question) or (None, None)
            yield row

    write_csv(path, header, rows())
