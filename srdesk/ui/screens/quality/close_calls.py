"""What the To check desk gains for close calls: the work left, the rescues, the failed rule."""

import re
from functools import partial

from PySide6.QtCore import QEvent
from PySide6.QtGui import QTextCursor
from PySide6.QtWidgets import QTextEdit

from srdesk.engine.model import ROLE_NAMES, TA, counted
from srdesk.engine.quality import (
    SECONDS_PER_RECORD,
    Answered,
    answered_close_calls,
    close_calls_from,
    reading_time,
    set_close_calls_from,
    without_likelihood,
)
from srdesk.engine.screening import read_blinds
from srdesk.engine.store import Review
from srdesk.ui.desk.desk import Desk
from srdesk.ui.screens.base import Panel
from srdesk.ui.screens.protocol.binding import number_box
from srdesk.ui.session import Session
from srdesk.ui.snapshot import Snapshot
from srdesk.ui.theme import colours
from srdesk.ui.widgets import dialogs, kit
from srdesk.ui.widgets.blocks import Notice
from srdesk.ui.widgets.curve import Curve


class CloseCallsBar(Panel):
    """It stands above the desk. `curve` is for the desk's side."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.curve = Curve("close calls read", "Advanced")
        self.curve.setFixedHeight(96)
        self.curve.hide()
        self._threshold = kit.button("", self._ask_threshold, "link")
        self._renew = kit.button("Go to Protocol", partial(session.go, "protocol"), "link")
        self._notice = Notice("", "info", self._threshold, self._renew)
        kit.column(self._notice, on=self)

    def refresh(self, snapshot: Snapshot) -> None:
        def read(review: Review) -> tuple[list[Answered], int]:
            blinds = read_blinds(review, snapshot.ledger, TA)
            lacking = sum(not blinds.hides(each) for each in without_likelihood(snapshot.ledger))
            return answered_close_calls(snapshot.ledger), lacking

        if snapshot.protocol:
            self.session.read(self, read, lambda found: self._show(snapshot, *found))

    def _show(self, snapshot: Snapshot, read: list[Answered], lacking: int) -> None:
        left, protocol = snapshot.screening.close_calls, snapshot.ledger.confirmed_protocol(TA)
        rescues = [place for place, each in enumerate(read, 1) if each.rescued]
        required, outdated = sum(each.required for each in left), not protocol.asks_likelihood
        said = []
        if left:
            duty = "You must read them." if required == len(left) else "Reading them is advised."
            duty = f"You must read {required:,}." if 0 < required < len(left) else duty
            said += [f"{counted(len(left), 'close call')} left, {reading_time(len(left))}.", duty]
        if read:
            said += [f"So far {len(read):,} read and {len(rescues):,} advanced."]
        if lacking:
            said += [f"{counted(lacking, 'exclusion')} had no likelihood, and cannot be listed."]
            said += ["This review's prompts ask for none. The newest ones do."] * outdated
        self._notice.say(" ".join(said), "warning" if lacking else "info" if left else "good")
        raised = close_calls_from(snapshot.ledger) > 1
        self._threshold.setText("Change the threshold…" if raised else "Read fewer…")
        self._threshold.setVisible(bool(left) or raised)
        if raised and not said:
            self._notice.say("No close call reaches your threshold.")
        self._renew.setVisible(outdated)
        self.curve.show_finds(rescues, len(read), len(read) + len(left))
        if self.curve.parentWidget():
            self.curve.setVisible(bool(read))

    def _ask_threshold(self) -> None:
        snapshot = self.session.snapshot
        now = close_calls_from(snapshot.ledger)
        lowest = number_box("Lowest likelihood to read", 1, 100, now)
        reason, work, refusal = kit.line_edit("Reason"), kit.label(kind="strong"), Notice()

        def count(chosen: int) -> None:
            left = sum(each.likelihood >= chosen for each in snapshot.screening.close_calls)
            said = f"That leaves {counted(left, 'close call')}" + f", {reading_time(left)}" * bool(
                left
            )
            work.setText(f"{said}." if chosen >= now else "That may bring back more close calls.")

        about = (
            "A higher threshold saves time, but a study that the AI missed can have a likelihood "
            "as low as 1. The methods text reports the change and your reason. Times assume "
            f"{SECONDS_PER_RECORD} seconds a record."
        )
        dialog = dialogs.Dialog(
            self, "Which close calls to read", "Change it", kit.label(about),
            kit.field(lowest.accessibleName(), lowest), work, kit.field("Reason", reason), refusal,
        )  # fmt: skip
        lowest.valueChanged.connect(count)
        count(now)
        dialog.submit_with(
            lambda: self.session.write(
                dialog,
                partial(set_close_calls_from, lowest=lowest.value(), reason=reason.text()),
                lambda _: dialog.accept(),
                self.session.refusing_in(refusal),
            )
        )
        dialog.open()


class FailedCriterion(Notice):
    """Names the rule that the record in view failed and why, and lights it in the criteria."""

    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk = desk
        desk.moved.connect(self._follow)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange and self.parentWidget():
            view = self._desk.pane.criteria
            lit = view.extraSelections()
            for line in lit:
                line.format.setBackground(colours().fill("warning"))
            view.setExtraSelections(lit)
        super().changeEvent(event)

    def _follow(self) -> None:
        details, view = self._desk.details, self._desk.pane.criteria
        decision = details.outcome.screened if details else None
        protocol = self._desk.session.snapshot.protocol
        codes = protocol.codes if protocol and decision else ()
        code = next((each for each in codes if decision and each.code == decision.code), None)
        reasons = [*dict.fromkeys(v.why for v in (decision.votes if decision else ()) if v.why)]
        votes = details.votes if details else ()
        reasons += [
            f"{ROLE_NAMES[role]} advanced it: {v.why}"
            for role, v in votes
            if v.advances and v.by_model
        ]
        said = (
            [f"Excluded as {code.code}: {code.label}", *(f"• {why}" for why in reasons)]
            if code
            else []
        )
        self.say("\n".join(said), "bad")
        lit, block = [], view.document().begin()
        while code and block.isValid():
            if re.search(rf"(?<![\w-]){re.escape(code.code)}(?![\w-])", block.text()):
                cursor, line = QTextCursor(block), QTextEdit.ExtraSelection()
                cursor.movePosition(cursor.MoveOperation.EndOfBlock, cursor.MoveMode.KeepAnchor)
                line.cursor = cursor
                line.format.setBackground(colours().fill("warning"))
                lit.append(line)
            block = block.next()
        view.setExtraSelections(lit)
        if lit:
            # By way of its end, so that all its lines come into view.
            view.setTextCursor(QTextCursor(lit[-1].cursor.block()))
            view.moveCursor(QTextCursor.MoveOperation.EndOfBlock)
            view.moveCursor(QTextCursor.MoveOperation.StartOfBlock)
