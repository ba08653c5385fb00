"""Who the AI reviewers are told to be, which models they are, and what follows from their votes."""

from PySide6.QtWidgets import QComboBox, QGridLayout, QWidget

from srdesk.engine.model import (
    QUALITY_PROFILE,
    ROLE_NAMES,
    SMALLEST_RECHECK,
    TA,
    Role,
    Seat,
    SeatName,
)
from srdesk.engine.protocols import Form
from srdesk.ui.screens.protocol.binding import Binding, number_box, without_wheel
from srdesk.ui.screens.protocol.rule_pages import page
from srdesk.ui.widgets import kit

_ALIASES = ("sonnet", "opus")
_ABOUT_MODELS = (
    "Opus costs more than Sonnet. You may also type a model's exact name, or use your own "
    "OpenAI-style server, such as Ollama at http://localhost:11434."
)
_PROVIDERS = (("Claude", "claude"), ("Claude batch", "claude-batch"), ("Own server", "openai"))
_CONFLICTS = (("The adjudicator decides", "adjudicate"), ("The record advances", "liberal"))
_QC = (("The record advances", "advance"), ("It is flagged for a person to decide", "flag"))


def reviewers_page(form: Binding[Form]) -> QWidget:
    return page(
        "Reviewers",
        kit.field("Reviewer A, a content expert", form.text("persona_a", "Persona A")),
        kit.field("Reviewer B, a methodologist", form.text("persona_b", "Persona B")),
        _models(form),
        *(_policies(form) if form.value.stage is TA else ()),
    )


def _models(form: Binding[Form]) -> kit.Item:
    seats = form.value.stage.seats

    def model_box(name: str, seat: SeatName) -> QComboBox:
        box = without_wheel(kit.combo(name, ((alias, alias) for alias in _ALIASES)))
        box.setEditable(True)
        box.setCompleter(None)  # type: ignore[arg-type]
        box.setCurrentText(form.value.models.get(seat) or _ALIASES[0])
        box.currentTextChanged.connect(lambda to: form.set(models={**form.value.models, seat: to}))
        return box

    boxes = {seat: model_box(f"Model for {ROLE_NAMES[role]}", seat) for role, seat in seats.items()}

    def use(profile: dict[SeatName, str]) -> None:
        for seat, box in boxes.items():
            box.setCurrentText(profile.get(seat, _ALIASES[0]))
        form.set(models=profile)

    grid = QGridLayout()
    for place, (role, seat) in enumerate(seats.items()):
        grid.addWidget(kit.label(ROLE_NAMES[role], "muted", wrap=False), place, 0)
        if person := form.value.rest.person_in(form.value.stage, role):
            grid.addWidget(kit.label(f"{person}, a person"), place, 1, 1, 3)
        elif form.value.rest.seat(form.value.stage, role):
            for column, control in enumerate((boxes[seat], *_route(form, role, seat)), 1):
                grid.addWidget(control, place, column)
                grid.setColumnStretch(column, 1)
        else:
            grid.addWidget(kit.label("Nobody"), place, 1)
    return kit.column(
        kit.row(
            kit.label("Models", "strong"),
            kit.STRETCH,
            kit.button("Standard", lambda: use({}), "link"),
            kit.button("Highest quality", lambda: use(QUALITY_PROFILE), "link"),
        ),
        kit.label(_ABOUT_MODELS, "muted"),
        grid,
        gap=4,
    )


def _route(form: Binding[Form], role: Role, name: SeatName) -> list[QWidget]:
    def changed(seat: Seat) -> None:
        rest = form.value.rest
        form.set(rest=rest.model_copy(update={"seats": {**rest.seats, name: seat}}))

    seat = Binding(form.value.rest.seats.get(name) or Seat(), changed)
    provider = seat.choice("provider", f"Route for {ROLE_NAMES[role]}", _PROVIDERS)
    provider.setMinimumContentsLength(10)
    return [provider, seat.line("endpoint", f"Address for {ROLE_NAMES[role]}", "Server address")]


def _policies(form: Binding[Form]) -> list[kit.Item]:
    sample = number_box(
        "Random exclusions to recheck", SMALLEST_RECHECK, 10**6, form.value.qc_sample
    )
    sample.valueChanged.connect(lambda size: form.set(qc_sample=size))
    stated = form.value.expected_unclear_percent
    unclear = number_box(
        "Share that you expect to be unclear", -1, 100, -1 if stated is None else stated
    )
    unclear.setSuffix("%")
    unclear.setSpecialValueText("As in my labels")
    unclear.valueChanged.connect(lambda n: form.set(expected_unclear_percent=None if n < 0 else n))
    disagree, found = "When A and B disagree", "When QC would advance an exclusion"
    return [
        kit.row(
            (kit.field(disagree, form.choice("conflict_policy", disagree, _CONFLICTS)), 1),
            (kit.field(found, form.choice("qc_policy", found, _QC)), 1),
        ),
        kit.row(
            *(
                (
                    kit.column(
                        kit.label(box.accessibleName(), "strong"), kit.row(box, kit.STRETCH), gap=3
                    ),
                    1,
                )
                for box in (sample, unclear)
            )
        ),
    ]
