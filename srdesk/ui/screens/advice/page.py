"""One kind of advice: asking for it, reading it, and making it one's own."""

from functools import partial

from PySide6.QtWidgets import QStackedWidget, QWidget

from srdesk.engine.ai import AUDIT_ORDER, AdviceJob, TriageJob, accept_advice
from srdesk.engine.model import MODE_NAMES, TA, Advice, Citation, counted, current_advice
from srdesk.engine.screening import RecordDetails, likely_intent, read_details
from srdesk.engine.store import Review
from srdesk.ui.desk.questions import ask_override
from srdesk.ui.desk.undo import Action, History, casting
from srdesk.ui.runs.panel import RunPanel
from srdesk.ui.screens.base import Panel
from srdesk.ui.session import Session
from srdesk.ui.snapshot import Snapshot
from srdesk.ui.theme import Tone
from srdesk.ui.widgets import kit
from srdesk.ui.widgets.blocks import Card, EmptyState
from srdesk.ui.widgets.record_table import RecordTable, listed
from srdesk.ui.widgets.record_view import RecordView
from srdesk.ui.widgets.table import Column
from srdesk.ui.widgets.votes_view import LABEL_TONES, label_text, outcome_text


class AdvicePage(Panel):
    def __init__(
        self, session: Session, job: AdviceJob, about: str, nothing: str, *tools: QWidget
    ) -> None:
        super().__init__(session)
        self._job = job
        self._advice: dict[int, Advice] = {}
        self._in_view: int | None = None
        self._asking = True
        self._run = RunPanel(session, job)
        self._empty = EmptyState("Nothing to ask about", nothing)
        self._switch = kit.button("", self._turn, "link")
        self._pages = QStackedWidget()
        self._results = self._build_results()
        for page in (self._empty, self._run, self._results):
            self._pages.addWidget(page)
        top = kit.row((kit.label(about, "muted"), 1), self._switch, *tools)
        kit.column(top, (self._pages, 1), on=self)

    def _build_results(self) -> QWidget:
        self.table = RecordTable(
            self.session,
            "Advice",
            Column("Advice", self._advised, 10, tone=self._tone),
            Column("Decision", self._decided, 10),
        )
        self.table.chosen.connect(self._load)
        self._view, self._history = RecordView(), History(self.session, self)
        self._said, self._why = kit.label(kind="heading"), kit.label()
        self._now = kit.label(kind="muted")
        self._accept = kit.button("Make it my decision  A", self._take, "primary")
        kit.shortcut(self.table, "A", self._take).setAutoRepeat(False)
        buttons = kit.row(self._accept, kit.STRETCH, self._history.undo_button)
        right = kit.column(Card("", self._said, self._why, self._now), (self._view, 1), buttons)
        return kit.split((self.table, 50), (kit.holder(right), 50))

    def set_job(self, job: AdviceJob) -> None:
        self._job, self._asking = job, True
        self._run.set_job(job)
        self.table.outside = {key: listed(each) for key, each in self._pasted.items()}
        self.refresh(self.session.snapshot)

    @property
    def _pasted(self) -> dict[int, Citation]:
        return self._job.pasted_by_id if isinstance(self._job, TriageJob) else {}

    def refresh(self, snapshot: Snapshot) -> None:
        job, ledger = self._job, snapshot.ledger

        def read(_: Review) -> tuple[dict[int, Advice], int]:
            given, scope = current_advice(ledger, job.NAME), job.scope(ledger)
            # Advice that was acted on stays listed, although its record has left the scope.
            own = [record for record in given if record in ledger.catalogue.sources_of]
            shown = scope if job.NAME == "triage" and scope else own
            advice = {record: given[record] for record in shown if record in given}
            return advice, sum(record not in given for record in scope)

        self.session.read(self, read, lambda found: self._show(*found))

    def _show(self, advice: dict[int, Advice], missing: int) -> None:
        self._advice = advice
        self.table.show_records(sorted(advice, key=lambda r: AUDIT_ORDER.index(advice[r].label)))
        asking = bool(missing) and (self._asking or not advice)
        page = self._run if asking else self._results if advice else self._empty
        if page is not self._pages.currentWidget():
            self._pages.setCurrentWidget(page)
            self.table.setFocus()
        self._switch.setVisible(bool(missing and advice))
        more = f"Ask about {counted(missing, 'more record')}"
        self._switch.setText("Read the advice so far" if asking else more)
        self._load()

    def _turn(self) -> None:
        self._asking = not self._asking
        self.refresh(self.session.snapshot)

    def _advised(self, record: int) -> str:
        return label_text(self._advice[record].verdict)

    def _tone(self, record: int) -> Tone:
        return LABEL_TONES[self._advice[record].label]

    def _decided(self, record: int) -> str:
        decision = self.session.snapshot.ledger.outcome(record, TA).decision
        return label_text(decision.votes[0]) if decision else ""

    def _load(self) -> None:
        record = self.table.current
        if record is None or record not in self._advice:
            return
        advice, protocol = self._advice[record], self.session.snapshot.protocol

        def read(review: Review) -> RecordDetails | None:
            ledger = review.ledger()
            known = record in ledger.catalogue.sources_of
            return read_details(review, ledger, record, TA) if known else None

        def show(details: RecordDetails | None) -> None:
            self._in_view = record
            kind = MODE_NAMES[self._job.NAME]
            self._said.setText(f"{kind}: {label_text(advice.verdict, protocol)}")
            change = f"\nWhat would change it: {advice.change}" if advice.change else ""
            self._why.setText(f"{advice.why}{change}")
            if details:
                now = outcome_text(details.outcome, protocol)
                self._now.setText(f"From {advice.model}.\nThe decision now: {now}")
                self._view.show_details(details, [advice.quote])
            else:
                added = "Deciding it adds it to the review, as found by other methods."
                self._now.setText(f"From {advice.model}. {added}")
                self._view.show_citation(self._pasted.get(record, Citation()), [advice.quote])

        self.session.read(self._view, read, show)

    def _take(self) -> None:
        record = self.table.current
        if record is None or record != self._in_view:
            return
        advice, pasted = self._advice[record], self._pasted.get(record)
        change = casting(lambda review, _: accept_advice(review, record, advice, pasted))
        said = partial(self.session.tell, f"Your decision: {label_text(advice.verdict)}.")

        def accept() -> None:
            self._history.do(Action("Accepted advice", record, change), said)
            self.table.step()

        ledger, person = self.session.snapshot.ledger, self.session.actor
        if likely_intent(ledger, TA, person, record, advice.verdict) == "override":
            outcome = ledger.outcome(record, TA)
            ask_override(self, person, label_text(advice.verdict), [outcome], accept)
        else:
            accept()
