"""One record with its votes and its history, and a way to correct it."""

from datetime import datetime
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QPlainTextEdit, QWidget

from srdesk.engine.model import FT, PENDING, TA, Correctable, format_id
from srdesk.engine.records import correct_record
from srdesk.engine.screening import (
    Event,
    RecordDetails,
    read_details,
    record_history,
    remove_override,
)
from srdesk.engine.store import Review
from srdesk.ui.desk.notes_and_tags import Annotations
from srdesk.ui.session import Session
from srdesk.ui.widgets import kit
from srdesk.ui.widgets.blocks import Notice
from srdesk.ui.widgets.dialogs import Dialog
from srdesk.ui.widgets.record_view import RecordView
from srdesk.ui.widgets.votes_view import VotesView, details_outcome_text

_SHORT_FIELDS: dict[Correctable, str] = {
    "year": "Year",
    "doi": "DOI",
    "pmid": "PMID",
    "language": "Language",
}


class _Found(NamedTuple):
    details: RecordDetails
    report: RecordDetails | None  # once it has a vote at full text
    events: list[Event]


class RecordDetail(QWidget):
    corrected = Signal()

    def __init__(self, session: Session, within: QWidget) -> None:
        super().__init__()
        self._session = session
        self.details: RecordDetails | None = None
        self.view, self._votes = RecordView(compact=True), VotesView()
        self._outcome = kit.label(kind="strong")
        self._report_votes, self._report_outcome = VotesView(), kit.label(kind="strong")
        self._events: list[Event] = []
        self._history = kit.button("History…", self._show_history, "link")
        self.annotations = Annotations(session, within)
        self._lift = kit.button("Remove the override", self._remove_override, "link")
        self._correct = kit.button("Correct…", self._ask_corrections, "link")
        votes = kit.column(
            self._outcome, kit.row(self._lift, kit.STRETCH), self._votes,
            self._report_outcome, self._report_votes, kit.STRETCH, gap=6,
        )  # fmt: skip
        beside = kit.column(
            (kit.scrolling(votes, "Votes"), 1),
            kit.row(self._history, self._correct, kit.STRETCH, gap=2),
            gap=6,
        )
        record = kit.column((self.view, 1), self.annotations, gap=6)
        kit.row((record, 66), (beside, 34), gap=12, on=self)
        self._show(None)

    def load(self, record: int | None) -> None:
        def read(review: Review) -> _Found | None:
            ledger = review.ledger()
            if record is None or record not in ledger.catalogue.sources_of:
                return None
            details = read_details(review, ledger, record, TA)
            assessed = ledger.outcome(record, FT).counted_votes and not details.hidden
            report = read_details(review, ledger, record, FT) if assessed else None
            return _Found(details, report, record_history(review, ledger, details.record))

        self._session.read(self, read, self._show)

    def _show(self, found: _Found | None) -> None:
        details, report, self._events = found or (None, None, [])
        self.details = details
        self.annotations.show_details(details)
        for button in (self._correct, self._history):
            button.setVisible(bool(details))
        self._lift.setVisible(
            bool(details and (last := details.outcome.override) and last.role == "OVERRIDE")
        )
        if details:
            self._lift.setText(f"Remove the {details.outcome.role_name('OVERRIDE').lower()}")
        for stage, each, outcome, votes in (
            (TA, details, self._outcome, self._votes),
            (FT, report, self._report_outcome, self._report_votes),
        ):
            protocol = self._session.snapshot.ledger.protocol(stage)
            votes.show_votes(
                each.votes if each else (), protocol, each.outcome if each else PENDING
            )
            outcome.setVisible(bool(each))
            if each:
                where = ("Full text: " if stage is FT else "Title/abstract: ") * bool(report)
                checks = (check.why for check in each.checks)
                outcome.setText(" ".join([where + details_outcome_text(each, protocol), *checks]))
        if details:
            self.view.show_details(details, [vote.quote for _, vote in details.votes])
        else:
            self.view.show_nothing()

    def _show_history(self) -> None:
        if self.details:
            text = kit.text_edit("History", lines=20)
            text.setReadOnly(True)
            text.setPlainText("\n\n".join(map(_event_text, self._events)))
            title = f"The history of {format_id(self.details.record.id)}"
            dialog = Dialog(self, title, "Close", text, cancel="")
            dialog.setMinimumWidth(680)
            dialog.open()

    def _remove_override(self) -> None:
        if self.details:
            self._session.write(
                self,
                partial(
                    remove_override,
                    person=self._session.actor,
                    record=self.details.record.id,
                    stage=TA,
                ),
            )

    def _ask_corrections(self) -> None:
        if self.details is None:
            return
        record = self.details.record
        title = kit.line_edit("Title", text=record.citation.title)
        title.setCursorPosition(0)
        abstract = kit.text_edit("Abstract", "Paste the missing abstract here", lines=11)
        abstract.setPlainText(record.citation.abstract)
        short = {
            name: kit.line_edit(caption, text=str(getattr(record.citation, name) or ""))
            for name, caption in _SHORT_FIELDS.items()
        }
        boxes: list[QLineEdit | QPlainTextEdit] = [title, abstract]
        problem = Notice()
        dialog = Dialog(
            self,
            f"Correct {format_id(record.id)}",
            "Save the correction",
            *(kit.field(box.accessibleName(), box) for box in boxes),
            kit.row(*(kit.field(box.accessibleName(), box) for box in short.values())),
            kit.label("The imported row is kept as it was, and the history notes this.", "muted"),
            problem,
        )
        dialog.setMinimumWidth(680)

        def save(review: Review, typed: dict[Correctable, str]) -> None:
            correct_record(review, record, typed)

        def submit() -> None:
            typed: dict[Correctable, str] = {
                "title": title.text(),
                "abstract": abstract.toPlainText(),
            }
            typed |= {name: box.text() for name, box in short.items()}
            self._session.write(
                dialog,
                partial(save, typed=typed),
                lambda _: dialog.accept(),
                self._session.refusing_in(problem),
            )

        dialog.submit_with(submit)
        dialog.accepted.connect(self.corrected)
        dialog.open()


def _event_text(event: Event) -> str:
    when = datetime.fromisoformat(event.at).astimezone().strftime("%Y-%m-%d %H:%M")
    return f"{when}  {event.who}\n{event.what}"
