"""The model in each seat of a stage, with a way to change it."""

from collections.abc import Mapping
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QGridLayout, QWidget

from srdesk.engine.ai import model_family
from srdesk.engine.model import QUALITY_PROFILE, ROLE_NAMES, Role, Seat, SeatName, Stage
from srdesk.engine.protocols import price_list
from srdesk.ui.connections.connection_dialog import Connection, ConnectionDialog
from srdesk.ui.session import Session
from srdesk.ui.widgets import kit
from srdesk.ui.widgets.blocks import Notice

_ONE_FAMILY = (
    "A and B are of one model family, and related models tend to miss the same studies. With "
    "another maker's model as B, a study is lost only if two different models overlook it. "
    "Expect more conflicts."
)
_TWO_FAMILIES = (
    "By their names, A and B are of different model families, so they are less likely to miss "
    "the same study."
)


class SeatModels(QWidget):
    """It edits a configuration's `models` and `seats`, and leaves saving them to its owner."""

    changed = Signal(object, object)  # models, seats

    def __init__(
        self,
        session: Session,
        stage: Stage,
        models: Mapping[SeatName, str],
        seats: Mapping[SeatName, Seat | None],
    ) -> None:
        super().__init__()
        self._session, self._stage = session, stage
        self._grid = QGridLayout()
        self._grid.setHorizontalSpacing(14)
        self._grid.setColumnStretch(1, 1)
        self._families = Notice()
        self._profiles = kit.holder(
            kit.row(
                kit.button("Standard", partial(self._use_profile, {}), "link"),
                kit.button("Highest quality", partial(self._use_profile, QUALITY_PROFILE), "link"),
            )
        )
        self._profiles.setToolTip(
            "Sonnet for all, or Opus (it costs more) for conflicts, the recheck and full text"
        )
        heading = kit.row(kit.label("Models", "strong"), kit.STRETCH, self._profiles)
        kit.column(heading, self._grid, self._families, gap=6, on=self)
        self.show_seats(models, seats)

    def show_seats(
        self, models: Mapping[SeatName, str], seats: Mapping[SeatName, Seat | None]
    ) -> None:
        self._models, self._seats = dict(models), dict(seats)
        kit.clear(self._grid)
        connections = self._connections
        for place, (role, name) in enumerate(self._stage.seats.items()):
            self._grid.addWidget(kit.label(ROLE_NAMES[role], "muted", wrap=False), place, 0)
            if role in connections:
                who = _described(connections[role])
                change = kit.button("Change or test…", partial(self._ask, role), "link")
                change.setAccessibleName(f"Change or test the model of {ROLE_NAMES[role]}")
                self._grid.addWidget(change, place, 2)
            else:
                who = f"{seat.person}, a person" if (seat := seats[name]) else "Nobody"
            self._grid.addWidget(kit.label(who), place, 1)
        self._profiles.setVisible(bool(self._claudes))
        if {"A", "B"} <= connections.keys():
            same = model_family(connections["A"].model) == model_family(connections["B"].model)
            self._families.say(_ONE_FAMILY if same else _TWO_FAMILIES, "info" if same else "good")
        else:
            self._families.say("")

    @property
    def _connections(self) -> dict[Role, Connection]:
        return {
            role: Connection(self._models.get(name, ""), seat)
            for role, name in self._stage.seats.items()
            if (seat := self._seats.get(name, Seat())) and not seat.person
        }

    @property
    def _claudes(self) -> dict[Role, Connection]:
        return {role: c for role, c in self._connections.items() if c.seat.provider != "openai"}

    def _ask(self, role: Role) -> None:
        def chosen(connection: Connection, everywhere: bool) -> None:
            self._set(dict.fromkeys(self._connections if everywhere else [role], connection))

        title, current = f"The model of {ROLE_NAMES[role]}", self._connections[role]
        ConnectionDialog(self._session, self, self._stage, title, current, chosen).open()

    def _use_profile(self, profile: Mapping[SeatName, str]) -> None:
        names = self._stage.seats
        self._set(
            {r: c._replace(model=profile.get(names[r], "")) for r, c in self._claudes.items()}
        )

    def _set(self, connections: Mapping[Role, Connection]) -> None:
        names, now = self._stage.seats, self._connections
        # Merely testing a model must not leave the protocol with something to confirm.
        if all(_spelt_out(each) == _spelt_out(now[role]) for role, each in connections.items()):
            return
        self.show_seats(
            self._models | {names[role]: each.model for role, each in connections.items()},
            self._seats | {names[role]: each.seat for role, each in connections.items()},
        )
        self.changed.emit(self._models, self._seats)


def _spelt_out(connection: Connection) -> Connection:
    return connection._replace(model=connection.model or price_list()["default"])


def _described(connection: Connection) -> str:
    service, (model, seat) = connection.service, _spelt_out(connection)
    where = service.name if seat.endpoint in ("", service.address) else seat.endpoint
    batch = ", by batch" if seat.provider == "claude-batch" else ""
    return f"{model}, at {where}{batch}"
