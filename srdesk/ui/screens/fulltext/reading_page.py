"""The desk, for the reports that have been retrieved."""

from PySide6.QtWidgets import QStackedWidget

from srdesk.engine.model import FT
from srdesk.engine.screening import JUDGED
from srdesk.ui.desk.desk import Desk
from srdesk.ui.desk.settled_by import SettledBy
from srdesk.ui.screens.base import Panel
from srdesk.ui.screens.screening.own_votes import show_own_votes
from srdesk.ui.screens.screening.sending import left_to_colleagues
from srdesk.ui.session import Session
from srdesk.ui.snapshot import Snapshot
from srdesk.ui.widgets import kit
from srdesk.ui.widgets.blocks import EmptyState


class ReadingPage(Panel):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.desk = Desk(session, FT, None, reveal=True)
        self._packets = kit.button("Send a packet, or add a reply", lambda: session.go("packets"))
        self.desk.ending.add_action(self._packets)
        own = kit.button("My votes…", lambda: show_own_votes(self, FT, self.desk.go_to), "link")
        self.desk.side.addLayout(kit.row(kit.STRETCH, own))
        SettledBy(self.desk)
        self._on_paper: set[int] = set()  # asked for although they have no PDF
        self._pages = QStackedWidget()
        self._pages.addWidget(EmptyState("No report to read yet", "Add its PDF under PDFs."))
        self._pages.addWidget(self.desk)
        kit.column(self._pages, on=self)
        self.setFocusProxy(self.desk)

    def refresh(self, snapshot: Snapshot) -> None:
        fates = snapshot.full_text.fates.items()
        records = [record for record, fate in fates if fate in JUDGED or record in self._on_paper]
        self._pages.setCurrentIndex(int(bool(records)))
        self.desk.set_queue(records)
        awaited = left_to_colleagues(snapshot.full_text)
        self._packets.setVisible(bool(awaited))
        said = f"{awaited} Use ← to look at the earlier ones."
        self.desk.ending.say("No report waits for you", said.strip())

    def go_to(self, record: int) -> None:
        self._on_paper.add(record)
        self.refresh(self.session.snapshot)
        self.desk.go_to(record)
