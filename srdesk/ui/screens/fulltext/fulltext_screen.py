"""The full-text stage."""

from srdesk.engine.ai import FullTextJob
from srdesk.engine.fulltext import unpaired
from srdesk.engine.model import FT
from srdesk.engine.screening import JUDGED
from srdesk.ui.runs.panel import RunPanel
from srdesk.ui.screens.base import Screen
from srdesk.ui.screens.fulltext.pairing_page import PairingPage
from srdesk.ui.screens.fulltext.pdfs_page import PdfsPage
from srdesk.ui.screens.fulltext.reading_page import ReadingPage
from srdesk.ui.screens.fulltext.studies_page import StudiesPage
from srdesk.ui.screens.protocol.editor import ProtocolEditor
from srdesk.ui.screens.screening.setup import SetupPage
from srdesk.ui.session import Session
from srdesk.ui.snapshot import Snapshot
from srdesk.ui.widgets import kit


class FullTextScreen(Screen):
    def __init__(self, session: Session) -> None:
        super().__init__(session, "Full text")
        self.pdfs, self.reading = PdfsPage(session), ReadingPage(session)
        self._pairing, self._setup = PairingPage(session), SetupPage(session, FT)
        self._run = RunPanel(
            session, FullTextJob(), nothing_to_do="The AI has no report left that it can read."
        )
        self._tabs = kit.tabs(
            "Full-text steps",
            ("PDFs", self.pdfs),
            ("Pair by hand", self._pairing),
            ("Full-text protocol", ProtocolEditor(session, FT)),
            ("Who assesses", self._setup),
            ("AI reviewers", self._run),
            ("Read and decide", self.reading),
            ("Studies", StudiesPage(session)),
        )
        self.body.addWidget(self._tabs)
        self.pdfs.read_wanted.connect(self._read)
        self._setup.chosen.connect(self._follow_setup)
        self._tabs.tabBarClicked.connect(self._focus_page)

    def refresh(self, snapshot: Snapshot) -> None:
        reports, tabs = snapshot.full_text, self._tabs
        found, waiting = reports.count(*JUDGED), len(unpaired(snapshot.ledger))
        state = (
            "Complete and checked."
            if reports.checked
            else f"Open: {'; '.join(reports.missing or reports.unchecked)}."
        )
        self.purpose.setText(f"{found:,} of {len(reports.fates):,} reports retrieved. {state}")
        tabs.setTabText(
            tabs.indexOf(self._pairing), "Pair by hand" + f" ({waiting})" * bool(waiting)
        )
        tabs.setTabEnabled(tabs.indexOf(self._setup), bool(snapshot.ledger.protocol(FT)))

    def _focus_page(self, place: int) -> None:
        self._tabs.setCurrentIndex(place)
        self._tabs.currentWidget().setFocus()

    def _read(self, record: int) -> None:
        self.reading.go_to(record)
        self._focus_page(self._tabs.indexOf(self.reading))

    def _follow_setup(self, setup: str) -> None:
        self._focus_page(self._tabs.indexOf(self._run if setup == "two models" else self.reading))
