"""Any job, from its estimate to its end."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtGui import QShowEvent

from srdesk.engine.ai import (
    AdviceJob,
    Approval,
    BoundaryJob,
    ClarifyJob,
    DraftJob,
    Ended,
    Job,
    ModelRetired,
    PriceNeeded,
    QuestionsJob,
    RankJob,
    Routing,
    Unpiloted,
    approve,
    dollars,
    record_reason,
    require_key,
    write_calls,
)
from srdesk.engine.model import FT, TA, Ledger, counted
from srdesk.engine.progress import Progress
from srdesk.engine.protocols import PROFILES, choose_profile, profile_of
from srdesk.engine.quality import GateShut, override_gate
from srdesk.engine.reports import read_results
from srdesk.engine.store import Review
from srdesk.ui.connections import keep_typed
from srdesk.ui.runs.active_run import Runner
from srdesk.ui.runs.approval_form import ApprovalForm
from srdesk.ui.runs.batch_notice import BatchNotice
from srdesk.ui.runs.cost_preview import Quote, read_quote
from srdesk.ui.runs.paste_form import PasteForm
from srdesk.ui.runs.price_dialog import ask_price
from srdesk.ui.saving import save_file
from srdesk.ui.screens.base import Panel
from srdesk.ui.session import Session
from srdesk.ui.snapshot import Snapshot
from srdesk.ui.tasks import Task
from srdesk.ui.widgets import dialogs, kit
from srdesk.ui.widgets.blocks import Card, Notice, TaskBar

_WAYS = (
    ("API, answered at once", "direct"),
    ("Claude batch: half the price, within a day", "batch"),
    ("Copy and paste, with no key", "paste"),
)


class RunPanel(Panel):
    ended = Signal()  # a run stopped, or a pasted answer was saved
    offering = Signal(bool)  # whether there is work to approve, paste or collect

    def __init__(
        self,
        session: Session,
        job: Job,
        *,
        nothing_to_do: str = "Nothing is left for the AI to do.",
    ) -> None:
        super().__init__(session)
        self.job, self._nothing_to_do = job, nothing_to_do
        self._runner = Runner.of(session)
        self._quote: Quote | None = None
        self._quoting: Task | None = None
        self._way = kit.combo("Send by", _WAYS)
        self._profile = kit.combo("Models", ((name, key) for key, name in PROFILES.items()))
        self._choices = kit.holder(
            kit.row(
                kit.label("Send by", "strong", wrap=False), self._way, 8,
                (self._profile, 0), kit.STRETCH,
            )
        )  # fmt: skip
        self._remedy = kit.button("", self._apply_remedy)
        self._to_pilot = kit.button("Go to Pilot", partial(session.go, "pilot"), "primary")
        self._notice = Notice("", "info", self._remedy, self._to_pilot)
        verb = "List" if isinstance(job, AdviceJob | RankJob) else "Decide"
        # What these ask about is numbered like records, but is none.
        self._on_records = not isinstance(job, BoundaryJob | ClarifyJob | DraftJob | QuestionsJob)
        listing = [kit.button(f"{verb} them", self._show_failed)] if self._on_records else []
        self._failed = Notice("", "warning", *listing)
        self._form, self._paste = ApprovalForm(session), PasteForm(session, job)
        self._batch = BatchNotice(session)
        self._bar, self._limit = TaskBar("Pause"), kit.label(kind="muted")
        self._running = Card("The AI is at work", self._bar, self._limit)
        self._spent = kit.label(kind="muted")
        self._save_calls = kit.button("Save the log of calls…", self._write_calls, "link")
        content = kit.column(
            self._running, self._batch, self._notice, self._failed, self._choices, self._form,
            self._paste, kit.STRETCH, kit.row((self._spent, 1), self._save_calls),
        )  # fmt: skip
        kit.column(kit.scrolling(content, "Estimate and approval"), on=self)

        self._way.activated.connect(self._requote)
        self._profile.activated.connect(self._ask_profile)
        self._form.approved.connect(self._start)
        self._form.resumed.connect(lambda: self._start(None))
        self._form.price_wanted.connect(partial(ask_price, session, self))
        self._paste.accepted.connect(self.ended)
        self._runner.started.connect(self._show)
        self._runner.ended.connect(self._run_ended)
        self._show()

    @property
    def pasting(self) -> bool:
        return self._paste.isVisible()

    def set_job(self, job: Job) -> None:
        if job != self.job:
            self.job = self._paste.job = job
            self._quote = None
            self._requote()

    def refresh(self, snapshot: Snapshot) -> None:
        spending = snapshot.spending
        said = (
            f"Spent on this review: {dollars(spending.usd)} in {counted(spending.calls, 'call')}."
        )
        if spending.unconfirmed_usd and not self._runner.task:
            said += (
                f" Calls without an answer may have cost up to {dollars(spending.unconfirmed_usd)}."
            )
        self._spent.setText(said if spending.calls else "")
        self._save_calls.setVisible(bool(spending.calls))
        self._requote()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        if not (self._quote or self._quoting):  # the job changed while it was out of view
            self._requote()

    def _requote(self) -> None:
        if self._quoting and self._quoting.running:
            self._quoting.cancel()
        self._quoting = None
        if self.isVisible() and not self._runner.task:
            job, routing = self.job, self._routing()

            def read(review: Review, progress: Progress) -> Quote:
                return read_quote(review, job, routing, progress)

            def quoted(quote: Quote) -> None:
                if task is self._quoting:
                    self._quote, self._quoting = quote, None
                    self._show()

            task = self._quoting = self.session.work(self, read, quoted)
        self._show()

    def _routing(self) -> Routing:
        return Routing(by_batch=True) if self._way.currentData() == "batch" else Routing()

    def _show(self) -> None:
        task, quote = self._runner.task, None if self._runner.task else self._quote
        self._running.setVisible(bool(task))
        if task and self._runner.approval and self._bar.task is not task:
            self._bar.follow(task, "Starting…")
            self._limit.setText(
                f"It spends at most {dollars(self._runner.approval.terms.cap_usd)}. Each answer is "
                "saved as it arrives, and you can go on working on any screen."
            )
        estimate, refusal = (quote.estimate, quote.refusal) if quote else (None, None)
        has_work = bool(estimate and estimate.lines) or isinstance(refusal, PriceNeeded)
        pasting = self._way.currentData() == "paste"
        self._choices.setVisible(has_work)
        self._paste.setVisible(has_work and pasting)
        self._form.setVisible(has_work and not pasting and not refusal)
        if quote:
            self.offering.emit(has_work or bool(quote.batch))
        self._batch.show_batch(quote.batch if quote else None)
        self._show_profile()
        self._show_obstacle(quote, has_work, pasting)
        if quote and estimate and has_work:
            self._form.show_quote(quote, estimate)
            self._paste.left.setText(f"{counted(len(estimate.records), 'record')} to go.")
        failed = quote.failed if quote else {}
        said = next(iter(failed.values()), "")
        if self._on_records:
            said = f"{counted(len(failed), 'record')} stayed pending. {said}"
        self._failed.say(said if failed else "", "warning")

    def _show_obstacle(self, quote: Quote | None, has_work: bool, pasting: bool) -> None:
        refusal = quote.refusal if quote else None
        remedies = {
            PriceNeeded: "Enter its price…",
            GateShut: "Go on without it…",
            Unpiloted: "Go on without it…",
            ModelRetired: "Choose another model…",
        }
        remedy = next((text for kind, text in remedies.items() if isinstance(refusal, kind)), "")
        self._to_pilot.setVisible(isinstance(refusal, GateShut))
        self._remedy.setText(remedy)
        self._remedy.setVisible(bool(remedy))
        if quote is None:
            self._notice.say("" if self._runner.task else "Calculating the estimate…", "neutral")
        elif refusal and not (pasting and has_work):
            self._notice.say(str(refusal), "warning" if remedy else "info")
        else:
            self._notice.say("" if has_work or quote.batch else self._nothing_to_do, "good")

    def _apply_remedy(self) -> None:
        refusal = self._quote.refusal if self._quote else None
        if isinstance(refusal, PriceNeeded):
            ask_price(self.session, self, refusal.model)
        elif isinstance(refusal, GateShut):
            self.session.write_with_reason(self, override_gate)
        elif isinstance(refusal, Unpiloted):
            self.session.write_with_reason(self, record_reason)
        else:
            self.session.settings_wanted.emit()

    def _show_profile(self) -> None:
        protocol = self.session.snapshot.ledger.protocol(self.job.STAGE)
        estimate = self._quote.estimate if self._quote else None
        seats = self.job.STAGE.seats
        seated = bool(estimate and any(line.role in seats for line in estimate.lines))
        profile = profile_of(protocol) if protocol and seated else None
        self._profile.setVisible(bool(profile) and self._way.currentData() != "paste")
        self._profile.setCurrentIndex(self._profile.findData(profile))

    def _ask_profile(self) -> None:
        chosen, stage = self._profile.currentData(), self.job.STAGE
        self._show_profile()
        if chosen == self._profile.currentData():
            return
        again = " The AI must then pass the pilot again." if stage is TA else ""
        dialogs.confirm(
            self,
            PROFILES[chosen],
            f"Changing a model amends the protocol. Decided records keep their votes.{again}",
            "Change the models",
            lambda: self.session.write(self, lambda review: choose_profile(review, stage, chosen)),
        )

    def _start(self, cap_usd: float | None) -> None:
        """With no sum, it goes on under the earlier approval."""
        quote, job = self._quote, self.job
        if not quote or not quote.estimate or self._runner.task:
            return
        estimate, resume, typed = quote.estimate, quote.resume, self._form.typed

        def prepare(review: Review) -> Approval:
            for each in typed:
                require_key(each.route, each.key)
            if cap_usd is None and resume:
                return resume[0]
            return approve(review, estimate, cap_usd or 0)

        def prepared(approval: Approval) -> None:
            self._form.setEnabled(True)
            self._form.clear_keys()
            self._runner.start(job, approval)

        def failed(error: Exception) -> None:
            self._form.setEnabled(True)
            self.session.report(error)

        self._form.setEnabled(False)
        self.session.tell("", "info")
        go_on = partial(self.session.write, self, prepare, prepared, failed)
        keep_typed(self.session, self, typed, go_on, failed)

    def _run_ended(self, job: Job, ended: Ended | Exception) -> None:
        self._quote = None
        self._requote()
        if job.NAME == self.job.NAME and isinstance(ended, Ended):
            self.ended.emit()

    def _show_failed(self) -> None:
        if self._quote:
            # The buttons in Records decide abstracts, so a report is decided at its own desk.
            step = "fulltext" if self.job.STAGE.reads_reports else "records"
            self.session.show_records(
                "Without a usable AI answer", sorted(self._quote.failed), step
            )

    def _write_calls(self) -> None:
        def write(review: Review, ledger: Ledger, path: Path) -> None:
            write_calls(review, path, withheld=read_results(review, ledger, FT).withheld)

        save_file(
            self, "Save the log of calls", "calls.jsonl", write, "It holds the records' text."
        )
