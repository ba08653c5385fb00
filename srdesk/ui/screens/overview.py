"""Where the review stands, and what to do next."""

from collections import Counter
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from PySide6.QtWidgets import QStackedWidget

from srdesk.engine.ai import dollars
from srdesk.engine.model import DemoNotice, counted, read_rounds
from srdesk.engine.reports import Drawing, diagram, lay_out, results_of
from srdesk.engine.screening import latest_begun, votes_by_day
from srdesk.engine.store import Review
from srdesk.ui.runs.active_run import Runner
from srdesk.ui.screens.base import Screen
from srdesk.ui.screens.export.figure_view import FigureView
from srdesk.ui.screens.screening.progress import ProgressBars, Timeline
from srdesk.ui.session import Session
from srdesk.ui.snapshot import Snapshot
from srdesk.ui.steps import next_step
from srdesk.ui.widgets import dialogs, kit
from srdesk.ui.widgets.blocks import Card, EmptyState, Figure, Notice, TaskBar
from srdesk.ui.widgets.results import Bar, Bars


class _Pictures(NamedTuple):
    drawing: Drawing
    unlabelled: frozenset[int]  # the pilot's records that are still to be labelled blind
    reasons: list[Bar]
    days: dict[str, Counter[str]]


def _pictures(snapshot: Snapshot, review: Review) -> _Pictures:
    latest = latest_begun(snapshot.full_text)
    results = results_of(review, latest)
    # PDFs may be collected while abstracts are screened, and the work is then still with those.
    status = latest if latest.protocol and snapshot.screening.complete else snapshot.screening
    codes = status.protocol.codes if status.protocol else ()
    names = {each.code: f"{each.code} {each.name}" for each in codes}
    reasons = [
        Bar(names.get(code) or results.reason(code, status.stage), count)
        for code, count in Counter(status.excluded_by_code).most_common()
        if count
    ]
    drawing, days = lay_out(diagram(results)), votes_by_day(review, status)
    return _Pictures(drawing, results.unlabelled_pilot, reasons, days)


class OverviewScreen(Screen):
    def __init__(self, session: Session) -> None:
        super().__init__(session, "Overview")
        self._next_step = ""
        self._unlabelled: frozenset[int] = frozenset()
        self._drawing = self._outdated = False
        self._advice = kit.label()
        self._go = kit.button("Go", lambda: session.go(self._next_step), "primary")
        heading = kit.label("Next step", "heading", wrap=False)
        self._next = Card("", kit.row(heading, (self._advice, 1), self._go, gap=14))
        self._next.body.setContentsMargins(14, 8, 8, 8)
        self._view = FigureView()
        self._view.chosen.connect(self._list)
        self._view.clicked.connect(self._enlarge)
        hint = kit.label("Click a count to list its records.", "muted")
        enlarge = kit.button("Enlarge the figure", self._enlarge, "link")
        paper = Card(
            "",
            (kit.scrolling(kit.column(self._view), "PRISMA figure"), 1),
            kit.row(8, (hint, 1), enlarge),
        )
        paper.body.setSpacing(2)
        paper.body.setContentsMargins(4, 4, 4, 4)
        self._spent = Figure("Spent on AI")
        self._reasons, self._timeline = Bars("Reasons for exclusion"), Timeline()
        self._votes = Card("", ProgressBars(session), self._timeline)
        self._why = Card("", kit.label("Reasons for exclusion", "strong"), self._reasons)
        self._rounds = kit.label("These count all rounds. The figure shows the update.", "muted")
        beside = kit.column(self._spent, self._votes, self._why, self._rounds, kit.STRETCH, gap=8)
        side = kit.scrolling(beside, "Progress")
        side.setFixedWidth(self.fontMetrics().horizontalAdvance("0") * 35)
        self._why.hide()
        self._pages = QStackedWidget()
        self._pages.addWidget(
            EmptyState(
                "Your review starts here",
                "Import your search results, write down your criteria, and screen the records. "
                "The PRISMA figure and everybody's progress are drawn here as you go.",
            )
        )
        self._pages.addWidget(kit.holder(kit.row((paper, 1), side, gap=12)))
        self.tools.addWidget(kit.button("Review settings…", session.settings_wanted.emit))
        self._demo = Notice()
        self._run, self._runner = TaskBar("Pause the AI"), Runner.of(session)
        kit.fill(self.body, self._demo, self._next, self._run, (self._pages, 1))
        self._runner.started.connect(self._follow_run)
        self._follow_run()

    def _follow_run(self) -> None:
        if self._runner.task:
            self._run.follow(self._runner.task, "The AI is at work")

    def refresh(self, snapshot: Snapshot) -> None:
        spending = snapshot.spending
        self.purpose.setText(snapshot.config.review_title)
        demo = snapshot.ledger.log.latest(DemoNotice)
        self._demo.say(demo.to_try if demo else "")
        self._pages.setCurrentIndex(int(bool(snapshot.records)))
        self._rounds.setVisible(read_rounds(snapshot.ledger).is_update)
        self._votes.setVisible(bool(snapshot.protocol))
        self._spent.setVisible(bool(snapshot.uses_ai or spending.usd or spending.unconfirmed_usd))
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
                self, partial(_pictures, self.session.snapshot), self._show, self._failed
            )

    def _show(self, pictures: _Pictures) -> None:
        drawing, self._unlabelled, reasons, days = pictures
        self._reasons.show_bars(reasons)
        self._why.setVisible(bool(reasons))
        self._timeline.show_days(days)
        self._view.show_drawing(drawing)
        self._drawing = False
        if self._outdated:
            self._draw()

    def _failed(self, error: Exception) -> None:
        self._drawing = False
        self.session.report(error)

    def _enlarge(self) -> None:
        if not self._view.drawing:
            return
        view = FigureView(fits_width=True)
        view.show_drawing(self._view.drawing)
        paper = kit.scrolling(kit.column(view), "Large PRISMA figure")
        dialog = dialogs.Dialog(self, "PRISMA figure", "Close", (paper, 1), cancel="")
        view.chosen.connect(dialog.accept)
        view.chosen.connect(self._list)
        dialog.resize(self.window().size() * 0.94)
        dialog.open()

    def _list(self, name: str, records: Sequence[int]) -> None:
        # A box's list would tell what the AI made of a record that is still to be labelled blind.
        shown = [record for record in records if record not in self._unlabelled]
        self.session.show_records(name, shown)
        if hidden := len(records) - len(shown):
            self.session.tell(
                f"The list leaves out {counted(hidden, 'pilot record')} still to label.", "info"
            )
