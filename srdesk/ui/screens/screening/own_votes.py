"""A person's own votes, as a list from which to change one."""

from collections.abc import Callable
from typing import NamedTuple

from srdesk.engine.model import LABELS, Stage, Vote, counted, format_id
from srdesk.engine.screening import own_votes
from srdesk.engine.store import Review, read_records
from srdesk.ui.screens.base import Panel
from srdesk.ui.widgets import kit
from srdesk.ui.widgets.dialogs import Dialog
from srdesk.ui.widgets.table import Column, Table
from srdesk.ui.widgets.votes_view import LABEL_TONES, label_text


class _Row(NamedTuple):
    record: int
    title: str
    vote: Vote


def show_own_votes(page: Panel, stage: Stage, go_to: Callable[[int], object]) -> None:
    person, status = page.session.actor, page.session.snapshot.status(stage)

    def read(review: Review) -> list[_Row]:
        votes = own_votes(status, person)
        records = read_records(review, status.ledger, reversed(votes))
        return [_Row(each.id, each.citation.title, votes[each.id]) for each in records]

    page.session.read(page, read, lambda rows: _list(page, rows, go_to), topic="own votes")


def _list(page: Panel, rows: list[_Row], go_to: Callable[[int], object]) -> None:
    table: Table[_Row] = Table(
        "Your votes, the latest first",
        (
            Column("ID", lambda row: format_id(row.record), 7),
            Column("Vote", lambda row: label_text(row.vote), 11,
                   tone=lambda row: LABEL_TONES[row.vote.label]),
            Column("Title", lambda row: row.title),
            Column("Note", lambda row: row.vote.why, 20),
        ),
    )  # fmt: skip
    by_label = {label: [row for row in rows if row.vote.label == label] for label in LABELS}
    choices = ((f"{label.capitalize()} ({len(own):,})", label) for label, own in by_label.items())
    shown = kit.combo("Show", [(f"All ({len(rows):,})", ""), *choices])
    dialog = Dialog(
        page,
        f"{counted(len(rows), 'vote')} of {page.session.actor}",
        "Open the record",
        kit.row(
            shown,
            kit.label("To change a vote, open it and vote again.", "muted", wrap=False),
            kit.STRETCH,
        ),
        (table, 1),
        cancel="Close",
    )

    def narrow() -> None:
        table.set_rows(by_label.get(shown.currentData(), rows))
        table.selectRow(0)
        dialog.action_button.setEnabled(bool(table.rows))

    shown.activated.connect(narrow)
    table.doubleClicked.connect(dialog.accept)
    dialog.accepted.connect(lambda: table.current and go_to(table.current.record))
    narrow()
    dialog.resize(860, 540)
    dialog.open()
