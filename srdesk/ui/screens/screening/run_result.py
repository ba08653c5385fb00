"""What AI screening has decided and cost, and the way on."""

from collections import Counter
from functools import partial

from PySide6.QtWidgets import QWidget

from srdesk.engine.ai import FullTextJob, PilotJob, ScreenJob, dollars
from srdesk.engine.model import TA
from srdesk.engine.screening import Status
from srdesk.engine.store import Review, charges
from srdesk.ui.runs.active_run import Runner
from srdesk.ui.runs.panel import RunPanel
from srdesk.ui.screens.base import Panel
from srdesk.ui.snapshot import Snapshot
from srdesk.ui.steps import STEPS, next_step
from srdesk.ui.widgets import kit
from srdesk.ui.widgets.blocks import Card, Figure
from srdesk.ui.widgets.results import Bar, Bars

_MOST_REASONS = 5


def _cost(status: Status, review: Review) -> float | None:
    """None until a model has screened beyond the pilot."""
    spent = {each.job: each.usd for each in charges(review)}
    outcomes = status.ledger.outcomes[status.stage]
    voted = sum(any(vote.by_model for vote in each.screening_votes) for each in outcomes.values())
    jobs = (FullTextJob.NAME,) if status.stage.reads_reports else (ScreenJob.NAME, PilotJob.NAME)
    if not voted or (jobs[0] not in spent and voted < len(status.fates)):
        return None
    return sum(spent.get(job, 0) for job in jobs)


class RunResult(Panel):
    def __init__(self, run: RunPanel, *ways_on: QWidget) -> None:
        """`ways_on` are offered while the work is still in this step."""
        session, stage = run.session, run.job.STAGE
        super().__init__(session)
        self._stage, self._step, self._ways_on = stage, "", ways_on
        names = (
            "Included",
            "Unclear, so advanced" if stage is TA else "Awaiting classification",
            "Excluded",
            "Undecided",
            "Cost, with the pilot" if stage is TA else "Cost",
        )
        self._figures = [Figure(name) for name in names]
        self._reasons, self._advice = Bars("Reasons for exclusion"), kit.label()
        self._go = kit.button("", lambda: session.go(self._step), "primary")
        self._why = Card("Most common reasons for exclusion", self._reasons, kit.STRETCH)
        self._next = Card(
            "Next step", self._advice, kit.row(self._go, *ways_on, kit.STRETCH), kit.STRETCH
        )
        figures = kit.row(*((figure, 1) for figure in self._figures))
        cards = kit.holder(kit.row((self._why, 1), (self._next, 1)))
        run.offering.connect(cards.setHidden)  # they would push its button out of the window
        self._content = kit.holder(kit.column(figures, cards))
        kit.column(self._content, on=self)
        self._content.hide()
        self._run, self._runner, self._has_result = run, Runner.of(session), False
        run.offering.connect(self._reveal)
        self._runner.started.connect(self._content.hide)
        self._runner.ended.connect(self._run_ended)

    def _run_ended(self) -> None:
        self.refresh(self.session.snapshot)

    def _reveal(self) -> None:
        """Never above somebody who is pasting: their buttons would move."""
        if not self._run.pasting:
            self._content.setVisible(self._has_result and not self._runner.task)

    def refresh(self, snapshot: Snapshot) -> None:
        if not self._runner.task:
            self.session.read(
                self, partial(_cost, snapshot.status(self._stage)), partial(self._show, snapshot)
            )

    def _show(self, snapshot: Snapshot, usd: float | None) -> None:
        status, protocol = snapshot.status(self._stage), snapshot.ledger.protocol(self._stage)
        self._has_result = usd is not None
        self._reveal()
        if usd is None or protocol is None:
            return
        # An exclusion that waits for its recheck is pending, but it is what the run decided.
        held = [
            d.code
            for r in status.held_back
            if (d := status.ledger.outcome(r, self._stage).decision) and not d.advances
        ]
        included, unclear, excluded, pending, cost = self._figures
        included.set(status.count("include"))
        unclear.set(status.count("unclear"))
        excluded.set(status.count("exclude") + len(held))
        excluded.name.setText("Excluded" + f", {len(held):,} not yet final" * bool(held))
        pending.set(status.pending - len(held))
        cost.set(dollars(usd))
        by_code = (Counter(status.excluded_by_code) + Counter(held)).most_common(_MOST_REASONS)
        self._reasons.show_bars([Bar(protocol.code_name(code), n) for code, n in by_code])
        self._why.setVisible(bool(by_code))
        own = next(s for s in STEPS if s.key == ("screening" if self._stage is TA else "fulltext"))
        state = own.state(snapshot)
        # What is left of this step comes before an earlier step's open check.
        stays = state.mark == "to do" and not status.waiting["adjudication"]
        due = (own, state) if stays else next_step(snapshot)
        self._next.setVisible(due is not None)
        if due:
            step, state = due
            self._step = step.key
            self._advice.setText(state.advice)
            self._go.setText(f"Go to {step.title}")
            here = step is own
            self._go.setVisible(not here)
            for button in self._ways_on:
                button.setVisible(here)
