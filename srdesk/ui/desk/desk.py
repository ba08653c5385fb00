"""Deciding records one after another by keyboard: the record beside the criteria."""

import time
from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QHideEvent, QKeySequence, QShowEvent
from PySide6.QtWidgets import (
    QAbstractItemView,
    QApplication,
    QSizePolicy,
    QStackedWidget,
    QTabBar,
    QWidget,
)

from srdesk.engine.model import TA, Label, Ledger, Outcome, Role, Verdict, format_id
from srdesk.engine.screening import Ballot, RecordDetails, has_voted, read_details
from srdesk.engine.store import Review
from srdesk.ui import settings
from srdesk.ui.desk.criteria_view import CriteriaView
from srdesk.ui.desk.notes_and_tags import Annotations, edit_highlights
from srdesk.ui.desk.pace import Pace
from srdesk.ui.desk.queue import Queue
from srdesk.ui.desk.undo import Action, Change, History, voting
from srdesk.ui.desk.vote_buttons import Decisions
from srdesk.ui.screens.base import Panel
from srdesk.ui.session import Session
from srdesk.ui.snapshot import Snapshot
from srdesk.ui.widgets import kit
from srdesk.ui.widgets.blocks import Badge, EmptyState, progress_bar
from srdesk.ui.widgets.record_view import RecordView
from srdesk.ui.widgets.votes_view import LABEL_TONES, VotesView, label_text, outcome_text


