"""Grouping the included reports into studies."""

from collections.abc import Sequence
from functools import partial

from srdesk.engine.fulltext import Suggestion, group_reports, suggest_studies
from srdesk.engine.model import counted, format_id
from srdesk.ui.lookup.offers import CitationsOffer
from srdesk.ui.screens.base import Panel
from srdesk.ui.session import Session
from srdesk.ui.snapshot import Snapshot
from srdesk.ui.widgets import kit
from srdesk.ui.widgets.blocks import Notice
from srdesk.ui.widgets.record_table import RecordTable
from srdesk.ui.widgets.table import Column

_SUGGESTIONS_SHOWN = 3


class StudiesPage(Panel):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._study_of: dict[int, int] = {}
        self._count, self._suggestions = kit.label(), kit.column(gap=6)
        study = Column[int]("Study", lambda record: self._study_of.get(record, 0), 5, right=True)
        self.table = RecordTable(
            session, "Included reports", before=[study], with_author=True, several=True
        )
        buttons = kit.row(
            kit.button("These are one study", lambda: self._group(self.table.selected)),
            kit.button("Take out of their study", lambda: self._group(self.table.selected, True)),
            kit.STRETCH,
        )
        kit.column(
            self._count,
            self._suggestions,
            (self.table, 1),
            buttons,
            CitationsOffer(session),
            on=self,
        )

    def refresh(self, snapshot: Snapshot) -> None:
        studies = snapshot.full_text.studies
        self._study_of = {record: n for n, study in enumerate(studies, 1) for record in study}
        included = [*self._study_of]
        self.table.show_records(included)
        self._count.setText(
            f"{counted(len(included), 'included report')} of "
            f"{counted(len(studies), 'study', 'studies')}. Select the reports of one study to "
            "group them: PRISMA counts both."
        )
        self.session.read(
            self, lambda review: suggest_studies(review, snapshot.ledger, included), self._suggest
        )

    def _suggest(self, suggestions: list[Suggestion]) -> None:
        kit.clear(self._suggestions)
        for number, records in suggestions[:_SUGGESTIONS_SHOWN]:
            said = f"{', '.join(map(format_id, records))} name the same registration, {number}."
            agree = kit.button("Group them", partial(self._group, records))
            self._suggestions.addWidget(Notice(said, "info", agree))

    def _group(self, records: Sequence[int], apart: bool = False) -> None:
        if records:
            self.session.write(self, partial(group_reports, records=records, apart=apart))
