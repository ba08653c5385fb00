"""Screening: who does it, the AI reviewers, the desk, and votes from elsewhere."""

from PySide6.QtWidgets import QStackedWidget

from srdesk.engine.ai import ScreenJob
from srdesk.engine.model import PAIR, SEATS, TA, Protocol
from srdesk.engine.screening import seated_people, setup_of
from srdesk.ui.runs.panel import RunPanel
from srdesk.ui.screens.base import Screen
from srdesk.ui.screens.screening.by_hand import HandPage
from srdesk.ui.screens.screening.packets_page import ElsewherePage
from srdesk.ui.screens.screening.setup import SetupPage
from srdesk.ui.session import Session
from srdesk.ui.snapshot import Snapshot
from srdesk.ui.widgets import kit
from srdesk.ui.widgets.blocks import EmptyState


class ScreeningScreen(Screen):
    def __init__(self, session: Session) -> None:
        super().__init__(session, "Screening")
        self.by_hand = HandPage(session)
        if packet := session.snapshot.ledger.packet:
            self.purpose.setText(
                f"A packet of “{packet.review_name}” from {packet.sender}. "
                "Screen it here, then send this file back."
            )
            self.body.addWidget(self.by_hand)
            self._is_packet = True
            return
        self._is_packet = False
        self._setup = SetupPage(session, stage=TA)
        self.run = RunPanel(
            session, ScreenJob(), nothing_to_do="The AI reviewers have nothing left to screen."
        )
        self._no_models = EmptyState(
            "No AI reviewer has a seat",
            "People screen this review. To add an AI reviewer, change the setup.",
            kit.button("Choose who screens", self._show_setup),
        )
        self._models = QStackedWidget()
        self._models.addWidget(self.run)
        self._models.addWidget(self._no_models)
        self._tabs = kit.tabs(
            "Ways to screen",
            ("Who screens", self._setup),
            ("AI reviewers", self._models),
            ("By hand", self.by_hand),
            ("Packets and other tools", ElsewherePage(session)),
        )
        self.body.addWidget(self._tabs)
        self._setup.chosen.connect(self._follow_setup)
        self.by_hand.setup_wanted.connect(self._show_setup)
        self._tabs.tabBarClicked.connect(lambda _: self.setFocus())
        self._open_where_the_work_is(session.snapshot)

    def refresh(self, snapshot: Snapshot) -> None:
        if self._is_packet or (protocol := snapshot.protocol) is None:
            return
        self.purpose.setText(_who_screens(protocol))
        seated = any(map(protocol.model_sits, SEATS)) and setup_of(protocol) != "one person"
        self._models.setCurrentWidget(self.run if seated else self._no_models)

    def _open_where_the_work_is(self, snapshot: Snapshot) -> None:
        if snapshot.protocol and seated_people(snapshot.protocol):
            self._tabs.setCurrentWidget(self.by_hand)
        elif snapshot.pilot and (snapshot.pilot.gate_open or snapshot.ledger.votes_by_source):
            self._tabs.setCurrentWidget(self._models)

    def _follow_setup(self, setup: str) -> None:
        self._tabs.setCurrentWidget(
            self._models if setup in ("two models", "one model") else self.by_hand
        )

    def _show_setup(self) -> None:
        self._tabs.setCurrentWidget(self._setup)


def _who_screens(protocol: Protocol) -> str:
    if protocol.model_alone:
        return "One AI reviewer screens, and a person reads its close calls."
    if protocol.single_screening:
        return f"{protocol.person_in('A')} screens alone."
    names = [protocol.person_in(seat) or "an AI reviewer" for seat in PAIR]
    both = " and ".join(names) if seated_people(protocol) else "two AI reviewers"
    return f"Each record is screened separately by {both}."
