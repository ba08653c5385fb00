"""Controls that edit the fields of a frozen value, and lists of such values."""

from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise
from typing import Generic, TypeVar

from PySide6.QtCore import QEvent, QObject, QSizeF, Qt
from PySide6.QtWidgets import QCheckBox, QComboBox, QLineEdit, QPlainTextEdit, QSpinBox, QWidget

from srdesk.engine.model import Value
from srdesk.ui.widgets import kit
from srdesk.ui.widgets.blocks import Card

V = TypeVar("V", bound=Value)
W = TypeVar("W", bound=QWidget)
_MOST_LINES = 14


class _WheelGuard(QObject):
    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Wheel:
            event.ignore()
            return True
        return False


def without_wheel(control: W) -> W:
    """Scrolling down the form must not turn a setting that passes under the pointer."""
    control.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
    control.installEventFilter(_WheelGuard(control))
    return control


def number_box(name: str, least: int, most: int, value: int) -> QSpinBox:
    made = without_wheel(QSpinBox())
    kit.pad(made)
    made.setAccessibleName(name)
    made.setRange(least, max(most, value))
    made.setValue(value)
    made.setMaximumWidth(made.fontMetrics().horizontalAdvance("0") * 22)
    return made


class Binding(Generic[V]):
    def __init__(self, value: V, changed: Callable[[V], object]) -> None:
        self.value, self._changed = value, changed

    def set(self, **fields: object) -> None:
        self.value = self.value.model_copy(update=fields)
        self._changed(self.value)

    def _setter(self, field: str) -> Callable[[object], None]:
        return lambda value: self.set(**{field: value})

    def part(self, field: str) -> "Binding[Value]":
        return Binding(getattr(self.value, field), self._setter(field))

    def line(self, field: str, name: str, hint: str = "") -> QLineEdit:
        made = kit.line_edit(name, hint, getattr(self.value, field))
        made.setCursorPosition(0)
        made.textChanged.connect(self._setter(field))
        return made

    def text(self, field: str, name: str, hint: str = "", lines: int = 1) -> QPlainTextEdit:
        """Grows with its text. With `lines` 0 it takes the room that there is."""
        made = kit.text_edit(name, hint, lines=lines)
        if lines:
            spacing = made.fontMetrics().lineSpacing()
            padding = made.maximumHeight() - spacing * lines

            def grow(size: QSizeF) -> None:
                shown = min(max(lines, round(size.height())), _MOST_LINES)
                made.setFixedHeight(spacing * shown + padding)

            made.document().documentLayout().documentSizeChanged.connect(grow)
        made.setPlainText(getattr(self.value, field))
        made.textChanged.connect(lambda: self.set(**{field: made.toPlainText()}))
        return made

    def check(self, field: str, text: str) -> QCheckBox:
        made = kit.check_box(text, getattr(self.value, field))
        made.toggled.connect(self._setter(field))
        return made

    def choice(self, field: str, name: str, choices: Iterable[tuple[str, object]]) -> QComboBox:
        made = without_wheel(kit.combo(name, choices))
        made.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        made.setMinimumContentsLength(18)
        made.setCurrentIndex(max(0, made.findData(getattr(self.value, field))))
        made.activated.connect(lambda: self.set(**{field: made.currentData()}))
        return made


class Rows(QWidget, Generic[V]):
    """A card for each value of a list. `build` gets the row and its Remove button."""

    def __init__(
        self,
        noun: str,
        values: Sequence[V],
        blank: V,
        build: Callable[[Binding[V], QWidget], Sequence[kit.Item]],
        changed: Callable[[tuple[V, ...]], object],
    ) -> None:
        super().__init__()
        self._noun, self._build, self._changed = noun, build, changed
        self.rows: dict[Card, Binding[V]] = {}
        self._cards = kit.column(gap=6)
        self._add_button = kit.button(f"Add a {noun}", lambda: self._add_blank(blank))
        for value in values:
            self._add(value)
        kit.column(self._cards, kit.row(self._add_button, kit.STRETCH), on=self)

    def _add(self, value: V) -> Card:
        binding = Binding(value, lambda _: self._tell())
        remove = kit.button("Remove", lambda: self._remove(card), "link")
        remove.setAccessibleName(f"Remove this {self._noun}")
        card = Card("", *self._build(binding, remove))
        card.body.setContentsMargins(8, 5, 8, 8)
        card.body.setSpacing(4)
        self.rows[card] = binding
        self._cards.addWidget(card)
        return card

    def _add_blank(self, blank: V) -> None:
        card = self._add(blank)
        # A new widget joins the end of the window's tab order; put it before the button instead.
        inside = (each for each in card.findChildren(QWidget) if each.window() is card.window())
        controls = [each for each in inside if each.focusPolicy() & Qt.FocusPolicy.TabFocus]
        order = [self._add_button, *controls, self._add_button]
        for first, second in pairwise(order):
            QWidget.setTabOrder(first, second)
        controls[0].setFocus()
        self._tell()

    def _remove(self, card: Card) -> None:
        del self.rows[card]
        self._add_button.setFocus()
        card.hide()
        card.deleteLater()
        self._tell()

    def _tell(self) -> None:
        self._changed(tuple(binding.value for binding in self.rows.values()))
