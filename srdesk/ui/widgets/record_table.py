"""A table of any number of records, which fetches the text of only those in view."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QTimer

from srdesk.engine.model import Citation, format_id
from srdesk.engine.store import Review, read_records
from srdesk.ui.session import Session
from srdesk.ui.widgets.table import Column, Table

_MOST_KEPT = 5000


class Listed(NamedTuple):
    title: str = ""
    cited: str = ""  # first author and year


def listed(citation: Citation) -> Listed:
    author = citation.authors[0].partition(",")[0] if citation.authors else ""
    return Listed(citation.title or "(no title)", f"{author} {citation.year or ''}".strip())


class RecordTable(Table[int]):
    def __init__(
        self,
        session: Session,
        name: str,
        *after: Column[int],
        before: Sequence[Column[int]] = (),
        with_author: bool = False,
        several: bool = False,
    ) -> None:
        self.outside: dict[int, Listed] = {}  # rows that are no records of the review
        columns: list[Column[int]] = [
            *before,
            Column("ID", lambda record: "" if record in self.outside else format_id(record), 7),
            *[Column[int]("Author", lambda record: self._listed(record).cited, 13)] * with_author,
            Column("Title", lambda record: self._listed(record).title),
        ]
        super().__init__(name, [*columns, *after], several=several)
        self._session = session
        self._known: dict[int, Listed] = {}
        self._wanted: set[int] = set()
        self._soon = QTimer(self, singleShot=True, interval=0)
        self._soon.timeout.connect(self._fetch)

    def show_records(self, records: Sequence[int], *, reread: bool = False) -> None:
        """The chosen record stays chosen, also through a merge. If it is gone, the next one is."""
        place = max(self.currentIndex().row(), 0)
        current = self._session.snapshot.ledger.catalogue.resolve(self.current or 0)
        if reread:
            self._known.clear()
        unchanged, scrolled = records == self.rows, self.verticalScrollBar().value()
        self.set_rows(records)
        if not unchanged and records:
            self.verticalScrollBar().setValue(scrolled)
            self.selectRow(
                records.index(current) if current in records else min(place, len(records) - 1)
            )
        if not unchanged:
            self._wanted.update(records[:40])
            self._fetch()
            self.chosen.emit()

    def step(self, by: int = 1) -> None:
        self.selectRow(min(max(self.currentIndex().row() + by, 0), len(self.rows) - 1))

    def _listed(self, record: int) -> Listed:
        known = self.outside.get(record) or self._known.get(record)
        if known is None and record not in self._wanted:
            self._wanted.add(record)
            self._soon.start()
        return known or Listed()

    def _fetch(self) -> None:
        wanted = set(self._wanted)

        def read(review: Review) -> dict[int, Listed]:
            ledger = review.ledger()
            records = read_records(
                review, ledger, filter(ledger.catalogue.sources_of.__contains__, wanted)
            )
            return dict.fromkeys(wanted, Listed()) | {r.id: listed(r.citation) for r in records}

        def fetched(found: dict[int, Listed]) -> None:
            self._known = (self._known if len(self._known) < _MOST_KEPT else {}) | found
            self._wanted -= wanted
            self.viewport().update()

        self._session.read(self, read, fetched)