class Desk(Panel):
    """Casts votes in `role` on the records given to `set_queue`.

    With `reveal`, the others' votes stand above the record. `is_done` says which records need no
    more from this person: by default, those with a vote in the role. `ending` is shown when none
    is left, and `side` has room for more above the criteria.
    """

    voted = Signal(int)  # the record, once its vote is on disk
    moved = Signal(int)  # the record now shown, or 0
    finished = Signal()  # a vote left nothing to decide

    def __init__(
        self,
        session: Session,
        role: Role,
        *,
        reveal: bool = False,
        is_done: Callable[[Outcome], bool] | None = None,
    ) -> None:
        super().__init__(session)
        self.role = role
        self.sheet: RecordDetails | None = None
        self._reveal = reveal
        self._is_done = is_done or (lambda outcome: has_voted(outcome, self.role))
        self._ledger = session.snapshot.ledger  # ahead of the snapshot, just after a vote
        self._queue, self._pace = Queue(), Pace()
        self._given: Sequence[int] = ()
        self._left = 0
        self._counted_at = 0  # the ledger's version for which `_left` is right
        self._saving = False
        self._build()
        self._connect()

    def _build(self) -> None:
        self.view, self._criteria, self._votes = RecordView(), CriteriaView(), VotesView()
        self.ending = EmptyState("Nothing is left to decide", "Use ← to look at earlier records.")
        self._decisions = Decisions(self)
        self._annotations = Annotations(self.session, self)
        self._history = History(self.session, self)
        self._count, self._bar = kit.label(wrap=False), progress_bar("Records decided")
        self._bar.setFixedWidth(110)
        self._speed, self._last = kit.label(kind="muted", wrap=False), kit.label(wrap=False)
        for shrinking in (self._speed, self._last):
            shrinking.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._own, self._outcome = Badge(), kit.label(kind="strong")
        self._pages = QStackedWidget()
        above = (self._outcome, self._votes) if self._reveal else ()
        self._pages.addWidget(kit.holder(kit.column(*above, (self.view, 1), gap=6)))
        self._pages.addWidget(self.ending)

        def tool(
            text: str, name: str, clicked: Callable[[], object], link: bool = True
        ) -> kit.Item:
            button = kit.button(text, clicked, "link" if link else "plain")
            button.setAccessibleName(name)
            button.setToolTip(name)
            return button

        top = kit.row(
            self._bar, self._count, (self._speed, 1), self._own,
            tool("Highlights…", "Highlights (H)", self._edit_highlights),
            tool("A−", "Smaller text (−)", partial(self.view.zoom, -1)),
            tool("A+", "Larger text (+)", partial(self.view.zoom, 1)),
        )  # fmt: skip
        moves = kit.row(
            (self._decisions.labels, 1), 6,
            tool("←", "Previous record (Left)", partial(self._step, -1), link=False),
            tool("→", "Next record (Right)", partial(self._step, 1), link=False),
            tool("Skip  S", "Skip to the next undecided record (S)", self._skip, link=False),
        )  # fmt: skip
        last = kit.row((self._last, 1), self._history.undo_button, self._history.redo_button, gap=2)
        self.side = kit.column()
        left = kit.column((self._pages, 1), self._annotations, moves, gap=8)
        right = kit.column(self.side, (self._criteria, 1), self._decisions.codes, last, gap=8)
        parts = kit.split((kit.holder(left), 62), (kit.holder(right), 38))
        kit.column(top, (parts, 1), gap=6, on=self)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)

    def _connect(self) -> None:
        self._decisions.chosen.connect(self.decide)
        self._annotations.finished.connect(self.setFocus)
        self._history.undone.connect(partial(self._revisit, "Undone"))
        self._history.redone.connect(partial(self._revisit, "Redone"))
        self.session.closing.connect(self._remember_place)
        app = QApplication.instance()
        assert isinstance(app, QApplication)
        app.focusChanged.connect(self._follow_focus)
        scroll = self.view.verticalScrollBar()
        keys: dict[str | QKeySequence.StandardKey, Callable[[], object]] = {
            "Left": partial(self._step, -1),
            "Right": partial(self._step, 1),
            "S": self._skip,
            "H": self._edit_highlights,
            "PgDown": lambda: scroll.setValue(scroll.value() + scroll.pageStep() * 3 // 4),
            "PgUp": lambda: scroll.setValue(scroll.value() - scroll.pageStep() * 3 // 4),
            **dict.fromkeys(
                ("+", "=", QKeySequence.StandardKey.ZoomIn), partial(self.view.zoom, 1)
            ),
            **dict.fromkeys(("-", QKeySequence.StandardKey.ZoomOut), partial(self.view.zoom, -1)),
        }
        for key, pressed in keys.items():
            kit.shortcut(self, key, pressed)
        kit.shortcut(self._decisions.codes, "Esc", self._decisions.reset)

    @property
    def current(self) -> int | None:
        return self._queue.current

    def set_queue(self, records: Sequence[int], role: Role | None = None) -> None:
        """It may be given again at any time, in any order: the record in view stays."""
        if role and role != self.role:
            self._remember_place()
            self.role, self._queue, self._given = role, Queue(), ()
            self._history.forget()
            self._last.clear()
        if records == self._given and self._queue.records:
            return
        self._catch_up_with(self.session.snapshot.ledger)
        before, starting = self.current, not self._queue.records
        known = self._ledger.catalogue.sources_of
        self._given = records
        self._queue.replace(records, lambda record: record in known and not self._is_open(record))
        if starting:
            stopped_at = int(settings.recall(self._place_key, "0"))
            self._queue.place = records.index(stopped_at) if stopped_at in records else 0
        if starting or self.current != before or before is None:
            self._queue.place = self._queue.next_open(self._is_open, skip_current=False)
        self._counted_at = 0
        self._recount()
        self._load()

    def bring_forward(self, records: Sequence[int]) -> None:
        # After going back, what lies ahead is what was just seen, and must stay in that order.
        if self.current is not None and self._is_open(self.current):
            self._queue.bring_forward(records, most=100)

    def restore_order(self) -> None:
        self._queue.bring_forward(self._given, most=len(self._given))

    def go_to(self, record: int) -> None:
        if record in self._queue.records and not self._saving:
            self._queue.place = self._queue.records.index(record)
            self._load()

    def refresh(self, snapshot: Snapshot) -> None:
        self._catch_up_with(snapshot.ledger)
        if snapshot.protocol:
            self._criteria.show_protocol(snapshot.protocol)
            self._decisions.set_codes(snapshot.protocol.codes)
        self._recount()
        self._load()

    def role_for(self, record: int) -> Role:
        return self.role

    def lit_quotes(self, sheet: RecordDetails) -> list[str]:
        return [vote.quote for _, vote in sheet.votes] if self._reveal else []

    def decide(self, label: Label, code: str = "", why: str = "", quote: str = "") -> None:
        """A key that comes before the next record is shown is dropped: nobody has read it yet."""
        sheet, queue = self.sheet, self._queue
        if self._saving or self._history.busy or not sheet or sheet.record.id != self.current:
            return
        record, was_open = sheet.record.id, self._is_open(sheet.record.id)
        why = why or self._annotations.note.text().strip()
        verdict = Verdict(label, code, why, quote or self.view.selected_quote())
        change = voting(self.role_for(record), [Ballot(sheet.record, verdict)], TA)
        place = queue.next_open(self._is_open)
        following = queue.records[place] if place < len(queue.records) else None
        self._annotations.save()
        self._saving = True

        def work(review: Review, reason: str) -> tuple[int, Change, Ledger, RecordDetails | None]:
            return review.ledger().version, change(review, reason), *_read(review, following)

        def saved(result: tuple[int, Change, Ledger, RecordDetails | None]) -> None:
            self._saving = False
            version_before, reversal, ledger, sheet = result
            said = f"{format_id(record)}: {label_text(verdict, ledger.protocol(TA))}"
            self._history.add(Action(said, record, reversal))
            self._last.setText(said)
            kit.restyle(self._last, ink=LABEL_TONES[label])
            self._pace.note_decision(time.monotonic())
            self._catch_up_with(ledger)
            if self._counted_at <= version_before:
                self._left = max(0, self._left - was_open + self._is_open(record))
            if self._counted_at == version_before:
                self._counted_at = ledger.version  # spares a large review a count for each key
            self._advance(sheet)
            self.voted.emit(record)
            if self.current is None:
                self.finished.emit()

        def failed(error: Exception) -> None:
            self._saving = False
            self.session.report(error)

        self.session.write_with_reason(self, work, saved, failed)

    def _advance(self, sheet: RecordDetails | None) -> None:
        """`sheet` is the record that was next when the key was pressed, and usually still is."""
        self._queue.place = self._queue.next_open(self._is_open)
        if sheet and sheet.record.id == self.current:
            self._show(sheet)
        else:
            self._load()

    def _revisit(self, what: str, action: Action, ledger: Ledger) -> None:
        self._catch_up_with(ledger)
        self._last.setText(f"{what}: {action.description}")
        kit.restyle(self._last, ink="neutral")
        if action.record not in self._queue.records:
            self._queue.records.insert(self._queue.place, action.record)
        self._recount()
        self.go_to(action.record)

    def _catch_up_with(self, ledger: Ledger) -> None:
        if ledger.version > self._ledger.version:
            self._ledger = ledger

    def _is_open(self, record: int) -> bool:
        return _is_open(self._ledger, self._is_done, record)

    def _step(self, by: int) -> None:
        queue = self._queue
        last = len(queue.records) - (self._left > 0)
        if not self._saving and 0 <= queue.place + by <= last:
            queue.place += by
            self._load()

    def _skip(self) -> None:
        place = self._queue.next_open(self._is_open)
        if not self._saving and (place < len(self._queue.records) or not self._left):
            self._queue.place = place
            self._load()

    def _recount(self) -> None:
        ledger, records, is_done = self._ledger, self._queue.records, self._is_done
        if self._counted_at == ledger.version:
            return

        def counted(left: int) -> None:
            if ledger is self._ledger or not self._counted_at:
                self._left, self._counted_at = left, ledger.version
                self._show_progress()

        count, records = partial(_is_open, ledger, is_done), list(records)
        self.session.read(self, lambda _: sum(map(count, records)), counted, topic="count")

    def _load(self) -> None:
        record = self.current
        if record is None:
            self._show(None)
            return

        def loaded(result: tuple[Ledger, RecordDetails | None]) -> None:
            if record == self.current and result[0].version >= self._ledger.version:
                self._ledger = result[0]
                self._show(result[1])
            elif record == self.current:
                self._load()

        self.session.read(self, lambda review: _read(review, record), loaded)

    def _show(self, sheet: RecordDetails | None) -> None:
        before, self.sheet = self.sheet, sheet
        if not sheet and (focus := QApplication.focusWidget()) and self.isAncestorOf(focus):
            self.setFocus()
        self._pages.setCurrentIndex(0 if sheet else 1)
        self._annotations.show_sheet(sheet)
        self._show_progress()
        own = self._ledger.outcome(sheet.record.id, TA).vote(self.role) if sheet else None
        if own and not own.by_model and not self._reveal:
            self._own.say(f"Your label: {label_text(own)}", LABEL_TONES[own.label])
        else:
            self._own.say("")
        if sheet and self._reveal:
            self._outcome.setText(outcome_text(sheet.outcome, self._ledger.protocol(TA)))
            self._votes.show_votes(sheet.votes, self._ledger.protocol(TA))
        if sheet:
            shown = sheet if self._reveal else _unrevealed(sheet)
            self.view.show_sheet(shown, self.lit_quotes(sheet))
        if (before and before.record.id) != (sheet and sheet.record.id):
            self._decisions.reset()
            self.moved.emit(sheet.record.id if sheet else 0)

    def _show_progress(self) -> None:
        total = len(self._queue.records)
        if not self._counted_at:
            return
        self._bar.setRange(0, max(total, 1))
        self._bar.setValue(total - self._left)
        self._count.setText(f"{total - self._left:,} of {total:,} decided")
        self._speed.setText(self._pace.describe(self._left))

    def _edit_highlights(self) -> None:
        if self.sheet:
            edit_highlights(self, self.session, self.sheet.words)

    @property
    def _place_key(self) -> str:
        return f"place/{self._ledger.review_uid}/{self.role}"

    def _remember_place(self) -> None:
        if self.current is not None:
            settings.remember(self._place_key, str(self.current))

    def _follow_focus(self, _: QWidget | None, now: QWidget | None) -> None:
        """The keys work as soon as a screen that shows the desk has the focus."""
        if isinstance(now, Panel) and now.isAncestorOf(self) and self.isVisible():
            self.setFocus()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        # Someone who walks through the steps or tabs by keyboard keeps the arrow keys.
        focus = QApplication.focusWidget()
        if not (isinstance(focus, QTabBar | QAbstractItemView) and focus.isVisible()):
            self.setFocus()

    def hideEvent(self, event: QHideEvent) -> None:
        self._annotations.save()


def _is_open(ledger: Ledger, is_done: Callable[[Outcome], bool], record: int) -> bool:
    return record in ledger.catalogue.sources_of and not is_done(ledger.outcome(record, TA))


def _unrevealed(sheet: RecordDetails) -> RecordDetails:
    return sheet._replace(other_notes=[], votes=[], outcome=Outcome())


def _read(review: Review, record: int | None) -> tuple[Ledger, RecordDetails | None]:
    ledger = review.ledger()
    if record is None or record not in ledger.catalogue.sources_of:
        return ledger, None
    return ledger, read_details(review, ledger, record, TA)
