"""The votes side by side, and one key to settle."""

from PySide6.QtWidgets import QStackedWidget

from srdesk.engine.model import TA, Role
from srdesk.engine.screening import disputes, needs_settling, read_blinds, settling_role
from srdesk.ui.desk.desk import Desk
from srdesk.ui.screens.base import Panel
from srdesk.ui.session import Session
from srdesk.ui.snapshot import Snapshot
from srdesk.ui.widgets import kit
from srdesk.ui.widgets.blocks import EmptyState


class _ConflictDesk(Desk):
    def role_for(self, record: int) -> Role:
        return settling_role(self.session.snapshot.ledger, record, TA)


class ConflictsPage(Panel):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.desk = _ConflictDesk(
            session, "OVERRIDE", reveal=True, is_done=lambda outcome: not needs_settling(outcome)
        )
        self.desk.ending.say(
            "Every conflict is settled", "You can still read each one, and override its decision."
        )
        self._records: list[int] = []
        read = kit.button("Read them from the first", lambda: self.desk.go_to(self._records[0]))
        self.desk.ending.add_action(read)
        self._none = EmptyState("No conflicts", "The reviewers have not disagreed on any record.")
        self._pages = QStackedWidget()
        self._pages.addWidget(self._none)
        self._pages.addWidget(self.desk)
        kit.column(self._pages, on=self)

    def refresh(self, snapshot: Snapshot) -> None:
        self.session.read(
            self,
            lambda review: disputes(snapshot.standing, read_blinds(review, snapshot.ledger, TA)),
            self._show,
        )

    def _show(self, records: list[int]) -> None:
        self._records = records
        if records:
            self.desk.set_queue(records)
        self._pages.setCurrentWidget(self.desk if records else self._none)
