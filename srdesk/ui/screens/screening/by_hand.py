"""A seated person's desk, and who that person is."""

from functools import partial

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QGridLayout, QSizePolicy, QStackedWidget

from srdesk.engine.model import (
    TA,
    PacketMerged,
    PacketSent,
    ShareTakenBack,
    Stage,
    VotesImported,
    counted,
    current_stop,
)
from srdesk.engine.screening import calibrations, reviewers_of, seat_of, seat_queue
from srdesk.ui import settings
from srdesk.ui.desk.desk import Desk
from srdesk.ui.screens.base import Panel
from srdesk.ui.screens.ranking.ranker import Ranker
from srdesk.ui.screens.screening.own_votes import show_own_votes
from srdesk.ui.screens.screening.sending import left_to_colleagues
from srdesk.ui.session import Session
from srdesk.ui.snapshot import Snapshot
from srdesk.ui.steps import next_step
from srdesk.ui.widgets import kit
from srdesk.ui.widgets.blocks import EmptyState

_CHANGE_THE_QUEUE = (VotesImported, PacketMerged, PacketSent, ShareTakenBack)
_NAMES_IN_A_ROW = 4


class HandPage(Panel):
    """With `calibration`, it offers only the records of the latest one."""

    packets_wanted = Signal()

    def __init__(self, session: Session, stage: Stage = TA, *, calibration: bool = False) -> None:
        super().__init__(session)
        self._stage, self._calibration = stage, calibration
        self._ranks = stage is TA and not calibration
        self.desk = Desk(session, stage, "vote")
        self._listed: object = None  # all that the queue depends on, apart from the person's votes
        self._asking = False
        self._people = QGridLayout()
        self._who = EmptyState(
            "Who is voting?",
            "Each reviewer sees only their own votes here.",
            kit.holder(self._people),
        )
        self._seated = kit.label(kind="strong", wrap=False)
        self._change = kit.button("Change", self._ask_who, "link")
        self._change.setAccessibleName("Change who is voting")
        self._ranker = Ranker.of(session)
        self._likeliest = kit.check_box("", settings.recall("likeliest first", "on") == "on")
        self._likeliest.setAccessibleName("Likeliest first")
        self._likeliest.toggled.connect(self._choose_order)
        self._slow = QTimer(self, singleShot=True, interval=kit.SLOW_MILLISECONDS)
        self._slow.timeout.connect(lambda: self._likeliest.setText("Likeliest first: sorting…"))
        self._likeliest.setText(f"Likeliest first, {self._ranker.method}")
        self._ranker.ordered.connect(self._follow_order)
        self._ranker.state_changed.connect(self._name_order)
        self.desk.voted.connect(self._learn)
        self._name_order()
        own = kit.button("My votes…", partial(show_own_votes, self, stage, self.desk.go_to), "link")
        who = kit.row((self._seated, 1), self._change, own, gap=2)
        self.desk.side.addLayout(kit.column(who, self._likeliest, gap=2))
        own.setHidden(calibration)
        self._likeliest.setVisible(self._ranks)
        self._seated.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._due = ""
        self._way_on = kit.button("", lambda: session.go(self._due), "primary")
        self._packets = kit.button("Send a packet, or add a reply", self.packets_wanted.emit)
        for action in (self._way_on, self._packets):
            self.desk.ending.add_action(action)
        self._pages = QStackedWidget()
        for page in (self._who, self.desk):
            self._pages.addWidget(page)
        kit.column(self._pages, on=self)

    def refresh(self, snapshot: Snapshot) -> None:
        ledger, person = snapshot.ledger, self.session.actor
        if (protocol := ledger.protocol(self._stage)) is None:
            return
        people = reviewers_of(protocol)
        if seat_of(protocol, person) is None or self._asking:
            self._show_people(people)
            return
        self._seated.setText(f"Voting as {person}")
        self._change.setVisible(len(people) > 1)
        self._describe_ending(snapshot)
        elsewhere = [ledger.log.by_kind.get(kind.KIND) for kind in _CHANGE_THE_QUEUE]
        listed = (person, protocol, ledger.catalogue, current_stop(ledger), elsewhere)
        if listed != self._listed:
            self._listed = listed
            self.session.read(self, lambda _: self._queue(snapshot, person), self._start)

    def _queue(self, snapshot: Snapshot, person: str) -> list[int]:
        records = seat_queue(snapshot.status(self._stage), person)
        rounds = calibrations(snapshot.ledger) if self._calibration else []
        return [each for each in records if each in rounds[-1].votes] if rounds else records

    def _start(self, records: list[int]) -> None:
        self.desk.set_queue(records)
        if self._pages.currentWidget() is not self.desk:
            self._pages.setCurrentWidget(self.desk)
            self.desk.setFocus()
        self._learn()

    def _learn(self) -> None:
        if self._ranks and self._likeliest.isChecked():
            self._ranker.learn()

    def _follow_order(self, person: str, records: list[int]) -> None:
        if self._ranks and self._likeliest.isChecked() and person == self.session.actor:
            self.desk.bring_forward(records)

    def _name_order(self) -> None:
        if not self._ranker.at_work:
            self._slow.stop()
            self._likeliest.setText(f"Likeliest first, {self._ranker.method}")
        elif not self._slow.isActive():
            self._slow.start()

    def _choose_order(self, likeliest: bool) -> None:
        settings.remember("likeliest first", "on" if likeliest else "off")
        self.desk.restore_order()
        self._learn()
        self.desk.setFocus()

    def _describe_ending(self, snapshot: Snapshot) -> None:
        screening, title = snapshot.screening, f"No {self._stage.unit} is left for you"
        packet = snapshot.ledger.packet
        awaited = "" if packet or self._calibration else left_to_colleagues(screening)
        self._packets.setVisible(bool(awaited))
        if packet:
            text = f"Save the reply with the button above, and send it to {packet.sender}."
        elif self._calibration:
            text = "The result is shown when the others have labelled them too."
        elif unsettled := screening.waiting["adjudication"]:
            text = f"Go to Conflicts and checks for the {counted(len(unsettled), 'conflict')}."
        elif screening.complete and screening.unchecked:
            text = f"Go to Conflicts and checks: {'; '.join(screening.unchecked)}."
        elif screening.complete:
            text = "Screening is complete. Export the result, or go on to Full text."
        else:
            text = awaited or f"Still open: {'; '.join(screening.missing)}."
        self.desk.ending.say(title, f"{text} Use ← to look back.")
        due = None if self._calibration else next_step(snapshot)
        self._due = due[0].key if due else "screening"
        self._way_on.setText(f"Go to {due[0].title}" if due else "")
        self._way_on.setVisible(self._due != "screening")

    def _show_people(self, people: list[str]) -> None:
        if self._listed != people:
            self._listed = people
            kit.clear(self._people)
            for place, name in enumerate(people):
                button = kit.button(f"I am {name}", partial(self._sit, name))
                self._people.addWidget(button, *divmod(place, _NAMES_IN_A_ROW))
        self._pages.setCurrentWidget(self._who)

    def _ask_who(self) -> None:
        self._asking = True
        self.refresh(self.session.snapshot)

    def _sit(self, name: str) -> None:
        self._asking = False
        self.session.actor = name
        self.refresh(self.session.snapshot)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.refresh(self.session.snapshot)

    def hideEvent(self, event: QHideEvent) -> None:
        self._listed = None  # an override on another screen can add to the queue
