"""The search box and the filters above the records."""

from PySide6.QtCore import Signal
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QComboBox, QWidget

from srdesk.engine.model import Protocol
from srdesk.engine.screening import DECISIONS, Choices, Query
from srdesk.ui.widgets import kit

_FLAGS = (
    ("No abstract", "no abstract"),
    ("Gained an abstract", "gained an abstract"),
    ("Decided before an amendment", "before an amendment"),
    ("Other language", "language"),
    ("Retracted", "retracted"),
    ("Expression of concern", "expression of concern"),
    ("Addresses reviewers", "addresses reviewers"),
)
_ORDERS = (
    ("In order", "id"),
    ("Likeliest first, by the AI", "likelihood"),
    ("By criterion score", "score"),
    ("Newest first", "newest"),
    ("By title", "title"),
)


class Filters(QWidget):
    changed = Signal()

    def __init__(self, within: QWidget) -> None:
        super().__init__()
        self.words = kit.line_edit("Search", 'Search: words, "a phrase", walk*, a DOI or an ID')
        self._boxes = {
            name: kit.combo(name.capitalize(), ((f"Any {name}", ""),))
            for name in ("decision", "code", "decider", "source", "tag", "flag")
        }
        self._offer("decision", [(key.capitalize(), key) for key in DECISIONS])
        self._offer("flag", [*_FLAGS])
        self._order = kit.combo("Order", _ORDERS)
        for box in (*self._boxes.values(), self._order):
            box.setSizeAdjustPolicy(
                QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
            )
            box.setMinimumContentsLength(6)
            box.activated.connect(self.changed)
        self.words.textChanged.connect(self.changed)
        kit.shortcut(within, QKeySequence.StandardKey.Find, self.words.setFocus)
        kit.row(*((box, 1) for box in (*self._boxes.values(), self._order)), on=self)

    @property
    def query(self) -> Query:
        chosen = [box.currentData() for box in (*self._boxes.values(), self._order)]
        return Query(self.words.text(), *chosen)

    def offer(self, protocol: Protocol | None, choices: Choices) -> None:
        codes = protocol.codes if protocol else ()
        self._offer("code", [(f"{code.code} {code.name}", code.code) for code in codes])
        for name, values in zip(("decider", "source", "tag"), choices, strict=True):
            self._offer(name, [(value, value) for value in values])

    def clear(self) -> None:
        for box in (*self._boxes.values(), self._order):
            box.setCurrentIndex(0)
        self.words.clear()

    def _offer(self, name: str, choices: list[tuple[str, str]]) -> None:
        box = self._boxes[name]
        if [box.itemText(at) for at in range(1, box.count())] != [text for text, _ in choices]:
            kit.set_choices(box, [(f"Any {name}", ""), *choices])
            box.view().setMinimumWidth(box.view().sizeHintForColumn(0) + 30)
