"""The files that were read, for a person to check before anything is stored."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from srdesk.engine.model import Citation, counted
from srdesk.engine.records import hit_warnings, search_of
from srdesk.engine.records.importing import FORMAT_NAMES, FilePreview, Planned, Share
from srdesk.ui.screens.importing.search_form import SearchForm
from srdesk.ui.session import Session
from srdesk.ui.theme import Tone
from srdesk.ui.widgets import kit
from srdesk.ui.widgets.blocks import MARKS, Card, Notice
from srdesk.ui.widgets.record_view import RecordView
from srdesk.ui.widgets.table import Column, Table

_FILES_IN_VIEW = 5


class _Line(NamedTuple):
    """A file or, if it spans several databases, its rows from one of them."""

    place: int
    planned: Planned
    share_place: int
    hit_warning: str = ""

    @property
    def file(self) -> FilePreview:
        return self.planned.file

    @property
    def share(self) -> Share:
        return self.file.shares[self.share_place]

    @property
    def adds(self) -> int:
        return self.planned.adds_to(self.share_place)

    @property
    def remarks(self) -> list[str]:
        return list(filter(None, (self.file.problem, self.hit_warning, *self.planned.remarks)))

    @property
    def state(self) -> tuple[str, Tone]:
        if self.file.problem:
            return "Needs its columns" if self.file.needs_columns else "Cannot be read", "bad"
        if self.file.passed_over:
            return "Not an export", "neutral"
        if not self.adds:
            return "Already imported", "neutral"
        if self.remarks:
            return counted(len(self.remarks), "warning"), "warning"
        return "Ready", "good"


def _if_read(line: _Line, count: int) -> int | str:
    return count if line.file.records else ""


_FILE_COLUMNS: list[Column[_Line]] = [
    Column("File", lambda line: line.file.name),
    Column("Format", lambda line: FORMAT_NAMES.get(line.file.format, ""), 14),
    Column("Database", lambda line: line.share.search.database, 19),
    Column("Records", lambda line: _if_read(line, line.share.records), 8, right=True),
    Column("No abstract", lambda line: _if_read(line, line.share.without_abstract), 11, right=True),
    Column(
        "State",
        lambda line: f"{MARKS[line.state[1]]} {line.state[0]}",
        18,
        tone=lambda line: line.state[1],
    ),
]


class _Sample(QWidget):
    """A file's first records as they were read, so that a person sees a wrong reading."""

    def __init__(self) -> None:
        super().__init__()
        self._citations: Sequence[Citation] = ()
        self._at = 0
        self._heading = kit.label(kind="muted")
        self._view = RecordView()
        self._view.setAccessibleName("First records")
        self._previous = kit.button("Previous", lambda: self._show(self._at - 1))
        self._next = kit.button("Next", lambda: self._show(self._at + 1))
        above = kit.row((self._heading, 1), self._previous, self._next)
        kit.column(above, (self._view, 1), gap=4, on=self)

    def fill(self, citations: Sequence[Citation]) -> None:
        self._citations = citations
        self.setVisible(bool(citations))
        if citations:
            self._show(0)

    def _show(self, at: int) -> None:
        self._at = at
        which = f"Record {at + 1}" if at else "The first record"
        self._heading.setText(f"{which}, as it was read. Check that it looks right.")
        self._view.show_citation(self._citations[at])
        self._previous.setEnabled(at > 0)
        self._next.setEnabled(at + 1 < len(self._citations))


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
        self._sample = _Sample()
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
            wanted = next(troubled, min(place, len(planned) - 1))
            self.table.selectRow([line.place for line in self.table.rows].index(wanted))
            self._show_selected()

    def _show_files(self) -> None:
        earlier = self._session.snapshot.ledger.imports.values()
        lines = [
            _Line(at, each, share)
            for at, each in enumerate(self._planned)
            for share in range(len(each.file.shares))
        ]
        searches = [(line.share.search, line.adds) for line in lines]
        searches += [(search_of(each.search), each.file.rows) for each in earlier]
        warned = zip(lines, hit_warnings(searches), strict=False)
        self.table.set_rows([line._replace(hit_warning=warning) for line, warning in warned])
        self.table.fit_rows(_FILES_IN_VIEW)

        records = sum(each.adds for each in self._planned)
        problems = sum(bool(each.file.problem) for each in self._planned)
        self._import.setText(f"Import {counted(records, 'record')}")
        self._import.setEnabled(bool(records) and not problems)
        if problems:
            summary = f"{counted(problems, 'file')} must be corrected or left out first."
        elif not records:
            summary = "These files add nothing to the review."
        elif any(each.file.split for each in self._planned):
            summary = "Nothing is saved yet. A file has a line for each database that it holds."
        elif len(self._planned) > 1:
            summary = "Nothing is saved yet. Select several files to describe them together."
        else:
            summary = "Nothing is saved yet."
        self._summary.setText(summary)

    def _show_selected(self) -> None:
        selected = self.table.selected
        adding = [line for line in selected if line.adds]
        self._search.setVisible(bool(adding))
        if adding:
            if any(line.file.split for line in adding):
                which = "these records"
            else:
                which = "this file" if len(adding) == 1 else f"these {len(adding):,} files"
            self._search.heading.setText(f"The search that gave {which}")
            self._form.fill(adding[0].share.search)
        self._sample.fill(selected[0].file.sample(selected[0].share_place) if selected else ())
        self._columns.setVisible(len(selected) == 1 and selected[0].file.columns is not None)
        self._leave_out.setText(
            "Leave out the file" if any(line.file.split for line in selected) else "Leave out"
        )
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
            if line.adds:
                search = line.share.search._replace(**change)
                file = self._planned[line.place].file.with_search(line.share_place, search)
                self._planned[line.place] = line.planned._replace(file=file)
        self._show_files()
        self._show_remarks()

    def _ask_columns(self) -> None:
        self.columns_wanted.emit(self.table.selected[0].file)

    def _leave_out_selected(self) -> None:
        dropped = {line.place for line in self.table.selected}
        self.files_kept.emit([file for at, file in enumerate(self.files) if at not in dropped])
