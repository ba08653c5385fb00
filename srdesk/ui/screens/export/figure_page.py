"""The figure as it will be exported, and what it is to show."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from srdesk.engine.model import TA, Stage
from srdesk.engine.reports import Drawing, FigureOptions
from srdesk.ui import settings
from srdesk.ui.screens.export.figure_view import FigureView
from srdesk.ui.session import Session
from srdesk.ui.widgets import kit
from srdesk.ui.widgets.blocks import Card

_NAMES = {
    "abstract_reasons": "Reasons at title/abstract",
    "each_database": "Each database",
    "empty_boxes": "Empty boxes",
}


class FigurePage(QWidget):
    changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._key = f"figure/{session.snapshot.ledger.review_uid}"
        self._boxes = {option: kit.check_box(name) for option, name in _NAMES.items()}
        for option, box in self._boxes.items():
            box.clicked.connect(lambda on, option=option: self._choose(option, on))
        self._view = FigureView(clickable=False, fits_width=True)
        paper = Card("", (kit.scrolling(kit.column(self._view), "PRISMA figure"), 1))
        paper.body.setContentsMargins(4, 4, 4, 4)
        shows = kit.row(kit.label("Show", "muted", wrap=False), *self._boxes.values(), gap=16)
        formats = kit.label("Exported as PDF, PNG, SVG, and for editing in Word.", "muted")
        kit.column(kit.row(shows, 16, (formats, 1)), (paper, 1), on=self)

    @property
    def options(self) -> FigureOptions:
        chosen = ((option, settings.recall(f"{self._key}/{option}")) for option in _NAMES)
        return FigureOptions(**{option: said == "on" for option, said in chosen if said})

    def _choose(self, option: str, on: bool) -> None:
        settings.remember(f"{self._key}/{option}", "on" if on else "off")
        self.changed.emit()

    def show_drawing(self, drawing: Drawing, stage: Stage) -> None:
        for option, on in self.options._asdict().items():
            self._boxes[option].setChecked(stage is TA if on is None else on)
        self._view.show_drawing(drawing)
