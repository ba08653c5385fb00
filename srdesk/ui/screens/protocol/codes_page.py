"""The exclusion codes, in an order that is changed by dragging or with the keys."""

from itertools import count

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from srdesk.engine.model import TA
from srdesk.engine.protocols import CodeRow, Form
from srdesk.ui.screens.protocol.binding import Binding
from srdesk.ui.widgets import kit

_ROW = Qt.ItemDataRole.UserRole
_FIELDS = (("code", "Code"), ("short", "Short name"), ("label", "What it means"))


class CodesPage(QWidget):
    def __init__(self, form: Binding[Form]) -> None:
        super().__init__()
        self._form = form
        self.list = QListWidget()
        self.list.setAccessibleName("Reasons for exclusion")
        # Before its rows are measured, or they are laid out without their padding.
        self.list.ensurePolished()
        self.list.setDragDropMode(QListWidget.DragDropMode.InternalMove)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._boxes = {field: kit.line_edit(name) for field, name in _FIELDS}
        for box in self._boxes.values():
            box.textEdited.connect(self._edited)
        code, short, label = (kit.field(name, self._boxes[field]) for field, name in _FIELDS)
        about = (
            "A reviewer gives the first one that applies. Drag the easiest to judge to the top, "
            "and keep to eight or fewer."
        )
        needed = form.check(
            "abstracts_need_reason", "People give a reason to exclude at title/abstract"
        )
        needed.setToolTip("PRISMA asks for reasons at full text only. An AI always gives one.")
        kit.column(
            kit.field("Reasons for exclusion", self.list, about),
            kit.row((code, 1), (short, 2), (label, 5)),
            kit.row(
                kit.button("Add a reason", self._add),
                kit.button("Remove", self._remove),
                kit.STRETCH,
                kit.button("Move up", lambda: self._move(-1)),
                kit.button("Move down", lambda: self._move(1)),
            ),
            *[needed] * (form.value.stage is TA),
            gap=8,
            on=self,
        )
        self.list.currentRowChanged.connect(self._show_current)
        self.list.model().rowsMoved.connect(self._tell)
        kit.shortcut(self, "Alt+Up", lambda: self._move(-1))
        kit.shortcut(self, "Alt+Down", lambda: self._move(1))
        self.show_codes()

    def show_codes(self) -> None:
        self.list.clear()
        for row in self._form.value.codes:
            self.list.addItem(_item(row))
        self.list.setCurrentRow(0)
        self._show_current()
        self._fit()

    def _fit(self) -> None:
        """The form scrolls, so the list does not."""
        self.list.setFixedHeight(max(self.list.sizeHintForRow(0) * self.list.count(), 24) + 6)

    def _show_current(self) -> None:
        item = self.list.currentItem()
        row = _row(item) if item else CodeRow()
        for field, box in self._boxes.items():
            box.setEnabled(bool(item))
            box.setText(getattr(row, field))
            box.setCursorPosition(0)

    def _edited(self) -> None:
        typed = {field: box.text() for field, box in self._boxes.items()}
        _fill(self.list.currentItem(), CodeRow(**{**typed, "code": typed["code"].upper()}))
        self._tell()

    def _add(self) -> None:
        taken = {row.code for row in self._form.value.codes}
        code = next(f"E{number}" for number in count(1) if f"E{number}" not in taken)
        # Above the last, which is the catch-all.
        place = max(0, self.list.count() - 1)
        self.list.insertItem(place, _item(CodeRow(code=code)))
        self.list.setCurrentRow(place)
        self._boxes["short"].setFocus()
        self._tell()

    def _remove(self) -> None:
        self.list.takeItem(self.list.currentRow())
        self._show_current()
        self._tell()

    def _move(self, step: int) -> None:
        place = self.list.currentRow()
        if place >= 0 and 0 <= place + step < self.list.count():
            self.list.insertItem(place + step, self.list.takeItem(place))
            self.list.setCurrentRow(place + step)
            self._tell()

    def _tell(self) -> None:
        self._fit()
        self._form.set(codes=tuple(_row(self.list.item(at)) for at in range(self.list.count())))


def _item(row: CodeRow) -> QListWidgetItem:
    return _fill(QListWidgetItem(), row)


def _fill(item: QListWidgetItem, row: CodeRow) -> QListWidgetItem:
    item.setData(_ROW, row.model_dump_json())
    item.setText(f"≡   {row.code}   {row.label or row.short}")
    return item


def _row(item: QListWidgetItem) -> CodeRow:
    return CodeRow.model_validate_json(item.data(_ROW))
