"""Every merged record with its rows, and a way to split a wrong merge."""

from srdesk.engine.model import Catalogue, format_id
from srdesk.engine.records import Member, merged_records, read_groups, split, write_duplicates_csv
from srdesk.engine.store import Review, read_sources
from srdesk.ui.saving import save_file
from srdesk.ui.screens.base import Panel
from srdesk.ui.session import Session
from srdesk.ui.snapshot import Snapshot
from srdesk.ui.widgets import kit
from srdesk.ui.widgets.blocks import EmptyState
from srdesk.ui.widgets.comparison import Comparison
from srdesk.ui.widgets.table import Column, Table

_Group = tuple[int, int, str]  # record, how many rows, title


class MergedPage(Panel):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._listed: Catalogue | None = None
        self._members: list[Member] = []
        self.groups = Table[_Group](
            "Merged records",
            [
                Column("Record", lambda group: format_id(group[0]), 7),
                Column("Rows", lambda group: group[1], 5, right=True),
                Column("Title", lambda group: group[2]),
            ],
        )
        self.rows = Table[Member](
            "Rows of the merged record",
            [
                Column("Database", lambda member: member.database, 12),
                Column("Row", lambda member: member.source.position, 5, right=True),
                Column("Why it matched", lambda member: member.why or "The first row"),
            ],
            several=True,
        )
        self._comparison = Comparison()
        self._split = kit.button("Split off the selected rows", self._split_off)
        actions = kit.row(self._split, kit.STRETCH, kit.button("Save duplicates.csv…", self._save))
        detail = kit.holder(kit.column(self.rows, (self._comparison, 1), actions))
        self._parts = kit.split((self.groups, 2), (detail, 3))
        self._none = EmptyState(
            "No records were merged", "Duplicates are listed here, so that you can check them."
        )
        kit.column(self._parts, self._none, on=self)
        self.groups.chosen.connect(self._read_group)
        self.rows.chosen.connect(self._compare)
        self._show_group([])

    def refresh(self, snapshot: Snapshot) -> None:
        catalogue = snapshot.ledger.catalogue
        if catalogue is self._listed:
            return
        self._listed = catalogue
        self._parts.setVisible(bool(catalogue.duplicates))
        self._none.setVisible(not catalogue.duplicates)

        def read(review: Review) -> list[_Group]:
            merged = merged_records(snapshot.ledger)
            rows = [catalogue.sources_of[record] for record in merged]
            firsts = read_sources(review, (each[0] for each in rows))
            return [
                (record, len(each), first.citation.title)
                for record, each, first in zip(merged, rows, firsts, strict=True)
            ]

        self.session.read(self, read, self._show_groups, topic="groups")

    def _show_groups(self, groups: list[_Group]) -> None:
        place = max(self.groups.currentIndex().row(), 0)
        self.groups.set_rows(groups)
        self.groups.selectRow(min(place, len(groups) - 1))
        self._read_group()

    def _read_group(self) -> None:
        ledger, group = self.session.snapshot.ledger, self.groups.current
        records = [group[0]] if group and group[0] in ledger.catalogue.sources_of else []

        def read(review: Review) -> list[Member]:
            return [each for _, group in read_groups(review, ledger, records) for each in group]

        self.session.read(self, read, self._show_group)

    def _show_group(self, members: list[Member]) -> None:
        self._members = members
        self.rows.set_rows(members)
        self.rows.fit_rows(4)
        self.rows.selectRow(1)
        self._compare()

    def _compare(self) -> None:
        chosen = self.rows.selected
        self._split.setEnabled(0 < len(chosen) < len(self._members))
        shown = dict.fromkeys([*self._members[:1], *chosen[:2]])
        self._comparison.compare([(each.file, each.source.citation) for each in shown])

    def _split_off(self) -> None:
        leaving = [member.source.id for member in self.rows.selected]
        if group := self.groups.current:
            self.session.write(
                self,
                lambda review: split(review, group[0], leaving),
                lambda new: self.session.tell(
                    f"Split {format_id(new)} from {format_id(group[0])}."
                ),
            )

    def _save(self) -> None:
        save_file(self, "Save the list of duplicates", "duplicates.csv", write_duplicates_csv)
