"""Choosing who sits in the seats."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QButtonGroup, QRadioButton

from srdesk.engine.model import Protocol, Stage
from srdesk.engine.screening import Setup, choose_setup, seated_people, setup_of
from srdesk.ui.screens.base import Panel
from srdesk.ui.session import Session
from srdesk.ui.snapshot import Snapshot
from srdesk.ui.widgets import kit
from srdesk.ui.widgets.blocks import Card

_CHOICES: dict[Setup, tuple[str, str]] = {
    "two models": (
        "Two AI reviewers",
        "The quickest. You test them against your own judgement, and check what they decide.",
    ),
    "person and model": (
        "A person and an AI reviewer",
        "You screen every record, and an AI reviewer screens them separately.",
    ),
    "two people": (
        "Two people",
        "No AI and no key. On one computer; for abstracts also with a packet sent to a colleague.",
    ),
    "one person": ("One person", "No AI and no key. It is reported as single screening."),
}


class SetupPage(Panel):
    chosen = Signal(str)  # the setup, once it is on disk

    def __init__(self, session: Session, stage: Stage) -> None:
        super().__init__(session)
        self._stage = stage
        self._protocol: Protocol | None = None
        self._group = QButtonGroup(self)
        self._radios = {setup: QRadioButton(title) for setup, (title, _) in _CHOICES.items()}
        choices = Card("Who screens each record?")
        for setup, radio in self._radios.items():
            self._group.addButton(radio)
            kit.fill(
                choices.body,
                kit.column(radio, kit.row(24, (kit.label(_CHOICES[setup][1], "muted"), 1)), gap=1),
            )
        self._first, self._second = kit.line_edit("Your name"), kit.line_edit("Second reviewer")
        self._by_model = kit.combo(
            "Conflicts are settled by", (("A person", ""), ("An AI adjudicator", "model"))
        )
        self._adjudicator = kit.line_edit("Adjudicator's name", "You, unless you name another")
        self._fields = {
            box: kit.holder(kit.field(box.accessibleName(), box))
            for box in (self._first, self._second, self._by_model, self._adjudicator)
        }
        for holder in self._fields.values():
            holder.setFixedWidth(230)
        page = kit.column(
            choices,
            kit.row(*self._fields.values(), kit.STRETCH, gap=12),
            kit.label(
                "Nobody sees another's vote on a record before casting their own. You can change "
                "the setup later: votes that were cast stay, and only missing ones are asked for.",
                "muted",
            ),
            kit.row(kit.button("Use this setup", self._apply, "primary"), kit.STRETCH),
            kit.STRETCH,
            gap=14,
        )
        kit.column(kit.scrolling(page, "Setup"), on=self)
        self._group.buttonClicked.connect(self._suggest_adjudicator)
        self._by_model.currentIndexChanged.connect(self._show_fields)

    @property
    def _setup(self) -> Setup:
        return next(setup for setup, radio in self._radios.items() if radio.isChecked())

    def refresh(self, snapshot: Snapshot) -> None:
        protocol = snapshot.ledger.protocol(self._stage)
        if protocol is None or protocol is self._protocol:
            return
        self._protocol = protocol
        people = [*seated_people(protocol).values()]
        self._radios[setup_of(protocol)].setChecked(True)
        self._first.setText(people[0] if people else self.session.actor)
        self._second.setText(people[1] if len(people) > 1 else "")
        adjudicator = protocol.person_in("ADJ")
        self._adjudicator.setText("" if adjudicator == self._first.text() else adjudicator)
        self._by_model.setCurrentIndex(int(protocol.model_sits("ADJ")))
        self._show_fields()

    def _suggest_adjudicator(self) -> None:
        self._by_model.setCurrentIndex(int(self._setup == "two models"))
        self._show_fields()

    def _show_fields(self) -> None:
        setup = self._setup
        alone = setup == "one person"
        self._fields[self._first].setVisible(setup != "two models")
        self._fields[self._second].setVisible(setup == "two people")
        self._fields[self._by_model].setVisible(not alone)
        self._fields[self._adjudicator].setVisible(not (alone or self._by_model.currentData()))

    def _apply(self) -> None:
        setup, first, second = self._setup, self._first.text().strip(), self._second.text()
        named = self._adjudicator.text().strip() or first or self.session.actor
        adjudicator = "" if self._by_model.currentData() else named

        def done(protocol: Protocol) -> None:
            if people := [*seated_people(protocol).values()]:
                self.session.actor = people[0]
            self.chosen.emit(setup)

        self.session.write(
            self,
            lambda review: choose_setup(
                review, setup, first, second, adjudicator, stage=self._stage
            ),
            done,
        )
