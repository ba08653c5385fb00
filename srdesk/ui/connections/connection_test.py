"""A connection test: its price, the button that approves it, and what came of it."""

from collections.abc import Callable

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from srdesk.engine.ai import (
    MADE_UP,
    ConnectionJob,
    Estimate,
    PriceNeeded,
    Route,
    Routing,
    Tested,
    approve,
    connection_job,
    dollars,
    estimate,
    require_key,
    sole_run,
    try_connection,
)
from srdesk.engine.errors import UserError
from srdesk.engine.model import Seat, Stage
from srdesk.engine.progress import Progress
from srdesk.engine.store import Review
from srdesk.ui.connections.key_fields import Typed
from srdesk.ui.runs.price_dialog import ask_price
from srdesk.ui.session import Session
from srdesk.ui.widgets import kit
from srdesk.ui.widgets.blocks import Notice, TaskBar

_AFTER_TYPING_MS = 200
_Priced = tuple[ConnectionJob, Estimate]


class ConnectionTest(QWidget):
    def __init__(self, session: Session, stage: Stage, typed: Callable[[Route], Typed]) -> None:
        super().__init__()
        self._session, self._stage, self._typed = session, stage, typed
        self._model, self._seat = "", Seat()
        self._priced: _Priced | None = None
        self._unpriced = ""
        self._about = kit.label(kind="muted")
        self._test = kit.button("Test this connection", self._start)
        self._price = kit.button("Enter its price…", self._ask_price)
        self._bar, self._result, self._answer = TaskBar("Stop"), Notice(), kit.label(kind="muted")
        self._timer = QTimer(self, singleShot=True, interval=_AFTER_TYPING_MS)
        self._timer.timeout.connect(self._estimate)
        kit.column(
            kit.row(self._test, self._price, (self._about, 1), gap=12),
            self._bar, self._result, self._answer, on=self,
        )  # fmt: skip
        self._price.hide()
        session.changed.connect(self._price_may_be_given)

    def set_target(self, model: str, seat: Seat) -> None:
        self.stop()
        self._model, self._seat, self._priced = model, seat, None
        self._result.say("")
        self._answer.hide()
        self._test.setEnabled(False)
        self._timer.start()

    def stop(self) -> None:
        if self._bar.task:
            self._bar.task.cancel()

    def _price_may_be_given(self) -> None:
        if self._unpriced:
            self._estimate()

    def _estimate(self) -> None:
        stage, (model, seat) = self._stage, (self._model, self._seat)

        def read(review: Review) -> _Priced | UserError:
            try:
                job = connection_job(review, stage, model, seat)
                return job, estimate(review, job, Routing(), Progress())
            except UserError as error:
                return error

        def show(found: _Priced | UserError) -> None:
            if (model, seat) == (self._model, self._seat):
                self._show_price(found)

        self._session.read(self, read, show)

    def _show_price(self, found: _Priced | UserError) -> None:
        self._priced = None if isinstance(found, UserError) else found
        self._unpriced = found.model if isinstance(found, PriceNeeded) else ""
        self._price.setVisible(bool(self._unpriced))
        self._test.setVisible(not self._unpriced)
        self._test.setEnabled(bool(self._priced) and not self._bar.task)
        if isinstance(found, UserError):
            self._test.setText("Test this connection")
            self._about.setText(str(found))
            return
        job, estimated = found
        cap = estimated.suggested_cap
        self._test.setText(
            f"Test this connection {f'for at most {dollars(cap)}' if cap else 'at no cost'}"
        )
        where = job.route.destination(job.model) or "this computer's server"
        slow = " It is as long as a real call, so it can take minutes." if job.characters else ""
        self._about.setText(f"Sends the prompt and one invented record to {where}.{slow}")

    def _ask_price(self) -> None:
        ask_price(self._session, self, self._unpriced)

    def _start(self) -> None:
        if not self._priced:
            return
        (job, estimated), target = self._priced, (self._model, self._seat)
        route, key, workspace = self._typed(job.route)

        def run(review: Review, progress: Progress) -> Tested:
            require_key(route, key)
            with sole_run(review):
                approval = approve(review, estimated, estimated.suggested_cap)
            return try_connection(review, job, approval, progress, key, workspace)

        def show(tested: Tested) -> None:
            if target == (self._model, self._seat):
                self._show_result(tested)

        self._result.say("")
        self._answer.hide()
        self._test.setEnabled(False)
        task = self._session.work(self, run, show, self._session.refusing_in(self._result))
        self._bar.follow(task, "Asking…")
        task.ended.connect(self._estimate)  # each test is a job of its own

    def _show_result(self, tested: Tested) -> None:
        cost = f" It cost {dollars(tested.spent_usd)}." if tested.spent_usd else ""
        self._result.say(tested.message + cost, "good" if tested.answer else "bad")
        if tested.answer:
            verdict = tested.answer.verdict
            self._answer.setText(
                f"The record: {MADE_UP.title}.\n"
                f"The answer: {verdict.label} ({verdict.code}). {verdict.why[:200]}"
            )
            self._answer.show()
