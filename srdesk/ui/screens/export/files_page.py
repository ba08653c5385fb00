"""The buttons that write the files, and what to do with them afterwards."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QWidget

from srdesk.engine.model import Stage, counted, read_rounds
from srdesk.engine.reports import FigureOptions
from srdesk.engine.reports.deliverables import Choices, Exported, Extra, export
from srdesk.ui import settings
from srdesk.ui.screens.export.painting import write_pictures
from srdesk.ui.session import Session
from srdesk.ui.widgets import dialogs, kit
from srdesk.ui.widgets.blocks import Card, Notice, TaskBar
from srdesk.ui.widgets.results import Fold

_IMPORTING = {
    "EndNote": (
        "1. In EndNote, choose File > Import > File, and pick each .ris file in turn.\n"
        "2. Set Import Option to “Reference Manager (RIS)” and Text Translation to “Unicode "
        "(UTF-8)”. The decision arrives as the Label, and its reason in the Notes."
    ),
    "Zotero": (
        "1. In Zotero, choose File > Import > A file, and pick each .ris file in turn.\n"
        "2. Let it place the items into a new collection. The decision arrives as a tag, and its "
        "reason as a note."
    ),
}
_EXTRAS: dict[Extra, str] = {"abstracts": "Abstracts", "pdfs": "PDFs", "calls": "Raw AI calls"}


class Wanted(NamedTuple):
    stage: Stage | None = None  # by default the latest that has been begun
    round: int | None = None  # by default the current one


class FilesPage(QWidget):
    def __init__(self, session: Session, figure: Callable[[], FigureOptions]) -> None:
        super().__init__()
        self.session = session
        self.wanted, self._figure = Wanted(), figure
        self._unchecked = self._accepted = ""  # what is open, and what was when the person agreed
        self._folder_key = f"export/{session.snapshot.ledger.review_uid}"
        self._where = kit.label(kind="muted")
        self._with_pdfs = kit.check_box("Add the PDFs of the included records")
        self._extras: dict[Extra, QCheckBox] = {
            extra: kit.check_box(name) for extra, name in _EXTRAS.items()
        }
        self._buttons = (
            kit.button("Export to EndNote", lambda: self._export("EndNote")),
            kit.button("Export to Zotero", lambda: self._export("Zotero")),
            kit.button("Export everything", self._export, "primary"),
        )
        references = Card(
            "For your reference manager",
            kit.label(
                "Three RIS files: include, unclear and exclude. Each record keeps its original "
                "fields, and gains its decision, the reason and the votes. Ongoing studies, and "
                "an update’s new studies, get a file of their own.",
                "muted",
            ),
            self._with_pdfs,
            kit.STRETCH,
            kit.row(*self._buttons[:2], kit.STRETCH),
        )
        everything = Card(
            "For the manuscript",
            kit.label(
                "The PRISMA figure, the methods text, tables in Word, an extraction sheet, the "
                "Excel log, the RIS files and a supplement, for this stage and any before it.",
                "muted",
            ),
            kit.label("Also put into the supplement (these may be under copyright):"),
            kit.row(*self._extras.values(), kit.STRETCH, gap=16),
            kit.STRETCH,
            kit.row(self._buttons[2], kit.STRETCH),
        )
        self._bar, self._written, self._advice = TaskBar(), kit.label(), kit.label()
        self._notes, self._names = kit.column(gap=4), kit.label(kind="muted")
        self._written.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._last_folder, self._refusal = Path(), Notice()
        show = kit.button("Show the folder", lambda: dialogs.show_folder(self._last_folder))
        self._result = Card(
            "Exported",
            kit.row((self._written, 1), show),
            self._advice,
            self._notes,
            Fold("The files", self._names),
        )
        page = kit.column(
            kit.row((references, 1), (everything, 1), gap=12),
            kit.row(kit.button("Change folder…", self._choose_folder), (self._where, 1)),
            self._bar,
            self._refusal,
            self._result,
            kit.STRETCH,
        )
        kit.column(kit.scrolling(page, "Files"), on=self)
        self._result.hide()
        self._show_folder()

    def offer(self, has_pdfs: bool, unchecked: str) -> None:
        self._unchecked = unchecked
        for box in (self._with_pdfs, self._extras["pdfs"]):
            box.setEnabled(has_pdfs)
        self._extras["calls"].setVisible(bool(self.session.snapshot.spending.calls))

    def _show_folder(self) -> None:
        folder = settings.recall(self._folder_key)
        self._where.setText(
            f"Files go to {folder}" if folder else "You will be asked for a folder."
        )

    def _choose_folder(self) -> Path | None:
        if folder := dialogs.choose_folder(self, "Choose a folder for the exported files"):
            settings.remember(self._folder_key, str(folder))
            self._show_folder()
        return folder

    def _export(self, program: str = "") -> None:
        def agreed() -> None:
            self._accepted = self._unchecked
            self._write(program)

        if self._unchecked in ("", self._accepted):
            self._write(program)
        else:
            message = f"Still open: {self._unchecked}. The exported files will say so."
            dialogs.confirm(self, "Export with checks open?", message, "Export anyway", agreed)

    def _write(self, program: str) -> None:
        known = settings.recall(self._folder_key)
        if not (folder := Path(known) if known else self._choose_folder()):
            return
        stage, number = self.wanted
        # Every round's files have the same names.
        rounds = read_rounds(self.session.snapshot.ledger)
        if rounds.updates:
            folder /= f"Round {number or rounds.current.number}"
        extras = frozenset(extra for extra, box in self._extras.items() if box.isChecked())
        choices = Choices(
            only_references=bool(program),
            with_pdfs=self._with_pdfs.isChecked(),
            in_supplement=extras,
            figure=self._figure(),
            earlier_stages=not program,
            round=number,
        )
        task = self.session.work(
            self,
            lambda review, progress: export(
                review, folder, stage, choices, paint=write_pictures, progress=progress
            ),
            lambda done: self._show_result(done, program),
            self.session.refusing_in(self._refusal),
        )
        self._refusal.say("")
        self._result.hide()
        self._allow_exporting(False)
        task.ended.connect(self._allow_exporting)
        self._bar.follow(task, "Exporting…")

    def _allow_exporting(self, allowed: bool = True) -> None:
        for button in self._buttons:
            button.setEnabled(allowed)

    def _show_result(self, done: Exported, program: str) -> None:
        self._last_folder = done.folder
        self._result.heading.setText(f"Exported for {program}" if program else "Exported")
        self._written.setText(f"✓ {counted(len(done.files), 'file')} in {done.folder}")
        self._names.setText(",  ".join(dict.fromkeys(n.partition("/")[0] for n in done.files)))
        start = f"Start with {done.guide}: it says which files the manuscript needs."
        self._advice.setText(_IMPORTING.get(program, start))
        kit.clear(self._notes)
        for note in done.notes:
            text = kit.label(f"! {note.text}")
            kit.restyle(text, ink="warning")
            # A list would tell what the AI made of a record that is still to be labelled blind.
            listed = sorted(set(note.records) - done.results.unlabelled_pilot)
            link = f"List {counted(len(listed), 'record')}"
            links = [kit.button(link, partial(self._list, listed), "link")] if listed else []
            self._notes.addWidget(kit.holder(kit.row((text, 1), *links)))
        self._result.show()

    def _list(self, records: Sequence[int]) -> None:
        today = self.session.snapshot.ledger.catalogue.resolve_all(records)
        self.session.show_records("Named by the export", today)
