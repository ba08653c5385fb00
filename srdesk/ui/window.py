"""The window: it opens and closes reviews, and shows messages."""

from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QRect, QSize, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QResizeEvent
from PySide6.QtWidgets import QApplication, QMainWindow, QStackedWidget

from srdesk.engine.errors import Damaged, Replaced, UserError
from srdesk.engine.folders import user_folder
from srdesk.ui import settings
from srdesk.ui.faults import FaultDialog, fault_report, log
from srdesk.ui.help import TOPICS, HelpWindow
from srdesk.ui.menus import MenuActions, add_menus
from srdesk.ui.message import Message
from srdesk.ui.screens.start import StartScreen
from srdesk.ui.tasks import Tasks
from srdesk.ui.theme import Tone
from srdesk.ui.widgets import dialogs, kit
from srdesk.ui.widgets.blocks import EmptyState, progress_bar

if TYPE_CHECKING:
    from srdesk.engine.store import Backup
    from srdesk.ui.autobackup import AutoBackup
    from srdesk.ui.opening import Opened, Origin
    from srdesk.ui.workspace import Workspace

_MESSAGE_MILLISECONDS = 8000


class MainWindow(QMainWindow):
    review_shown = Signal(bool)

    def __init__(self) -> None:
        super().__init__()
        self.tasks = Tasks(self)
        self.workspace: Workspace | None = None
        self.autobackup: AutoBackup | None = None
        self._held = ExitStack()
        self._replaced: Replaced | None = None  # already put before the person
        self._after_closing: Callable[[], object] | None = None
        moving = progress_bar("Progress")
        moving.setRange(0, 0)
        moving.setFixedWidth(240)
        self._start, self._busy = StartScreen(), EmptyState("", "", moving)
        self._pages = QStackedWidget()
        self._pages.addWidget(self._start)
        self._pages.addWidget(self._busy)
        self._restore = kit.button("Restore a backup…", self.ask_restore)
        dismiss = kit.button("Hide", lambda: self.tell(""), "link")
        self.message = Message(self, self._restore, dismiss)
        self._message_timer = QTimer(self, singleShot=True, interval=_MESSAGE_MILLISECONDS)
        self._message_timer.timeout.connect(lambda: self.tell(""))
        self.setCentralWidget(self._pages)
        self._refused = False
        self.setWindowTitle("srdesk")
        self.resize(self.screen().availableSize().boundedTo(QSize(1280, 800)))

        self.tasks.failed.connect(self.report)
        self.tasks.drained.connect(self._finish_closing)
        self._start.new_wanted.connect(self.ask_new)
        self._start.open_wanted.connect(self.ask_open)
        self._start.demo_wanted.connect(self.open_demo)
        self._start.finished_demo_wanted.connect(self.open_finished_demo)
        self._start.help_wanted.connect(self.show_help)
        self._start.file_wanted.connect(self.open_review)
        actions = MenuActions(
            new=self.ask_new,
            choose_review=self.ask_open,
            open_review=self.open_review,
            forget_recent=self.forget_recent,
            open_demo=self.open_demo,
            open_finished_demo=self.open_finished_demo,
            save_copy=self.ask_copy,
            restore=self.ask_restore,
            change_name=self._ask_name,
            close_review=self.close_review,
            move=self._move,
            settings=self.ask_settings,
            show_help=self.show_help,
        )
        for entry in add_menus(self, actions):
            entry.setEnabled(False)
            self.review_shown.connect(entry.setEnabled)
        self._start.setFocus()

    def tell(self, text: str, tone: Tone = "good") -> None:
        self.message.say(text, tone)
        if isinstance(front := QApplication.activeModalWidget(), dialogs.Dialog):
            front.show_trouble(text if tone in ("warning", "bad") else "", tone)
        self._refused = tone == "bad"
        self._restore.hide()
        self._place_message()
        self._message_timer.stop()
        if text and tone not in ("warning", "bad"):
            self._message_timer.start()

    def _drop_news(self) -> None:
        """A warning stays, but news or a refusal does not belong to the next screen."""
        if self._message_timer.isActive() or (self._refused and self._restore.isHidden()):
            self.tell("")

    def _place_message(self) -> None:
        """Between the screen's title and its buttons, or above them, beside the menus."""
        space, bar, top = self.workspace, self.menuBar(), self._pages.y()
        if not space or self._pages.currentWidget() is not space:
            self.message.place(QRect(12, top + 6, self.width() - 24, self.height() // 12))
            return
        between = space.spare_room().translated(0, top)
        if bar.isNativeMenuBar():
            self.message.place(between)
            return
        menus = bar.actionGeometry(bar.actions()[-1]).right() + 8
        left = max(menus, space.sidebar.width() + 4)
        above = QRect(left, 0, self.width() - left - 4, top + space.spare_height())
        between.setTop(2)
        between.setLeft(max(between.left(), menus))
        self.message.place(between, above)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._place_message()

    def report(self, error: BaseException) -> None:
        if isinstance(error, Replaced) and self.workspace and not self._after_closing:
            self._offer_versions(error, self.workspace.session.path)
        if isinstance(error, UserError):
            self.tell(str(error), "bad")
            self._restore.setVisible(isinstance(error, Damaged))
            self._place_message()
            return
        report = fault_report(error)
        log.error(report)
        if not any(dialog.isVisible() for dialog in self.findChildren(FaultDialog)):
            FaultDialog(self, report).open()

    def _offer_versions(self, error: Replaced, path: Path) -> None:
        def open_instead(chosen: Path) -> None:
            dialog.reject()
            self.open_review(chosen)

        if error is not self._replaced:
            self._replaced = error
            on_disk = kit.button("Open the one on disk", partial(open_instead, path))
            items = (kit.label(str(error)), kit.row(on_disk, kit.STRETCH))
            action = "Open my version" if error.kept else "Restore a backup…"
            dialog = dialogs.Dialog(self, "The review was changed on disk", action, *items)
            dialog.accepted.connect(
                partial(self.open_review, error.kept) if error.kept else self.ask_restore
            )
            dialog.open()

    def ask_new(self) -> None:
        def prepare(_: object) -> Path:
            from srdesk.ui.new_review import usual_folder  # a worker bears the engine's import

            return usual_folder()

        def ask(folder: Path) -> None:
            from srdesk.ui.new_review import NewReviewDialog

            self._drop_news()
            if not any(each.isVisible() for each in self.findChildren(NewReviewDialog)):
                NewReviewDialog(self, folder, self._load).open()

        if not self.workspace:
            self.tell("One moment…", "neutral")
        self.tasks.run(self, "read", prepare, ask)

    def ask_settings(self) -> None:
        from srdesk.engine.model import FT, TA
        from srdesk.ui.review_settings import ask_settings

        if self.workspace:
            stage = FT if self.workspace.step == "fulltext" else TA
            ask_settings(self.workspace, self.workspace.session, stage)

    def show_help(self, topic: str = "") -> None:
        """By default on what is in view."""
        if self.workspace and not topic:
            tool = self.workspace.tool
            topic = tool.key if tool and tool.key in TOPICS else self.workspace.step
        (self.findChild(HelpWindow) or HelpWindow(self)).show_topic(topic)

    def ask_open(self) -> None:
        if path := dialogs.choose_file(self, "Open a review", dialogs.REVIEWS):
            self.open_review(path)

    def ask_copy(self) -> None:
        if not self.workspace:
            return
        session = self.workspace.session
        name = f"{session.path.stem} (copy).srdesk"
        if path := dialogs.choose_new_file(self, "Save a copy", name, dialogs.REVIEWS):
            self.tell("Saving a copy…", "info")
            # As a write, it holds everything given before it, and closing waits for it.
            session.write(
                self,
                lambda review: review.copy_to(path),
                lambda _: self.tell(f"Saved {path.name}. You are still working in the original."),
            )

    def ask_restore(self) -> None:
        def listed(_: object) -> list["Backup"]:
            from srdesk.engine.store import all_backups

            return all_backups()

        self.tasks.run(self, "read", listed, self._choose_backup)

    def _choose_backup(self, backups: list["Backup"]) -> None:
        from srdesk.ui.restore_dialog import RestoreDialog

        def chosen() -> None:
            if backup := dialog.backups.current:
                name = f"{backup.review} (restored).srdesk"
                if path := dialogs.choose_new_file(self, "Restore as", name, dialogs.REVIEWS):
                    self._load(backup.path, path)

        if not backups:
            self.tell("There is no backup yet. They are made while a review is open.", "info")
            return
        dialog = RestoreDialog(self, backups)
        dialog.accepted.connect(chosen)
        dialog.open()

    def open_review(self, path: Path) -> None:
        self._load("open", path.absolute())

    def forget_recent(self) -> None:
        settings.remember("recent", "")
        self._start.list_recent()

    def _move(self, by: int) -> None:
        if self.workspace:
            self.workspace.walk(by)

    def _ask_name(self) -> None:
        def rename(name: str) -> None:
            settings.remember("name", name)
            if self.workspace:
                self.workspace.session.actor = name

        message = "It is kept beside each decision that you make from now on."
        dialogs.ask_text(self, "Your name", message, "Use this name", rename, settings.user_name())

    def catch_up(self) -> None:
        """Show what a command may have added while another program was in front."""
        if self.workspace:
            self.workspace.session.refresh()

    def open_demo(self) -> None:
        self._load("demo", user_folder() / "Demo (synthetic).srdesk")

    def open_finished_demo(self) -> None:
        self._load("finished demo", user_folder() / "Demo (synthetic, recorded AI).srdesk")

    def _load(self, origin: "Origin", path: Path) -> None:
        actor = settings.user_name()

        def load(_: object) -> "Opened":
            from srdesk.ui.opening import open_for_window

            return open_for_window(origin, path, actor)

        def failed(error: Exception) -> None:
            self._pages.setCurrentWidget(self._start)
            self.report(error)

        def begin() -> None:
            self.tell("")
            self._busy.say(f"Opening {path.stem}…", "")
            self._pages.setCurrentWidget(self._busy)
            self.tasks.run(self, "long", load, self._show, failed)

        self.close_review(begin)

    def _show(self, opened: "Opened") -> None:
        from srdesk.ui.autobackup import AutoBackup
        from srdesk.ui.session import Session
        from srdesk.ui.workspace import Workspace

        review, snapshot, self._held = opened.review, opened.snapshot, opened.held
        session = Session(review, snapshot, self.tasks)
        session.said.connect(self.tell)
        session.failed.connect(self.report)
        session.settings_wanted.connect(self.ask_settings)
        session.help_wanted.connect(self.show_help)
        self.workspace = Workspace(session)
        session.setParent(self.workspace)
        self.workspace.sidebar.used.connect(self._drop_news)
        self.workspace.page_changed.connect(self._place_message)
        self._pages.addWidget(self.workspace)
        if self._after_closing:
            session.stop()
            return
        self.autobackup = AutoBackup(session, review, opened.size)
        self.tell("\n".join(opened.cautions), "warning")
        self._pages.setCurrentWidget(self.workspace)
        self.setWindowTitle(f"{review.path.stem} – srdesk")
        self.setWindowFilePath(str(review.path))
        self.review_shown.emit(True)
        settings.note_recent(review.path)
        first = "overview" if snapshot.records else "import"
        last = settings.recall(f"step/{snapshot.ledger.review_uid}", first)
        self.workspace.go("screening" if snapshot.ledger.packet else last)

    def close_review(self, then: Callable[[], object] = lambda: None) -> None:
        """Work under way is asked to stop, and is waited for, so that what it holds is saved."""
        self.review_shown.emit(False)
        stopping, self._after_closing = self._after_closing is not None, then
        if self.workspace and not stopping:
            session = self.workspace.session
            settings.remember(f"step/{session.snapshot.ledger.review_uid}", self.workspace.step)
            session.stop()
        if self.autobackup:
            self.autobackup.stop()
            self.autobackup = None
        if self.tasks.running:
            self._busy.say("Finishing…", "Your latest work is being saved.")
            self._pages.setCurrentWidget(self._busy)
        else:
            self._finish_closing()

    def _finish_closing(self) -> None:
        then, self._after_closing = self._after_closing, None
        if then is None:
            return
        self._held.close()
        if self.workspace:
            self.workspace.deleteLater()
            self.workspace = None
        self._pages.setCurrentWidget(self._start)
        self.setWindowTitle("srdesk")
        self.setWindowFilePath("")
        self._place_message()
        then()

    def closeEvent(self, event: QCloseEvent) -> None:
        self.close_review()
        if self.tasks.running:
            event.ignore()
            self._after_closing = self.close
