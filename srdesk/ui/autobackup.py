"""Backing up the open review, without the person having to think of it."""

from PySide6.QtCore import QObject, QTimer

from srdesk.engine.errors import Damaged, UserError
from srdesk.engine.store import Backup, Review
from srdesk.ui.session import Session

_FIRST_MILLISECONDS = 20_000  # after the first screens have had the disk to themselves
_EVERY_MILLISECONDS = 10 * 60_000
_MOST_BYTES_ON_CLOSING = 250_000_000  # a larger review would make closing slow


class AutoBackup(QObject):
    def __init__(self, session: Session, review: Review, size: int) -> None:
        super().__init__(session)
        self._session, self._review = session, review
        self._backed_up = 0  # the latest entry that is known to be in a backup
        self._size = size
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self.back_up)
        self._timer.start(_FIRST_MILLISECONDS)

    def back_up(self) -> None:
        if self._behind():
            self._session.work(self, Review.back_up, self._made, self._failed)
        self._timer.start(_EVERY_MILLISECONDS)

    def stop(self) -> None:
        """Call after the session's `stop`: the last backup then follows the last write."""
        self._timer.stop()
        if self._behind() and self._size <= _MOST_BYTES_ON_CLOSING:
            self._session.tasks.run(self, "write", self._review.back_up, None, self._failed)

    def _behind(self) -> bool:
        session = self._session
        writing = any(task.lane != "read" for task in session.tasks.running)
        return writing or session.snapshot.ledger.version > self._backed_up

    def _made(self, backup: Backup) -> None:
        self._backed_up, self._size = backup.entry, backup.size

    def _failed(self, error: Exception) -> None:
        if isinstance(error, UserError) and not isinstance(error, Damaged):
            self._session.tell(f"No backup was made. {error}", "warning")
        else:
            self._session.report(error)
