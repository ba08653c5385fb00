"""The run under way in a window. It goes on while the person works on other screens."""

import threading

from PySide6.QtCore import QObject, QTimer, Signal

from srdesk.engine.ai import Approval, Ended, Job, run_job
from srdesk.engine.progress import Progress
from srdesk.engine.store import Review
from srdesk.ui import settings
from srdesk.ui.runs.cost_preview import OpenBatch, batch_to_collect
from srdesk.ui.session import Session
from srdesk.ui.tasks import Task

_GRACE_ON_CLOSING_MS = 5000


class Runner(QObject):
    started = Signal()
    ended = Signal(object, object)  # the job; and how it ended, or the error

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self.task: Task | None = None
        self.job: Job | None = None
        self.approval: Approval | None = None
        self.latest_end: Ended | None = None
        self.typed_keys: dict[str, str] = {}  # by address, until the review is closed
        self._abandon = threading.Event()
        self._grace = QTimer(self, singleShot=True, interval=_GRACE_ON_CLOSING_MS)
        self._grace.timeout.connect(lambda: self._abandon.set())
        session.closing.connect(self._grace.start)

    @classmethod
    def of(cls, session: Session) -> "Runner":
        return session.findChild(cls) or cls(session)

    def collect_batches(self) -> None:
        """Go on with a Message Batch that was out when the review was last closed."""

        def found(waiting: OpenBatch | None) -> None:
            if waiting and not self.task:
                self._session.tell("Collecting the batch that was sent earlier.", "info")
                self.start(waiting.job, waiting.approval)

        self._session.read(self, batch_to_collect, found)

    def start(self, job: Job, approval: Approval, *, resend: bool = False) -> None:
        keys, at_once = dict(self.typed_keys), int(settings.recall("calls at once", "4"))

        def run(review: Review, progress: Progress) -> Ended:
            return run_job(
                review, job, approval, progress,
                concurrency=at_once, typed_keys=keys, abandon=self._abandon, resend=resend,
            )  # fmt: skip

        self.job, self.approval, self.latest_end = job, approval, None
        self.task = self._session.work(self, run, self._finished, self._failed)
        self.started.emit()

    def _finished(self, ended: Ended) -> None:
        self.task, self.latest_end = None, ended
        troubled = ended.pending if ended.stop == "done" else ended.stop != "paused"
        self._session.tell(ended.message, "warning" if troubled else "good")
        self.ended.emit(self.job, ended)

    def _failed(self, error: Exception) -> None:
        self.task = None
        self._session.report(error)
        self.ended.emit(self.job, error)
