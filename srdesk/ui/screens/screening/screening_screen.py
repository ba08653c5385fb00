"""Screening: the AI reviewers, the desk, and everybody's votes and packets."""

from functools import partial

from srdesk.engine.ai import ScreenJob
from srdesk.engine.model import SEATS, TA, PacketOrigin, Protocol
from srdesk.engine.screening import reviewers_of, setup_of
from srdesk.ui.runs.panel import RunPanel
from srdesk.ui.screens.base import Screen
from srdesk.ui.screens.screening.by_hand import HandPage
from srdesk.ui.screens.screening.progress_page import ProgressPage
from srdesk.ui.screens.screening.run_result import RunResult
from srdesk.ui.screens.screening.sending import save_reply
from srdesk.ui.session import Session
from srdesk.ui.snapshot import Snapshot
from srdesk.ui.widgets import kit

_AI, _BY_HAND, _PACKETS = range(3)


class ScreeningScreen(Screen):
    def __init__(self, session: Session) -> None:
        super().__init__(session, "Screening")
        self._protocol: Protocol | None = None
        packet = session.snapshot.ledger.packet
        self.by_hand = HandPage(session, packet.stage if packet else TA)
        if packet:
            self._build_for(packet)
            return
        self.run = RunPanel(
            session, ScreenJob(), nothing_to_do="The AI reviewers have nothing left to screen."
        )
        self._tabs = kit.tabs(
            "Ways to screen",
            ("AI reviewers", kit.holder(kit.column(RunResult(self.run), (self.run, 1)))),
            ("By hand", self.by_hand),
            ("Votes and packets", ProgressPage(session, TA)),
        )
        self.body.addWidget(self._tabs)
        self.by_hand.packets_wanted.connect(lambda: self._tabs.setCurrentIndex(_PACKETS))
        self.tools.addWidget(kit.button("Who screens…", session.settings_wanted.emit))
        self._tabs.tabBarClicked.connect(lambda _: self.setFocus())
        self.refresh(session.snapshot)

    def _build_for(self, packet: PacketOrigin) -> None:
        said = f"A packet of “{packet.review_name}” from {packet.sender}."
        if packet.revision > 1:
            said += f" The protocol has been amended (revision {packet.revision})."
        self.purpose.setText(said)
        reply = f"Save the reply for {packet.sender}…"
        self.tools.addWidget(kit.button(reply, partial(save_reply, self, packet), "primary"))
        self.body.addWidget(self.by_hand)

    def refresh(self, snapshot: Snapshot) -> None:
        protocol, before = snapshot.protocol, self._protocol
        if snapshot.ledger.packet or protocol is None or protocol is before:
            return
        self._protocol, people = protocol, reviewers_of(protocol)
        self.purpose.setText(_who_screens(protocol))
        models = any(map(protocol.model_sits, SEATS)) and setup_of(protocol) != "one person"
        # Somebody who has just imported votes stays with the report of that.
        opens_anew = before is None or self._tabs.currentIndex() in (_AI, _BY_HAND)
        self._tabs.setTabVisible(_AI, models)
        self._tabs.setTabVisible(_BY_HAND, bool(people))
        if opens_anew and not (before and setup_of(before) == setup_of(protocol)):
            self._tabs.setCurrentIndex(_BY_HAND if people else _AI)


def _who_screens(protocol: Protocol) -> str:
    people = reviewers_of(protocol)
    if protocol.team:
        return f"Each record gets two votes from a team of {len(people)}."
    if protocol.single_screening:
        alone = "One AI reviewer screens, and a person reads its close calls."
        return f"{people[0]} screens alone." if people else alone
    both = " and ".join([*people, "an AI reviewer"][:2]) if people else "two AI reviewers"
    return f"Each record is screened separately by {both}."
