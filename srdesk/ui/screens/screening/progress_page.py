"""A stage's progress and agreement, beside its packets."""

from collections import Counter

from srdesk.engine.model import FT, Stage
from srdesk.engine.quality import Agreement
from srdesk.engine.screening import agreement_by_pair, votes_by_day, votes_cast
from srdesk.engine.store import Review
from srdesk.ui.screens.base import Panel, Screen
from srdesk.ui.screens.screening.packets_page import PacketsPage
from srdesk.ui.screens.screening.pair_table import PairTable
from srdesk.ui.screens.screening.progress import ProgressBars, Timeline
from srdesk.ui.session import Session
from srdesk.ui.snapshot import Snapshot
from srdesk.ui.widgets import kit
from srdesk.ui.widgets.blocks import Card
from srdesk.ui.widgets.results import EXPLANATIONS

_Read = tuple[tuple[int, int], dict[str, Counter[str]], dict[tuple[str, str], Agreement]]


class ProgressPage(Panel):
    def __init__(self, session: Session, stage: Stage) -> None:
        super().__init__(session)
        self._stage = stage
        self._figure, self._sentence = kit.label(kind="figure"), kit.label(kind="muted")
        self._timeline, self._pairs = Timeline(), PairTable()
        meaning = " ".join(f"{name}: {EXPLANATIONS[name]}" for name in ("Kappa", "PABAK"))
        self._agreement = Card("Agreement", self._pairs, kit.label(meaning, "muted"))
        self._agreement.hide()
        progress = Card(
            "", self._figure, self._sentence, ProgressBars(session, stage), self._timeline
        )
        left = kit.column(progress, self._agreement, kit.STRETCH)
        page = kit.row((left, 6), (PacketsPage(session, stage), 5), gap=12)
        kit.column(kit.scrolling(page, "Votes and packets"), on=self)

    def refresh(self, snapshot: Snapshot) -> None:
        status = snapshot.status(self._stage)

        def read(review: Review) -> _Read:
            return votes_cast(status), votes_by_day(review, status), agreement_by_pair(status)

        still_open = f"Still open: {'; '.join(status.missing)}."
        self._sentence.setText(still_open if status.missing else "This stage is complete.")
        self.session.read(self, read, self._show)

    def _show(self, read: _Read) -> None:
        (cast, missing), days, pairs = read
        self._figure.setText(f"{cast:,} of {cast + missing:,} votes")
        self._timeline.show_days(days)
        self._pairs.show_pairs(pairs)
        self._agreement.setVisible(bool(pairs))


class FullTextProgressScreen(Screen):
    def __init__(self, session: Session) -> None:
        super().__init__(session, "Votes and packets", "At the full-text stage.")
        self.body.addWidget(ProgressPage(session, FT))
