"""Merging any two records, after seeing them side by side."""

from functools import partial

from PySide6.QtWidgets import QWidget

from srdesk.engine.model import Record, format_id
from srdesk.engine.records import merge
from srdesk.engine.screening import Query, first_hits
from srdesk.engine.store import Review, read_records
from srdesk.ui.session import Session
from srdesk.ui.widgets import kit
from srdesk.ui.widgets.blocks import Notice
from srdesk.ui.widgets.comparison import Comparison
from srdesk.ui.widgets.dialogs import Dialog
from srdesk.ui.widgets.record_table import RecordTable


class MergeDialog(Dialog):
    """Without `other`, the person searches for the record that this one repeats."""

    def __init__(self, session: Session, parent: QWidget, record: int, other: int = 0) -> None:
        self._session, self._record, self._other = session, record, 0
        self._search = kit.line_edit("Find the other record", "Words of its title, a DOI or an ID")
        self._found = RecordTable(session, "Possible duplicates of it", with_author=True)
        self._comparison, self._problem = Comparison(), Notice()
        about = kit.label(
            "The lower ID stays. If the two were judged differently, the record is added to the To "
            "check list. You can split it again under Import.",
            "muted",
        )
        finding = kit.holder(kit.column(self._search, self._found))
        items = ((finding, 2), (self._comparison, 3), about, self._problem)
        super().__init__(
            parent, f"Merge {format_id(record)} with a duplicate", "Merge them", *items
        )
        self.resize(900, 620)
        finding.setVisible(not other)
        self._search.textChanged.connect(self._find)
        self._found.chosen.connect(lambda: self._compare(self._found.current or 0))
        self.submit_with(self._merge)
        self._compare(other)
        self._search.setFocus()

    def _find(self, words: str) -> None:
        def find(review: Review) -> list[int]:
            hits = first_hits(review, review.ledger(), Query(words)) or []
            return [each for each in hits if each != self._record]

        self._session.read(self, find, self._found.show_records, topic="search")

    def _compare(self, other: int) -> None:
        def read(review: Review) -> list[Record]:
            ledger = review.ledger()
            return [
                *read_records(review, ledger, ledger.catalogue.resolve_all([self._record, other]))
            ]

        def show(records: list[Record]) -> None:
            self._other = other
            self._comparison.compare([(format_id(each.id), each.citation) for each in records])
            self.action_button.setEnabled(len(records) == 2)

        self.action_button.setEnabled(False)
        self._session.read(self, read, show)

    def _merge(self) -> None:
        kept, alias = sorted((self._record, self._other))

        def done(_: None) -> None:
            self._session.tell(f"Merged {format_id(alias)} into {format_id(kept)}.")
            self.accept()

        merging = partial(merge, one=kept, other=alias)
        self._session.write(self, merging, done, self._session.refusing_in(self._problem))
