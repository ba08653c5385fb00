"""A look-up as one row: what would be sent where, its button, its progress, and what came of it."""

from collections.abc import Callable

from PySide6.QtWidgets import QMenu, QSizePolicy, QWidget

from srdesk.engine.lookup import Summary
from srdesk.engine.progress import Progress
from srdesk.engine.store import Review
from srdesk.ui.lookup.settings_dialog import ask_settings
from srdesk.ui.screens.base import Panel
from srdesk.ui.session import Session
from srdesk.ui.snapshot import Snapshot
from srdesk.ui.widgets import dialogs, kit
from srdesk.ui.widgets.blocks import Notice, TaskBar
from srdesk.ui.widgets.record_table import RecordTable
from srdesk.ui.widgets.table import Column

Lookup = Callable[[Review, Progress], Summary]
_TROUBLES_SHOWN = 2


class Offer(Panel):
    """While it runs, the row gives way to its progress."""

    def __init__(self, session: Session, action: str, *beside: QWidget) -> None:
        super().__init__(session)
        self.summary: Summary | None = None
        self._offered = False
        self._statement, self._bar = kit.label(kind="muted"), TaskBar("Stop")
        self.button = kit.button(action, self.start)
        more = self._more = kit.button("Options")
        more.setAccessibleName(f"Options: {action}")
        self.menu = QMenu(more)
        self.menu.addAction("Keys and library…", lambda: ask_settings(self, session))
        more.setMenu(self.menu)
        self._row = kit.holder(kit.row(self.button, *beside, 4, (self._statement, 1), more))
        self.way_on = kit.button("", self.go_on)
        details, close = kit.button("Details…", self._list), kit.button("Hide", self._dismiss)
        self._result = Notice("", "info", self.way_on, details, close)
        kit.column(self._row, self._bar, self._result, gap=6, on=self)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        self._row.hide()

    def refresh(self, snapshot: Snapshot) -> None:
        if not self._bar.task:
            self.describe(snapshot)

    def describe(self, snapshot: Snapshot) -> None:
        """Calls `offer`, now or when it has read what it needs."""
        raise NotImplementedError

    def work(self) -> Lookup:
        raise NotImplementedError

    def next_step(self, summary: Summary) -> str:
        """The caption of a button that calls `go_on`, if the result calls for one."""
        return ""

    def go_on(self) -> None:
        raise NotImplementedError

    def offer(self, statement: str, *, possible: bool = True) -> None:
        """With no statement the row is hidden. If it is not `possible`, the statement says why."""
        self._offered = bool(statement)
        self._statement.setText(statement)
        for control in (self.button, self._more):
            control.setVisible(possible)
        self._show_row()

    def _show_row(self) -> None:
        self._row.setVisible(self._offered and not self._bar.task)

    def start(self, lookup: Lookup | None = None) -> None:
        task = self.session.work(self, lookup or self.work(), self._show_summary)
        self._dismiss()
        self._bar.follow(task, "Asking…")
        task.ended.connect(lambda: self._ended(task.progress.stop_requested.is_set()))
        self._show_row()

    def _ended(self, stopped: bool) -> None:
        self.describe(self.session.snapshot)
        self._show_row()
        if stopped:
            self.session.tell("Stopped. Run it again, and it continues from here.", "info")

    def _show_summary(self, summary: Summary) -> None:
        self.summary = summary
        lines = [summary.message, *summary.troubles[:_TROUBLES_SHOWN]]
        lines += ["Run it again later, and it continues from here."] * (not summary.complete)
        self._result.say(" ".join(lines), "info" if summary.complete else "warning")
        self.way_on.setText(self.next_step(summary))
        self.way_on.setVisible(bool(self.way_on.text()))

    def _dismiss(self) -> None:
        self._result.say("")

    def _list(self) -> None:
        if not (summary := self.summary):
            return
        results, order = {each.record: each for each in summary.results}, list(summary.phrases)
        table = RecordTable(
            self.session,
            "Results",
            Column("Result", lambda record: summary.phrases[results[record].key], 26),
            Column("Note", lambda record: results[record].note),
        )
        note = kit.label(kind="muted")
        table.chosen.connect(
            lambda: note.setText(results[table.current].note if table.current else "")
        )
        table.show_records(sorted(results, key=lambda record: order.index(results[record].key)))
        told = kit.label(" ".join([summary.message, *summary.troubles[:5]]))
        dialog = dialogs.Dialog(
            self, self.button.text(), "Close", told, (table, 1), note, cancel=""
        )
        dialog.resize(1100, 600)
        dialog.open()
