"""Conflicts, the To check list, the recheck, the figures, and people's own verification."""

from PySide6.QtGui import QShowEvent

from srdesk.ui.screens.base import Screen
from srdesk.ui.screens.quality.queue_pages import ChecksPage, ConflictsPage
from srdesk.ui.screens.quality.recheck_page import RecheckPage
from srdesk.ui.screens.quality.summary import SummaryPage
from srdesk.ui.screens.quality.verification_page import VerificationPage
from srdesk.ui.session import Session
from srdesk.ui.snapshot import Snapshot
from srdesk.ui.widgets import kit


class QualityScreen(Screen):
    def __init__(self, session: Session) -> None:
        super().__init__(session, "Conflicts and checks", "Check the result before it is final.")
        self._opened = False
        self.conflicts, self.checks = ConflictsPage(session), ChecksPage(session)
        self._tabs = kit.tabs(
            "Checks",
            ("Conflicts", self.conflicts),
            ("To check", self.checks),
            ("Recheck", RecheckPage(session)),
            ("Human verification", VerificationPage(session)),
            ("Agreement", SummaryPage(session)),
        )
        self._has_work = [False] * (self._tabs.count() - 1)
        self._way_on = kit.button("", self._go_to_work, "primary")
        self.tools.addWidget(self._way_on)
        self.body.addWidget(self._tabs)
        self._tabs.currentChanged.connect(self._show_way_on)
        self._tabs.tabBarClicked.connect(lambda _: self.setFocus())

    def refresh(self, snapshot: Snapshot) -> None:
        status, stages = snapshot.screening, snapshot.full_text.up_to
        waiting = {
            "Conflicts": sum(map(self.conflicts.count, stages)),
            "To check": sum(map(self.checks.count, stages)),
            "Recheck": len(status.recheck.awaiting),
        }
        for place, (title, count) in enumerate(waiting.items()):
            self._tabs.setTabText(place, f"{title} ({count:,})" if count else title)
        conflicts, checks, recheck = map(bool, waiting.values())
        to_verify = status.complete and not status.verified
        self._has_work = [conflicts, checks, recheck or status.alarmed, to_verify]
        paired = not snapshot.one_person_screens or any(each.conflicts for each in stages)
        self._tabs.setTabVisible(self._tabs.indexOf(self.conflicts), paired or conflicts)
        if not self._opened:
            self._opened = True
            self._tabs.setCurrentIndex(self._due)
        self._show_way_on()

    @property
    def _due(self) -> int:
        """The first tab with work, or else the last."""
        return [*self._has_work, True].index(True)

    def _go_to_work(self) -> None:
        self._tabs.setCurrentIndex(self._due)
        self.setFocus()

    def _show_way_on(self) -> None:
        busy_here = [*self._has_work, False][self._tabs.currentIndex()]
        self._way_on.setText(f"Go on with {self._tabs.tabText(self._due)}")
        self._way_on.setVisible(any(self._has_work) and not busy_here)

    def showEvent(self, event: QShowEvent) -> None:
        self._opened = False  # each visit opens where the work now is
        super().showEvent(event)
