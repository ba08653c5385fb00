"""One pilot disagreement after another, each with three answers."""

from functools import partial

from PySide6.QtCore import Signal

from srdesk.engine.model import PilotAnswer, Record, format_id
from srdesk.engine.quality import PilotRow
from srdesk.engine.screening import answer_disagreement
from srdesk.engine.store import read_record
from srdesk.ui.desk.criteria_view import CriteriaView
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
    if row.answer is None or row.answer.answer == "ai is right":
        return ""
    if row.answer.answer == "unclear rules":
        return "Rules to clarify"
    return "The AI is wrong" if row.missed else "You kept your label"


class DisagreementsPage(Panel):
    finished = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._rows: list[PilotRow] = []  # as they were at the start, so that the count holds still
        self._place = 0
        self._row: PilotRow | None = None  # None until its text is in view, and while saving
        self._count, self._answer = kit.label(kind="heading", wrap=False), Badge()
        self._stakes, self._votes, self._view = Notice(), VoteLines(), RecordView()
        self._criteria = CriteriaView()
        self._stands = kit.button("", partial(self._give, "label stands"))
        answers = kit.row(
            (kit.button("The AI is right", partial(self._give, "ai is right")), 1),
            (kit.button("The rules are not clear…", self._ask_sentence), 1),
            (self._stands, 1),
        )
        top = kit.row(
            self._count, self._answer, kit.STRETCH,
            kit.button("Skip", self._next, "link"),
            kit.button("Back to the result", self.finished.emit, "link"),
        )  # fmt: skip
        left = kit.holder(kit.column(self._stakes, self._votes, (self._view, 1), answers, gap=8))
        kit.column(top, (kit.split((left, 70), (self._criteria, 30)), 1), gap=6, on=self)

    def start(self, rows: list[PilotRow]) -> None:
        """At the first that has no answer yet."""
        self._rows = rows
        self._place = next((at for at, row in enumerate(rows) if not answer_text(row)), 0)
        self._load()

    def refresh(self, snapshot: Snapshot) -> None:
        if snapshot.protocol:
            self._criteria.show_protocol(snapshot.protocol)

    def _next(self) -> None:
        self._place += 1
        self._load()

    def _load(self) -> None:
        self._row, ledger = None, self.session.snapshot.ledger
        if self._place >= len(self._rows):
            self.finished.emit()
        elif (row := self._rows[self._place]).record not in ledger.catalogue.sources_of:
            self._next()
        else:
            self.session.read(
                self,
                lambda review: read_record(review, ledger, row.record),
                partial(self._show, row),
            )

    def _show(self, row: PilotRow, record: Record) -> None:
        self._row, votes = row, votes_of(row)
        self._count.setText(
            f"Disagreement {self._place + 1} of {len(self._rows)}: {format_id(row.record)}"
        )
        self._answer.say(answer_text(row))
        self._stakes.say(*_stakes(row))
        self._votes.show_votes(votes, self.session.snapshot.protocol)
        self._view.show_citation(record.citation, [vote.quote for _, vote in votes])
        self._stands.setText("The AI is wrong" if row.missed else "Keep my label")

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
        row, self._row = self._row, None
        if row is None:
            return

        def failed(error: Exception) -> None:
            self._row = row
            self.session.report(error)

        self.session.write(
            self,
            lambda review: answer_disagreement(review, row.record, answer, note),
            lambda _: self._next(),
            failed,
        )


def _stakes(row: PilotRow) -> tuple[str, Tone]:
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
