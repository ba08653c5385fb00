"""Deciding records or reports one after another by keyboard, beside the criteria."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import (
    QAbstractItemView,
    QApplication,
    QSizePolicy,
    QStackedWidget,
    QTabBar,
    QWidget,
)

from srdesk.engine.model import Label, Ledger, Stage, Verdict, Vote, format_id
from srdesk.engine.screening import (
    Ballot,
    EvidenceNeeded,
    Intent,
    RecordDetails,
    Seen,
    cast,
    likely_intent,
    own_vote,
    people_of,
    read_details,
    to_confirm,
    waits_for,
)
from srdesk.engine.store import Review
from srdesk.ui import settings
from srdesk.ui.desk.merge_dialog import MergeDialog
from srdesk.ui.desk.notes_and_tags import Annotations, edit_highlights
from srdesk.ui.desk.panes import AbstractPane, Pane, ReportPane, tool
from srdesk.ui.desk.progress import DeskProgress
from srdesk.ui.desk.questions import ask_override, ask_which_reason
from srdesk.ui.desk.queue import Queue
from srdesk.ui.desk.undo import Action, Change, History, casting
from srdesk.ui.desk.vote_buttons import VoteButtons
from srdesk.ui.screens.base import Panel
from srdesk.ui.session import Session
from srdesk.ui.snapshot import Snapshot
from srdesk.ui.theme import Tone
from srdesk.ui.widgets import kit
from srdesk.ui.widgets.blocks import Badge, EmptyState
from srdesk.ui.widgets.votes_view import LABEL_TONES, label_text


class _Read(NamedTuple):
    ledger: Ledger
    details: RecordDetails | None = None
    fetched: object = None  # by the pane


class Desk(Panel):
    """Casts the votes of the person at the desk on the records given to `set_queue`.

    With no `intent`, a key means what is likeliest for the record, and an override is asked for.
    With `reveal`, the others' votes are shown. `is_open` says which records still need this person.
    `ending` is shown when none is left, and `side` has room for more above the criteria.
    """

    voted = Signal(int)  # the record, once its vote is on disk
    moved = Signal(int)  # the record now shown, or 0

    def __init__(
        self,
        session: Session,
        stage: Stage,
        intent: Intent | None,
        *,
        reveal: bool = False,
        is_open: Callable[[Ledger, int], bool] | None = None,
    ) -> None:
        super().__init__(session)
        self.stage, self._intent, self._reveal = stage, intent, reveal
        self.details: RecordDetails | None = None
        self.settling: Intent = "adjudicate"  # what a key on a conflict is
        self._person = session.actor
        self._waits = is_open or (
            lambda ledger, record: waits_for(ledger, stage, intent, self._person, record)
        )
        self._ledger = session.snapshot.ledger  # ahead of the snapshot, just after a vote
        self._queue, self._progress = Queue(), DeskProgress(session, self._waits)
        self._given: Sequence[int] = ()
        self._saving = self._has_room = self._asked_for_evidence = False
        self.pane: Pane = (
            ReportPane(session, self, self._agree)
            if stage.reads_reports
            else AbstractPane(self, self._agree, reveal)
        )
        self._build()
        self._connect()

    def _build(self) -> None:
        self.ending = EmptyState("Nothing is left to decide", "Use ← to look at earlier records.")
        self._buttons = VoteButtons(self)
        self._annotations = Annotations(self.session, self)
        self._history = History(self.session, self)
        self._last = kit.label(wrap=False)
        self._last.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._slow = QTimer(self, singleShot=True, interval=kit.SLOW_MILLISECONDS)
        self._slow.timeout.connect(partial(self._say_last, "Saving…", "neutral"))
        self._own, self._who = Badge(), kit.combo("Who is voting")
        self._merge = tool("Merge…", "Merge with a duplicate (M)", self._ask_merge)
        self._pages = QStackedWidget()
        self._pages.addWidget(self.pane.main)
        self._pages.addWidget(self.ending)
        self._highlights = tool("Highlights…", "Highlights (H)", self._edit_highlights)
        self._room = tool("Fill the window", "Fill the window, or leave it (F)", self._toggle_room)
        self._skip_button = tool(
            "Skip  S", "Skip to the next undecided record (S)", self._skip, link=False
        )
        top = kit.row(
            (self._progress, 1), self._own, self._who, self._merge,
            self._highlights, *self.pane.tools, self._room, gap=6,
        )  # fmt: skip
        moves = kit.row(
            (self._buttons.labels, 1), 6,
            tool("←", "Previous record (Left)", partial(self._step, -1), link=False),
            tool("→", "Next record (Right)", partial(self._step, 1), link=False),
            self._skip_button,
        )  # fmt: skip
        last = kit.row((self._last, 1), self._history.undo_button, self._history.redo_button, gap=2)
        self.side = kit.column()
        left, right = kit.column((self._pages, 1), gap=8), kit.column(self.side, gap=8)
        kit.fill(right, (self.pane.beside, 1))
        # A report, or an abstract under its votes, needs all the height that there is.
        kit.fill(right if self.stage.reads_reports or self._reveal else left, self._annotations)
        kit.fill(left, moves)
        kit.fill(right, self._buttons.codes, last)
        share = self.pane.SHARE
        parts = kit.split((kit.holder(left), share), (kit.holder(right), 100 - share))
        kit.column(top, (parts, 1), gap=6, on=self)
        self._highlights.setVisible(not self.stage.reads_reports)
        self._merge.setVisible(not self._ledger.packet)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)

    def _connect(self) -> None:
        self._buttons.chosen.connect(self.decide)
        self._annotations.finished.connect(self.setFocus)
        self._history.undone.connect(partial(self._revisit, "Undone"))
        self._history.redone.connect(self._redone)
        self._who.activated.connect(self._change_person)
        self.session.closing.connect(self._remember_place)
        app = QApplication.instance()
        assert isinstance(app, QApplication)
        app.focusChanged.connect(self._follow_focus)
        keys: dict[str, Callable[[], object]] = {
            "Left": partial(self._step, -1),
            "Right": partial(self._step, 1),
            "S": self._skip,
            "H": self._edit_highlights,
            "M": self._ask_merge,
            "F": self._toggle_room,
        }
        for key, pressed in keys.items():
            kit.shortcut(self, key, pressed)
        kit.shortcut(self, "C", self._agree).setAutoRepeat(False)
        kit.shortcut(self._buttons.codes, "Esc", self._buttons.reset)

    @property
    def current(self) -> int | None:
        return self._queue.current

    def set_queue(self, records: Sequence[int]) -> None:
        """It may be given again at any time, in any order: the record in view stays."""
        if self._person != self.session.actor:
            self._remember_place()
            self._person, self._queue, self._given = self.session.actor, Queue(), ()
            self._history.forget()
            self._last.clear()
            self._show_people()
        # At the end of the list, a reply or an amendment may have opened a record again.
        if records == self._given and self.current is not None:
            return
        self._catch_up_with(self.session.snapshot.ledger)
        before, starting = self.current, not self._queue.records
        known = partial(self.stage.is_candidate, self._ledger)
        self._given = records
        self._queue.replace(records, lambda record: known(record) and not self._is_open(record))
        if starting:
            stopped_at = int(settings.recall(self._place_key, "0"))
            self._queue.place = records.index(stopped_at) if stopped_at in records else 0
        if starting or self.current != before or before is None:
            self._queue.place = self._queue.next_open(self._is_open, skip_current=False)
        self._progress.count(self._ledger, self._queue.records, new_list=True)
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

    def go_to_first(self) -> None:
        if self._queue.records:
            self.go_to(self._queue.records[0])

    def refresh(self, snapshot: Snapshot) -> None:
        self._catch_up_with(snapshot.ledger)
        protocol = snapshot.ledger.protocol(self.stage)
        if protocol:
            self.pane.criteria.show_protocol(protocol)
        self._buttons.offer(snapshot.ledger, self.stage)
        self._show_people()
        if not self._saving:  # or else the vote under way would set off a count of every record
            self._progress.count(self._ledger, self._queue.records)
        self._load()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        if self._person != self.session.actor and self._intent != "vote":
            self.set_queue(self._given)
        # Someone who walks through the steps or tabs by keyboard keeps the arrow keys.
        focus = QApplication.focusWidget()
        if not (isinstance(focus, QTabBar | QAbstractItemView) and focus.isVisible()):
            self.setFocus()

    def _show_people(self) -> None:
        """A reviewer's own desk names them itself. Here anybody may sit."""
        protocol = self._ledger.protocol(self.stage)
        people = dict.fromkeys([*(people_of(protocol) if protocol else ()), self._person])
        kit.set_choices(self._who, [(f"I am {name}", name) for name in people])
        self._who.setCurrentIndex(self._who.findData(self._person))
        self._who.setVisible(self._intent != "vote")

    def _change_person(self) -> None:
        self.session.actor = self._who.currentData()
        self.set_queue(self._given)
        self.setFocus()

    def decide(self, label: Label, code: str = "") -> None:
        def give(verdict: Verdict) -> None:
            if self.current == record:
                self._give(verdict)

        record, why = self.current, self._annotations.note.text().strip()
        if self.details and not self._saving:
            verdict = self.pane.with_evidence(Verdict(label, code, why))
            shown = self.details.votes if self._reveal else ()
            ask_which_reason(self, self._ledger.protocol(self.stage), verdict, give, shown)

    @property
    def _to_confirm(self) -> Vote | None:
        details = self.details if self._reveal else None
        return to_confirm(details.outcome, self.stage, details.checks) if details else None

    def _agree(self) -> None:
        if vote := self._to_confirm:
            self._give(vote.verdict)

    def _give(self, verdict: Verdict) -> None:
        """A key that comes before the next record is shown is dropped: nobody has read it yet."""
        details, stage, person = self.details, self.stage, self._person
        if self._saving or self._history.busy or not details or details.record.id != self.current:
            return
        record = details.record.id
        intent = self._intent or likely_intent(self._ledger, stage, person, record, verdict)
        intent = self.settling if intent == "adjudicate" else intent
        ballot = Ballot(person, record, verdict, Seen.of(details.record))
        if intent == "override" and self._intent is None:
            said = f"{format_id(record)}: {label_text(verdict)}"
            outcome = self._ledger.outcome(record, stage)
            ask_override(self, person, said, [outcome], partial(self._cast, intent, ballot))
        else:
            self._cast(intent, ballot)

    def _cast(self, intent: Intent, ballot: Ballot) -> None:
        record, verdict, queue, stage = ballot.record, ballot.verdict, self._queue, self.stage
        was_open = self._is_open(record)
        place = queue.after_vote(self._is_open, was_open)
        following = queue.records[place] if place < len(queue.records) else None
        change = casting(lambda review, why: cast(review, stage, intent, [ballot], reason=why))
        self._annotations.save()
        self._saving = True
        self._slow.start()

        def work(review: Review, reason: str) -> tuple[int, Change, _Read]:
            return review.ledger().version, change(review, reason), self._read(review, following)

        def saved(result: tuple[int, Change, _Read]) -> None:
            self._saving = False
            self._slow.stop()
            if self._asked_for_evidence:
                self._asked_for_evidence = False
                self.session.tell("")
            version_before, reversal, read = result
            said = f"{format_id(record)}: {label_text(verdict, read.ledger.protocol(stage))}"
            self._history.add(Action(said, record, reversal))
            self._say_last(said, LABEL_TONES[verdict.label])
            self.pane.voted()
            self._catch_up_with(read.ledger)
            decided = was_open - self._is_open(record)
            self._progress.voted(version_before, read.ledger.version, decided)
            self._advance(read, was_open)
            self.voted.emit(record)

        def failed(error: Exception) -> None:
            self._saving = False
            self._slow.stop()
            self._say_last(f"{format_id(record)}: not saved", "bad")
            if isinstance(error, EvidenceNeeded):
                self._asked_for_evidence = True
                self.session.tell(str(error), "info")
            else:
                self.session.report(error)

        self.session.write_with_reason(self, work, saved, failed)

    def _say_last(self, text: str, tone: Tone) -> None:
        self._last.setText(text)
        kit.restyle(self._last, ink=tone)

    def _advance(self, read: _Read, was_open: bool) -> None:
        """`read` has the record that was next when the key was pressed, and usually still is."""
        self._queue.place = self._queue.after_vote(self._is_open, was_open)
        if read.details and read.details.record.id == self.current:
            self._show(read)
        else:
            self._load()

    def _revisit(self, what: str, action: Action, ledger: Ledger) -> None:
        self._catch_up_with(ledger)
        self._say_last(f"{what}: {action.description}", "neutral")
        if action.record not in self._queue.records:
            self._queue.records.insert(self._queue.place, action.record)
        self._progress.count(self._ledger, self._queue.records)
        self.go_to(action.record)

    def _redone(self, action: Action, ledger: Ledger) -> None:
        """As after a vote, so that the next key does not replace it."""
        self._revisit("Redone", action, ledger)
        self._skip()

    def _catch_up_with(self, ledger: Ledger) -> None:
        if ledger.version > self._ledger.version:
            self._ledger = ledger

    def _is_open(self, record: int) -> bool:
        return self._waits(self._ledger, record)

    def _step(self, by: int) -> None:
        queue = self._queue
        last = len(queue.records) - (self._progress.left > 0)
        if not self._saving and 0 <= queue.place + by <= last:
            queue.place += by
            self._load()

    def _skip(self) -> None:
        place = self._queue.next_open(self._is_open)
        if not self._saving and (place < len(self._queue.records) or not self._progress.left):
            self._queue.place = place
            self._load()

    def _load(self) -> None:
        record = self.current
        if record is None:
            self._show(_Read(self._ledger))
            return

        def loaded(read: _Read) -> None:
            if record == self.current and read.ledger.version >= self._ledger.version:
                self._ledger = read.ledger
                self._show(read)
            elif record == self.current:
                self._load()

        self.session.read(self, lambda review: self._read(review, record), loaded)

    def _read(self, review: Review, record: int | None) -> _Read:
        ledger = review.ledger()
        if record is None or record not in ledger.catalogue.sources_of:
            return _Read(ledger)
        details = read_details(review, ledger, record, self.stage)
        return _Read(ledger, details, self.pane.fetch(review, ledger, details))

    def _show(self, read: _Read) -> None:
        before, details = self.details, read.details
        self.details = details
        if not details and (focus := QApplication.focusWidget()) and self.isAncestorOf(focus):
            self.setFocus()
        self._pages.setCurrentIndex(0 if details else 1)
        self._annotations.show_details(details)
        for part in (self._buttons.labels, self._buttons.codes):
            part.setEnabled(bool(details and self._ledger.protocol(self.stage)))
        for part in (self._skip_button, self._merge, self._highlights):
            part.setEnabled(bool(details))
        own = None
        if details:
            self.pane.show(details, read.fetched, self._ledger.protocol(self.stage))
            if self._intent and not self._reveal:
                own = own_vote(
                    self._ledger.outcome(details.record.id, self.stage), self._intent, self._person
                )
        self._own.say(
            f"Your label: {label_text(own)}" if own else "",
            LABEL_TONES[own.label] if own else "neutral",
        )
        vote = self._to_confirm
        self.pane.confirm.setText(f"Confirm: {label_text(vote)}  C" if vote else "")
        self.pane.confirm.setVisible(vote is not None)
        if not details:
            self.pane.show_nothing()
        if (before and before.record.id) != (details and details.record.id):
            self._buttons.reset()
            self.moved.emit(details.record.id if details else 0)

    def _edit_highlights(self) -> None:
        if self.details:
            edit_highlights(self, self.session, self.details.words)

    def _toggle_room(self) -> None:
        self._set_room(not self._has_room)

    def _set_room(self, wanted: bool) -> None:
        """With room, the desk has the whole window."""
        if wanted != self._has_room:
            self._has_room = wanted
            self._room.setText("Show the steps" if wanted else "Fill the window")
            self.session.room_wanted.emit(wanted)

    def _ask_merge(self) -> None:
        if self.details and self._merge.isVisible():
            MergeDialog(self.session, self, self.details.record.id).open()

    @property
    def _place_key(self) -> str:
        return f"place/{self._ledger.review_uid}/{self.stage}/{self._intent}/{self._person}"

    def _remember_place(self) -> None:
        if self.current is not None:
            settings.remember(self._place_key, str(self.current))

    def _follow_focus(self, _: QWidget | None, now: QWidget | None) -> None:
        """The keys work as soon as a screen that shows the desk has the focus."""
        if isinstance(now, Panel) and now.isAncestorOf(self) and self.isVisible():
            self.setFocus()

    def hideEvent(self, event: QHideEvent) -> None:
        self._annotations.save()
        if not event.spontaneous():
            self._set_room(False)
