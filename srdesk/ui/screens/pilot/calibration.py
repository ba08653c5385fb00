"""Calibration: everybody labels the same records, and then goes through the disagreements."""

from PySide6.QtWidgets import QStackedWidget

from srdesk.engine.model import TA, Ledger, counted
from srdesk.engine.screening import (
    Calibration,
    calibrations,
    draw_calibration,
    end_calibration,
    waits_for,
)
from srdesk.ui.desk.desk import Desk
from srdesk.ui.desk.settled_by import SettledBy
from srdesk.ui.screens.base import Panel
from srdesk.ui.screens.screening.by_hand import HandPage
from srdesk.ui.screens.screening.packets_page import PacketsPage
from srdesk.ui.screens.screening.pair_table import PairTable
from srdesk.ui.session import Session
from srdesk.ui.snapshot import Snapshot
from srdesk.ui.widgets import dialogs, kit
from srdesk.ui.widgets.blocks import Card, EmptyState
from srdesk.ui.widgets.results import EXPLANATIONS

_SIZES = (25, 50, 75, 100)


class CalibrationPage(Panel):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._round: Calibration | None = None
        self._size = kit.combo("Size", ((counted(size, "record"), size) for size in _SIZES))
        self._size.setCurrentIndex(int(session.snapshot.records > _SIZES[-1]))
        self._start = EmptyState(
            "Check that you all read the protocol the same way",
            "Everybody labels the same few records, without seeing the others' votes. Then you "
            "see how well each pair agrees, and discuss the differences. These votes count, so "
            "no work is lost. You can also go straight to Screening.",
            self._size,
            kit.button("Start the calibration", self._draw, "primary"),
        )
        self._pages = QStackedWidget()
        self._build_labelling()
        self._build_result()
        self._build_discussion()
        for page in (self._start, self._labelling, self._result, self._discussion):
            self._pages.addWidget(page)
        kit.column(self._pages, on=self)

    def _build_labelling(self) -> None:
        self._waiting, self.by_hand = kit.label(), HandPage(self.session, calibration=True)
        top = kit.row(
            (self._waiting, 1),
            kit.button("Packets and replies…", self._show_packets),
            kit.button("End it now…", self._ask_end, "link"),
        )
        self._labelling = kit.holder(kit.column(top, (self.by_hand, 1), gap=6))

    def _build_result(self) -> None:
        self._figure, self._sentence = kit.label(kind="figure"), kit.label()
        self._pairs = PairTable()
        self._discuss = kit.button("Go through the disagreements", self._open_discussion)
        self._go_on = kit.button("Go to Screening", lambda: self.session.go("screening"))
        again = kit.button("Another round…", lambda: self._pages.setCurrentIndex(0), "link")
        meaning = "\n".join(f"{n}: {EXPLANATIONS[n]}" for n in ("Agreement", "Kappa", "PABAK"))
        ways_on = kit.row(self._discuss, self._go_on, again, kit.STRETCH)
        page = kit.column(
            Card("", self._figure, self._sentence, ways_on),
            Card("Agreement before the discussion", self._pairs, kit.label(meaning, "muted")),
            kit.STRETCH,
        )
        self._result = kit.scrolling(page, "Result of the calibration")

    def _build_discussion(self) -> None:
        self.desk = Desk(self.session, TA, None, reveal=True, is_open=self._is_unsettled)
        SettledBy(self.desk)
        self.desk.ending.say(
            "Every disagreement is settled",
            "If the protocol was unclear, amend it before you go on.",
        )
        back = kit.button("← Back to the result", self._close_discussion, "link")
        self._discussion = kit.holder(kit.column(kit.row(back, kit.STRETCH), (self.desk, 1), gap=2))

    def _is_unsettled(self, ledger: Ledger, record: int) -> bool:
        return waits_for(ledger, TA, "adjudicate", self.session.actor, record)

    def refresh(self, snapshot: Snapshot) -> None:
        self.session.read(self, lambda _: calibrations(snapshot.ledger), self._show)

    def _show(self, rounds: list[Calibration]) -> None:
        self._round = latest = rounds[-1] if rounds else None
        if latest is None:
            self._pages.setCurrentWidget(self._start)
        elif not latest.finished:
            left = ", ".join(f"{name} ({len(own):,})" for name, own in latest.left.items())
            self._waiting.setText(f"Still to label: {left}.")
            self._pages.setCurrentWidget(self._labelling)
        elif self._pages.currentWidget() is not self._discussion:
            self._show_result(latest)

    def _show_result(self, latest: Calibration) -> None:
        ledger, differing = self.session.snapshot.ledger, latest.disagreements
        compared = sum(len(votes) > 1 for votes in latest.votes.values())
        unsettled = sum(self._is_unsettled(ledger, record) for record in differing)
        self._figure.setText(f"You agreed on {compared - len(differing):,} of {compared:,} records")
        said = f"{counted(unsettled, 'disagreement')} to discuss and settle."
        self._sentence.setText(said if unsettled else "Nothing is left to settle.")
        self._pairs.show_pairs(latest.pairs)
        self._discuss.setVisible(bool(differing))
        kit.restyle(self._discuss, kind="primary" if unsettled else "plain")
        kit.restyle(self._go_on, kind="plain" if unsettled else "primary")
        self._pages.setCurrentWidget(self._result)

    def _draw(self) -> None:
        size = self._size.currentData()
        self.session.write(self, lambda review: draw_calibration(review, size))

    def _ask_end(self) -> None:
        dialogs.confirm(
            self,
            "End the calibration",
            "The calibration stops waiting for missing votes. All votes so far count, and a "
            "record with two votes is shown to everybody.",
            "End it",
            lambda: self.session.write(self, end_calibration),
        )

    def _show_packets(self) -> None:
        packets = kit.scrolling(kit.column(PacketsPage(self.session, TA)), "Packets")
        dialog = dialogs.Dialog(self, "Calibration by packet", "Close", (packets, 1), cancel="")
        dialog.resize(640, 640)
        dialog.open()

    def _open_discussion(self) -> None:
        self._pages.setCurrentWidget(self._discussion)
        self.desk.set_queue(self._round.disagreements if self._round else [])
        if self.desk.current is None:
            self.desk.go_to_first()
        self.desk.setFocus()

    def _close_discussion(self) -> None:
        self._pages.setCurrentWidget(self._result)
        self.refresh(self.session.snapshot)
