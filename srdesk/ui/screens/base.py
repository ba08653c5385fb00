"""What screens and their panels have in common."""

from collections.abc import Sequence

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from srdesk.ui.session import Session
from srdesk.ui.snapshot import Snapshot
from srdesk.ui.widgets.kit import column, holder, label, row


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
        name = label(title, "title", wrap=False)
        self.heading = holder(row(name, 6, (self.purpose, 1), self.tools))
        column(self.heading, (self.body, 1), on=self).setContentsMargins(20, 14, 20, 16)

    def show_only(self, title: str, records: Sequence[int]) -> None:
        """For a screen that lists records: narrow it to these."""

    def selected_records(self) -> Sequence[int]:
        """What a tool that is opened from here works on."""
        return ()
