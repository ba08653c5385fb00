"""Asking what a model costs."""

from PySide6.QtWidgets import QDoubleSpinBox, QWidget

from srdesk.engine.ai import give_price, known_price
from srdesk.engine.protocols import price_list
from srdesk.ui.session import Session
from srdesk.ui.widgets import dialogs, kit


def dollar_box(name: str, decimals: int = 2) -> QDoubleSpinBox:
    box = QDoubleSpinBox(prefix="$", decimals=decimals, maximum=1_000_000)
    box.setAccessibleName(name)
    box.setMinimumWidth(110)
    kit.pad(box)
    return box


def ask_price(session: Session, parent: QWidget, model: str) -> None:
    known = known_price(session.snapshot.ledger, model)
    read, written = dollar_box("Input price", 3), dollar_box("Output price", 3)
    free = kit.check_box("This model costs me nothing")
    dialog = dialogs.Dialog(
        parent,
        f"The price of {model}",
        "Save the price",
        kit.label(
            "In US dollars per million tokens, as your provider lists them. The limit on spending "
            "is right only if these figures are. srdesk's own prices are from "
            f"{price_list()['as_of']}."
        ),
        kit.row(kit.field("Input", read), kit.field("Output", written)),
        free,
    )

    def check() -> None:
        for box in (read, written):
            box.setEnabled(not free.isChecked())
        dialog.action_button.setEnabled(free.isChecked() or read.value() * written.value() > 0)

    def save() -> None:
        rates = (0, 0) if free.isChecked() else (read.value(), written.value())
        session.write(parent, lambda review: give_price(review, model, *rates))

    read.setValue(known.input if known else 0)
    written.setValue(known.output if known else 0)
    for changed in (read.valueChanged, written.valueChanged, free.toggled):
        changed.connect(check)
    check()
    dialog.accepted.connect(save)
    dialog.open()
