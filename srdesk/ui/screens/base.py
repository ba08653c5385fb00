"""What screens and their panels have in common."""

from collections.abc import Sequence

from PySide6.QtCore import QMargins, Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QPushButton, QTabWidget, QWidget

from srdesk.ui.session import Session
from srdesk.ui.snapshot import Snapshot
from srdesk.ui.widgets.kit import column, holder, label, row

_MARGINS, _TIGHT_MARGINS = (20, 14, 20, 16), (10, 4, 10, 8)


class Panel(QWidget):
    """Keeps up with the review while it is in view, and catches up when it comes into view."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self._shown: Snapshot | None = None
        session.changed.connect(self._catch_up)

    def refresh(self, snapshot: Snapshot) -> None:
        """Show the review as it now is. During a run this is called often."""

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._catch_up()

    def _catch_up(self) -> None:
        if self.isVisible() and self._shown is not self.session.snapshot:
            self._shown = self.session.snapshot
            self.refresh(self._shown)


class Screen(Panel):
    """A step of the review: a title and a line, buttons in `tools`, and the rest in `body`."""

    def __init__(self, session: Session, title: str, purpose: str = "") -> None:
        super().__init__(session)
        self.purpose = label(purpose, "muted")
        self.tools = row()
        self.body = column(gap=12)
        self.title = label(title, "title", wrap=False)
        self._tools = holder(self.tools)
        self._title_row = row(self.title, 6, (self.purpose, 1), self._tools)
        self.heading = holder(self._title_row)
        self._frame = column(self.heading, (self.body, 1), on=self)
        self._frame.setContentsMargins(*_MARGINS)

    def margins(self) -> QMargins:
        return self._frame.contentsMargins()

    def set_tight(self, tight: bool, *, tools_by_tabs: bool) -> None:
        """Narrow margins. Beside the tabs, its buttons stay in view if the heading is hidden."""
        self._frame.setContentsMargins(*(_TIGHT_MARGINS if tight else _MARGINS))
        tabs, cornered = self.findChild(QTabWidget), tight and tools_by_tabs
        if tabs and cornered != (tabs.cornerWidget() is self._tools):
            if cornered:
                tabs.setCornerWidget(self._tools)
                for button in self._tools.findChildren(QPushButton):
                    button.setMinimumHeight(1)  # the row of tabs is a little lower than they are
            else:
                tabs.setCornerWidget(None, Qt.Corner.TopRightCorner)  # type: ignore[arg-type]
                self._title_row.addWidget(self._tools)
            self.tools.setContentsMargins(0, int(cornered), 0, 0)
            self._tools.show()

    def show_only(self, title: str, records: Sequence[int]) -> None:
        """For a screen that lists records: narrow it to these."""

    def selected_records(self) -> Sequence[int]:
        """What a tool that is opened from here works on."""
        return ()
