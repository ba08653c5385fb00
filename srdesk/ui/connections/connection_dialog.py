"""Choosing a service, its address and key, and one of its models."""

from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QComboBox, QFormLayout, QWidget

from srdesk.engine.ai import SERVICES, Route, Routing, Service, list_models, service_of
from srdesk.engine.errors import UserError
from srdesk.engine.model import Seat, Stage, counted
from srdesk.engine.protocols import price_list
from srdesk.ui.connections.connection_test import ConnectionTest
from srdesk.ui.connections.key_fields import KeyFields, keep_typed
from srdesk.ui.session import Session
from srdesk.ui.widgets import dialogs, kit
from srdesk.ui.widgets.blocks import Notice


class Connection(NamedTuple):
    model: str  # empty for the default
    seat: Seat

    @property
    def service(self) -> Service:
        return service_of(self.seat.provider, self.seat.endpoint)


class ConnectionDialog(dialogs.Dialog):
    """It keeps the key itself. `chosen` is also told whether every AI role is meant."""

    def __init__(
        self,
        session: Session,
        parent: QWidget,
        stage: Stage,
        title: str,
        current: Connection,
        chosen: Callable[[Connection, bool], object],
    ) -> None:
        self._session, self._current, self._chosen = session, current, chosen
        self._services = kit.combo("Service", ((each.name, each.id) for each in SERVICES))
        self._about = kit.label(kind="muted")
        self._get_key = kit.button("Get a key", self._open_key_page, "link")
        self._address, self._keys = kit.line_edit("Address"), KeyFields(session)
        self._models = kit.combo("Model")
        self._models.setEditable(True)
        self._models.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        self._models.setCompleter(None)  # type: ignore[arg-type]
        self._models.setSizeAdjustPolicy(
            QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
        )
        self._list = kit.button("List its models", self._list_models)
        self._by_batch = kit.check_box("Send by batch: half the price, answered within a day")
        self._everywhere = kit.check_box("Use it for every AI role")
        self._said, self._test = Notice(), ConnectionTest(session, stage, self._keys.typed)
        form = QFormLayout()
        form.setSpacing(8)
        form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        form.setLabelAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        rows = {
            "Service": kit.row((self._services, 1), self._get_key),
            "": kit.row(self._about),
            "Address": kit.row(self._address),
            "API key": kit.row(self._keys),
            "Model": kit.row((self._models, 1), self._list),
        }
        for name, row in rows.items():
            form.addRow(kit.label(name, "strong", wrap=False), row)
        choices = kit.row(self._everywhere, 12, self._by_batch, kit.STRETCH)
        super().__init__(
            parent, title, "Use this model", form, choices, self._said, 4, self._test, kit.STRETCH
        )
        self.setMinimumSize(760, 540)
        self._services.setCurrentIndex(SERVICES.index(current.service))
        self._show_service()
        self._services.activated.connect(self._show_service)
        self._address.textEdited.connect(self._address_changed)
        self._models.currentTextChanged.connect(self._retarget)
        self.finished.connect(self._test.stop)
        self.submit_with(self._save)

    @property
    def _service(self) -> Service:
        return SERVICES[self._services.currentIndex()]

    @property
    def _seat(self) -> Seat:
        service, address = self._service, self._address.text().strip()
        if service.provider == "openai":
            return Seat(provider="openai", endpoint=address)
        return Seat(
            provider="claude-batch" if self._by_batch.isChecked() else "claude",
            endpoint="" if address == service.address else address,
        )

    def _route(self) -> Route:
        return Routing().route(self._seat)

    def _show_service(self) -> None:
        service, claude = self._service, self._service.provider != "openai"
        model, seat = self._current if service is self._current.service else ("", Seat())
        self._about.setText(service.about)
        self._get_key.setVisible(bool(service.key_page))
        self._get_key.setToolTip(kit.tip(service.key_page))
        self._list.setVisible(service.lists_models)
        self._by_batch.setVisible(claude)
        self._by_batch.setChecked(seat.provider == "claude-batch")
        self._address.setText(seat.endpoint or service.address)
        self._address.setPlaceholderText(service.address or service.example)
        self._keys.clear()  # a key that was typed for one service must not go to another
        self._offer(list(price_list()["aliases"]) if claude else [])
        self._models.setCurrentText(model or (price_list()["default"] if claude else ""))
        self._address_changed()

    def _address_changed(self) -> None:
        self._said.say("")
        try:
            self._keys.set_route(self._route())
        except UserError:
            self._keys.set_route(None)
        self._retarget()

    def _retarget(self) -> None:
        self._test.set_target(self._models.currentText(), self._seat)

    def _offer(self, models: list[str]) -> None:
        named = self._models.currentText()
        kit.set_choices(self._models, ((each, each) for each in models))
        self._models.blockSignals(True)
        self._models.setCurrentText(named)
        self._models.blockSignals(False)

    def _open_key_page(self) -> None:
        QDesktopServices.openUrl(QUrl(self._service.key_page))

    def _usable_route(self) -> Route | None:
        try:
            return self._route()
        except UserError as error:
            self._said.say(str(error), "bad")
            return None

    def _list_models(self) -> None:
        if not (route := self._usable_route()):
            return
        typed, seat = self._keys.typed(route), self._seat

        def listed(models: list[str]) -> None:
            if seat != self._seat:
                return
            self._offer(models)
            if len(models) == 1 and not self._models.currentText():
                self._models.setCurrentText(models[0])
            if models:
                self._said.say(f"It offers {counted(len(models), 'model')}: see the list.", "good")
            else:
                self._said.say("The server has no model yet. Download or load one.", "warning")

        self._said.say("Asking for the list…", "neutral")
        self._session.work(
            self, lambda *_: list_models(*typed), listed, self._session.refusing_in(self._said)
        )

    def _save(self) -> None:
        if not (route := self._usable_route()):
            return
        connection = Connection(self._models.currentText().strip(), self._seat)
        if not (connection.model or route.is_claude):
            self._said.say("Name the model: choose one from the list, or type its name.", "bad")
            return

        def kept() -> None:
            self._chosen(connection, self._everywhere.isChecked())
            self.accept()

        failed = self._session.refusing_in(self._said)
        keep_typed(self._session, self, [self._keys.typed(route)], kept, failed)
