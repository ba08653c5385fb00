"""The one way that work leaves the window's thread and comes back to it."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, Literal, TypeVar

from PySide6.QtCore import QObject, Qt, Signal
from shiboken6 import isValid

from srdesk.engine.errors import Cancelled
from srdesk.engine.progress import Progress

T = TypeVar("T")

# Writes have one worker, so that they reach the disk in the order of the keys pressed.
Lane = Literal["write", "read", "long"]
_WORKERS: dict[Lane, int] = {"write": 1, "read": 2, "long": 6}

Failed = Callable[[Exception], object]


class Task(QObject):
    """Work under way. Its signals arrive on the window's thread."""

    progressed = Signal(str, int, int)  # step, done, total (0 if unknown)
    ended = Signal()  # however it ended, just before its `done` or `failed` is called

    def __init__(self, lane: Lane, wake: Callable[["Task"], None]) -> None:
        super().__init__()
        self.lane = lane
        self.progress = Progress(self._heard)
        self.running = True
        self._wake = wake
        self._unsaid: list[tuple[str, int, int]] = []

    def cancel(self) -> None:
        self.progress.stop_requested.set()

    def _heard(self, step: str, done: int, total: int) -> None:
        # A tight loop reports faster than the window draws, so only the latest is passed on.
        self._unsaid.append((step, done, total))
        if len(self._unsaid) == 1:
            self._wake(self)

    def say_progress(self) -> None:
        unsaid, self._unsaid = self._unsaid, []
        if unsaid and self.running:
            self.progressed.emit(*unsaid[-1])


class Tasks(QObject):
    failed = Signal(Exception)  # an error that its caller did not take
    drained = Signal()
    _call = Signal(object)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._pools = {lane: ThreadPoolExecutor(size, lane) for lane, size in _WORKERS.items()}
        self.running: set[Task] = set()
        self._call.connect(self._make_call, Qt.ConnectionType.QueuedConnection)

    def run(
        self,
        owner: QObject,
        lane: Lane,
        work: Callable[[Progress], T],
        done: Callable[[T], object] | None = None,
        failed: Failed | None = None,
    ) -> Task:
        """`done` or `failed` is called unless the work was cancelled or its owner is gone."""
        task = Task(lane, lambda task: self._call.emit(task.say_progress))
        self.running.add(task)

        def finish(result: Any, error: Exception | None) -> None:  # noqa: ANN401
            task.running = False
            self.running.discard(task)
            try:
                task.ended.emit()
                if error is None:
                    if done and isValid(owner):
                        done(result)
                elif not isinstance(error, Cancelled):
                    (failed if failed and isValid(owner) else self.failed.emit)(error)
            finally:
                task.deleteLater()
                if not self.running:
                    self.drained.emit()

        def on_worker() -> None:
            result, error = None, None
            try:
                result = work(task.progress)
            except Exception as raised:
                error = raised
            self._call.emit(lambda: finish(result, error))

        self._pools[lane].submit(on_worker)
        return task

    def _make_call(self, call: Callable[[], None]) -> None:
        call()

    def cancel_all(self) -> None:
        """Writes are never cancelled: the person has already given them."""
        for task in self.running:
            if task.lane != "write":
                task.cancel()
