"""The pilot's records, each with a person's label beside the models' votes."""

from collections.abc import Callable, Sequence

from srdesk.engine.model import Record, Role, Vote, format_id
from srdesk.engine.quality import Pilot, PilotRow, note_shown
from srdesk.engine.store import read_records
from srdesk.ui.screens.base import Panel
from srdesk.ui.session import Session
from srdesk.ui.snapshot import Snapshot
from srdesk.ui.widgets import kit
from srdesk.ui.widgets.blocks import EmptyState
from srdesk.ui.widgets.record_view import RecordView
from srdesk.ui.widgets.table import Column, Table
from srdesk.ui.widgets.votes_view import LABEL_TONES, VoteLines

_LISTS: dict[str, Callable[[Pilot], Sequence[PilotRow]]] = {
    "Advanced by the AI": lambda pilot: pilot.advanced,
    "Missed by the AI": lambda pilot: pilot.missed,
    "Conflicts between A and B": lambda pilot: pilot.conflicts,
    "Ten random exclusions": lambda pilot: pilot.exclusions_to_read,
    "All": lambda pilot: pilot.compared,
}
_Read = tuple[PilotRow, Record]


def votes_of(row: PilotRow) -> list[tuple[Role, Vote]]:
    own: list[tuple[Role, Vote]] = [("PILOT", row.label)] if row.label else []
    return own + row.models.counted_votes


def _code_column(title: str, vote_of: Callable[[PilotRow], Vote | None]) -> Column[_Read]:
    return Column(
        title,
        lambda read: vote.code if (vote := vote_of(read[0])) else "–",
        4,
        tone=lambda read: LABEL_TONES[vote.label] if (vote := vote_of(read[0])) else None,
    )


class ReadingPage(Panel):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._which = kit.combo("Records to read")
        self._table = Table[_Read](
            "Pilot records",
            [
                Column("Record", lambda read: f"{format_id(read[1].id)} {read[1].citation.title}"),
                _code_column("You", lambda row: row.label),
                _code_column("AI", lambda row: row.ai.votes[0] if row.ai else None),
            ],
        )
        self._votes, self._view = VoteLines(), RecordView()
        self._parts = kit.split(
            (kit.holder(kit.column(self._which, (self._table, 1))), 2),
            (kit.holder(kit.column(self._votes, (self._view, 1))), 3),
        )
        self._none = EmptyState("Nothing to read yet", "Label the whole pilot, and run the AI.")
        kit.column(self._parts, self._none, on=self)
        self._which.activated.connect(lambda: self.refresh(session.snapshot))
        self._table.chosen.connect(self._show_record)

    def refresh(self, snapshot: Snapshot) -> None:
        pilot = snapshot.pilot
        shown = bool(pilot and pilot.may_be_shown)
        self._parts.setVisible(shown)
        self._none.setVisible(not shown)
        if not (pilot and shown):
            return
        self.session.write(self, note_shown)
        choices = ((f"{name} ({len(rows(pilot)):,})", name) for name, rows in _LISTS.items())
        kit.set_choices(self._which, choices)
        rows = _LISTS[self._which.currentData()](pilot)
        self.session.read(
            self,
            lambda review: list(read_records(review, snapshot.ledger, (r.record for r in rows))),
            lambda records: self._show_rows(list(zip(rows, records, strict=True))),
        )

    def _show_rows(self, rows: list[_Read]) -> None:
        self._table.set_rows(rows)
        if self._table.current is None:
            self._table.selectRow(0)
        self._show_record()

    def _show_record(self) -> None:
        read = self._table.current
        votes = votes_of(read[0]) if read else []
        self._votes.show_votes(votes, self.session.snapshot.protocol)
        if read:
            self._view.show_citation(read[1].citation, [vote.quote for _, vote in votes])
        else:
            self._view.show_nothing()
