"""The search box and the filters above the records. One with nothing to choose is not shown."""

from collections.abc import Sequence

from PySide6.QtCore import QRegularExpression, Signal
from PySide6.QtGui import QKeySequence, QRegularExpressionValidator
from PySide6.QtWidgets import QComboBox, QWidget

from srdesk.engine.model import NO_REASON, STAGES, read_rounds
from srdesk.engine.screening import DECISIONS, Choices, Query, year_range
from srdesk.ui.snapshot import Snapshot
from srdesk.ui.widgets import kit

_FLAGS = (
    ("No abstract", "no abstract"),
    ("Gained an abstract", "gained an abstract"),
    ("Decided before an amendment", "before an amendment"),
    ("Other language", "language"),
    ("Retracted", "retracted"),
    ("Expression of concern", "expression of concern"),
    ("Tells reviewers what to do", "addresses reviewers"),
)
_ORDERS = (
    ("Order", "id"),
    ("Likeliest first, by the AI", "likelihood"),
    ("By criterion score", "score"),
    ("Newest first", "newest"),
    ("By title", "title"),
)
_FULL_TEXT = (
    "to find", "not retrieved", "pending", "conflict", "to check", "include", "unclear", "exclude",
)  # fmt: skip
_OWN = (
    ("I included", "include"),
    ("I said unclear", "unclear"),
    ("I excluded", "exclude"),
    ("I have not voted", "none"),
)
# By the field of the query.
_NAMES = {
    "decision": "Decision",
    "full_text": "Full text",
    "own": "My vote",
    "code": "Reason",
    "decider": "Decided by",
    "kind": "Type",
    "database": "Source",
    "round": "Round",
    "tag": "Tag",
    "flag": "Flag",
}


class _Filter(QComboBox):
    opening = Signal()

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setToolTip(name)
        self.setProperty("kind", "filter")
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(2)
        self.currentIndexChanged.connect(self._mark)

    def offer(self, choices: Sequence[tuple[str, object]]) -> None:
        if [self.itemText(at) for at in range(self.count())] != [text for text, _ in choices]:
            kit.set_choices(self, choices)
            self.view().setMinimumWidth(min(self.view().sizeHintForColumn(0) + 30, 500))
            self._mark()

    def _mark(self) -> None:
        kit.restyle(self, tone="info" if self.currentIndex() > 0 else "")

    def showPopup(self) -> None:
        self.opening.emit()
        super().showPopup()


class Filters(QWidget):
    changed = Signal()
    types_wanted = Signal()

    def __init__(self, within: QWidget) -> None:
        super().__init__()
        self.words = kit.line_edit("Search", 'Search: words, "a phrase", walk*, DOI or ID')
        self._years = kit.line_edit("Years", "Years")
        self._years.setToolTip("One year, or a range such as 2015-2020 or 2015-")
        shape = QRegularExpression(r"\d{0,4} ?[-–]? ?\d{0,4}")
        self._years.setValidator(QRegularExpressionValidator(shape, self))
        self._years.setFixedWidth(self.fontMetrics().horizontalAdvance("0000-0000") + 22)
        self._boxes = {field: _Filter(name) for field, name in _NAMES.items()}
        self._order = _Filter("Order")
        self._order.offer(_ORDERS)
        row = kit.row(gap=5, on=self)
        for box in (*self._boxes.values(), self._order):
            box.activated.connect(self.changed)
            row.addWidget(box, self.fontMetrics().horizontalAdvance(box.accessibleName()) + 32)
        row.insertWidget(row.indexOf(self._boxes["kind"]), self._years)
        for field in _NAMES:
            self._offer(field, [])
        self._offer("decision", [(key.capitalize(), key) for key in DECISIONS])
        self._offer("flag", _FLAGS)
        self.offer_types([])
        self._boxes["kind"].opening.connect(self.types_wanted)
        for typed in (self.words, self._years):
            typed.textChanged.connect(self.changed)
        kit.shortcut(within, QKeySequence.StandardKey.Find, self.words.setFocus)

    @property
    def query(self) -> Query:
        chosen = {
            field: box.currentData() for field, box in self._boxes.items() if box.currentIndex()
        }
        years = year_range(self._years.text())
        return Query(self.words.text(), order=self._order.currentData(), years=years, **chosen)

    def offer(self, snapshot: Snapshot, choices: Choices) -> None:
        protocols = [each for stage in STAGES if (each := snapshot.ledger.protocol(stage))]
        codes: dict[str, str] = {}
        for code in (code for protocol in protocols for code in protocol.codes):
            codes.setdefault(code.code, f"{code.code} {code.name}")
        if NO_REASON in snapshot.screening.tally.by_code:
            codes[NO_REASON] = "No reason given"
        self._offer("code", [(name, code) for code, name in codes.items()])
        self._offer("own", _OWN if protocols else ())
        begun = snapshot.full_text.begun
        self._offer("full_text", [(each.capitalize(), each) for each in _FULL_TEXT if begun])
        rounds = read_rounds(snapshot.ledger)
        self._offer("round", [(r.title, r.number) for r in rounds.every if rounds.is_update])
        self._offer("decider", [(each, each) for each in choices.deciders])
        several = len(choices.databases) > 1
        self._offer("database", [(each, each) for each in choices.databases if several])
        self._offer("tag", [(each, each) for each in choices.tags])

    def offer_types(self, types: Sequence[str]) -> None:
        self._offer("kind", [(each, each) for each in types])
        self._boxes["kind"].show()

    def clear(self) -> None:
        for box in (*self._boxes.values(), self._order):
            box.setCurrentIndex(0)
        self._years.clear()
        self.words.clear()

    def _offer(self, field: str, choices: Sequence[tuple[str, object]]) -> None:
        box = self._boxes[field]
        box.offer([(_NAMES[field], ""), *choices])
        box.setVisible(bool(choices))
