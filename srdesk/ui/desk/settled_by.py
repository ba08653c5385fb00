"""Saying whether a conflict is settled by one person or by consensus."""

from PySide6.QtWidgets import QWidget

from srdesk.ui.desk.desk import Desk
from srdesk.ui.widgets import kit


class SettledBy(QWidget):
    """It stands beside a desk, wherever the record in view is a conflict between people."""

    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk = desk
        self._way = kit.combo(
            "Settled by",
            (("Me alone", "adjudicate"), ("Consensus", "consensus")),
        )
        self._way.setToolTip(
            "Consensus means that its reviewers agreed. The methods text reports it."
        )
        kit.row(kit.label("Settled by", "strong", wrap=False), (self._way, 1), on=self)
        desk.side.addWidget(self)
        desk.moved.connect(self._follow)
        self._way.activated.connect(self._choose)
        self.hide()

    def _follow(self) -> None:
        outcome = self._desk.details.outcome if self._desk.details else None
        of_people = bool(
            outcome and outcome.conflict and not any(v.by_model for v in outcome.screening_votes)
        )
        self.setVisible(of_people)
        self._desk.settling = self._way.currentData() if of_people else "adjudicate"

    def _choose(self) -> None:
        self._follow()
        self._desk.setFocus()
