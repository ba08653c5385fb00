"""The pilot's result: whether the AI may go on and, if not, the way there."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QStackedWidget

from srdesk.engine.model import Record, counted
from srdesk.engine.quality import (
    Pilot,
    Untested,
    draw_validation_sample,
    note_shown,
    override_gate,
    pass_on_condition,
    untested_models,
    widen_pilot,
)
from srdesk.engine.screening import collect_clarifications
from srdesk.engine.store import read_records
from srdesk.ui.screens.base import Panel
from srdesk.ui.screens.pilot.disagreements import DisagreementsPage, answer_text
from srdesk.ui.screens.pilot.pilot_records import ReadingPage
from srdesk.ui.screens.pilot.report import report
from srdesk.ui.screens.pilot.suggestions import open_suggestions
from srdesk.ui.screens.protocol.binding import number_box
from srdesk.ui.session import Session
from srdesk.ui.snapshot import Snapshot
from srdesk.ui.theme import Tone
from srdesk.ui.widgets import dialogs, kit
from srdesk.ui.widgets.blocks import Notice

_CONDITION = (
    "Every record that the AI missed would have reached you as a close call. If you go on, you "
    "must read all close calls after screening, and the counts stay provisional until you have. "
    "The methods text still reports these records as misses."
)


class ResultPage(Panel):
    work_wanted = Signal()  # the labels or the votes that the result waits for

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._pilot: Pilot | None = None
        self._verdict, self._untested, self._cards = Notice(), Notice(), kit.column()
        self._next = kit.button("Go to Screening", partial(session.go, "screening"))
        self._work = kit.button("", self.work_wanted.emit)
        self._walk = kit.button("", self._go_through)
        self._amend = kit.button("", self._amend_protocol)
        self._condition = kit.button("Go on, and read the close calls…", self._ask_condition)
        self._read = kit.button("Read the records", partial(self._turn_to, 2), "link")
        self._suggest = kit.button(
            "Suggest clearer wording…", partial(open_suggestions, session, self), "link"
        )
        self._validate = kit.button("Test on new records…", self._ask_validation, "link")
        self._override = kit.button(
            "Go on without passing…", lambda: session.write_with_reason(self, override_gate), "link"
        )
        ways = kit.row(
            self._work, self._next, self._walk, self._amend, self._condition, kit.STRETCH
        )
        others = kit.row(
            self._read, self._suggest, self._validate, kit.STRETCH,
            kit.button("Widen the pilot…", self._ask_widening, "link"), self._override,
        )  # fmt: skip
        cards = kit.scrolling(kit.column(self._cards, kit.STRETCH), "Pilot report")
        self._disagreements = DisagreementsPage(session)
        back = kit.row(
            kit.button("Back to the result", partial(self._turn_to, 0), "link"), kit.STRETCH
        )
        self._pages = QStackedWidget()
        for page in (
            kit.holder(kit.column(self._verdict, self._untested, ways, (cards, 1), others, gap=8)),
            self._disagreements,
            kit.holder(kit.column(back, (ReadingPage(session), 1), gap=4)),
        ):
            self._pages.addWidget(page)
        kit.column(self._pages, on=self)
        self._disagreements.finished.connect(partial(self._turn_to, 0))

    def _turn_to(self, page: int) -> None:
        self._pages.setCurrentIndex(page)

    def refresh(self, snapshot: Snapshot) -> None:
        pilot = snapshot.pilot
        find = partial(untested_models, ledger=snapshot.ledger)
        self.session.read(self, find, self._show_untested, topic="models")
        if pilot is None or pilot == self._pilot:
            return
        self._verdict.say(*_verdict(pilot))
        self._offer(pilot)
        if pilot.may_be_shown:
            self.session.write(self, note_shown)
        else:
            self._turn_to(0)
        missed = [row.record for row in pilot.missed] if pilot.may_be_shown else []
        self.session.read(
            self,
            lambda review: list(read_records(review, snapshot.ledger, missed)),
            partial(self._show_report, pilot),
        )

    def _show_untested(self, found: Untested | None) -> None:
        advice = "To test it, name it in the protocol and run the pilot again."
        self._untested.say(f"{found.sentence} {advice}" if found else "", "warning")

    def _offer(self, pilot: Pilot) -> None:
        shown, shut, sentences = pilot.may_be_shown, not pilot.gate_open, len(pilot.clarifications)
        unfinished = pilot.unlabelled or pilot.undecided
        offered = {
            self._work: shut and unfinished,
            self._next: not shut,
            self._walk: shown and pilot.to_go_through,
            self._amend: shown and (sentences or shut),
            self._condition: shown and shut and pilot.may_pass_on_condition,
            self._read: shown,
            self._suggest: shown and (pilot.missed or pilot.conflicts),
            self._validate: shown and any(row.origin == "tuning" for row in pilot.rows),
            self._override: shut,
        }
        for button, applies in offered.items():
            button.setVisible(bool(applies))
        self._work.setText("Label the records" if pilot.unlabelled else "Run the AI")
        self._walk.setText(f"Go through the {counted(len(pilot.to_go_through), 'disagreement')}")
        with_these = f" with {counted(sentences, 'clarification')}" * bool(sentences)
        self._amend.setText(f"Amend the protocol{with_these}")
        if shut and unfinished:
            main = self._work
        elif shut and not all(map(answer_text, pilot.missed)):
            main = self._walk
        elif sentences or (shut and not pilot.may_pass_on_condition):
            main = self._amend
        else:
            main = self._condition if shut else self._next
        for button in (self._work, self._next, self._walk, self._amend, self._condition):
            kit.restyle(button, kind="primary" if button is main else "plain")

    def _show_report(self, pilot: Pilot, missed: list[Record]) -> None:
        self._pilot = pilot
        kit.clear(self._cards)
        if pilot.may_be_shown:
            kit.fill(self._cards, *report(pilot, missed))

    def _go_through(self) -> None:
        if pilot := self.session.snapshot.pilot:
            self._turn_to(1)
            self._disagreements.start(pilot.to_go_through)

    def _amend_protocol(self) -> None:
        def collected(_: None) -> None:
            self.session.go("protocol")
            self.session.tell(f"{first} Press “Amend…” to apply the change.", "info")

        pilot = self.session.snapshot.pilot
        added = pilot and pilot.clarifications
        first = "What you wrote is now in the form." if added else "Change the rules in the form."
        self.session.write(self, collect_clarifications, collected)

    def _ask_condition(self) -> None:
        dialogs.confirm(
            self,
            "Pass the pilot on a condition",
            _CONDITION,
            "I will read them",
            lambda: self.session.write(self, pass_on_condition),
        )

    def _ask_size(
        self, title: str, about: str, given: Callable[[int, str], object], reasoned: bool
    ) -> None:
        size, reason = number_box("Random records to add", 1, 5000, 100), kit.line_edit("Reason")
        fields = [kit.field(box.accessibleName(), box) for box in [size, reason][: 1 + reasoned]]
        dialog = dialogs.Dialog(self, title, "Add them", kit.label(about), *fields)
        dialog.action_button.setEnabled(not reasoned)
        reason.textChanged.connect(lambda now: dialog.action_button.setEnabled(bool(now.strip())))
        dialog.accepted.connect(lambda: given(size.value(), reason.text()))
        dialog.open()

    def _ask_widening(self) -> None:
        self._ask_size(
            "Widen the pilot",
            "The pilot's records are fixed. To add more, give a reason, which is saved.",
            lambda size, why: self.session.write(self, lambda r: widen_pilot(r, why, size=size)),
            reasoned=True,
        )

    def _ask_validation(self) -> None:
        self._ask_size(
            "Test on new records",
            "The protocol was adjusted to the earlier records, so they make the AI look better "
            "than it is. New random ones give a fair result. You label them, and screening "
            "waits for them.",
            lambda size, _: self.session.write(self, lambda r: draw_validation_sample(r, size)),
            reasoned=False,
        )


def _verdict(pilot: Pilot) -> tuple[str, Tone]:
    if pilot.passed:
        condition = ", on the condition that you read its close calls" * pilot.on_condition
        return f"The pilot passed: the AI may screen the rest{condition}.", "good"
    obstacles = " ".join(pilot.obstacles)
    if pilot.unlabelled and not pilot.may_be_shown:
        # The obstacles that depend on the models' votes would give them away.
        obstacles = f"Label the {counted(len(pilot.unlabelled), 'pilot record')} left."
    if pilot.override:
        return f"You went on without passing: “{pilot.override.reason}” {obstacles}", "warning"
    if pilot.may_be_shown and pilot.missed:
        first = not any(row.origin == "tuning" for row in pilot.rows)
        return f"Not passed yet{', which is usual for a first pilot' * first}. {obstacles}", "bad"
    return f"Not passed yet. {obstacles}", "warning"
