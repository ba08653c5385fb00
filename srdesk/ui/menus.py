"""The menu bar."""

import sys
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMenu

from srdesk import __version__
from srdesk.engine.files.folders import log_folder, user_folder
from srdesk.ui import settings, theme
from srdesk.ui.widgets import dialogs, kit

if TYPE_CHECKING:
    from srdesk.ui.window import MainWindow

_Keys = QKeySequence.StandardKey
# Qt turns Ctrl into Command on a Mac, whose keyboard has no page keys.
_PREVIOUS, _NEXT = (
    ("Ctrl+{", "Ctrl+}") if sys.platform == "darwin" else ("Ctrl+PgUp", "Ctrl+PgDown")
)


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
    copy = _add(file, "&Save a copy…", window.ask_copy, "Ctrl+Shift+S")
    _add(file, "Restore a &backup…", window.ask_restore)
    file.addSeparator()
    _add(file, "Change &your name…", lambda: _ask_name(window))
    close = _add(file, "&Close review", window.close_review, "Ctrl+W")
    _add(file, "&Quit", window.close, "Ctrl+Q").setMenuRole(QAction.MenuRole.QuitRole)

    view = window.menuBar().addMenu("&View")
    appearances = QActionGroup(view)
    for name, text in theme.APPEARANCES.items():
        action = appearances.addAction(_add(view, text, partial(theme.choose_appearance, name)))
        action.setCheckable(True)
        action.setChecked(name == theme.appearance())

    go = window.menuBar().addMenu("&Go")
    forward = _add(go, "&Next step", lambda: _move(window, 1), _NEXT)
    back = _add(go, "&Previous step", lambda: _move(window, -1), _PREVIOUS)
    for action in (copy, close, forward, back):
        action.setEnabled(False)
        window.review_shown.connect(action.setEnabled)

    help_menu = window.menuBar().addMenu("&Help")
    _add(help_menu, "Show the &log folder", lambda: dialogs.show_folder(log_folder()))
    _add(help_menu, "Show the &backups", lambda: dialogs.show_folder(user_folder("backups")))
    _add(help_menu, "&About srdesk", lambda: _about(window)).setMenuRole(QAction.MenuRole.AboutRole)


def _list_recent(window: "MainWindow", menu: QMenu) -> None:
    menu.clear()
    for path in settings.recent_reviews():
        _add(menu, kit.caption(path.stem), partial(window.open_review, path))
    menu.addSeparator()
    _add(menu, "Clear this list", window.forget_recent).setEnabled(bool(settings.recent_reviews()))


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
        "License, version 3 or later, with no warranty. It is built on Qt, MuPDF and other free "
        "software, whose licences are installed with it."
    )
    dialogs.Dialog(window, f"srdesk {__version__}", "Close", text, cancel="").open()
