"""The included reports as studies: grouping and naming them, and setting ongoing ones aside."""

from collections.abc import Sequence
from functools import partial

from srdesk.engine.fulltext import (
    Study,
    Suggestion,
    choose_primary,
    group_reports,
    name_study,
    read_studies,
    state_ongoing,
    suggest_studies,
)
from srdesk.engine.model import counted, format_id
from srdesk.engine.store import Review
from srdesk.ui.lookup.offers import CitationsOffer
from srdesk.ui.screens.base import Panel
from srdesk.ui.session import Session
from srdesk.ui.snapshot import Snapshot
from srdesk.ui.widgets import dialogs, kit
from srdesk.ui.widgets.blocks import Notice
from srdesk.ui.widgets.record_table import RecordTable
from srdesk.ui.widgets.table import Column

_SUGGESTIONS_SHOWN = 3
_NO_STUDY = Study("", "", (0,), False)


class StudiesPage(Panel):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._study_of: dict[int, Study] = {}
        self._count, self._suggestions = kit.label(kind="strong"), kit.column(gap=6)
        before = [
            Column[int]("Study", lambda record: self._study(record).name, 18),
            Column[int]("Study ID", lambda record: self._study(record).id, 8),
            Column[int]("Report", self._role, 16),
        ]
        self.table = RecordTable(session, "Included reports", before=before, several=True)
        self._join = kit.button("These are one study", lambda: self._group(self.table.selected))
        self._part = kit.button(
            "Take out of their study", lambda: self._group(self.table.selected, True)
        )
        self._rename = kit.button("Rename…", self._ask_name)
        self._primary = kit.button("Make primary", self._make_primary)
        self._ongoing = kit.button("Set aside as ongoing", self._set_ongoing)
        buttons = (self._join, self._part, self._rename, self._primary, self._ongoing)
        about = kit.label(
            "Select the reports of one study to group them: PRISMA counts both.", "muted"
        )
        kit.column(
            kit.column(self._count, about, gap=2),
            self._suggestions,
            (self.table, 1),
            kit.row(*buttons, kit.STRETCH),
            CitationsOffer(session),
            on=self,
        )
        self.table.chosen.connect(self._allow)
        self._allow()

    def _study(self, record: int) -> Study:
        return self._study_of.get(record, _NO_STUDY)

    def _role(self, record: int) -> str:
        study = self._study(record)
        return (
            "Primary" if record == study.primary else "Other report"
        ) + ", ongoing" * study.ongoing

    def refresh(self, snapshot: Snapshot) -> None:
        ledger, included = snapshot.ledger, snapshot.full_text.having("include")

        def read(review: Review) -> tuple[list[Study], list[Suggestion]]:
            return read_studies(review, ledger, included), suggest_studies(review, ledger, included)

        self.session.read(self, read, lambda found: self._show(*found))

    def _show(self, studies: list[Study], suggestions: list[Suggestion]) -> None:
        self._study_of = {record: study for study in studies for record in study.reports}
        self.table.show_records([*self._study_of])
        included = [study for study in studies if not study.ongoing]
        reports, ongoing = sum(len(each.reports) for each in included), len(studies) - len(included)
        self._count.setText(
            f"{counted(len(included), 'included study', 'included studies')} with "
            f"{counted(reports, 'report')}{f', and {ongoing:,} ongoing' * bool(ongoing)}."
        )
        kit.clear(self._suggestions)
        for number, records in suggestions[:_SUGGESTIONS_SHOWN]:
            said = f"{', '.join(map(format_id, records))} name the same registration, {number}."
            agree = kit.button("Group them", partial(self._group, records))
            self._suggestions.addWidget(Notice(said, "info", agree))
        self._allow()

    def _allow(self) -> None:
        chosen = self.table.selected
        studies = {*map(self._study, chosen)}
        self._join.setEnabled(len(studies) > 1)
        self._part.setEnabled(any(len(study.reports) > 1 for study in studies))
        self._rename.setEnabled(len(studies) == 1)
        self._primary.setEnabled(len(chosen) == 1 and self._study(chosen[0]).primary != chosen[0])
        self._ongoing.setEnabled(bool(chosen))
        self._ongoing.setText(
            "Count as included" if self._all_ongoing() else "Set aside as ongoing"
        )

    def _all_ongoing(self) -> bool:
        chosen = self.table.selected
        return bool(chosen) and all(self._study(record).ongoing for record in chosen)

    def _group(self, records: Sequence[int], apart: bool = False) -> None:
        self.session.write(self, partial(group_reports, records=records, apart=apart))

    def _ask_name(self) -> None:
        study = self._study(self.table.selected[0])
        dialogs.ask_text(
            self,
            "Name of the study",
            f"The tables and the extraction sheet use this name. Its ID stays {study.id}.",
            "Rename",
            lambda name: self.session.write(
                self, partial(name_study, record=study.primary, name=name)
            ),
            study.name,
        )

    def _make_primary(self) -> None:
        self.session.write(self, partial(choose_primary, record=self.table.selected[0]))

    def _set_ongoing(self) -> None:
        chosen, ongoing = self.table.selected, not self._all_ongoing()
        self.session.write(self, partial(state_ongoing, records=chosen, ongoing=ongoing))
