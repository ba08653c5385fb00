"""The menu bar."""

import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu

from srdesk import __version__
from srdesk.engine.folders import log_folder, user_folder
from srdesk.ui import settings, theme
from srdesk.ui.widgets import dialogs, kit

_Keys = QKeySequence.StandardKey
# Qt turns Ctrl into Command on a Mac, whose keyboard has no page keys.
_PREVIOUS, _NEXT = (
    ("Ctrl+{", "Ctrl+}") if sys.platform == "darwin" else ("Ctrl+PgUp", "Ctrl+PgDown")
)


class MenuActions(NamedTuple):
    """What the window does when an entry is chosen."""

    new: Callable[[], object]
    choose_review: Callable[[], object]
    open_review: Callable[[Path], object]
    forget_recent: Callable[[], object]
    open_demo: Callable[[], object]
    open_finished_demo: Callable[[], object]
    save_copy: Callable[[], object]
    restore: Callable[[], object]
    change_name: Callable[[], object]
    close_review: Callable[[], object]
    move: Callable[[int], object]
    settings: Callable[[], object]
    show_help: Callable[[str], object]


def _add(
    menu: QMenu, text: str, chosen: Callable[[], object], keys: _Keys | str | None = None
) -> QAction:
    action = menu.addAction(text)
    action.triggered.connect(lambda: chosen())
    if keys is not None:
        action.setShortcut(QKeySequence(keys))
    return action


def add_menus(window: QMainWindow, actions: MenuActions) -> list[QAction]:
    """Returns the entries that need an open review."""
    file = window.menuBar().addMenu("&File")
    _add(file, "&New review…", actions.new, _Keys.New)
    _add(file, "&Open a review…", actions.choose_review, _Keys.Open)
    recent = file.addMenu("Open &recent")
    recent.aboutToShow.connect(lambda: _list_recent(actions, recent))
    _add(file, "Open the &demo", actions.open_demo)
    _add(file, "Open the &finished demo", actions.open_finished_demo)
    file.addSeparator()
    copy = _add(file, "&Save a copy…", actions.save_copy, "Ctrl+Shift+S")
    _add(file, "Restore a &backup…", actions.restore)
    file.addSeparator()
    chosen = _add(file, "Review se&ttings…", actions.settings, "Ctrl+,")
    chosen.setMenuRole(QAction.MenuRole.NoRole)
    _add(file, "Change &your name…", actions.change_name)
    close = _add(file, "&Close review", actions.close_review, "Ctrl+W")
    _add(file, "&Quit", window.close, "Ctrl+Q").setMenuRole(QAction.MenuRole.QuitRole)

    view = window.menuBar().addMenu("&View")
    appearances = QActionGroup(view)
    for name, text in theme.APPEARANCES.items():
        action = appearances.addAction(_add(view, text, partial(theme.choose_appearance, name)))
        action.setCheckable(True)
        action.setChecked(name == theme.appearance())

    go = window.menuBar().addMenu("&Go")
    forward = _add(go, "&Next step", partial(actions.move, 1), _NEXT)
    back = _add(go, "&Previous step", partial(actions.move, -1), _PREVIOUS)

    help_menu = window.menuBar().addMenu("&Help")
    _add(help_menu, "&Manual", partial(actions.show_help, ""), _Keys.HelpContents)
    _add(help_menu, "&Keyboard shortcuts", partial(actions.show_help, "keys"), "Ctrl+/")
    help_menu.addSeparator()
    _add(help_menu, "Show the &log folder", lambda: dialogs.show_folder(log_folder()))
    _add(help_menu, "Show the &backups", lambda: dialogs.show_folder(user_folder("backups")))
    _add(help_menu, "&About srdesk", lambda: _about(window)).setMenuRole(QAction.MenuRole.AboutRole)
    return [copy, chosen, close, forward, back]


def _list_recent(actions: MenuActions, menu: QMenu) -> None:
    menu.clear()
    for path in settings.recent_reviews():
        _add(menu, kit.caption(path.stem), partial(actions.open_review, path))
    menu.addSeparator()
    _add(menu, "Clear this list", actions.forget_recent).setEnabled(bool(settings.recent_reviews()))


def _about(window: QMainWindow) -> None:
    text = kit.label(
        "Screening for systematic reviews. Free software under the GNU Affero General Public "
        "License, version 3 or later, with no warranty. It is built on Qt, MuPDF, the Lucide icons "
        "and other free software, whose licences are installed with it."
    )
    dialogs.Dialog(window, f"srdesk {__version__}", "Close", text, cancel="").open()
