"""Getting the remaining reports one by one: open each in the browser, and pick up its download."""

from functools import partial
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QTimer, QUrl
from PySide6.QtGui import QDesktopServices

from srdesk.engine.fulltext import DownloadFolder, Filed, collect_pdfs, pick_up, state_retrieval
from srdesk.engine.lookup import library_link, pdf_lookups, why_sought
from srdesk.engine.model import Citation, format_id
from srdesk.engine.progress import Progress
from srdesk.engine.store import Review, read_record
from srdesk.ui import settings
from srdesk.ui.lookup.settings_dialog import ask_settings, saved_library
from srdesk.ui.screens.base import Panel
from srdesk.ui.theme import Tone
from srdesk.ui.widgets import dialogs, kit
from srdesk.ui.widgets.blocks import Card, Notice
from srdesk.ui.widgets.record_table import listed

LOOK_EVERY_MS = 700
_FOLDER = "download folder"


class _Sought(NamedTuple):
    record: int
    citation: Citation
    why: str
    open_page: str


class BrowserDialog(dialogs.Dialog):
    def __init__(self, page: Panel) -> None:
        self._place, self._title = kit.label(kind="muted"), kit.label(kind="strong")
        self._cited, self._why, self._where = (
            kit.label(),
            kit.label(kind="muted"),
            kit.label(kind="muted"),
        )
        self._free = kit.button("Open the free copy", lambda: self._open(free=True))
        self._actions = kit.holder(
            kit.row(
                kit.button("Skip", self._skip),
                kit.button("Not retrieved…", self._give_up),
                self._free,
                kit.STRETCH,
            )
        )
        self._anyway = kit.button("Attach it anyway", self._attach_anyway)
        self._notice = Notice("", "info", self._anyway)
        folder = kit.button("Choose the folder…", self._choose_folder)
        library = kit.button("Library…", lambda: ask_settings(self, page.session))
        super().__init__(
            page,
            "Get the rest in the browser",
            "Open in the browser",
            Card("", self._place, self._title, self._cited, self._why, kit.STRETCH, self._actions),
            self._notice,
            kit.STRETCH,
            kit.row((self._where, 1), folder, library),
            cancel="Close",
        )
        self._session = page.session
        self._current: _Sought | None = None
        self._folder: DownloadFolder | None = None
        self._doubted: tuple[Path, int] | None = None
        self._timer = QTimer(self, singleShot=True, interval=LOOK_EVERY_MS)
        self._timer.timeout.connect(self._look)
        self._session.changed.connect(self._show_next)
        self.submit_with(self._open)
        self.resize(720, 440)
        self._show_next()
        self._watch(settings.recall(_FOLDER))

    def _skip(self) -> None:
        self._show_next(onward=True)

    def _show_next(self, *, onward: bool = False) -> None:
        """The report in view stays while it is sought. After the last comes the first."""
        snapshot = self._session.snapshot
        reports, last = snapshot.full_text, self._current.record if self._current else 0
        order, sought = reports.likeliest_first(), reports.likeliest_first("sought")
        start = order.index(last) + onward if last in order else 0
        ahead = (each for each in order[start:] if reports.fates[each] == "sought")
        record = next(ahead, sought[0] if sought else None)

        def read(review: Review) -> _Sought | None:
            if record is None:
                return None
            known = pdf_lookups(snapshot.ledger).get(record)
            cited = read_record(review, snapshot.ledger, record).citation
            return _Sought(record, cited, why_sought(known), known.open_page if known else "")

        def show(now: _Sought | None) -> None:
            self._current, cited = now, now.citation if now else Citation()
            place = f"{sought.index(now.record) + 1:,} of {len(sought):,}" if now else ""
            self._place.setText(f"{format_id(now.record)}, {place} to find" if now else "")
            self._title.setText(listed(cited).title[:400] if now else "No report is left to find.")
            self._cited.setText(
                " · ".join(filter(None, (listed(cited).cited, cited.journal, cited.doi)))
            )
            self._why.setText(now.why[:400] if now else "")
            self._free.setVisible(bool(now and now.open_page))
            for control in (self._actions, self.action_button):
                control.setEnabled(bool(now))

        self._session.read(self, read, show)

    def _open(self, *, free: bool = False) -> None:
        if now := self._current:
            if link := now.open_page if free else library_link(now.citation, saved_library()):
                QDesktopServices.openUrl(QUrl(link))
            else:
                self._say("This record has no DOI, PMID or link. Search for its title.", "info")

    def _give_up(self) -> None:
        def state(reason: str) -> None:
            self._session.write(
                self, partial(state_retrieval, records=records, given_up=True, reason=reason)
            )

        if records := [self._current.record] if self._current else []:
            asked = "Why could you not get the report?"
            dialogs.ask_text(
                self, "Not retrieved", asked, "Mark as not retrieved", state, "No access"
            )

    def _say(self, text: str, tone: Tone, doubted: tuple[Path, int] | None = None) -> None:
        self._doubted = doubted
        self._notice.say(text, tone)
        self._anyway.setVisible(bool(doubted))
        self._anyway.setText(f"Attach it to {format_id(doubted[1])}" if doubted else "")

    def _choose_folder(self) -> None:
        if folder := dialogs.choose_folder(self, "The folder that your browser saves to"):
            settings.remember(_FOLDER, str(folder))
            self._watch(str(folder))

    def _watch(self, path: str) -> None:
        def watching(folder: DownloadFolder) -> None:
            self._folder = folder
            self._where.setText(
                f"While this is open, new PDFs in {path} are matched to their records."
            )
            self._timer.start()

        self._folder = None
        self._where.setText(
            "Choose the folder that your browser saves to, and its new PDFs are added."
        )
        if path:
            self._session.read(
                self, lambda _: DownloadFolder(Path(path)), watching, self._failed, topic="folder"
            )

    def _failed(self, error: Exception) -> None:
        self._anyway.hide()
        self._session.refusing_in(self._notice)(error)

    def _look(self) -> None:
        def looked(paths: list[Path]) -> None:
            for path in paths:
                self._pick_up(path)
            self._timer.start()

        if folder := self._folder:
            self._session.read(self, lambda _: folder.arrived(), looked, self._failed, topic="look")

    def _pick_up(self, path: Path) -> None:
        expected = self._current.record if self._current else None

        def show(filed: Filed) -> None:
            if filed.became == "report" and filed.record:
                self._say(f"{filed.name} is now the report of {format_id(filed.record)}.", "good")
            else:
                doubted = (path, expected) if expected and filed.became == "unpaired" else None
                self._say(f"{filed.name} was not added. {filed.note}", "warning", doubted)

        self._session.work(self, lambda review, _: pick_up(review, path, expected), show)

    def _attach_anyway(self) -> None:
        if not self._doubted:
            return
        path, record = self._doubted

        def attach(review: Review, progress: Progress) -> Filed:
            return collect_pdfs(
                review, [path], {path: [record]}, progress, how="hand", replace=False
            )[0]

        def show(filed: Filed) -> None:
            attached = f"{filed.name} is now the report of {format_id(record)}. " * (
                filed.became == "report"
            )
            self._say(f"{attached}{filed.note}", "warning" if filed.note else "good")

        self._session.work(self, attach, show)
