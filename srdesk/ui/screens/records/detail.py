"""One record with its votes and its history, and a way to correct it."""

from datetime import datetime
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QPlainTextEdit, QWidget

from srdesk.engine.model import FT, TA, Correctable, format_id
from srdesk.engine.records import correct_record
from srdesk.engine.screening import (
    Event,
    RecordDetails,
    read_blinds,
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
from srdesk.ui.widgets.votes_view import VotesView, details_outcome_text, outcome_text

_SHORT_FIELDS: dict[Correctable, str] = {
    "year": "Year",
    "doi": "DOI",
    "pmid": "PMID",
    "language": "Language",
}


class RecordDetail(QWidget):
    corrected = Signal()

    def __init__(self, session: Session, within: QWidget) -> None:
        super().__init__()
        self._session = session
        self.details: RecordDetails | None = None
        self.view, self._votes = RecordView(), VotesView(side_by_side=1)
        self._outcome = kit.label(kind="strong")
        self._history = kit.text_edit("History")
        self._history.setReadOnly(True)
        self.annotations = Annotations(session, within)
        self._lift = kit.button("Remove the override", self._remove_override, "link")
        self._correct = kit.button("Correct…", self._ask_corrections, "link")
        self._tabs = kit.tabs(
            "About the record",
            ("Record", self.view),
            ("Votes", kit.scrolling(kit.column(self._votes, kit.STRETCH), "Votes")),
            ("History", self._history),
        )
        heading = kit.row((self._outcome, 1), self._lift, self._correct, gap=2)
        kit.column(heading, (self._tabs, 1), self.annotations, gap=6, on=self)
        self._show(None)

    def load(self, record: int | None) -> None:
        def read(review: Review) -> tuple[RecordDetails, list[Event], str] | None:
            ledger = review.ledger()
            if record is None or record not in ledger.catalogue.sources_of:
                return None
            details = read_details(review, ledger, record, TA)
            said = details_outcome_text(details, ledger.protocol(TA))
            report = read_blinds(review, ledger, FT).outcome(record)
            if report.counted_votes and not details.hidden:
                said = f"Abstract: {said}\nFull text: {outcome_text(report, ledger.protocol(FT))}"
            said = " ".join([said, *(each.why for each in details.checks)])
            return details, record_history(review, ledger, details.record), said

        self._session.read(self, read, self._show)

    def _show(self, found: tuple[RecordDetails, list[Event], str] | None) -> None:
        details, events, said = found or (None, [], "")
        protocol, self.details = self._session.snapshot.protocol, details
        self.annotations.show_details(details)
        self._correct.setVisible(bool(details))
        self._lift.setVisible(
            bool(details and (last := details.outcome.override) and last.role == "OVERRIDE")
        )
        self._votes.show_votes(details.votes if details else (), protocol)
        self._tabs.setTabText(1, f"Votes ({len(details.votes)})" if details else "Votes")
        history = "\n\n".join(map(_event_text, events))
        if history != self._history.toPlainText():
            self._history.setPlainText(history)
        if details is None:
            self._outcome.clear()
            self.view.show_nothing()
            return
        self._outcome.setText(said)
        self.view.show_details(details, [vote.quote for _, vote in details.votes])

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
