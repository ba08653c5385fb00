"""Conflicts, the recheck, the figures, and people's own verification."""

from srdesk.ui.screens.base import Screen
from srdesk.ui.screens.quality.conflicts import ConflictsPage
from srdesk.ui.screens.quality.recheck_page import RecheckPage
from srdesk.ui.screens.quality.summary import SummaryPage
from srdesk.ui.screens.quality.verification_page import VerificationPage
from srdesk.ui.session import Session
from srdesk.ui.snapshot import Snapshot
from srdesk.ui.widgets import kit


class QualityScreen(Screen):
    def __init__(self, session: Session) -> None:
        super().__init__(session, "Conflicts and QC", "Check the result before it is final.")
        self._opened = False
        self._tabs = kit.tabs(
            "Checks",
            ("Conflicts", ConflictsPage(session)),
            ("Recheck", RecheckPage(session)),
            ("Figures", SummaryPage(session)),
            ("Verify", VerificationPage(session)),
        )
        self.body.addWidget(self._tabs)
        self._tabs.tabBarClicked.connect(lambda _: self.setFocus())

    def refresh(self, snapshot: Snapshot) -> None:
        standing = snapshot.standing
        unsettled = len(standing.open_conflicts + standing.merge_clashes + standing.flagged)
        awaiting = len(standing.recheck.awaiting)
        self._tabs.setTabText(
            0, f"Conflicts ({unsettled:,} to settle)" if unsettled else "Conflicts"
        )
        self._tabs.setTabText(1, f"Recheck ({awaiting:,} to do)" if awaiting else "Recheck")
        if not self._opened:
            self._opened = True
            self._tabs.setCurrentIndex(0 if unsettled else 1 if awaiting else 2)
