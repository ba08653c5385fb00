"""People read every advanced record and a random sample of the exclusions."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QPushButton

from srdesk.engine.model import TA, counted
from srdesk.engine.quality import (
    SMALLEST_SAMPLE,
    Bound,
    Verification,
    bound_for,
    bound_sentence,
    extend_verification,
    plan_verification,
    planned_sizes,
    read_verification,
    widen_verification,
)
from srdesk.engine.store import Review
from srdesk.ui.desk.desk import Desk
from srdesk.ui.screens.base import Panel
from srdesk.ui.screens.protocol.binding import number_box
from srdesk.ui.session import Session
from srdesk.ui.snapshot import Snapshot
from srdesk.ui.theme import Tone
from srdesk.ui.widgets import kit
from srdesk.ui.widgets.blocks import Card, EmptyState, Notice
from srdesk.ui.widgets.table import Column, Table

_ABOUT = (
    "To learn how many studies the AI may have missed, read a random sample of the exclusions that "
    "no person has read. You get it mixed with every advanced record, and are not told which is "
    "which."
)


class VerificationPage(Panel):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._now = Verification()
        self._early = EmptyState()
        self._size = number_box("Exclusions to read", SMALLEST_SAMPLE, 10**6, 100)
        self._may_widen = kit.check_box("Keep the option to widen the sample later", True)
        self._buys = Table[Bound](
            "What each size of sample would show",
            [
                Column("Exclusions read", lambda bound: bound.sample, 14, right=True),
                Column(
                    "If none is eligible",
                    lambda bound: (
                        f"With 95% confidence, the other {bound.exclusions - bound.sample:,} "
                        f"contain at most {counted(bound.still_hidden, 'eligible record')}"
                        if bound.still_hidden
                        else "No eligible record can remain"
                    ),
                ),
            ],
        )
        self._workload, self._first = kit.label(), Notice()
        self._plan = Card(
            "Verify the result yourself",
            kit.label(_ABOUT, "muted"),
            self._first,
            kit.row(
                kit.label("Exclusions to read", "strong", wrap=False),
                self._size,
                self._may_widen,
                kit.STRETCH,
            ),
            self._buys,
            kit.label(
                "These sizes are fixed when you draw the sample, so the result is valid at "
                "whichever size you stop.",
                "muted",
            ),
            kit.row((self._workload, 1), kit.button("Draw the sample", self._draw, "primary")),
            kit.STRETCH,
        )
        self._widen = self._action("", widen_verification)
        self._extend = self._action("Add the later records", extend_verification)
        self._disputed = kit.button("", self._show_disputed, "link")
        self._state = Notice("", "info", self._disputed, self._extend, self._widen)
        self._desk = Desk(session, TA, "verify")
        self._desk.ending.say(
            "Every record in the sample is verified", "The methods text will say so."
        )
        kit.column(self._early, self._plan, self._state, (self._desk, 1), gap=6, on=self)
        for part in (self._early, self._plan, self._desk):
            part.hide()
        self._size.valueChanged.connect(self._show_sizes)
        self._may_widen.toggled.connect(self._show_sizes)

    def _action(self, text: str, change: Callable[[Review], None]) -> QPushButton:
        return kit.button(text, lambda: self.session.write(self, change))

    def refresh(self, snapshot: Snapshot) -> None:
        self.session.read(
            self,
            lambda review: read_verification(review, snapshot.ledger),
            partial(self._show, snapshot),
        )

    def _show(self, snapshot: Snapshot, now: Verification) -> None:
        starting, self._now = now.planned and self._desk.isHidden(), now
        by_people = not (snapshot.uses_ai or now.exclusions or snapshot.screening.unverified)
        if by_people:
            why = "This step checks what an AI decided. In this review, people decide."
            self._early.say("There is nothing to verify", why)
        else:
            self._early.say("Human verification starts once screening is complete", _ABOUT)
        offered = snapshot.screening.complete and not by_people
        self._early.setVisible(not now.planned and not offered)
        self._plan.setVisible(not now.planned and offered)
        self._desk.setVisible(now.planned)
        if not now.planned:
            self._state.say("")
            close = len(snapshot.screening.close_calls)
            first = f"First read the {counted(close, 'close call')} under To check."
            self._first.say(first if close else "")
            self._show_sizes()
            return
        self._desk.set_queue(now.asked)
        if starting:
            self._desk.setFocus()
        self._state.say(*_progress(now))
        self._widen.setVisible(bool(now.next_size and (now.found or not now.to_check)))
        self._widen.setText(f"Widen to {now.next_size or 0:,}")
        self._extend.setVisible(bool(now.uncovered))
        self._disputed.setVisible(bool(now.disputed and not now.to_check))
        self._disputed.setText(f"Decide the {len(now.disputed):,} you would exclude")

    def _show_sizes(self) -> None:
        exclusions = self._now.exclusions
        sizes = planned_sizes(exclusions, self._size.value(), self._may_widen.isChecked())
        self._buys.set_rows([bound_for(sizes, exclusions, size, 0) for size in sizes])
        self._buys.fit_rows()
        advanced = counted(len(self._now.advanced), "advanced record")
        self._workload.setText(f"You will read {advanced} and {counted(sizes[0], 'exclusion')}.")

    def _draw(self) -> None:
        size, may_widen = self._size.value(), self._may_widen.isChecked()
        self.session.write(
            self, lambda review: plan_verification(review, size, may_widen=may_widen)
        )

    def _show_disputed(self) -> None:
        self.session.show_records(
            "Advanced, but excluded in human verification", self._now.disputed
        )


def _progress(now: Verification) -> tuple[str, Tone]:
    said = [bound_sentence(now.bound)] if now.bound else []
    if now.found and not (now.bound and now.bound.found == len(now.found)):
        said.append(f"You have advanced {counted(len(now.found), 'excluded record')}.")
    if now.next_size and said:
        wider = bound_for(now.sizes, now.exclusions, now.next_size, len(now.found))
        said.append(f"Reading {now.next_size:,} could bring the limit to {wider.still_hidden:,}.")
    if now.uncovered:
        said.append(f"The sample does not cover {counted(now.uncovered, 'later exclusion')}.")
    return " ".join(said), "warning" if now.found or now.uncovered else "good"
