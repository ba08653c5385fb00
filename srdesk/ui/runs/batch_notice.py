"""A Message Batch that is out while no run is waiting for it."""

from srdesk.engine.ai import Ended, Job, dollars
from srdesk.engine.model import counted
from srdesk.ui.connections import ask_key
from srdesk.ui.runs.active_run import Runner
from srdesk.ui.runs.cost_preview import OpenBatch
from srdesk.ui.session import Session
from srdesk.ui.widgets import dialogs, kit
from srdesk.ui.widgets.blocks import Notice


class BatchNotice(Notice):
    def __init__(self, session: Session) -> None:
        self._resend = kit.button("Send it again…", self._ask_resend)
        super().__init__(
            "", "info", kit.button("Key…", self._ask_key, "link"), self._resend,
            kit.button("Collect it", self._collect, "primary"),
        )  # fmt: skip
        self._session, self._runner = session, Runner.of(session)
        self._batch: OpenBatch | None = None

    def show_batch(self, batch: OpenBatch | None) -> None:
        self._batch = batch
        if not batch:
            self.say("")
            return
        missing = self._is_missing(batch.job, self._runner.latest_end)
        self._resend.setVisible(missing)
        self.say(
            f"A batch of {counted(batch.calls, 'call')} "
            f"{'cannot be found' if missing else 'has not been collected yet'}. It counts as "
            f"spending of up to {dollars(batch.reserved_usd)}.",
            "warning" if missing else "info",
        )

    def _is_missing(self, job: Job, ended: Ended | None) -> bool:
        return job == self._runner.job and bool(ended and ended.stop == "batch not found")

    def _collect(self, *, resend: bool = False) -> None:
        if self._batch and not self._runner.task:
            self._runner.start(self._batch.job, self._batch.approval, resend=resend)

    def _ask_key(self) -> None:
        if self._batch:
            ask_key(self._session, self, self._batch.route)

    def _ask_resend(self) -> None:
        dialogs.confirm(
            self,
            "Send the batch again",
            "If the first batch did arrive, you pay for both, and its answers are discarded. Its "
            "cost still counts, so you are asked before the two together could exceed the "
            "approved sum.",
            "Discard it and send it again",
            lambda: self._collect(resend=True),
        )
