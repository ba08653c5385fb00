"""Asking which seat each reviewer of another tool takes, and which code each reason is."""

from collections.abc import Callable

from PySide6.QtWidgets import QComboBox, QGridLayout, QWidget

from srdesk.engine.model import ROLE_NAMES, SCREENING, TA, Ledger, Role, counted
from srdesk.engine.screening.teams import OtherVotes, Plan, coded_stage, likely_code
from srdesk.ui.widgets import kit
from srdesk.ui.widgets.dialogs import Dialog

_MOST_REASONS = 60


def ask_plan(
    parent: QWidget, ledger: Ledger, votes: OtherVotes, plan: Plan, given: Callable[[Plan], object]
) -> None:
    protocol, grid = ledger.confirmed_protocol(coded_stage(votes)), QGridLayout()
    offered: tuple[Role, ...] = (
        ("TEAM", "ADJ") if ledger.confirmed_protocol(TA).team else (*SCREENING, "ADJ")
    )
    seat_choices = [(ROLE_NAMES[seat], str(seat)) for seat in offered]
    seat_choices += [("Final decision", "OVERRIDE"), ("Leave out", "")]
    code_choices = [(protocol.code_name(code.code), code.code) for code in protocol.codes]

    def add(name: str, count: int, choices: list[tuple[str, str]], chosen: str) -> QComboBox:
        box, row = kit.combo(name, choices), grid.rowCount()
        box.setCurrentIndex(box.findData(chosen))
        grid.addWidget(kit.label(f"{name}  ({counted(count, 'vote')})"), row, 0)
        grid.addWidget(box, row, 1)
        return box

    grid.addWidget(kit.label("Reviewers", "strong"), 0, 0)
    seats = {
        name: add(name, count, seat_choices, plan.seats.get(name, ""))
        for name, count in votes.reviewers.items()
    }
    if votes.reasons:
        grid.addWidget(kit.label("Reasons for exclusion", "strong"), grid.rowCount(), 0)
    codes = {
        each: add(each, count, code_choices, plan.codes.get(each) or likely_code(protocol, each))
        for each, count in votes.reasons.most_common(_MOST_REASONS)
    }
    listing = kit.scrolling(kit.column(grid, kit.STRETCH), "Reviewers and reasons")
    listing.setMinimumHeight(min(40 * grid.rowCount(), 400))
    last = protocol.code_name(protocol.codes[-1].code)
    note = kit.label(f"An exclusion with no reason above gets {last}.", "muted")
    dialog = Dialog(parent, f"Votes from {votes.tool}", "Import the votes", (listing, 1), note)
    dialog.setMinimumWidth(620)
    dialog.accepted.connect(
        lambda: given(
            Plan(
                {name: box.currentData() for name, box in seats.items() if box.currentData()},
                {reason: box.currentData() for reason, box in codes.items()},
            )
        )
    )
    dialog.open()
