"""The menu bar."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu

from srdesk import __version__
from srdesk.engine.files.folders import user_folder
from srdesk.ui import settings
from srdesk.ui.widgets import dialogs, kit

if TYPE_CHECKING:
    from srdesk.ui.window import MainWindow

_Keys = QKeySequence.StandardKey


def _add(
    menu: QMenu, text: str, chosen: Callable[[], object], keys: _Keys | str | None = None
) -> QAction:
    action = menu.addAction(text)
    action.triggered.connect(lambda: chosen())
    if keys is not None:
        action.setShortcut(QKeySequence(keys))
    return action


def add_menus(window: "MainWindow") -> None:
    file = window.menuBar().addMenu("&File")
    _add(file, "&New review…", window.ask_new, _Keys.New)
    _add(file, "&Open a review…", window.ask_open, _Keys.Open)
    recent = file.addMenu("Open &recent")
    recent.aboutToShow.connect(lambda: _list_recent(window, recent))
    _add(file, "Open the &demo", window.open_demo)
    file.addSeparator()
    _add(file, "Change &your name…", lambda: _ask_name(window))
    _add(file, "&Close review", window.close_review, _Keys.Close)
    _add(file, "&Quit", window.close, "Ctrl+Q").setMenuRole(QAction.MenuRole.QuitRole)

    go = window.menuBar().addMenu("&Go")
    _add(go, "&Next step", lambda: _move(window, 1), "Ctrl+PgDown")
    _add(go, "&Previous step", lambda: _move(window, -1), "Ctrl+PgUp")

    help_menu = window.menuBar().addMenu("&Help")
    _add(help_menu, "Show the &log folder", lambda: dialogs.show_folder(user_folder()))
    _add(help_menu, "&About srdesk", lambda: _about(window)).setMenuRole(QAction.MenuRole.AboutRole)


def _list_recent(window: "MainWindow", menu: QMenu) -> None:
    menu.clear()
    for path in settings.recent_reviews():
        _add(menu, kit.caption(path.stem), partial(window.open_review, path))


def _move(window: "MainWindow", by: int) -> None:
    if window.workspace:
        steps = window.workspace.steps
        steps.setCurrentRow((steps.currentRow() + by) % steps.count())
        window.workspace.page.setFocus()


def _ask_name(window: "MainWindow") -> None:
    def rename(name: str) -> None:
        settings.remember("name", name)
        if window.workspace:
            window.workspace.session.actor = name

    message = "It is kept beside each decision that you make from now on."
    dialogs.ask_text(window, "Your name", message, "Use this name", rename, settings.user_name())


def _about(window: "MainWindow") -> None:
    text = kit.label(
        "Screening for systematic reviews. Free software under the GNU Affero General Public "
        "License, version 3 or later, with no warranty."
    )
    dialogs.Dialog(window, f"srdesk {__version__}", "Close", text, cancel="").open()
