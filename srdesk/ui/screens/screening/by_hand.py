"""A seated person's desk, and who that person is."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QSizePolicy, QStackedWidget

from srdesk.engine.model import (
    ROLE_NAMES,
    TA,
    PacketMerged,
    Role,
    VotesImported,
    counted,
    current_stop,
)
from srdesk.engine.screening import seat_of, seat_queue, seated_people
from srdesk.ui import settings
from srdesk.ui.desk.desk import Desk
from srdesk.ui.screens.base import Panel
from srdesk.ui.screens.ranking.ranker import Ranker
from srdesk.ui.session import Session
from srdesk.ui.snapshot import Snapshot
from srdesk.ui.widgets import kit
from srdesk.ui.widgets.blocks import EmptyState


class HandPage(Panel):
    setup_wanted = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.desk = Desk(session, TA, "vote")
        self._listed: object = None  # all that the queue depends on, apart from the person's votes
        self._asking = False
        self._no_seat = EmptyState(
            "No person has a seat yet",
            "To screen by hand, alone or beside a colleague or an AI reviewer, take a seat.",
            kit.button("Choose who screens", self.setup_wanted.emit, "primary"),
        )
        self._people = kit.row()
        self._who = EmptyState(
            "Who is at the desk?",
            "Each reviewer sees only their own votes here.",
            kit.holder(self._people),
        )
        self._seated = kit.label(kind="muted", wrap=False)
        self._change = kit.button("Change", self._ask_who, "link")
        self._change.setAccessibleName("Change who is at the desk")
        self._ranker = Ranker.of(session)
        self._likeliest = kit.check_box("", settings.recall("likeliest first", "on") == "on")
        self._likeliest.setAccessibleName("Likeliest first")
        self._likeliest.toggled.connect(self._choose_order)
        self._ranker.ordered.connect(self._follow_order)
        self._ranker.state_changed.connect(self._name_order)
        self.desk.voted.connect(self._learn)
        self._name_order()
        self.desk.side.addLayout(kit.row((self._seated, 1), self._change, self._likeliest, gap=2))
        self._seated.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._pages = QStackedWidget()
        for page in (self._no_seat, self._who, self.desk):
            self._pages.addWidget(page)
        kit.column(self._pages, on=self)

    def refresh(self, snapshot: Snapshot) -> None:
        protocol, ledger, session = snapshot.protocol, snapshot.ledger, self.session
        people = seated_people(protocol) if protocol else {}
        if not protocol or not people:
            self._pages.setCurrentWidget(self._no_seat)
            return
        packet, seat = ledger.packet, seat_of(protocol, session.actor)
        if seat is None or self._asking:
            self._show_people(people)
            return
        self._seated.setText(f"{people[seat]}" if packet else f"{people[seat]}, {ROLE_NAMES[seat]}")
        self._change.setVisible(len(people) > 1)
        self._describe_ending(snapshot)
        brought_in = [ledger.log.by_kind.get(kind.KIND) for kind in (VotesImported, PacketMerged)]
        listed = (session.actor, protocol, ledger.catalogue, current_stop(ledger), brought_in)
        if listed != self._listed:
            self._listed = listed
            person = session.actor
            session.read(self, lambda _: seat_queue(snapshot.screening, person), self._start)

    def _start(self, records: list[int]) -> None:
        self.desk.set_queue(records)
        if self._pages.currentWidget() is not self.desk:
            self._pages.setCurrentWidget(self.desk)
            self.desk.setFocus()
        self._learn()

    def _learn(self) -> None:
        if self._likeliest.isChecked():
            self._ranker.learn()

    def _follow_order(self, person: str, records: list[int]) -> None:
        if self._likeliest.isChecked() and person == self.session.actor:
            self.desk.bring_forward(records)

    def _name_order(self) -> None:
        self._likeliest.setText(f"Likeliest first, {self._ranker.method}")

    def _choose_order(self, likeliest: bool) -> None:
        settings.remember("likeliest first", "on" if likeliest else "off")
        self.desk.restore_order()
        self._learn()
        self.desk.setFocus()

    def _describe_ending(self, snapshot: Snapshot) -> None:
        screening = snapshot.screening
        if packet := snapshot.ledger.packet:
            text = f"Close srdesk and send {self.session.path.name} back to {packet.sender}."
        elif unsettled := screening.waiting["adjudication"]:
            conflicts = counted(len(unsettled), "conflict")
            text = f"Go to Conflicts and QC for the {conflicts} with the other reviewer."
        elif screening.complete and screening.unchecked:
            text = f"Go to Conflicts and QC: {'; '.join(screening.unchecked)}."
        elif screening.complete:
            text = "Screening is complete. Go to Export for the result."
        else:
            text = f"Still open: {'; '.join(screening.missing)}."
        self.desk.ending.say("You have screened every record", f"{text} Use ← to look back.")

    def _show_people(self, people: dict[Role, str]) -> None:
        if self._listed != people:
            self._listed = people
            kit.clear(self._people)
            for name in people.values():
                self._people.addWidget(kit.button(f"I am {name}", partial(self._sit, name)))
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
