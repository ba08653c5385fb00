"""Plain controls and layouts. Text given to any of them stays text."""

import html
from collections.abc import Callable, Iterable
from typing import Literal, TypeVar

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import (
    QAbstractSpinBox,
    QBoxLayout,
    QCheckBox,
    QComboBox,
    QHBoxLayout,
    QLabel,
    QLayout,
    QLineEdit,
    QPlainTextEdit,
    QPushButton,
    QScrollArea,
    QSplitter,
    QTabWidget,
    QVBoxLayout,
    QWidget,
)

Box = TypeVar("Box", bound=QBoxLayout)

STRETCH = None
SLOW_MILLISECONDS = 600  # quicker work shows no sign, which would only flicker
# A widget or layout, alone or with its share of spare room; a gap in pixels; or STRETCH.
Item = QWidget | QLayout | tuple[QWidget | QLayout, int] | int | None
LabelKind = Literal["body", "title", "heading", "strong", "muted", "figure", "badge", "key"]
ButtonKind = Literal["plain", "primary", "link", "row", "fold", "good", "warning", "bad"]


def restyle(widget: QWidget, **properties: str) -> None:
    """Change the properties that the style details selects on."""
    if all(widget.property(name) == value for name, value in properties.items()):
        return
    for name, value in properties.items():
        widget.setProperty(name, value)
    widget.style().unpolish(widget)
    widget.style().polish(widget)


def label(text: str = "", kind: LabelKind = "body", *, wrap: bool = True) -> QLabel:
    made = QLabel()
    made.setTextFormat(Qt.TextFormat.PlainText)
    made.setText(text)
    made.setProperty("kind", kind)
    made.setWordWrap(wrap)
    return made


def caption(text: str) -> str:
    """For a button, tab or menu, where a lone ampersand would mark a shortcut."""
    return text.replace("&", "&&")


def tip(text: str) -> str:
    """For a tool tip, which would otherwise be read as HTML if it looks like it."""
    return f'<p style="white-space: pre-wrap">{html.escape(text)}</p>' if text else ""


def button(
    text: str, clicked: Callable[[], object] | None = None, kind: ButtonKind = "plain"
) -> QPushButton:
    made = QPushButton(caption(text))
    made.setProperty("kind", kind)
    made.setAutoDefault(False)
    # A click must not take the keys away from whatever the person is working in.
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    if clicked:
        made.clicked.connect(lambda: clicked())
    return made


def check_box(text: str, checked: bool = False) -> QCheckBox:
    made = QCheckBox(caption(text))
    made.setChecked(checked)
    return made


def line_edit(name: str, placeholder: str = "", text: str = "") -> QLineEdit:
    made = QLineEdit(text)
    made.setAccessibleName(name)
    made.setPlaceholderText(placeholder)
    return made


def text_edit(name: str, placeholder: str = "", *, lines: int = 0) -> QPlainTextEdit:
    """With `lines` it is that high; without, it takes the room that there is."""
    made = QPlainTextEdit()
    made.setAccessibleName(name)
    made.setPlaceholderText(placeholder)
    made.setTabChangesFocus(True)
    if lines:
        made.setFixedHeight(made.fontMetrics().lineSpacing() * lines + 22)
    return made


def pad(box: QAbstractSpinBox) -> None:
    """Qt ignores the style sheet's padding at the left of a spin box."""
    box.lineEdit().setTextMargins(6, 0, 0, 0)


def combo(name: str, choices: Iterable[tuple[str, object]] = ()) -> QComboBox:
    """Each choice is its text and its `currentData`. Use strings or numbers for the data."""
    made = QComboBox()
    made.setAccessibleName(name)
    set_choices(made, choices)
    return made


def set_choices(box: QComboBox, choices: Iterable[tuple[str, object]]) -> None:
    """Replace the choices without a signal, keeping the chosen one if it is still there."""
    chosen = box.currentData()
    box.blockSignals(True)
    box.clear()
    for text, value in choices:
        box.addItem(text, value)
    box.setCurrentIndex(max(0, box.findData(chosen)))
    box.blockSignals(False)


def fill(layout: Box, *items: Item) -> Box:
    for item in items:
        if item is STRETCH:
            layout.addStretch(1)
        elif isinstance(item, int):
            layout.addSpacing(item)
        else:
            part, share = item if isinstance(item, tuple) else (item, 0)
            if isinstance(part, QLayout):
                layout.addLayout(part, share)
            else:
                layout.addWidget(part, share)
    return layout


def _box(layout: Box, items: Iterable[Item], gap: int, margin: int) -> Box:
    layout.setSpacing(gap)
    layout.setContentsMargins(margin, margin, margin, margin)
    return fill(layout, *items)


def row(*items: Item, gap: int = 8, margin: int = 0, on: QWidget | None = None) -> QHBoxLayout:
    return _box(QHBoxLayout(on) if on else QHBoxLayout(), items, gap, margin)


def column(*items: Item, gap: int = 10, margin: int = 0, on: QWidget | None = None) -> QVBoxLayout:
    return _box(QVBoxLayout(on) if on else QVBoxLayout(), items, gap, margin)


def holder(layout: QLayout) -> QWidget:
    """A layout as a widget, which can be hidden or be a page."""
    made = QWidget()
    made.setLayout(layout)
    return made


def clear(layout: QLayout) -> None:
    while item := layout.takeAt(0):
        if widget := item.widget():
            widget.hide()
            widget.deleteLater()
        elif inner := item.layout():
            clear(inner)
            inner.deleteLater()


def field(name: str, control: QWidget, hint: str = "") -> QVBoxLayout:
    """A control under its name."""
    control.setAccessibleName(control.accessibleName() or name)
    control.setAccessibleDescription(hint)
    return column(label(name, "strong"), *([label(hint, "muted")] if hint else []), control, gap=4)


def scrolling(layout: QLayout, name: str) -> QScrollArea:
    content = holder(layout)
    content.setProperty("kind", "scrolled")
    area = QScrollArea()
    area.setAccessibleName(name)
    area.setWidgetResizable(True)
    area.setWidget(content)
    return area


def split(*parts: tuple[QWidget, int]) -> QSplitter:
    """Side by side, each with its share of the width."""
    made = QSplitter()
    made.setChildrenCollapsible(False)
    made.setHandleWidth(12)
    for part, _ in parts:
        made.addWidget(part)
    made.setSizes([share * 1000 for _, share in parts])
    return made


def tabs(name: str, *pages: tuple[str, QWidget]) -> QTabWidget:
    made = QTabWidget()
    made.setAccessibleName(name)
    made.tabBar().setAccessibleName(name)
    for title, page in pages:
        made.addTab(page, caption(title))
    return made


def shortcut(
    within: QWidget, keys: str | QKeySequence.StandardKey, pressed: Callable[[], object]
) -> QShortcut:
    """Works while the focus is in the widget. A text box there keeps the keys that it uses."""
    made = QShortcut(within)
    if isinstance(keys, str):
        made.setKey(QKeySequence(keys))
    else:
        made.setKeys(keys)
    made.setContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
    made.activated.connect(lambda: pressed())
    return made
