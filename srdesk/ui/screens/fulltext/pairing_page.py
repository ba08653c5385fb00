"""Giving a PDF to its record by hand."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QStackedWidget

from srdesk.engine.fulltext import PdfUnpaired, pair, report_of, set_aside, unpaired
from srdesk.engine.model import Attachment, format_id
from srdesk.engine.screening import Query, find_records
from srdesk.engine.store import Review
from srdesk.ui.screens.base import Panel
from srdesk.ui.session import Session
from srdesk.ui.snapshot import Snapshot
from srdesk.ui.widgets import dialogs, kit
from srdesk.ui.widgets.blocks import EmptyState
from srdesk.ui.widgets.pdf_view import PdfView
from srdesk.ui.widgets.record_table import RecordTable


class PairingPage(Panel):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._waiting: dict[str, PdfUnpaired] = {}
        self._file, self._why = kit.combo("File"), kit.label(kind="muted")
        self._search = kit.line_edit("Find its record", "Find its record: words, a DOI or an ID")
        self._view = PdfView(session)
        self.table = RecordTable(session, "Records that it may be", with_author=True)
        self._answers = kit.holder(
            kit.row(
                kit.button("It is this record's report", partial(self._pair, False), "primary"),
                kit.button("Its supplement", partial(self._pair, True)),
            )
        )
        self._answers.setEnabled(False)
        self.table.chosen.connect(lambda: self._answers.setEnabled(bool(self.table.current)))
        buttons = kit.row(
            self._answers,
            kit.STRETCH,
            kit.button("Set aside", self._set_aside),
        )
        right = kit.column(self._file, self._why, self._search, (self.table, 1), buttons, gap=8)
        self._pages = QStackedWidget()
        self._pages.addWidget(
            EmptyState(
                "No PDF is left to pair", "A file is listed here if its record is not certain."
            )
        )
        self._pages.addWidget(kit.split((self._view, 45), (kit.holder(right), 55)))
        kit.column(self._pages, on=self)
        self._file.activated.connect(self._open)
        self._search.textChanged.connect(self._list)

    @property
    def _current(self) -> PdfUnpaired | None:
        return self._waiting.get(self._file.currentData())

    def refresh(self, snapshot: Snapshot) -> None:
        before = self._current
        self._waiting = {each.sha256: each for each in unpaired(snapshot.ledger)}
        kit.set_choices(self._file, [(each.name, key) for key, each in self._waiting.items()])
        self._pages.setCurrentIndex(int(bool(self._waiting)))
        if self._current != before:
            self._open()

    def _open(self) -> None:
        if waiting := self._current:
            file = Attachment(sha256=waiting.sha256, name=waiting.name, matched="hand")
            self._why.setText(waiting.why)
            self._search.clear()
            self.table.show_records([])
            self._list()
            self.session.read(
                self._view,
                lambda review: report_of(review, review.ledger(), [file]),
                self._view.show_report,
            )

    def _list(self) -> None:
        snapshot, words, waiting = self.session.snapshot, self._search.text(), self._current

        def find(review: Review) -> list[int]:
            if words.strip():
                return find_records(review, snapshot.ledger, Query(words))
            likely = snapshot.ledger.catalogue.resolve_all(waiting.candidates if waiting else ())
            return [
                *dict.fromkeys((*likely, *snapshot.full_text.having("sought", "not retrieved")))
            ]

        self.session.read(self, find, self.table.show_records)

    def _pair(self, as_supplement: bool) -> None:
        waiting, record = self._current, self.table.current
        if not (waiting and record):
            return
        pairing = partial(pair, waiting=waiting, record=record, as_supplement=as_supplement)
        if as_supplement:
            self.session.write(self, pairing)
        else:
            ask_replacing(self, record, partial(self.session.write, self, pairing))

    def _set_aside(self) -> None:
        if waiting := self._current:
            self.session.write(self, partial(set_aside, waiting=waiting))


def ask_replacing(page: Panel, record: int, agreed: Callable[[], object]) -> None:
    """Asks only if the record has a report."""
    if held := page.session.snapshot.ledger.pdfs(record):
        message = f"{format_id(record)} has {held[0].name}. Votes on that file will not count."
        dialogs.confirm(page, "Replace the report?", message, "Replace it", agreed)
    else:
        agreed()
