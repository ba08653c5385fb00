"""Choosing who screens."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QButtonGroup, QRadioButton, QWidget

from srdesk.engine.model import TA, Stage
from srdesk.engine.screening import Lineup, Setup
from srdesk.ui.widgets import kit
from srdesk.ui.widgets.blocks import Card

_CHOICES: dict[Setup, tuple[str, str]] = {
    "two models": (
        "Two AI reviewers",
        "The quickest. You test them against your own judgement, and check what they decide.",
    ),
    "one model": (
        "One AI reviewer, and you read its close calls",
        "About half the price. It is reported as one AI reviewer, with no second one.",
    ),
    "person and model": (
        "A person and an AI reviewer",
        "You screen every record, and an AI reviewer screens them separately.",
    ),
    "team": (
        "A team",
        "Any number of people share the work, and two of them see each record. No AI and no key.",
    ),
    "two people": (
        "Two people",
        "Both screen every record, on one computer or by packet. No AI and no key.",
    ),
    "one person": ("One person", "No AI and no key. It is reported as single screening."),
}


class LineupForm(QWidget):
    """Asks who screens. It needs no open review, and changes none."""

    changed = Signal()

    def __init__(self, user: str = "", stage: Stage = TA) -> None:
        super().__init__()
        self._user = user
        self._group = QButtonGroup(self)
        self._radios = {setup: QRadioButton(title) for setup, (title, _) in _CHOICES.items()}
        choices = Card("Who screens each record?")
        for setup, radio in reversed(self._radios.items()):  # those without a key first
            if setup == "one model" and stage.reads_reports:
                continue  # a report has no close calls
            self._group.addButton(radio)
            explained = kit.row(24, (kit.label(_CHOICES[setup][1], "muted"), 1))
            kit.fill(choices.body, kit.column(radio, explained, gap=1))
        self._first, self._second = kit.line_edit("Your name"), kit.line_edit("Second reviewer")
        self._others = kit.line_edit("The other members", "Their names, with commas between them")
        self._by_model = kit.combo(
            "Conflicts are settled by", (("A person", ""), ("An AI adjudicator", "model"))
        )
        self._adjudicator = kit.line_edit("Adjudicator's name", "You, unless you name another")
        boxes = (self._first, self._second, self._others, self._by_model, self._adjudicator)
        self._fields = {box: kit.holder(kit.field(box.accessibleName(), box)) for box in boxes}
        first, second, others, by_model, adjudicator = self._fields.values()
        names = kit.row((first, 1), (second, 1), (others, 2), gap=12)
        kit.column(choices, names, kit.row((by_model, 1), (adjudicator, 1), gap=12), on=self)
        self._group.buttonClicked.connect(self._suggest_adjudicator)
        self._by_model.currentIndexChanged.connect(self._show_fields)
        for box in (self._first, self._second, self._others, self._adjudicator):
            box.textEdited.connect(lambda _: self.changed.emit())
        self.show_lineup(Lineup("one person", adjudicator=user))

    @property
    def _setup(self) -> Setup:
        return next(setup for setup, radio in self._radios.items() if radio.isChecked())

    @property
    def lineup(self) -> Lineup:
        first = self._first.text().strip()
        others = _names(self._others.text())
        named = self._adjudicator.text().strip() or first or self._user
        return Lineup(
            self._setup,
            (first, *others) if self._setup == "team" else (first, self._second.text()),
            "" if self._by_model.currentData() else named,
        )

    def show_lineup(self, lineup: Lineup) -> None:
        first, *others = lineup.people or (self._user,)
        self._radios[lineup.setup].setChecked(True)
        self._first.setText(first)
        self._second.setText(others[0] if others else "")
        # A name from another tool can have a comma in it, and must stay one name.
        with_comma = any("," in name for name in others)
        self._others.setText("; ".join([*others, ""]) if with_comma else ", ".join(others))
        self._adjudicator.setText("" if lineup.adjudicator == first else lineup.adjudicator)
        self._by_model.setCurrentIndex(int(not lineup.adjudicator and lineup.setup != "one person"))
        self._show_fields()

    def _suggest_adjudicator(self) -> None:
        self._by_model.setCurrentIndex(int(self._setup in ("two models", "one model")))
        self._show_fields()

    def _show_fields(self) -> None:
        setup = self._setup
        alone = setup in ("one person", "one model")
        self._fields[self._first].setVisible(setup not in ("two models", "one model"))
        self._fields[self._second].setVisible(setup == "two people")
        self._fields[self._others].setVisible(setup == "team")
        self._fields[self._by_model].setVisible(not alone)
        self._fields[self._adjudicator].setVisible(not (alone or self._by_model.currentData()))
        self.changed.emit()


def _names(text: str) -> list[str]:
    return [name for name in text.split(";" if ";" in text else ",") if name.strip()]
