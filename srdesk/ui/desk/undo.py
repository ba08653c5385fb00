"""Undo and redo. Both only add to the ledger."""

from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QWidget

from srdesk.engine.model import Ledger, Vote
from srdesk.engine.screening import withdraw
from srdesk.engine.store import Review
from srdesk.ui.session import Session
from srdesk.ui.widgets import kit

# It makes a change, with a reason if one was asked for, and returns the change that reverses it.
Change = Callable[[Review, str], "Change"]


class Action(NamedTuple):
    description: str
    record: int  # where to go on undoing it; 0 for nowhere
    change: Change


def casting(cast_votes: Callable[[Review, str], list[Vote]]) -> Change:
    def vote(review: Review, reason: str) -> Change:
        votes = cast_votes(review, reason)

        def take_back(review: Review, reason: str) -> Change:
            withdraw(review, votes[0].voter if votes else review.actor, votes, reason=reason)
            return vote

        return take_back

    return vote


class History(QObject):
    undone = Signal(Action, object)  # with the ledger after it
    redone = Signal(Action, object)

    def __init__(self, session: Session, within: QWidget) -> None:
        super().__init__(within)
        self._session, self._within = session, within
        self._past: list[Action] = []
        self._future: list[Action] = []
        self.busy = False
        self.undo_button = kit.button("Undo", self.undo, "link")
        self.redo_button = kit.button("Redo", self.redo, "link")
        kit.shortcut(within, QKeySequence.StandardKey.Undo, self.undo).setAutoRepeat(False)
        kit.shortcut(within, QKeySequence.StandardKey.Redo, self.redo).setAutoRepeat(False)
        self._enable()

    def add(self, reversal: Action) -> None:
        self._past.append(reversal)
        self._future.clear()
        self._enable()

    def do(self, action: Action, done: Callable[[], object] = lambda: None) -> None:
        """A second key that comes before the first is on disk is dropped."""

        def made(reversal: Change) -> None:
            self.busy = False
            self.add(action._replace(change=reversal))
            done()

        if not self.busy:
            self.busy = True
            self._session.write_with_reason(self._within, action.change, made, self._failed)

    def _failed(self, error: Exception) -> None:
        self.busy = False
        self._session.report(error)

    def forget(self) -> None:
        self._past.clear()
        self._future.clear()
        self._enable()

    def undo(self) -> None:
        self._move(self._past, self._future, self.undone.emit)

    def redo(self) -> None:
        self._move(self._future, self._past, self.redone.emit)

    def _move(
        self, source: list[Action], target: list[Action], tell: Callable[[Action, Ledger], None]
    ) -> None:
        if self.busy or not source:
            return
        action, self.busy = source[-1], True

        def done(result: tuple[Change, Ledger]) -> None:
            self.busy = False
            if action in source:
                source.remove(action)
                target.append(action._replace(change=result[0]))
            self._enable()
            tell(action, result[1])

        self._session.write_with_reason(
            self._within,
            lambda review, reason: (action.change(review, reason), review.ledger()),
            done,
            self._failed,
        )

    def _enable(self) -> None:
        self.undo_button.setEnabled(bool(self._past))
        self.redo_button.setEnabled(bool(self._future))
