"""Writing, drafting and confirming the questions that a model answers about each record."""

from functools import partial

from PySide6.QtCore import Signal

from srdesk.engine.ai import QuestionsJob, current_draft
from srdesk.engine.model import QuestionsConfirmed, QuestionsDrafted
from srdesk.engine.ranking import (
    Questionnaire,
    comparator_warning,
    confirm_questions,
    copied_from,
    numbered,
)
from srdesk.ui.runs.panel import RunPanel
from srdesk.ui.screens.base import Panel
from srdesk.ui.session import Session
from srdesk.ui.snapshot import Snapshot
from srdesk.ui.widgets import kit
from srdesk.ui.widgets.blocks import Notice
from srdesk.ui.widgets.dialogs import Dialog


class QuestionsPage(Panel):
    confirmed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._held: QuestionsConfirmed | None = None
        self._drafting: Dialog | None = None
        self._inclusion = kit.text_edit("Inclusion questions", "Are the participants adults?")
        self._exclusion = kit.text_edit("Exclusion questions", "Is it a study in animals?")
        self._for_people = kit.text_edit("Points for a person", lines=3)
        self._warning, self._state = Notice(), kit.label(kind="muted")
        self._from_protocol = (
            kit.button("Draft them with AI…", self._draft),
            kit.button("Copy the protocol's criteria", self._copy),
        )
        one_each = "One condition on each line, which an abstract can answer."
        about = (
            "An AI answers each of your questions about every record. The records with the most "
            "answers in their favour come first. You see the price before anything is sent."
        )
        kit.column(
            kit.label(about),
            kit.row(
                (
                    kit.field(
                        "Inclusion questions: yes counts for the record", self._inclusion, one_each
                    ),
                    1,
                ),
                (
                    kit.field(
                        "Exclusion questions: yes counts against it", self._exclusion, one_each
                    ),
                    1,
                ),
                gap=12,
            ),
            kit.field("Points that a person must decide. No model sees them.", self._for_people),
            self._warning,
            kit.row(
                *self._from_protocol,
                (self._state, 1),
                kit.button("Confirm the questions", self._confirm, "primary"),
            ),
            on=self,
        ).setStretch(1, 1)
        for box in (self._inclusion, self._exclusion, self._for_people):
            box.textChanged.connect(self._check)

    @property
    def _typed(self) -> Questionnaire:
        inclusion, exclusion, points = (
            box.toPlainText().splitlines()
            for box in (self._inclusion, self._exclusion, self._for_people)
        )
        return Questionnaire(numbered(inclusion, exclusion), tuple(points))

    def refresh(self, snapshot: Snapshot) -> None:
        for button in self._from_protocol:
            button.setEnabled(bool(snapshot.protocol))
        if (held := snapshot.ledger.log.latest(QuestionsConfirmed)) and held != self._held:
            self._held = held
            self._fill(held)
        if self._drafting and (draft := current_draft(snapshot.ledger)):
            self._drafting.accept()
            self._fill(draft)
        self._check()

    def _fill(self, given: Questionnaire | QuestionsConfirmed | QuestionsDrafted) -> None:
        for box, excludes in ((self._inclusion, False), (self._exclusion, True)):
            box.setPlainText(
                "\n".join(q.question for q in given.questions if q.excludes == excludes)
            )
        self._for_people.setPlainText("\n".join(given.for_people))

    def _check(self) -> None:
        questions = self._typed.questions
        self._warning.say(comparator_warning(questions), "warning")
        same = self._held and {q.key for q in self._held.questions} == {q.key for q in questions}
        edited = "Not confirmed. An edited question is judged again." if questions else ""
        self._state.setText("Confirmed." if same else edited)

    def _copy(self) -> None:
        if protocol := self.session.snapshot.protocol:
            self._fill(copied_from(protocol.reviewer_text))

    def _draft(self) -> None:
        if draft := current_draft(self.session.snapshot.ledger):
            self._fill(draft)
            return
        run = RunPanel(self.session, QuestionsJob())
        self._drafting = Dialog(self, "Draft the questions", "Close", (run, 1), cancel="")
        self._drafting.resize(960, 600)
        self._drafting.finished.connect(lambda _: setattr(self, "_drafting", None))
        self._drafting.open()

    def _confirm(self) -> None:
        confirming = partial(confirm_questions, given=self._typed, name=self.session.actor)
        self.session.write(self, confirming, lambda _: self.confirmed.emit())
