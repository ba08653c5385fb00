"""Asking which column of a table holds what."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QGridLayout, QLabel, QSizePolicy, QWidget

from srdesk.engine.records.importing import CHOOSABLE, Columns, Layout, Part
from srdesk.ui.widgets import kit
from srdesk.ui.widgets.dialogs import Dialog

_LETTERS_IN_A_CHOICE = 22


class MappingDialog(Dialog):
    def __init__(
        self, parent: QWidget, name: str, columns: Columns, chosen: Callable[[Layout], object]
    ) -> None:
        grid = QGridLayout()
        grid.setVerticalSpacing(3)
        grid.setHorizontalSpacing(12)
        grid.setColumnStretch(2, 1)
        advice = f"Say what the columns of {name} hold. Only the title is needed."
        super().__init__(
            parent, "Choose columns", "Use these columns", kit.label(advice, "muted"), grid
        )
        self.setMinimumWidth(780)
        self._columns = columns
        self._boxes: dict[Part, QComboBox] = {}
        for place, (part, title) in enumerate(CHOOSABLE.items()):
            box, example = self._choice(part, title)
            for at, widget in enumerate((kit.label(title, "strong", wrap=False), box, example)):
                grid.addWidget(widget, place, at)
        self._allow()
        self.accepted.connect(lambda: chosen(self._layout()))
        self._boxes["title"].setFocus()

    def _choice(self, part: Part, title: str) -> tuple[QComboBox, QLabel]:
        names = self._columns.names
        box = self._boxes[part] = kit.combo(title, [("None", ""), *((n, n) for n in names)])
        box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        box.setMinimumContentsLength(_LETTERS_IN_A_CHOICE)
        example = kit.label(kind="muted", wrap=False)
        example.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)

        def show_example() -> None:
            at = box.currentIndex() - 1
            cells = (row[at] for row in self._columns.sample if 0 <= at < len(row))
            text = next(filter(None, cells), "")
            example.setText(
                example.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, 380)
            )

        box.setCurrentIndex(max(0, box.findData(self._understood(part))))
        box.currentIndexChanged.connect(show_example)
        box.currentIndexChanged.connect(self._allow)
        show_example()
        return box, example

    def _understood(self, part: Part) -> str:
        return next(iter(self._columns.layout.get(part, ())), "")

    def _allow(self) -> None:
        self.action_button.setEnabled(bool(self._boxes["title"].currentData()))

    def _layout(self) -> Layout:
        """A part that was left alone keeps all its columns, such as several of keywords."""
        layout = dict(self._columns.layout)
        for part, box in self._boxes.items():
            if (name := box.currentData()) != self._understood(part):
                layout[part] = [name] if name else []
        return layout
