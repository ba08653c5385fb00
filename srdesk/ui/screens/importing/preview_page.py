"""The files that were read, for a person to check before anything is stored."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from srdesk.engine.model import Citation, counted
from srdesk.engine.records import hit_warnings, search_of
from srdesk.engine.records.importing import FORMAT_NAMES, FilePreview, Planned
from srdesk.ui.screens.importing.search_form import SearchForm
from srdesk.ui.session import Session
from srdesk.ui.theme import Tone
from srdesk.ui.widgets import kit
from srdesk.ui.widgets.blocks import MARKS, Card, Notice
from srdesk.ui.widgets.table import Column, Table

_FILES_IN_VIEW = 5


class _Line(NamedTuple):
    place: int
    planned: Planned
    hit_warning: str

    @property
    def file(self) -> FilePreview:
        return self.planned.file

    @property
    def remarks(self) -> list[str]:
        return list(filter(None, (self.file.problem, self.hit_warning, *self.planned.remarks)))

    @property
    def state(self) -> tuple[str, Tone]:
        if self.file.problem:
            return "Needs its columns" if self.file.needs_columns else "Cannot be read", "bad"
        if self.file.passed_over:
            return "Not an export", "neutral"
        if not self.planned.adds:
            return "Already imported", "neutral"
        if self.remarks:
            return counted(len(self.remarks), "warning"), "warning"
        return "Ready", "good"


def _if_read(line: _Line, count: int) -> int | str:
    return count if line.file.records else ""


_FILE_COLUMNS: list[Column[_Line]] = [
    Column("File", lambda line: line.file.name),
    Column("Format", lambda line: FORMAT_NAMES.get(line.file.format, ""), 14),
    Column("Database", lambda line: line.file.search.database, 19),
    Column("Records", lambda line: _if_read(line, line.file.records), 8, right=True),
    Column("No abstract", lambda line: _if_read(line, line.file.without_abstract), 11, right=True),
    Column(
        "State",
        lambda line: f"{MARKS[line.state[1]]} {line.state[0]}",
        18,
        tone=lambda line: line.state[1],
    ),
]
_SAMPLE_COLUMNS: list[Column[Citation]] = [
    Column("First records", lambda each: each.title or "(no title)"),
    Column("Author", lambda each: next(iter(each.authors), "").partition(",")[0], 11),
    Column("Year", lambda each: str(each.year or ""), 5),
]


class PreviewPage(QWidget):
    import_wanted = Signal()
    columns_wanted = Signal(object)  # for this FilePreview
    files_kept = Signal(list)  # the FilePreviews that remain

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._planned: list[Planned] = []
        self.table = Table("Files to import", _FILE_COLUMNS, several=True)
        self._remarks = Notice()
        self._sample = Table("First records", _SAMPLE_COLUMNS)
        self._columns = kit.button("Choose columns…", self._ask_columns)
        self._leave_out = kit.button("Leave out", self._leave_out_selected)
        about = kit.column(
            self._remarks, (self._sample, 1), kit.row(self._columns, self._leave_out, kit.STRETCH)
        )
        about.addStretch(0)
        self._form = SearchForm()
        self._search = Card("Search", (self._form, 1))
        self._summary = kit.label(kind="muted")
        self._import = kit.button("", self.import_wanted.emit, "primary")
        discard = kit.button("Discard", lambda: self.files_kept.emit([]))
        kit.column(
            self.table,
            (kit.row((about, 3), (self._search, 2), gap=12), 1),
            kit.row((self._summary, 1), discard, self._import),
            on=self,
        )
        self.table.chosen.connect(self._show_selected)
        self._form.edited.connect(self._edited)
        kit.shortcut(self.table, "Del", self._leave_out_selected)

    @property
    def files(self) -> list[FilePreview]:
        return [each.file for each in self._planned]

    def show_plan(self, planned: Sequence[Planned], place: int = 0) -> None:
        """Selects the first file that needs a person, or else the one at `place`."""
        self._planned = list(planned)
        self._show_files()
        if planned:
            troubled = (at for at, each in enumerate(planned) if each.file.problem)
            self.table.selectRow(next(troubled, min(place, len(planned) - 1)))
            self._show_selected()

    def _show_files(self) -> None:
        earlier = self._session.snapshot.ledger.imports.values()
        searches = [(each.file.search, each.adds) for each in self._planned]
        searches += [(search_of(each.search), each.file.rows) for each in earlier]
        warned = zip(self._planned, hit_warnings(searches), strict=False)
        self.table.set_rows([_Line(at, each, warning) for at, (each, warning) in enumerate(warned)])
        self.table.fit_rows(_FILES_IN_VIEW)

        records = sum(each.adds for each in self._planned)
        problems = sum(bool(each.file.problem) for each in self._planned)
        self._import.setText(f"Import {counted(records, 'record')}")
        self._import.setEnabled(bool(records) and not problems)
        if problems:
            summary = f"{counted(problems, 'file')} must be put right or left out first."
        elif not records:
            summary = "These files add nothing to the review."
        elif len(self._planned) > 1:
            summary = "Nothing is saved yet. Select several files to describe them together."
        else:
            summary = "Nothing is saved yet."
        self._summary.setText(summary)

    def _show_selected(self) -> None:
        selected = self.table.selected
        adding = [line for line in selected if line.planned.adds]
        self._search.setVisible(bool(adding))
        if adding:
            which = "this file" if len(adding) == 1 else f"these {len(adding):,} files"
            self._search.heading.setText(f"The search behind {which}")
            self._form.fill(adding[0].file.search)
        sample = selected[0].file.sample if selected else []
        self._sample.set_rows(sample)
        self._sample.setVisible(bool(sample))
        self._columns.setVisible(len(selected) == 1 and selected[0].file.columns is not None)
        self._leave_out.setEnabled(bool(selected))
        self._show_remarks()

    def _show_remarks(self) -> None:
        if selected := self.table.selected:
            self._remarks.say("\n".join(selected[0].remarks), selected[0].state[1])
        else:
            self._remarks.say("Select a file to see its details.")

    def _edited(self, field: str) -> None:
        change = {field: getattr(self._form.search, field)}
        for line in self.table.selected:
            if line.planned.adds:
                file = replace(line.file, search=line.file.search._replace(**change))
                self._planned[line.place] = line.planned._replace(file=file)
        self._show_files()
        self._show_remarks()

    def _ask_columns(self) -> None:
        self.columns_wanted.emit(self.table.selected[0].file)

    def _leave_out_selected(self) -> None:
        dropped = {line.place for line in self.table.selected}
        self.files_kept.emit([file for at, file in enumerate(self.files) if at not in dropped])
