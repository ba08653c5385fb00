"""An open review as the screens see it: a snapshot to show, and ways to have work done."""

import time
from collections.abc import Callable, Sequence
from typing import TypeVar

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QWidget

from srdesk.engine.errors import ReasonNeeded, UserError
from srdesk.engine.progress import Progress
from srdesk.engine.screening import take_desk
from srdesk.engine.store import Review
from srdesk.ui.snapshot import Snapshot, renewed
from srdesk.ui.tasks import Failed, Task, Tasks
from srdesk.ui.theme import Tone
from srdesk.ui.widgets import dialogs
from srdesk.ui.widgets.blocks import Notice

T = TypeVar("T")

# After a snapshot, the next waits this many times as long as it took, so that counting a large
# review never crowds out a key press.
_REST_FACTOR = 10
_PATIENCE = 3  # after its rest, it waits this many rests for a write to follow
_SOON_MS = 30


class Session(QObject):
    changed = Signal()  # there is a new snapshot
    closing = Signal()  # the last moment to write what has been typed
    failed = Signal(Exception)
    said = Signal(str, str)
    room_wanted = Signal(bool)  # a desk would fill the window
    reading = Signal(QWidget, bool)  # a PDF came into view, or left it
    help_wanted = Signal()
    settings_wanted = Signal()
    settings_saved = Signal()  # which may have changed a protocol's draft
    step_wanted = Signal(str)
    records_wanted = Signal(str, object, str)

    def __init__(
        self, review: Review, snapshot: Snapshot, tasks: Tasks, parent: QObject | None = None
    ) -> None:
        super().__init__(parent)
        self.path = review.path
        self.snapshot = snapshot
        self.tasks = tasks
        self._review = review
        self._latest_reads: dict[tuple[int, str], object] = {}
        self._stale = self._counting = self._closed = False
        self._rested_at = self._rest = 0.0
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._count)

    @property
    def actor(self) -> str:
        """The name of the person at the desk."""
        return self._review.actor

    @actor.setter
    def actor(self, name: str) -> None:
        take_desk(self._review, name)

    @property
    def title(self) -> str:
        """The review's, or its file's name while it has none."""
        return " ".join(self.snapshot.config.review_title.split()) or self.path.stem

    @property
    def settled(self) -> bool:
        """Nothing is under way, and the snapshot is current."""
        return not (self._stale or self.tasks.running)

    def read(
        self,
        owner: QObject,
        work: Callable[[Review], T],
        done: Callable[[T], object],
        failed: Failed | None = None,
        *,
        topic: str = "",
    ) -> None:
        """Only the answer to an owner's latest read on a topic is delivered."""
        key, token = (id(owner), topic), object()
        self._latest_reads[key] = token

        def wanted() -> bool:
            return self._latest_reads.get(key) is token

        def deliver(result: list[T]) -> None:
            if wanted():
                del self._latest_reads[key]
                done(result[0])

        if not self._closed:
            self.tasks.run(
                owner, "read", lambda _: [work(self._review)] if wanted() else [], deliver, failed
            )

    def write(
        self,
        owner: QObject,
        work: Callable[[Review], T],
        done: Callable[[T], object] | None = None,
        failed: Failed | None = None,
    ) -> None:
        """A quick change. Writes are made in order, and `done` means that it is on disk."""
        task = self.tasks.run(owner, "write", lambda _: work(self._review), done, failed)
        task.ended.connect(self._written)

    def write_with_reason(
        self,
        owner: QWidget,
        work: Callable[[Review, str], T],
        done: Callable[[T], object] | None = None,
        failed: Failed | None = None,
    ) -> None:
        """Try with no reason. If the engine needs one on record, ask for it and try again."""

        def give(reason: str) -> None:
            self.write(owner, lambda review: work(review, reason), done, failed)

        def refused(error: Exception) -> None:
            if not isinstance(error, ReasonNeeded):
                (failed or self.report)(error)
                return
            dialog = dialogs.ask_text(owner, "Give a reason", str(error), "Record the reason", give)
            if failed:
                dialog.rejected.connect(lambda: failed(UserError("Nothing was changed.")))

        self.write(owner, lambda review: work(review, ""), done, refused)

    def work(
        self,
        owner: QObject,
        work: Callable[[Review, Progress], T],
        done: Callable[[T], object] | None = None,
        failed: Failed | None = None,
    ) -> Task:
        """Long work with progress and cancel. The snapshot follows what it commits."""
        task = self.tasks.run(owner, "long", lambda each: work(self._review, each), done, failed)
        task.progressed.connect(self.refresh)
        task.ended.connect(self.refresh)
        return task

    def tell(self, text: str, tone: Tone = "good") -> None:
        """Show a line above the screen. Warnings and errors stay until they are dismissed."""
        self.said.emit(text, tone)

    def report(self, error: Exception) -> None:
        self.failed.emit(error)

    def refusing_in(self, notice: Notice) -> Failed:
        """A refusal is shown beside what was typed. A bug is reported as anywhere else."""

        def failed(error: Exception) -> None:
            if isinstance(error, UserError):
                notice.say(str(error), "bad")
            else:
                self.report(error)

        return failed

    def go(self, step: str) -> None:
        self.step_wanted.emit(step)

    def show_records(self, title: str, records: Sequence[int], step: str = "records") -> None:
        """Open a screen on just these."""
        self.records_wanted.emit(title, tuple(records), step)

    def refresh(self) -> None:
        if self._closed:
            return
        self._stale = True
        if not self._counting and not self._timer.isActive():
            left = self._rested_at - time.monotonic()
            wait = left + self._rest * _PATIENCE if left > 0 else 0
            self._timer.start(max(_SOON_MS, round(wait * 1000)))

    def _written(self) -> None:
        """The best moment to count is now, while the next record is being read."""
        if time.monotonic() > self._rested_at and self._timer.remainingTime() > _SOON_MS:
            self._timer.start(_SOON_MS)
        self.refresh()

    def _count(self) -> None:
        self._stale, self._counting = False, True
        known = self.snapshot

        def count(_: Progress) -> Snapshot:
            started = time.thread_time()
            snapshot = renewed(self._review, known)
            self._rest = (time.thread_time() - started) * _REST_FACTOR
            self._rested_at = time.monotonic() + self._rest
            return snapshot

        self.tasks.run(self, "long", count, self._show).ended.connect(self._counted)

    def _counted(self) -> None:
        self._counting = False
        if self._stale:
            self.refresh()

    def _show(self, snapshot: Snapshot) -> None:
        if snapshot is not self.snapshot and not self._closed:
            self.snapshot = snapshot
            self.changed.emit()

    def stop(self) -> None:
        """Save what is typed and ask all other work to end. Call `close` once it has."""
        self.closing.emit()
        self._closed, self._stale = True, False
        self._timer.stop()
        self._latest_reads.clear()
        self.tasks.cancel_all()

    def close(self) -> None:
        self._review.close()
