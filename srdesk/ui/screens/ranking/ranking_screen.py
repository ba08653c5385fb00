"""Ranking by criterion: write the questions, have them judged, and read the grid."""

from PySide6.QtWidgets import QStackedWidget

from srdesk.engine.ai import RankJob
from srdesk.engine.model import counted
from srdesk.engine.ranking import Grid, read_grid
from srdesk.ui.runs.panel import RunPanel
from srdesk.ui.screens.base import Screen
from srdesk.ui.screens.ranking.grid import GridPage
from srdesk.ui.screens.ranking.questions_page import QuestionsPage
from srdesk.ui.screens.ranking.recall_page import RecallPage
from srdesk.ui.session import Session
from srdesk.ui.snapshot import Snapshot
from srdesk.ui.widgets import dialogs, kit


class RankingScreen(Screen):
    def __init__(self, session: Session) -> None:
        super().__init__(session, "Rank by criterion", "An order to read in. It decides nothing.")
        self._wanted: object = None  # the page that the person asked for
        self._questions, self.grid = QuestionsPage(session), GridPage(session)
        self._run = RunPanel(session, RankJob(), nothing_to_do="Every record is judged.")
        self._pages = QStackedWidget()
        for page in (self._questions, self._run, self.grid):
            self._pages.addWidget(page)
        self._edit = kit.button("Edit the questions", lambda: self._turn(self._questions), "link")
        self._judge = kit.button("", lambda: self._turn(self._run), "link")
        self._see = kit.button("See the ranking", lambda: self._turn(self.grid), "link")
        self._recall = kit.button("Check it against known studies…", self._show_recall, "link")
        ways = kit.row(self._edit, self._judge, self._see, self._recall, kit.STRETCH)
        kit.fill(self.body, ways, (self._pages, 1))
        self._questions.confirmed.connect(lambda: self._turn(None))

    def refresh(self, snapshot: Snapshot) -> None:
        self.session.read(
            self, lambda review: _counts(read_grid(review, snapshot.ledger)), self._show
        )

    def _turn(self, page: object) -> None:
        self._wanted = page
        self.refresh(self.session.snapshot)

    def _show(self, counts: tuple[int, int, int]) -> None:
        questions, judged, left = counts
        if not questions or self._wanted is self._questions:
            self._pages.setCurrentWidget(self._questions)
        else:
            asking = left and self._wanted is not self.grid
            self._pages.setCurrentWidget(self._run if asking else self.grid)
        page = self._pages.currentWidget()
        self._judge.setText(f"Judge {counted(left, 'record')}")
        self._edit.setVisible(page is not self._questions)
        self._judge.setVisible(bool(left) and page is not self._run)
        self._see.setVisible(bool(judged) and page is not self.grid)
        self._recall.setVisible(page is self.grid)

    def _show_recall(self) -> None:
        title, page = "How high are the known studies ranked?", RecallPage(self.session)
        dialog = dialogs.Dialog(self, title, "Close", (page, 1), cancel="")
        dialog.resize(1040, 580)
        dialog.open()


def _counts(grid: Grid) -> tuple[int, int, int]:
    """Questions, records with a judgement, and records that lack one."""
    judged = sum(map(bool, grid.cells.values()))
    return len(grid.questions), judged, sum(map(len, grid.unjudged.values()))
