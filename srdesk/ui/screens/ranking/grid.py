"""Records by criteria, best first. A cell shows its quote lit in the abstract."""

from functools import partial

from PySide6.QtCore import QModelIndex
from PySide6.QtWidgets import QCheckBox, QLabel, QStackedWidget

from srdesk.engine.ai import read_known
from srdesk.engine.model import Question, Record
from srdesk.engine.ranking import Grid, leave_out, read_grid, write_grid
from srdesk.engine.store import Review, read_record
from srdesk.ui.saving import save_file
from srdesk.ui.screens.base import Panel
from srdesk.ui.session import Session
from srdesk.ui.snapshot import Snapshot
from srdesk.ui.theme import Tone
from srdesk.ui.widgets import kit
from srdesk.ui.widgets.blocks import EmptyState
from srdesk.ui.widgets.record_table import RecordTable
from srdesk.ui.widgets.record_view import RecordView
from srdesk.ui.widgets.table import Column

_POINTS: dict[int, tuple[str, str, Tone]] = {
    1: ("+", "In favour", "good"),
    0: ("·", "Not stated", "neutral"),
    -1: ("−", "Against", "bad"),
}
_BEFORE_CRITERIA = 3  # the columns for score, ID and title


class GridPage(Panel):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._grid = Grid()
        self._boxes: dict[str, QCheckBox] = {}
        self._counts: dict[str, QLabel] = {}
        self.table: RecordTable | None = None
        self._switches, self._place = kit.column(gap=2), kit.column()
        self._said, self.view = kit.label(), RecordView()
        switches = kit.scrolling(self._switches, "Criteria in the score")
        switches.setMaximumHeight(150)
        save = kit.button("Save the grid…", self._save)
        left = kit.holder(kit.column(switches, (self._place, 1)))
        right = kit.holder(kit.column(self._said, (self.view, 1), kit.row(kit.STRETCH, save)))
        self._pages = QStackedWidget()
        self._pages.addWidget(
            EmptyState(
                "No record is judged yet", "Confirm the questions, and let the AI answer them."
            )
        )
        self._pages.addWidget(kit.split((left, 62), (right, 38)))
        kit.column(self._pages, on=self)

    def refresh(self, snapshot: Snapshot) -> None:
        def read(review: Review) -> tuple[Grid, list[int], dict[str, str]]:
            grid, known = read_grid(review, snapshot.ledger), read_known(review, snapshot.ledger)
            notes = {}
            for question in grid.questions:
                down = grid.marked_down(question)
                eligible = f", {len(known.records.intersection(down))} known eligible"
                notes[question.id] = f"marks down {len(down):,}{eligible * bool(known.records)}"
            return grid, grid.order, notes

        self.session.read(self, read, lambda found: self._show(*found))

    def _show(self, grid: Grid, order: list[int], notes: dict[str, str]) -> None:
        rebuilt, self._grid = grid.questions != self._grid.questions, grid
        if rebuilt or self.table is None:
            self._build()
        assert self.table
        for question in grid.questions:
            self._boxes[question.id].setChecked(question in grid.counted)
            self._counts[question.id].setText(notes[question.id])
        self.table.show_records(order)
        self._pages.setCurrentIndex(int(any(grid.cells.values())))

    def _build(self) -> None:
        kit.clear(self._switches)
        kit.clear(self._place)
        self._boxes, self._counts, columns = {}, {}, []
        for question in self._grid.questions:
            box = self._boxes[question.id] = kit.check_box(question.id)
            box.setAccessibleName(f"Count {question.id}")
            box.clicked.connect(self._leave_out)
            count = self._counts[question.id] = kit.label(kind="muted", wrap=False)
            self._switches.addLayout(kit.row(box, (kit.label(question.question), 1), count))
            mark, tone = partial(self._mark, question), partial(self._tone, question)
            columns.append(Column[int](question.id, mark, 2, tone=tone))
        score = Column[int]("Score", lambda record: self._grid.scores.get(record, ""), 6, True)
        self.table = RecordTable(self.session, "Grid", *columns, before=[score])
        self.table.selectionModel().currentChanged.connect(self._open)
        self._place.addWidget(self.table)

    def _point(self, question: Question, record: int) -> tuple[str, str, Tone]:
        cell = self._grid.cells.get(record, {}).get(question.key)
        return _POINTS[cell.point] if cell else ("", "Not judged", "neutral")

    def _mark(self, question: Question, record: int) -> str:
        return self._point(question, record)[0]

    def _tone(self, question: Question, record: int) -> Tone:
        return self._point(question, record)[2] if question in self._grid.counted else "neutral"

    def _open(self, index: QModelIndex) -> None:
        if not (self.table and index.isValid()):
            return
        record, grid = self.table.rows[index.row()], self._grid
        place = index.column() - _BEFORE_CRITERIA
        asked = [grid.questions[place]] if place >= 0 else grid.counted
        quotes = [cell.quote for each in asked if (cell := grid.cell(record, each))]
        said = f"Rank {index.row() + 1:,}. Choose a cell to see its quote alone."
        if place >= 0:
            said = f"{asked[0].id} {asked[0].question}\n{self._point(asked[0], record)[1]}."

        def show(found: Record) -> None:
            self._said.setText(said)
            self.view.show_citation(found.citation, quotes)

        self.session.read(
            self.view, lambda review: read_record(review, review.ledger(), record), show
        )

    def _leave_out(self) -> None:
        def failed(error: Exception) -> None:
            self.session.report(error)
            self.refresh(self.session.snapshot)

        ids = [name for name, box in self._boxes.items() if not box.isChecked()]
        self.session.write(self, partial(leave_out, ids=ids), failed=failed)

    def _save(self) -> None:
        save_file(self, "Save the grid", "ranking.csv", write_grid)
