"""The form for what is known about the search behind a file."""

from typing import get_args

from PySide6.QtCore import QRegularExpression, Signal
from PySide6.QtGui import QRegularExpressionValidator
from PySide6.QtWidgets import QComboBox, QWidget

from srdesk.engine.model import ImportKind
from srdesk.engine.records import Search
from srdesk.engine.records.importing import KNOWN_DATABASES, kind_of
from srdesk.ui.widgets import kit

_WHOLE_NUMBER = QRegularExpression(r"[0-9][0-9,.' ]{0,10}|")


class SearchForm(QWidget):
    edited = Signal(str)  # the field of `search` that the person changed

    def __init__(self) -> None:
        super().__init__()
        self._filling = False
        self._database = kit.combo("Database", ((name, name) for name in KNOWN_DATABASES))
        self._database.setEditable(True)
        self._database.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        self._kind = kit.combo("Kind", ((kind.capitalize(), kind) for kind in get_args(ImportKind)))
        self._date = kit.line_edit("Search date", "year-month-day")
        self._hits = kit.line_edit("Hits reported", "by the database")
        self._hits.setValidator(QRegularExpressionValidator(_WHOLE_NUMBER, self))
        self._string = kit.text_edit("Search string", "Paste it here to keep it with the review")
        kit.column(
            kit.row((kit.field("Database", self._database), 1), (kit.field("Kind", self._kind), 1)),
            kit.row(
                (kit.field("Search date", self._date), 1),
                (kit.field("Hits reported", self._hits), 1),
            ),
            (kit.field("Search string", self._string), 1),
            gap=8,
            on=self,
        )
        self._database.editTextChanged.connect(self._renamed)
        self._kind.currentIndexChanged.connect(lambda: self._changed("kind"))
        self._date.textChanged.connect(lambda: self._changed("search_date"))
        self._hits.textChanged.connect(lambda: self._changed("reported_hits"))
        self._string.textChanged.connect(lambda: self._changed("search_string"))

    @property
    def search(self) -> Search:
        digits = "".join(filter(str.isdigit, self._hits.text()))
        return Search(
            self._database.currentText(),
            self._kind.currentData(),
            self._date.text(),
            self._string.toPlainText(),
            int(digits) if digits else None,
        )

    def fill(self, search: Search) -> None:
        self._filling = True
        self._database.setEditText(search.database)
        self._kind.setCurrentIndex(self._kind.findData(search.kind))
        self._date.setText(search.search_date)
        self._hits.setText("" if search.reported_hits is None else str(search.reported_hits))
        self._string.setPlainText(search.search_string)
        self._filling = False

    def _renamed(self, name: str) -> None:
        if name in KNOWN_DATABASES and not self._filling:
            self._kind.setCurrentIndex(self._kind.findData(kind_of(name)))
        self._changed("database")

    def _changed(self, field: str) -> None:
        if not self._filling:
            self.edited.emit(field)
