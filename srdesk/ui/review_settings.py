"""Review settings: the people, the models with their servers and keys, and the look-up keys."""

from functools import partial

from PySide6.QtWidgets import QStackedWidget, QWidget

from srdesk.engine.errors import UserError
from srdesk.engine.model import FT, PAIR, TA, Protocol, Seat, SeatName, Stage, same_person
from srdesk.engine.protocols import Form, Outlook, outlook
from srdesk.engine.screening import (
    Lineup,
    Models,
    change_reviewers,
    lineup_of,
    planned_protocol,
    reviewers_of,
)
from srdesk.engine.store import Review
from srdesk.ui.connections import SeatModels
from srdesk.ui.lookup import settings_dialog
from srdesk.ui.screens.protocol.confirm_dialog import ConfirmDialog
from srdesk.ui.screens.screening.setup import LineupForm
from srdesk.ui.session import Session
from srdesk.ui.steps import advice_wanted, want_advice
from srdesk.ui.widgets import dialogs, kit
from srdesk.ui.widgets.blocks import Card, Notice

_ABOUT = (
    "Earlier votes are kept. Only missing votes are asked for. "
    "Nobody sees another's vote on a record before they have voted."
)
_ADVICE = "Show “Ask AI”, for advice and ranking by a model"
_KEYS = "“Change or test” is also where you give a key or the address of your own server."
_Changes = dict[Stage, tuple[Lineup | None, Models | None]]
_Amendments = list[tuple[Form, Outlook]]


def ask_settings(parent: QWidget, session: Session, first: Stage = TA) -> None:
    def read(review: Review) -> list[Protocol]:
        ledger = review.ledger()
        stages = (TA, FT) if ledger.protocol(TA) else (TA,)
        return [planned_protocol(review, ledger, stage) for stage in stages]

    def show(protocols: list[Protocol]) -> None:
        SettingsDialog(parent, session, protocols, first).open()

    if session.snapshot.ledger.packet:
        session.tell("A packet has no settings. Whoever sent it chooses them.", "info")
    else:
        session.write(parent, read, show)  # in this lane, it sees the last thing typed


class _Reviewers(QWidget):
    """Of one stage."""

    def __init__(self, session: Session, protocol: Protocol) -> None:
        super().__init__()
        self._stage, self._config = protocol.stage, protocol.config
        self._people = LineupForm(session.actor, protocol.stage)
        self._people.show_lineup(lineup_of(protocol))
        self._at_first = self._people.lineup
        self._chosen: Models | None = None
        self._models = SeatModels(session, protocol.stage, self._config.models, self._config.seats)
        self._card = Card("", self._models, kit.label(_KEYS, "muted"))
        self._no_ai = Card("No AI", kit.label("People do everything, so no key is needed."))
        models = kit.column(self._card, self._no_ai, kit.STRETCH)
        kit.row((kit.column(self._people, kit.STRETCH), 1), (models, 1), gap=16, on=self)
        self._people.changed.connect(self._show_models)
        self._models.changed.connect(self._choose)
        self._show_models()

    @property
    def changes(self) -> tuple[Lineup | None, Models | None]:
        lineup = self._people.lineup
        return lineup if lineup != self._at_first else None, self._chosen

    def _choose(self, names: dict[SeatName, str], seats: dict[SeatName, Seat | None]) -> None:
        routes = {name: seat for name, seat in seats.items() if seat and not seat.person}
        self._chosen = Models(names, routes)

    def _show_models(self) -> None:
        stage, config, lineup = self._stage, self._config, self.changes[0]
        try:
            config = lineup.applied_to(config, stage) if lineup else config
        except UserError:
            return  # a name is still to be typed
        names, routes = self._chosen or (config.models, {})
        seats = dict(config.seats)
        for role, name in stage.seats.items():
            if config.model_sits(stage, role) and name in routes:
                seats[name] = routes[name]
            elif role in PAIR and config.team_at(stage):
                seats[name] = Seat(person="One of the team")
        self._models.show_seats(names, seats)
        any_model = any(config.model_sits(stage, role) for role in stage.seats)
        self._card.setVisible(any_model)
        self._no_ai.setVisible(not any_model)


class SettingsDialog(dialogs.Dialog):
    def __init__(
        self, parent: QWidget, session: Session, protocols: list[Protocol], first: Stage
    ) -> None:
        self._session, self._owner = session, parent
        self._reviewers = {each.stage: _Reviewers(session, each) for each in protocols}
        pages, self._problem = QStackedWidget(), Notice()
        for page in self._reviewers.values():
            pages.addWidget(page)
        names = {TA: "Title/abstract stage", FT: "Full-text stage"}
        stage = kit.combo("Stage", ((names[each], each) for each in self._reviewers))
        stage.currentIndexChanged.connect(pages.setCurrentIndex)
        stage.setCurrentIndex(max(0, stage.findData(first)))
        lookups = kit.button(
            "Keys for PubMed and OpenAlex, and your library…",
            lambda: settings_dialog.ask_settings(self, session),
            "link",
        )
        self._advice = kit.check_box(_ADVICE, advice_wanted(session))
        super().__init__(
            parent,
            "Review settings",
            "Save",
            kit.row(stage, 6, (kit.label(_ABOUT, "muted"), 1)),
            (kit.scrolling(kit.column(pages), "Reviewers"), 1),
            self._problem,
            kit.row(lookups, kit.STRETCH, self._advice),
        )
        self.resize(min(1120, parent.width() - 30), min(650, parent.height() - 10))
        stage.setVisible(len(protocols) > 1)
        self._advice.setHidden(session.snapshot.has_ai)
        self.submit_with(self._save)

    def _save(self) -> None:
        changes = {stage: each.changes for stage, each in self._reviewers.items()}
        self._session.write(
            self, partial(_change, changes), self._saved, self._session.refusing_in(self._problem)
        )

    def _saved(self, result: tuple[list[str], _Amendments]) -> None:
        (people, amendments), session = result, self._session
        if people and not any(same_person(each, session.actor) for each in people):
            session.actor = people[0]
        want_advice(session, self._advice.isChecked())
        self.accept()
        session.settings_saved.emit()
        _confirm_in_turn(self._owner, session, amendments)


def _change(changes: _Changes, review: Review) -> tuple[list[str], _Amendments]:
    """Returns the people who were newly seated, and the amendments that are left to confirm."""
    with review.writing():
        forms = [change_reviewers(review, stage, *each) for stage, each in changes.items()]
    ledger = review.ledger()
    seated = (planned_protocol(review, ledger, stage) for stage, each in changes.items() if each[0])
    people = [name for protocol in seated for name in reviewers_of(protocol)]
    return people, [(form, outlook(ledger, form)) for form in forms if form]


def _confirm_in_turn(parent: QWidget, session: Session, amendments: _Amendments) -> None:
    if not amendments:
        return
    (form, ahead), *others = amendments
    assert ahead.upcoming
    dialog = ConfirmDialog(
        session, parent, form, ahead.upcoming, ahead.differences, False,
        lambda protocol: session.tell(f"Revision {protocol.revision} of the protocol is in use."),
        keep_draft=True,
    )  # fmt: skip
    dialog.rejected.connect(lambda: session.tell("The models were not changed.", "warning"))
    dialog.finished.connect(lambda _: _confirm_in_turn(parent, session, others))
    dialog.open()
