"""Bringing search exports in: read them, check them, then store them."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import QTimer
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QShowEvent
from PySide6.QtWidgets import QStackedWidget

from srdesk.engine.model import Ledger, counted, read_rounds
from srdesk.engine.progress import Progress
from srdesk.engine.records import doubtful_pairs
from srdesk.engine.records.importing import (
    FilePreview,
    Layout,
    Planned,
    commit_files,
    plan,
    preview_files,
    with_columns,
)
from srdesk.engine.store import Review
from srdesk.ui.lookup.search_dialog import SearchDialog
from srdesk.ui.screens.base import Screen
from srdesk.ui.screens.duplicates.doubts import DoubtsPage
from srdesk.ui.screens.duplicates.merged import MergedPage
from srdesk.ui.screens.importing.column_mapping import MappingDialog
from srdesk.ui.screens.importing.imports_page import ImportedPage
from srdesk.ui.screens.importing.preview_page import PreviewPage
from srdesk.ui.screens.importing.update_dialog import UpdateDialog
from srdesk.ui.session import Session
from srdesk.ui.snapshot import Snapshot
from srdesk.ui.widgets import dialogs, kit
from srdesk.ui.widgets.blocks import DropZone, TaskBar, dropped_paths

T = TypeVar("T")

_PURPOSE = "Drop search exports anywhere on this screen."
_FORMATS = (
    "RIS, PubMed, Ovid, EBSCO, Web of Science, EndNote, RefWorks, NoteExpress, BibTeX,\n"
    "trial registers, CSV or Excel, also in folders and ZIPs.\n"
    "You check the counts before anything is saved, and your files are never changed."
)


class ImportScreen(Screen):
    def __init__(self, session: Session) -> None:
        super().__init__(session, "Import", _PURPOSE)
        self.setAcceptDrops(True)
        self._waiting: list[Path] = []  # dropped while other files were being read or saved
        self._adders = kit.holder(
            kit.row(
                kit.button("Start an update…", lambda: UpdateDialog(self, session).open()),
                kit.button("Search PubMed…", lambda: SearchDialog(self, session).open()),
                kit.button("Add folder…", self._choose_folder),
                kit.button("Add files…", self._choose_files),
            )
        )
        self.tools.addWidget(self._adders)
        self.drop_zone = DropZone(
            "Drop your search exports here",
            _FORMATS,
            kit.button("Choose files…", self._choose_files, "primary"),
        )
        self._preview, self._imported = PreviewPage(session), ImportedPage(session)
        self._pages = QStackedWidget()
        for page in (self.drop_zone, self._preview, self._imported):
            self._pages.addWidget(page)
        self._doubts = DoubtsPage(session)
        self._tabs = kit.tabs(
            "Import",
            ("Files", self._pages),
            ("Possible duplicates", self._doubts),
            ("Merged", MergedPage(session)),
        )
        self._bar = TaskBar()
        # Below, Cancel would take the place of Import and catch the rest of a double click.
        kit.fill(self.body, self._bar, (self._tabs, 1))

        self._tabs.tabBarClicked.connect(self._focus_pairs)
        self.drop_zone.dropped.connect(self.add_paths)
        self._preview.import_wanted.connect(self._commit)
        self._preview.columns_wanted.connect(self._ask_columns)
        self._preview.files_kept.connect(lambda kept: self._replan(lambda _: kept))

    def refresh(self, snapshot: Snapshot) -> None:
        if (rounds := read_rounds(snapshot.ledger)).is_update:
            self.purpose.setText(f"New imports belong to “{rounds.current.name}”.")
        else:
            self.purpose.setText(_PURPOSE)
        pairs = len(doubtful_pairs(snapshot.ledger))
        for place in (1, 2):
            self._tabs.setTabVisible(place, bool(snapshot.records))
        self._tabs.setTabText(1, f"Possible duplicates ({pairs:,})")
        self._tabs.setTabText(2, f"Merged ({snapshot.ledger.catalogue.duplicates:,} removed)")
        self._show_page()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        busy = self._preview.files or self._bar.task
        if not (busy or event.spontaneous()) and doubtful_pairs(self.session.snapshot.ledger):
            self._tabs.setCurrentWidget(self._doubts)

    def _focus_pairs(self, place: int) -> None:
        if self._tabs.widget(place) is self._doubts:
            self._tabs.setCurrentIndex(place)
            self._doubts.setFocus()

    def _show_page(self) -> None:
        if self._preview.files:
            self._pages.setCurrentWidget(self._preview)
        elif self.session.snapshot.ledger.imports:
            self._pages.setCurrentWidget(self._imported)
        else:
            self._pages.setCurrentWidget(self.drop_zone)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if dropped_paths(event):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        self.drop_zone.dropEvent(event)

    def _choose_files(self) -> None:
        self.add_paths(dialogs.choose_files(self, "Choose search exports"))

    def _choose_folder(self) -> None:
        if folder := dialogs.choose_folder(self, "Choose a folder of search exports"):
            self.add_paths([folder])

    def add_paths(self, paths: Sequence[Path]) -> None:
        self._waiting += paths
        if self._bar.task or not self._waiting:
            return
        chosen, self._waiting = self._waiting, []
        earlier = self._preview.files
        self._tabs.setCurrentIndex(0)
        self._replan(
            lambda progress: [*earlier, *preview_files(chosen, progress)],
            len(earlier),
            ask_columns=True,
        )

    def _replan(
        self,
        read: Callable[[Progress], Sequence[FilePreview]],
        place: int = 0,
        *,
        ask_columns: bool = False,
    ) -> None:
        def show(planned: list[Planned]) -> None:
            self._preview.show_plan(planned, place)
            self._show_page()
            if planned:
                self._preview.table.setFocus()
            unmapped = [each.file for each in planned[place:] if each.file.needs_columns]
            if ask_columns and unmapped:
                self._ask_columns(unmapped[0])

        self._work("Reading…", lambda review, progress: plan(review, read(progress)), show)

    def _ask_columns(self, file: FilePreview) -> None:
        def chosen(layout: Layout) -> None:
            files = self._preview.files
            at = [each.sha256 for each in files].index(file.sha256)
            self._replan(
                lambda progress: [
                    *files[:at],
                    with_columns(files[at], layout, progress),
                    *files[at + 1 :],
                ],
                at,
            )

        if file.columns:
            MappingDialog(self, file.name, file.columns, chosen).open()

    def _commit(self) -> None:
        files = self._preview.files

        def commit(review: Review, progress: Progress) -> str:
            before = review.ledger()
            commit_files(review, files, progress)
            return _outcome(before, review.ledger())

        def committed(outcome: str) -> None:
            self._preview.show_plan([])
            self._pages.setCurrentWidget(self._imported)
            self.session.tell(outcome)

        self._work("Importing…", commit, committed)

    def _work(
        self, step: str, work: Callable[[Review, Progress], T], done: Callable[[T], object]
    ) -> None:
        """One at a time, and meanwhile what it works on cannot be edited."""
        task = self.session.work(self, work, done)
        self._bar.follow(task, step)
        self._set_busy(True)
        task.ended.connect(lambda: self._set_busy(False))

    def _set_busy(self, busy: bool) -> None:
        for part in (self._tabs, self._adders):
            part.setEnabled(not busy)
        if not busy and self._waiting:
            # Later, so that the result of the work that just ended is shown first.
            QTimer.singleShot(0, self, lambda: self.add_paths([]))


def _outcome(before: Ledger, after: Ledger) -> str:
    rows = after.catalogue.identified - before.catalogue.identified
    duplicates = after.catalogue.duplicates - before.catalogue.duplicates
    said = (
        f"Imported {counted(rows, 'record')}: {max(0, rows - duplicates):,} new, "
        f"and {counted(duplicates, 'duplicate')} merged."
    )
    if pairs := len(doubtful_pairs(after)):
        said += f" Settle {counted(pairs, 'pair')} under Possible duplicates."
    return said
