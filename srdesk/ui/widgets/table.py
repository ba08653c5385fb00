"""A read-only table over any sequence. Only the rows in view are turned into text."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt, Signal
from PySide6.QtWidgets import QHeaderView, QTableView

from srdesk.ui.theme import Tone, colours
from srdesk.ui.widgets.kit import tip

R = TypeVar("R")
Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()
_LONGEST_CELL = 400


@dataclass(frozen=True)
class Column(Generic[R]):
    title: str
    text: Callable[[R], str | int]  # a number is shown with separators
    width: int = 0  # in letters; 0 takes the room that is left
    right: bool = False
    tone: Callable[[R], Tone | None] | None = None


class _Model(QAbstractTableModel, Generic[R]):
    def __init__(self, columns: Sequence[Column[R]], parent: QTableView) -> None:
        super().__init__(parent)
        self.columns = columns
        self.rows: Sequence[R] = ()

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return len(self.columns)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> object:
        if orientation != Qt.Orientation.Horizontal:
            return None
        if role == Qt.ItemDataRole.TextAlignmentRole:
            return _alignment(self.columns[section])
        return self.columns[section].title if role == Qt.ItemDataRole.DisplayRole else None

    def data(self, index: Index, role: int = 0) -> object:
        column = self.columns[index.column()]
        if role in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.ToolTipRole):
            value = column.text(self.rows[index.row()])
            text = f"{value:,}" if isinstance(value, int) else value[:_LONGEST_CELL]
            return " ".join(text.split()) if role == Qt.ItemDataRole.DisplayRole else tip(text)
        if role == Qt.ItemDataRole.TextAlignmentRole:
            return _alignment(column)
        if role == Qt.ItemDataRole.ForegroundRole and column.tone:
            tone = column.tone(self.rows[index.row()])
            return colours().ink(tone) if tone else None
        return None


def _alignment(column: Column[R]) -> Qt.AlignmentFlag:
    side = Qt.AlignmentFlag.AlignRight if column.right else Qt.AlignmentFlag.AlignLeft
    return side | Qt.AlignmentFlag.AlignVCenter


class Table(QTableView, Generic[R]):
    chosen = Signal()  # the selection changed; see `current` and `selected`

    def __init__(self, name: str, columns: Sequence[Column[R]], *, several: bool = False) -> None:
        super().__init__()
        self._model = _Model(columns, self)
        self.setModel(self._model)
        self.setAccessibleName(name)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        modes = QTableView.SelectionMode
        self.setSelectionMode(modes.ExtendedSelection if several else modes.SingleSelection)
        self.setTabKeyNavigation(False)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 13)
        header = self.horizontalHeader()
        header.setHighlightSections(False)
        header.setSectionsClickable(False)
        letter = self.fontMetrics().horizontalAdvance("0")
        for place, column in enumerate(columns):
            if column.width:
                header.resizeSection(place, column.width * letter + 20)
            else:
                header.setSectionResizeMode(place, QHeaderView.ResizeMode.Stretch)
        self.selectionModel().selectionChanged.connect(self.chosen)

    @property
    def rows(self) -> Sequence[R]:
        return self._model.rows

    def set_rows(self, rows: Sequence[R]) -> None:
        """With as many rows as before, the selection and the scroll position stay."""
        if len(rows) == len(self.rows):
            self._model.rows = rows
            self.viewport().update()
        else:
            self._model.beginResetModel()
            self._model.rows = rows
            self._model.endResetModel()

    @property
    def current(self) -> R | None:
        place = self.currentIndex().row()
        return self.rows[place] if place >= 0 and self.selectionModel().hasSelection() else None

    @property
    def selected(self) -> list[R]:
        selection = self.selectionModel().selection()
        spans = sorted((span.top(), span.bottom()) for span in selection.toList())
        places = dict.fromkeys(place for top, end in spans for place in range(top, end + 1))
        return [self.rows[place] for place in places]

    def fit_rows(self, most: int = 12) -> None:
        """Be just as high as the rows, for a table inside a scrolling page."""
        rows = self.verticalHeader().defaultSectionSize() * min(max(len(self.rows), 1), most)
        self.setFixedHeight(rows + self.horizontalHeader().sizeHint().height() + 4)
