"""The advanced records, and what has become of the search for each one's report."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QUrl, Signal
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QMenu

from srdesk.engine.errors import UserError
from srdesk.engine.fulltext import (
    Filed,
    collect_pdfs,
    detach,
    pdfs_among,
    read_map,
    state_retrieval,
    write_not_retrieved_csv,
)
from srdesk.engine.lookup import library_link
from srdesk.engine.model import FT, TA, counted
from srdesk.engine.progress import Progress
from srdesk.engine.reports.deliverables import write_sought_ris
from srdesk.engine.screening import JUDGED, Blinds, Wait, read_blinds, surplus_reports
from srdesk.engine.store import Review, read_record
from srdesk.ui.lookup.offers import PdfsOffer
from srdesk.ui.lookup.settings_dialog import saved_library
from srdesk.ui.saving import save_file
from srdesk.ui.screens.base import Panel
from srdesk.ui.screens.fulltext.pairing_page import ask_replacing
from srdesk.ui.session import Session
from srdesk.ui.snapshot import Snapshot
from srdesk.ui.theme import Tone
from srdesk.ui.widgets import dialogs, kit
from srdesk.ui.widgets.blocks import DropZone, Notice, TaskBar
from srdesk.ui.widgets.record_table import RecordTable
from srdesk.ui.widgets.table import Column

_PDFS = "PDF files (*.pdf)"
_STATES: dict[str, tuple[str, Tone]] = {
    "sought": ("To find", "warning"),
    "not retrieved": ("Not retrieved", "neutral"),
    "pending": ("To assess", "info"),
    "include": ("Included", "good"),
    "unclear": ("Awaiting classification", "warning"),
    "exclude": ("Excluded", "bad"),
}
_WAITS: dict[Wait | None, str] = {
    "adjudication": "In conflict",
    "check": "To check",
    "readable pdf": "No readable PDF",
}
_BECAME = {
    "report": "matched",
    "supplement": "added as a supplement",
    "replaced": "put in place of an earlier file",
    "unchanged": "already here",
    "unpaired": "to pair by hand",
}


class PdfsPage(Panel):
    read_wanted = Signal(int)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._blinds: Blinds | None = None
        self._hidden: frozenset[int] = frozenset()
        self.zone = DropZone(
            "Drop PDFs or a folder of them",
            "Each is matched to its record by its name or content, and stored in the review.",
            kit.button(
                "Choose PDFs…", lambda: self._add(dialogs.choose_files(self, "PDFs", _PDFS))
            ),
            kit.button("Choose a folder…", self._choose_folder),
        )
        self._bar, self._result = TaskBar(), Notice()
        self._surplus = Notice("", "info", kit.button("List them", self._list_surplus))
        self._filter = kit.combo("Show", [("All reports", "")])
        for fate, (name, _) in _STATES.items():
            self._filter.addItem(name, fate)
        self.table = RecordTable(
            session,
            "Reports",
            Column("PDF", self._files, 20, tone=self._files_tone),
            Column("State", self._state, 18, tone=lambda record: _STATES[self._fate(record)][1]),
            with_author=True,
            several=True,
        )
        self._for_selected = kit.holder(
            kit.row(
                kit.button("Read", self._read),
                kit.button("Find online", self._open_link),
                kit.button("Attach a PDF…", self._attach),
                kit.button("Not retrieved…", self._give_up),
            )
        )
        self._for_selected.setEnabled(False)
        self.table.chosen.connect(lambda: self._for_selected.setEnabled(bool(self.table.current)))
        actions = kit.row(self._filter, self._for_selected, self._more(), kit.STRETCH)
        kit.column(
            PdfsOffer(session),
            self.zone,
            self._bar,
            self._result,
            self._surplus,
            (self.table, 1),
            actions,
            on=self,
        )
        self.zone.dropped.connect(self._add)
        self._filter.activated.connect(lambda: self.refresh(session.snapshot))
        self.table.activated.connect(self._read)

    def _more(self) -> kit.Item:
        more = kit.button("More")
        menu = QMenu(more)
        menu.addAction("Attach a supplement…", partial(self._attach, as_supplement=True))
        menu.addAction("Remove its PDFs", self._detach)
        menu.addAction("Mark as still to find", self._seek_again)
        menu.addSeparator()
        menu.addAction("Add a folder with a map (id, pdf)…", partial(self._choose_folder, True))
        menu.addAction(
            "Save those to find as CSV…", partial(self._save, "csv", write_not_retrieved_csv)
        )
        menu.addAction("Save those to find as RIS…", partial(self._save, "ris", write_sought_ris))
        more.setMenu(menu)
        return more

    def refresh(self, snapshot: Snapshot) -> None:
        reports, wanted = snapshot.full_text, self._filter.currentData()

        def read(review: Review) -> tuple[Blinds, frozenset[int], int]:
            # Being listed here would show how the AI decided a pilot record that has no label yet.
            hidden = filter(read_blinds(review, snapshot.ledger, TA).hides, reports.fates)
            blinds = read_blinds(review, snapshot.ledger, FT)
            return blinds, frozenset(hidden), len(surplus_reports(reports))

        def show(found: tuple[Blinds, frozenset[int], int]) -> None:
            self._blinds, self._hidden, surplus = found
            listed = reports.likeliest_first(*filter(None, [wanted]))
            self.table.show_records([each for each in listed if each not in self._hidden])
            said = (
                f"{counted(surplus, 'record')} with a PDF or a full-text decision did not advance, "
                "or were excluded later. They are kept, but not counted."
            )
            self._surplus.say(said if surplus else "", "info")
            self.table.viewport().update()

        self.session.read(self, read, show)

    def _fate(self, record: int) -> str:
        return self.session.snapshot.full_text.fates.get(record, "sought")

    def _state(self, record: int) -> str:
        fate, reports = self._fate(record), self.session.snapshot.full_text
        if fate == "pending" and self._blinds and not self._blinds.hides(record):
            return _WAITS.get(reports.waits_for(record), _STATES[fate][0])
        decision = reports.ledger.outcome(record, FT).decision
        return f"Excluded {decision.code}" if decision and fate == "exclude" else _STATES[fate][0]

    def _files(self, record: int) -> str:
        files = self.session.snapshot.ledger.pdfs(record)
        return "Check: " * bool(self._files_tone(record)) + ", ".join(file.name for file in files)

    def _files_tone(self, record: int) -> Tone | None:
        ledger = self.session.snapshot.ledger
        files = ledger.pdfs(record)
        doubted = any(
            each.warning or ledger.attachments.stored[each.sha256].trouble for each in files
        )
        return "warning" if doubted else None

    def _choose_folder(self, with_map: bool = False) -> None:
        folder = dialogs.choose_folder(self, "The folder of PDFs")
        table = (
            dialogs.choose_file(self, "The map", "Tables (*.csv)") if folder and with_map else None
        )
        if folder and (table or not with_map):
            self._add([folder], table)

    def _add(self, paths: Sequence[Path], table: Path | None = None) -> None:
        def collect(review: Review, progress: Progress) -> list[Filed]:
            if not (files := pdfs_among(paths)):
                raise UserError("There is no PDF in that folder. Choose another.")
            mapped = read_map(table, review.ledger(), files) if table else {}
            return collect_pdfs(review, files, mapped, progress, replace=False)

        if paths:
            self._bar.follow(self.session.work(self, collect, self._show_filed))

    def _attach(self, as_supplement: bool = False) -> None:
        record = self.table.current
        if not (record and (path := dialogs.choose_file(self, "The PDF", _PDFS))):
            return

        def collect(review: Review, progress: Progress) -> list[Filed]:
            return collect_pdfs(
                review, [path], {path: [record]}, progress, how="hand", as_supplement=as_supplement
            )

        def attach() -> None:
            self._bar.follow(self.session.work(self, collect, self._show_filed))

        if as_supplement:
            attach()
        else:
            ask_replacing(self, record, attach)

    def _show_filed(self, filed: list[Filed]) -> None:
        counts = Counter[str](each.became for each in filed)
        said = ", ".join(f"{counts[key]:,} {text}" for key, text in _BECAME.items() if counts[key])
        notes = [
            f"{each.name}: {each.note}" for each in filed if each.note and each.became != "unpaired"
        ]
        more = [f"{len(notes) - 3} more are marked in the list."] * (len(notes) > 3)
        lines = [f"{counted(len(filed), 'file')}: {said or 'none added'}.", *notes[:3], *more]
        self._result.say("\n".join(lines), "warning" if notes or counts["unpaired"] else "good")

    def _read(self) -> None:
        if self.table.current:
            self.read_wanted.emit(self.table.current)

    def _open_link(self) -> None:
        def opened(link: str) -> None:
            if link:
                QDesktopServices.openUrl(QUrl(link))
            else:
                self.session.tell(
                    "This record has no DOI, PMID or link. Search for its title.", "info"
                )

        if record := self.table.current:
            self.session.read(
                self,
                lambda review: library_link(
                    read_record(review, review.ledger(), record).citation, saved_library()
                ),
                opened,
                topic="link",
            )

    def _give_up(self) -> None:
        def state(reason: str) -> None:
            stating = partial(state_retrieval, records=records, given_up=True, reason=reason)
            self.session.write(self, stating)

        # Select All also takes in the retrieved. If it is only those, the engine says why not.
        fates, chosen = self.session.snapshot.full_text.fates, self.table.selected
        if records := [each for each in chosen if fates.get(each) not in JUDGED] or chosen:
            asked = f"Why could you not get {counted(len(records), 'report')}?"
            dialogs.ask_text(
                self, "Not retrieved", asked, "Mark as not retrieved", state, "No access"
            )

    def _seek_again(self) -> None:
        self.session.write(
            self, partial(state_retrieval, records=self.table.selected, given_up=False)
        )

    def _detach(self) -> None:
        if record := self.table.current:
            self.session.write(self, partial(detach, record=record))

    def _save(self, kind: str, write: Callable[..., None]) -> None:
        shown = partial(write, hidden=self._hidden)
        save_file(self, "Save the reports to find", f"to find.{kind}", shown)

    def _list_surplus(self) -> None:
        self.session.show_records("Not advanced", surplus_reports(self.session.snapshot.full_text))
