"""One pilot disagreement after another, each with three answers."""

from functools import partial

from PySide6.QtCore import Signal

from srdesk.engine.model import PilotAnswer, Record, format_id
from srdesk.engine.quality import PilotRow, read_pilot
from srdesk.engine.screening import answer_disagreement
from srdesk.engine.store import Review, read_record
from srdesk.ui.desk.criteria_view import CriteriaView
from srdesk.ui.desk.panes import tool
from srdesk.ui.desk.undo import Action, Change, History
from srdesk.ui.screens.base import Panel
from srdesk.ui.screens.pilot.pilot_records import votes_of
from srdesk.ui.session import Session
from srdesk.ui.snapshot import Snapshot
from srdesk.ui.theme import Tone
from srdesk.ui.widgets import dialogs, kit
from srdesk.ui.widgets.blocks import Badge, Notice
from srdesk.ui.widgets.record_view import RecordView
from srdesk.ui.widgets.votes_view import VoteLines


def answer_text(row: PilotRow) -> str:
    if row.conceded:
        return "The AI is right"
    if row.answer is None or row.answer.answer == "ai is right":
        return ""
    if row.answer.answer == "unclear rules":
        return "Rules to clarify"
    return "The AI is wrong" if row.missed else "You kept your label"


class DisagreementsPage(Panel):
    finished = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._records: list[int] = []  # as they were at the start, so that the count holds still
        self._place = self._revision = 0
        self._row: PilotRow | None = None  # None until its text is in view
        self._count, self._answer = kit.label(kind="heading", wrap=False), Badge()
        self._stakes, self._votes, self._view = Notice(), VoteLines(), RecordView()
        self._criteria = CriteriaView()
        self._stands = kit.button("", partial(self._give, "label stands"))
        self._history = History(session, self)
        self._back = tool("←", "Previous disagreement (Left)", partial(self._step, -1), link=False)
        answers = kit.row(
            (kit.button("The AI is right", partial(self._give, "ai is right")), 1),
            (kit.button("The rules are not clear…", self._ask_sentence), 1),
            (self._stands, 1),
            6,
            self._back,
            tool("Skip  S", "Skip to the next disagreement (S)", self._next, link=False),
        )
        top = kit.row(
            self._count, self._answer, kit.STRETCH,
            self._history.undo_button, self._history.redo_button,
            kit.button("Back to the result", self.finished.emit, "link"),
        )  # fmt: skip
        left = kit.holder(kit.column(self._stakes, self._votes, (self._view, 1), answers, gap=8))
        kit.column(top, (kit.split((left, 70), (self._criteria, 30)), 1), gap=6, on=self)
        for key, by in (("Left", -1), ("Right", 1), ("S", 1)):
            kit.shortcut(self, key, partial(self._step, by))
        self._history.undone.connect(self._revisit)
        self._history.redone.connect(self._revisit)

    def start(self, rows: list[PilotRow]) -> None:
        """At the first that has no answer yet."""
        self._records = [row.record for row in rows]
        self._place = next((at for at, row in enumerate(rows) if not answer_text(row)), 0)
        self.setFocus()
        self._load()

    def refresh(self, snapshot: Snapshot) -> None:
        if snapshot.protocol:
            self._criteria.show_protocol(snapshot.protocol)
        # An answer belongs to one revision, so it cannot be undone under the next.
        if snapshot.protocol and snapshot.protocol.revision != self._revision:
            self._revision = snapshot.protocol.revision
            self._history.forget()

    def _next(self) -> None:
        self._step(1)

    def _step(self, by: int) -> None:
        if not self._history.busy and self._place + by >= 0:
            self._place += by
            self._load()

    def _revisit(self, action: Action) -> None:
        if action.record in self._records:
            self._place = self._records.index(action.record)
        self._load()

    def _load(self) -> None:
        self._row = None
        if self._place >= len(self._records):
            self.finished.emit()
            return
        record = self._records[self._place]

        def read(review: Review) -> tuple[PilotRow, Record] | None:
            ledger = review.ledger()  # the snapshot may not have the last answer yet
            rows = read_pilot(review, ledger).to_go_through
            row = next((each for each in rows if each.record == record), None)
            return row and (row, read_record(review, ledger, record))

        def loaded(found: tuple[PilotRow, Record] | None) -> None:
            if record not in self._records[self._place : self._place + 1]:
                return
            if found:
                self._show(*found)
            else:
                self._records.remove(record)
                self._load()

        self.session.read(self, read, loaded)

    def _show(self, row: PilotRow, record: Record) -> None:
        self._row, votes = row, votes_of(row)
        self._count.setText(
            f"Disagreement {self._place + 1} of {len(self._records)}: {format_id(row.record)}"
        )
        self._answer.say(answer_text(row))
        self._stakes.say(*_stakes(row))
        self._votes.show_votes(votes, self.session.snapshot.protocol)
        self._view.show_citation(record.citation, [vote.quote for _, vote in votes])
        self._stands.setText("Keep my label" if row.ai and row.ai.advances else "The AI is wrong")
        self._back.setEnabled(self._place > 0)

    def _ask_sentence(self) -> None:
        if row := self._row:
            dialogs.ask_text(
                self,
                "Sentence for the protocol",
                "Write a rule that settles records like this one, not only this record. Your "
                "sentences are collected, and you confirm them together as one amendment.",
                "Keep it",
                partial(self._give, "unclear rules"),
                row.answer.note if row.answer else "",
            )

    def _give(self, answer: PilotAnswer, note: str = "") -> None:
        if row := self._row:
            self._history.do(
                Action(answer, row.record, _answering(row.record, answer, note)), self._next
            )


def _answering(record: int, answer: PilotAnswer, note: str) -> Change:
    def change(review: Review, _: str) -> Change:
        return _answering(record, *answer_disagreement(review, record, answer, note))

    return change


def _stakes(row: PilotRow) -> tuple[str, Tone]:
    if row.conceded:
        return "You changed your label to the AI's. Another answer changes it back.", "info"
    if not row.missed:
        return (
            "You excluded it, and the AI advanced it. That only means one more full text to read.",
            "info",
        )
    said = "You advanced it, and the AI excluded it."
    if row.close_call:
        near = f"It would have reached you as a close call (likelihood {row.likelihood} of 100)."
        return f"{said} {near}", "warning"
    return f"{said} It is not a close call, so nobody would have seen it again.", "bad"
