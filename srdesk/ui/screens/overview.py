"""Where the review stands, and what to do next."""

from collections.abc import Sequence
from functools import partial

from srdesk.engine.ai import dollars
from srdesk.engine.model import counted
from srdesk.engine.reports import Drawing, diagram, lay_out, results_of
from srdesk.engine.screening import ADVANCED, latest_begun
from srdesk.engine.store import Review
from srdesk.ui.screens.base import Screen
from srdesk.ui.screens.export.figure_view import FigureView
from srdesk.ui.screens.screening.progress import ProgressBars
from srdesk.ui.session import Session
from srdesk.ui.snapshot import Snapshot
from srdesk.ui.steps import next_step
from srdesk.ui.widgets import kit
from srdesk.ui.widgets.blocks import Card, Figure


def _figure(snapshot: Snapshot, review: Review) -> tuple[Drawing, frozenset[int]]:
    results = results_of(review, latest_begun(snapshot.full_text))
    return lay_out(diagram(results)), results.unlabelled_pilot


class OverviewScreen(Screen):
    def __init__(self, session: Session) -> None:
        super().__init__(session, "Overview")
        self._next_step = ""
        self._unlabelled: frozenset[int] = frozenset()
        self._drawing = self._outdated = False
        self._advice = kit.label()
        self._go = kit.button("Go", lambda: session.go(self._next_step), "primary")
        self._figures = {
            name: Figure(name) for name in ("Records", "Advanced", "Excluded", "Pending")
        }
        self._spent = Figure("Spent on AI")
        self._view = FigureView()
        self._view.chosen.connect(self._list)
        paper = Card("", (kit.scrolling(kit.column(self._view), "PRISMA figure"), 1))
        paper.body.setContentsMargins(4, 4, 4, 4)
        heading = kit.label("Next step", "heading", wrap=False)
        self._next = Card("", kit.row(heading, (self._advice, 1), self._go, gap=14))
        self._next.body.setContentsMargins(14, 8, 8, 8)
        side = kit.column(
            *self._figures.values(),
            self._spent,
            ProgressBars(session),
            kit.label("Click a count in the figure to list its records.", "muted"),
            kit.STRETCH,
            gap=8,
        )
        figures = kit.holder(side)
        figures.setFixedWidth(self.fontMetrics().horizontalAdvance("0") * 22)
        kit.fill(self.body, self._next, (kit.row((paper, 1), figures, gap=12), 1))

    def refresh(self, snapshot: Snapshot) -> None:
        screening, spending = snapshot.screening, snapshot.spending
        self.purpose.setText(snapshot.protocol.config.review_title if snapshot.protocol else "")
        counts = (
            snapshot.records,
            screening.count(*ADVANCED),
            screening.count("exclude"),
            screening.pending,
        )
        for figure, count in zip(self._figures.values(), counts, strict=True):
            figure.set(count)
        self._spent.set(dollars(spending.usd))
        unconfirmed = f", and up to {dollars(spending.unconfirmed_usd)} not yet confirmed"
        self._spent.name.setText("Spent on AI" + unconfirmed * bool(spending.unconfirmed_usd))
        due = next_step(snapshot)
        self._next.setVisible(due is not None)
        if due:
            step, state = due
            self._next_step = step.key
            self._advice.setText(state.advice)
            self._go.setText(f"Go to {step.title}")
        self._draw()

    def _draw(self) -> None:
        """One drawing at a time: during a run, each would be dropped for the next."""
        self._outdated = self._drawing
        if not self._drawing:
            self._drawing = True
            self.session.read(
                self, partial(_figure, self.session.snapshot), self._show, self._failed
            )

    def _show(self, figure: tuple[Drawing, frozenset[int]]) -> None:
        drawing, self._unlabelled = figure
        self._view.show_drawing(drawing)
        self._drawing = False
        if self._outdated:
            self._draw()

    def _failed(self, error: Exception) -> None:
        self._drawing = False
        self.session.report(error)

    def _list(self, name: str, records: Sequence[int]) -> None:
        # A box's list would tell what the AI made of a record that is still to be labelled blind.
        shown = [record for record in records if record not in self._unlabelled]
        self.session.show_records(name, shown)
        if hidden := len(records) - len(shown):
            self.session.tell(
                f"The list leaves out {counted(hidden, 'pilot record')} still to label.", "info"
            )
