"""Two ways to order the reading."""

from srdesk.engine.ai import RankJob
from srdesk.ui.runs.panel import RunPanel
from srdesk.ui.screens.base import Screen
from srdesk.ui.screens.ranking.grid import GridPage
from srdesk.ui.screens.ranking.offline import OfflinePage
from srdesk.ui.screens.ranking.questions_page import QuestionsPage
from srdesk.ui.screens.ranking.recall_page import RecallPage
from srdesk.ui.session import Session
from srdesk.ui.widgets import kit


class RankingScreen(Screen):
    def __init__(self, session: Session) -> None:
        super().__init__(session, "Ranking", "An order in which to read. It decides nothing.")
        questions, self.grid = QuestionsPage(session), GridPage(session)
        run = RunPanel(session, RankJob(), nothing_to_do="Every record is judged. See the grid.")
        tabs = kit.tabs(
            "Ways to rank",
            ("Offline, from your labels", OfflinePage(session)),
            ("Questions for AI", questions),
            ("Judge the records", run),
            ("Grid", self.grid),
            ("Recall", RecallPage(session)),
        )
        self.body.addWidget(tabs)
        questions.confirmed.connect(lambda: tabs.setCurrentWidget(run))
