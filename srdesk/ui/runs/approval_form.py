"""An estimate, and the button that approves it."""

from collections.abc import Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QSpinBox, QWidget

from srdesk.engine.ai import MOST_CONCURRENCY, Estimate, Line, Route, dollars
from srdesk.ui import settings
from srdesk.ui.connections import KeyFields, Typed
from srdesk.ui.runs.cost_preview import Quote
from srdesk.ui.runs.price_dialog import dollar_box
from srdesk.ui.session import Session
from srdesk.ui.widgets import kit
from srdesk.ui.widgets.blocks import Figure, Notice
from srdesk.ui.widgets.table import Column, Table


def _model(line: Line) -> str:
    return line.model if line.default_model else f"{line.model} (not the default)"


_COLUMNS: list[Column[Line]] = [
    Column("Role", lambda line: line.title, 24),
    Column("Model", _model, tone=lambda line: None if line.default_model else "warning"),
    Column("Records", lambda line: line.records, 7, right=True),
    Column("Calls", lambda line: line.calls, 5, right=True),
    Column("Expected", lambda line: dollars(line.usd), 10, right=True),
]


class ApprovalForm(QWidget):
    approved = Signal(float)
    resumed = Signal()
    price_wanted = Signal(str)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._estimate: Estimate | None = None
        self._key_fields: dict[Route, KeyFields] = {}
        self._figures = [Figure(name) for name in ("Records", "Calls", "Likely cost", "Time")]
        self._lines = Table("Models and their share of the work", _COLUMNS)
        self._basis, self._privacy = kit.label(kind="muted"), Notice()
        self._keys = kit.column()
        self._cap = dollar_box("Spend at most")
        self._at_once = QSpinBox(minimum=1, maximum=MOST_CONCURRENCY)
        self._at_once.setAccessibleName("Calls at once")
        kit.pad(self._at_once)
        self._at_once.setValue(int(settings.recall("calls at once", "4")))
        self._approve = kit.button("", lambda: self.approved.emit(self._cap.value()), "primary")
        self._resume = kit.button("", self.resumed.emit, "primary")
        self._either = kit.label()
        self._one_wave = kit.button("", self._allow_one_wave, "link")
        kit.column(
            kit.row(*((each, 3 if at == 2 else 2) for at, each in enumerate(self._figures))),
            self._lines,
            kit.row((self._basis, 1), kit.button("Correct the price…", self._ask_price, "link")),
            self._privacy,
            self._keys,
            self._either,
            kit.row(
                kit.label("Spend at most", "strong", wrap=False), self._cap, 6,
                kit.label("Calls at once", "muted", wrap=False), self._at_once,
                kit.STRETCH, self._resume, self._approve,
            ),
            kit.row(self._one_wave, kit.STRETCH),
            on=self,
        )  # fmt: skip
        self._cap.valueChanged.connect(self._name_the_sum)
        self._at_once.valueChanged.connect(self._set_at_once)

    @property
    def typed(self) -> list[Typed]:
        return [fields.typed(route) for route, fields in self._key_fields.items()]

    def show_quote(self, quote: Quote, estimate: Estimate) -> None:
        earlier, self._estimate = self._estimate, estimate
        low, high = estimate.likely_usd
        cost = f"${low:,.2f} – ${max(high, 0.01):,.2f}" if high else "Nothing"
        self._figures[0].set(len(estimate.records))
        self._figures[1].set(estimate.calls)
        self._figures[2].set(cost)
        self._show_time()
        self._lines.set_rows(estimate.lines)
        self._lines.fit_rows()
        self._basis.setText(
            "From the usage measured in this review's earlier calls."
            if estimate.measured
            else "From the length of the text. Later estimates use the usage that is measured."
        )
        self._privacy.say(_where_text_goes(estimate.lines))
        self._show_keys(estimate.routes)
        if earlier is None or earlier.suggested_cap != estimate.suggested_cap:
            self._cap.setValue(estimate.suggested_cap)
        self._name_the_sum()
        self._resume.setVisible(bool(quote.resume))
        self._either.setVisible(bool(quote.resume))
        if quote.resume:
            approved, left = dollars(quote.resume[0].terms.cap_usd), dollars(quote.resume[1])
            self._resume.setText(f"Resume with the {left} left")
            self._either.setText(
                f"You approved {approved} earlier. Resume stays within that. To set a new limit "
                "instead, use Approve. Both ask only for missing answers."
            )
        kit.restyle(self._approve, kind="plain" if quote.resume or quote.batch else "primary")
        waves = self._by_batch and estimate.one_wave_cap > estimate.suggested_cap
        self._one_wave.setVisible(waves)
        self._one_wave.setText(
            "A batch's highest possible cost must fit the approved sum. Allow "
            f"{dollars(estimate.one_wave_cap)} to send it all at once"
        )

    def clear_keys(self) -> None:
        for fields in self._key_fields.values():
            fields.clear()

    @property
    def _by_batch(self) -> bool:
        return bool(self._estimate and any(route.by_batch for route in self._estimate.routes))

    def _show_time(self) -> None:
        if self._estimate:
            minutes = max(1, round(self._estimate.seconds(self._at_once.value()) / 60))
            about = f"{minutes} min" if minutes < 100 else f"{minutes / 60:.0f} hours"
            self._figures[3].set("1 to 24 h" if self._by_batch else f"≈ {about}")

    def _set_at_once(self, calls: int) -> None:
        settings.remember("calls at once", str(calls))
        self._show_time()

    def _name_the_sum(self) -> None:
        self._approve.setText(f"Approve {dollars(self._cap.value())} and start")

    def _allow_one_wave(self) -> None:
        if self._estimate:
            self._cap.setValue(self._estimate.one_wave_cap)

    def _ask_price(self) -> None:
        if self._lines.rows:
            self.price_wanted.emit((self._lines.current or self._lines.rows[0]).model)

    def _show_keys(self, routes: Sequence[Route]) -> None:
        by_address = {route.address: route for route in routes}
        if by_address.keys() != {route.address for route in self._key_fields}:
            self._key_fields = {route: KeyFields(self._session) for route in by_address.values()}
            kit.clear(self._keys)
            for route, fields in self._key_fields.items():
                name = kit.label(f"Key for {route.host}", "strong", wrap=False)
                self._keys.addLayout(kit.row(name, (fields, 1)))
                fields.set_route(route)
        else:
            for fields in self._key_fields.values():
                fields.reload()


def _where_text_goes(lines: Sequence[Line]) -> str:
    away = dict.fromkeys(filter(None, (line.route.destination(line.model) for line in lines)))
    if away:
        return (
            f"The protocol and the text to be read leave this computer, for {' and '.join(away)}."
        )
    return f"The text goes to the server at {lines[0].route.host}, on this computer."
