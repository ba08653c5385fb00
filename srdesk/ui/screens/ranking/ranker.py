"""The offline ranker as the window uses it: always on a worker, and loaded on first use."""

import time
from collections.abc import Callable

from PySide6.QtCore import QObject, QTimer, Signal

from srdesk.engine.progress import Progress
from srdesk.engine.ranking import model_is_here
from srdesk.engine.store import Review
from srdesk.ui.session import Session
from srdesk.ui.tasks import Task

_REST_FACTOR = 4  # so that learning takes at most a fifth of the time


class Ranker(QObject):
    ordered = Signal(str, list)  # for a person, the records that they have not labelled
    state_changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self._read_for: object = None  # the records whose meaning has been read
        self.reading: Task | None = None
        self.at_work = False
        self._learning = self._again = self._broken = self._closed = False
        self._rest = QTimer(self, singleShot=True)
        self._rest.timeout.connect(self._rested)
        session.closing.connect(self._close)

    @classmethod
    def of(cls, session: Session) -> "Ranker":
        return session.findChild(cls) or cls(session)

    @property
    def with_meaning(self) -> bool:
        return self._read_for is self._session.snapshot.ledger.catalogue

    @property
    def method(self) -> str:
        return "by words and meaning" if self.with_meaning else "by words alone"

    def learn(self) -> None:
        self._again = self._learning
        if self._learning or self._closed:
            return
        person, with_meaning, started = self._session.actor, self.with_meaning, time.monotonic()

        def learn(review: Review, progress: Progress) -> list[int]:
            from srdesk.engine.screening import likeliest_next

            return likeliest_next(review, person, with_meaning, progress)

        def rest() -> None:
            self.at_work = False
            self.state_changed.emit()
            self._rest.start(round(min((time.monotonic() - started) * _REST_FACTOR, 5) * 1000))

        def learnt(order: list[int]) -> None:
            self.ordered.emit(person, order[:1000])
            if not self._closed:
                self.read_meaning()

        self._learning = self.at_work = True
        self._session.work(self, learn, learnt).ended.connect(rest)
        self.state_changed.emit()

    def _close(self) -> None:
        """A rest can end after the review's file was closed."""
        self._closed = True

    def _rested(self) -> None:
        self._learning = False
        if self._again:
            self.learn()

    def read_meaning(self, *, again: bool = False) -> None:
        """It takes minutes for a large search, and words serve until it is done."""
        if self.reading or self.with_meaning or (self._broken and not again) or not model_is_here():
            return

        def read(review: Review, progress: Progress) -> object:
            from srdesk.engine.ranking.offline import read_features

            ledger = review.ledger()
            read_features(review, ledger, progress, with_meaning=True)
            return ledger.catalogue

        def done(catalogue: object) -> None:
            self._read_for, self._broken = catalogue, False
            self.state_changed.emit()

        def ended() -> None:
            self.reading = None
            self.state_changed.emit()

        self._broken = True  # until it has worked, so that a failure is told only once
        self.reading = self._session.work(self, read, done)
        self.reading.ended.connect(ended)
        self.state_changed.emit()

    def second_look(self, done: Callable[[list[int]], object]) -> Task:
        with_meaning = self.with_meaning

        def find(review: Review, progress: Progress) -> list[int]:
            from srdesk.engine.screening import second_look

            return second_look(review, with_meaning, progress)

        return self._session.work(self, find, done)
