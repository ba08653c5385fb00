"""The full-text stage."""

from collections.abc import Sequence

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QStackedWidget

from srdesk.engine.ai import FullTextJob
from srdesk.engine.fulltext import unpaired
from srdesk.engine.model import FT, SEATS, counted
from srdesk.engine.screening import JUDGED
from srdesk.ui.runs.panel import RunPanel
from srdesk.ui.screens.base import Screen
from srdesk.ui.screens.fulltext.pairing_page import PairingPage
from srdesk.ui.screens.fulltext.pdfs_page import PdfsPage
from srdesk.ui.screens.fulltext.reading_page import ReadingPage
from srdesk.ui.screens.fulltext.studies_page import StudiesPage
from srdesk.ui.screens.screening.run_result import RunResult
from srdesk.ui.session import Session
from srdesk.ui.snapshot import Snapshot
from srdesk.ui.widgets import kit
from srdesk.ui.widgets.blocks import Notice


class FullTextScreen(Screen):
    def __init__(self, session: Session) -> None:
        super().__init__(session, "Full text")
        self.pdfs, self.reading = PdfsPage(session), ReadingPage(session)
        self._arriving = False
        self._pairing, self._files = PairingPage(session), QStackedWidget()
        self._files.addWidget(self.pdfs)
        self._files.addWidget(self._pairing)
        self._pair = kit.button("", self._turn_pairing)
        self._unpaired = Notice("", "warning", self._pair)
        self._run = RunPanel(
            session, FullTextJob(), nothing_to_do="The AI has no report left that it can read."
        )
        read = kit.button("Read the reports", self._start_reading, "primary")
        self._models = kit.holder(kit.column(RunResult(self._run, read), (self._run, 1)))
        check = kit.button("Check the rules", lambda: session.go("ft_protocol"))
        self._unconfirmed = Notice("", "info", check)
        self._tabs = kit.tabs(
            "Full-text steps",
            ("PDFs", kit.holder(kit.column(self._unpaired, (self._files, 1)))),
            ("AI reviewers", self._models),
            ("Read and decide", self.reading),
            ("Studies", StudiesPage(session)),
        )
        kit.fill(self.body, self._unconfirmed, (self._tabs, 1))
        self.pdfs.read_wanted.connect(self._read)
        self._tabs.tabBarClicked.connect(self._focus_page)

    def refresh(self, snapshot: Snapshot) -> None:
        reports, protocol = snapshot.full_text, snapshot.ledger.protocol(FT)
        left = next(iter(reports.missing or reports.unchecked), "")
        state = "Complete and checked." if reports.checked else f"Open: {left}."
        found = f"{reports.count(*JUDGED):,} of {len(reports.fates):,} reports retrieved."
        self.purpose.setText(f"{found} {state}" if reports.fates else "No record has advanced yet.")
        said = "Before anybody decides on a report, confirm the rules for full text."
        self._unconfirmed.say(said if reports.fates and not protocol else "")
        models = any(map(protocol.model_sits, SEATS)) if protocol else snapshot.uses_ai
        self._tabs.setTabVisible(self._tabs.indexOf(self._models), models)
        self._show_unpaired()
        # Each visit leads on from the PDFs, once they are all there.
        collected = reports.fates and not reports.count("sought") and not unpaired(snapshot.ledger)
        if self._arriving and protocol and collected and self._tabs.currentIndex() == 0:
            if models and reports.waiting["votes"]:
                self._tabs.setCurrentWidget(self._models)
            elif not reports.checked:
                self._tabs.setCurrentWidget(self.reading)
        elif self._arriving and reports.count("sought") and not reports.count("pending"):
            self._tabs.setCurrentIndex(0)

    def showEvent(self, event: QShowEvent) -> None:
        self._arriving = True
        super().showEvent(event)
        self._arriving = False

    def show_only(self, title: str, records: Sequence[int]) -> None:
        """The desk opens at the first, and comes to the others in its turn."""
        if records:
            self._read(records[0])

    def _turn_pairing(self) -> None:
        self._files.setCurrentIndex(1 - self._files.currentIndex())
        self._show_unpaired()

    def _show_unpaired(self) -> None:
        waiting = len(unpaired(self.session.snapshot.ledger))
        if not waiting:
            self._files.setCurrentWidget(self.pdfs)
        said = f"{counted(waiting, 'PDF')} could not be matched to a record with certainty."
        self._unpaired.say(said if waiting else "", "warning")
        self._pair.setText("Back to the list" if self._files.currentIndex() else "Pair by hand")

    def _focus_page(self, place: int) -> None:
        self._tabs.setCurrentIndex(place)
        self._tabs.currentWidget().setFocus()

    def _read(self, record: int) -> None:
        self.reading.go_to(record)
        self._start_reading()

    def _start_reading(self) -> None:
        self._focus_page(self._tabs.indexOf(self.reading))
