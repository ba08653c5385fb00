"""Driving the real window by clicks and keys."""

from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QDialog,
    QFileDialog,
    QLabel,
    QLineEdit,
    QPlainTextEdit,
    QTabBar,
    QTextEdit,
    QWidget,
)

from srdesk.ui.faults import FaultDialog
from srdesk.ui.steps import STEPS
from tests.support.model_server import KEY

PATIENCE = 60_000
_CONTROLS = (QAbstractButton, QAbstractItemView, QAbstractSpinBox, QComboBox, QLineEdit)
_CONTROLS += (QPlainTextEdit, QTextEdit)


class User:
    """Each action waits until the window has nothing left to do, unless `wait` is false."""

    def __init__(self, window, qtbot, monkeypatch):
        self.window, self.qtbot, self._monkeypatch = window, qtbot, monkeypatch

    @property
    def session(self):
        return self.window.workspace.session

    @property
    def screen(self):
        return self.window.workspace.page

    @property
    def dialog(self):
        shown = [each for each in self.window.findChildren(QDialog) if each.isVisible()]
        return shown[-1] if shown else None

    @property
    def message(self):
        return self.window.message.text()

    def wait(self, until=None):
        def settled():
            QApplication.processEvents()
            workspace = self.window.workspace
            return not self.window.tasks.running and (not workspace or workspace.session.settled)

        # Twice, since a widget that was just made is shown by a later event.
        self.qtbot.waitUntil(
            lambda: bool(until() if until else settled() and settled()), timeout=PATIENCE
        )
        if isinstance(self.dialog, FaultDialog):
            raise AssertionError(self.dialog.report.toPlainText())

    def open(self, path, step=None):
        self.window.open_review(path)
        self.wait()
        if step:
            self.go(step)

    def go(self, step):
        steps = self.window.workspace.steps
        item = steps.item([each.key for each in STEPS].index(step))
        assert not item.isHidden(), f"this review has no step {step!r}"
        centre = steps.visualItemRect(item).center()
        QTest.mouseClick(steps.viewport(), Qt.MouseButton.LeftButton, pos=centre)
        self.wait()

    def new_review(self, path, who="One person"):
        self.click("New review")
        self.click(who)
        self.will_choose(path)
        self.click("Save it elsewhere")
        self.click("Create the review")

    def steps(self):
        steps = self.window.workspace.steps
        return [
            item.text() for item in map(steps.item, range(steps.count())) if not item.isHidden()
        ]

    def visible(self, kind=QWidget):
        return [
            each for each in (self.dialog or self.window).findChildren(kind) if each.isVisible()
        ]

    def find(self, name, kind=QWidget):
        """The control in view with this caption or accessible name, or else one that starts so."""
        named = [(name_of(each), each) for each in self.visible(kind)]
        found = [each for text, each in named if text == name]
        found = found or [each for text, each in named if text.startswith(name)]
        assert found, f"no {name!r} among {[text for text, _ in named if text]}"
        return found[0]

    def click(self, name, wait=True):
        button = self.find(name, QAbstractButton)
        assert button.isEnabled(), f"{name!r} is disabled"
        spot = button.rect().center()
        spot.setX(min(spot.x(), 10))
        QTest.mouseClick(button, Qt.MouseButton.LeftButton, pos=spot)
        if wait:
            self.wait()

    def tab(self, title):
        tabs = [(bar, place) for bar in self.visible(QTabBar) for place in range(bar.count())]
        found = [(bar, place) for bar, place in tabs if bar.tabText(place).startswith(title)]
        assert found, f"no tab {title!r}"
        bar, place = min(found, key=lambda tab: len(tab[0].tabText(tab[1])))
        QTest.mouseClick(bar, Qt.MouseButton.LeftButton, pos=bar.tabRect(place).center())
        self.wait()

    def press(self, *keys, wait=True):
        """Keys such as "I", "3", "Ctrl+Z" or "Right", to whatever has the focus."""
        for key in keys:
            self._activate()
            combination = QKeySequence(key)[0]
            target = QApplication.focusWidget() or self.window
            QTest.keyClick(target, combination.key(), combination.keyboardModifiers())
        if wait:
            self.wait()

    def type(self, name, text):
        box = self.find(name)
        self._activate()
        box.setFocus()
        box.selectAll()
        if text.isascii() and text.isprintable() and 0 < len(text) < 200:
            QTest.keyClicks(box, text)
        else:
            QApplication.clipboard().setText(text)
            self.press("Del", "Ctrl+V", wait=False)
        self.wait()

    def menu(self, button, entry):
        (action,) = (
            a
            for a in self.find(button, QAbstractButton).menu().actions()
            if a.text().startswith(entry)
        )
        action.trigger()
        self.wait()

    def approve(self):
        self.type("API key", KEY)
        self.click("Approve")

    def pick(self, name, choice):
        box = self.find(name, QComboBox)
        place = box.findText(choice, Qt.MatchFlag.MatchStartsWith)
        assert place >= 0, f"no {choice!r} in {name!r}"
        box.setCurrentIndex(place)
        box.activated.emit(place)
        self.wait()

    def will_choose(self, *paths):
        """Answer the system's file dialogs, which a test cannot click in, with these in turn."""
        left = [str(path) for path in paths]

        def one(*_):
            return left.pop(0) if len(left) > 1 else left[0]

        answers = {
            "getOpenFileName": lambda *_: (one(), ""),
            "getSaveFileName": lambda *_: (one(), ""),
            "getOpenFileNames": lambda *_: (left, ""),
            "getExistingDirectory": one,
        }
        for name, answer in answers.items():
            self._monkeypatch.setattr(QFileDialog, name, answer)

    def drop(self, target, *paths):
        carried = QMimeData()
        carried.setUrls([QUrl.fromLocalFile(path) for path in paths])
        held = (Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier)
        spot, copy = target.rect().center(), Qt.DropAction.CopyAction
        QApplication.sendEvent(target, QDragEnterEvent(spot, copy, carried, *held))
        QApplication.sendEvent(target, QDropEvent(QPointF(spot), copy, carried, *held))
        self.wait()

    def text(self):
        """All that can be read in labels, text boxes and the first rows of lists."""
        parts = [each.text() for each in self.visible(QLabel)]
        for kind in (QTextEdit, QPlainTextEdit):
            parts += [each.toPlainText() for each in self.visible(kind)]
        for model in (view.model() for view in self.visible(QAbstractItemView)):
            for row in range(min(model.rowCount(), 300)):
                cells = (model.index(row, column) for column in range(30))
                parts.append(" | ".join(str(cell.data()) for cell in cells if cell.isValid()))
        return "\n".join(parts)

    def unreachable_controls(self):
        """Those in view that a screen reader could not name or the Tab key could not reach."""
        return [
            f"{type(each).__name__} {name_of(each)!r}"
            for each in self.visible()
            if isinstance(each, _CONTROLS)
            and not isinstance(each.parent(), (*_CONTROLS, QTabBar))
            and not (name_of(each) and _takes_keys(each))
        ]

    def _activate(self):
        front = self.dialog or self.window
        if not front.isActiveWindow():
            front.activateWindow()
            self.qtbot.waitUntil(front.isActiveWindow)


def name_of(widget):
    caption = widget.text().replace("&&", "&") if isinstance(widget, QAbstractButton) else ""
    return widget.accessibleName() or caption


def _takes_keys(widget):
    """Tab reaches one radio button of a group, and the arrow keys reach the others."""
    group = widget.group() if isinstance(widget, QAbstractButton) else None
    return any(
        each.focusPolicy() & Qt.FocusPolicy.TabFocus
        for each in (group.buttons() if group else [widget])
    )
