"""The conflicts and the To check list of both stages, each worked through at the desk."""

from collections.abc import Sequence
from functools import partial
from typing import ClassVar

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QStackedWidget

from srdesk.engine.model import STAGES, Ledger, Stage, counted
from srdesk.engine.screening import (
    Blinds,
    Intent,
    Status,
    awaits_check,
    check_queue,
    conflict_queue,
    read_blinds,
    waits_for,
)
from srdesk.ui.desk.desk import Desk
from srdesk.ui.desk.settled_by import SettledBy
from srdesk.ui.screens.base import Panel
from srdesk.ui.screens.quality.close_calls import CloseCallsBar, FailedCriterion
from srdesk.ui.session import Session
from srdesk.ui.snapshot import Snapshot
from srdesk.ui.widgets import kit
from srdesk.ui.widgets.blocks import EmptyState


class _QueuePage(Panel):
    """One desk for each stage. It opens at the first stage that has work."""

    INTENT: ClassVar[Intent | None]
    UNIT: ClassVar[str]
    TASK: ClassVar[str]
    AGAIN: ClassVar[str]  # the button that goes back to the first finished one

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._desks: dict[Stage, Desk] = {}
        self._chosen: Stage | None = None
        self._stage = kit.combo("Stage")
        self._stage.activated.connect(lambda place: self._choose(STAGES[place]))
        self._none, self._pages = EmptyState(), QStackedWidget()
        self._way_on = kit.button("", self._go_on)
        self._elsewhere: Stage | None = None  # where the work is, once this stage has none
        self._pages.addWidget(self._none)
        self._column = kit.column(self._stage, (self._pages, 1), gap=6, on=self)
        self._stage.hide()

    def count(self, status: Status) -> int:
        """How many wait for a person."""
        raise NotImplementedError

    def listed(self, status: Status, blinds: Blinds) -> list[int]:
        raise NotImplementedError

    def is_open(self, stage: Stage, ledger: Ledger, record: int) -> bool:
        raise NotImplementedError

    @property
    def desk(self) -> Desk | None:
        page = self._pages.currentWidget()
        return page if isinstance(page, Desk) else None

    def _choose(self, stage: Stage) -> None:
        self._chosen = stage
        self.refresh(self.session.snapshot)

    def _go_on(self) -> None:
        if self._elsewhere:
            self._choose(self._elsewhere)
        elif self.desk:
            self.desk.go_to_first()

    def showEvent(self, event: QShowEvent) -> None:
        """Each visit leaves a finished stage for one that has work."""
        snapshot = self.session.snapshot
        busy = [stage for stage in STAGES if self.count(snapshot.status(stage))]
        if busy and self._chosen and self._chosen not in busy:
            self._choose(busy[0])
        super().showEvent(event)

    def refresh(self, snapshot: Snapshot) -> None:
        counts = {stage: self.count(snapshot.status(stage)) for stage in STAGES}
        stage = self._chosen = self._chosen or max(counts, key=lambda each: bool(counts[each]))
        names = ((f"{each.noun.capitalize()} stage ({n:,})", each) for each, n in counts.items())
        kit.set_choices(self._stage, names)
        self._stage.setCurrentIndex(STAGES.index(stage))
        self.session.read(
            self,
            lambda review: self.listed(
                snapshot.status(stage), read_blinds(review, snapshot.ledger, stage)
            ),
            partial(self._show, stage, counts),
        )

    def _show(self, stage: Stage, counts: dict[Stage, int], records: Sequence[int]) -> None:
        if records and stage not in self._desks:
            self._desks[stage] = self._new_desk(stage)
        desk, left = self._desks.get(stage), sum(counts.values())
        title, text = f"No {self.UNIT} is left {self.TASK}", ""
        other = None if counts[stage] else next(filter(counts.get, STAGES), None)
        if counts[stage]:
            title = f"{counted(counts[stage], self.UNIT)} {self.TASK}"
            text = "Each is shown here after every person has given their own vote or pilot label."
        elif other:
            title = f"{counted(left, self.UNIT)} {self.TASK} at the {other.noun} stage"
            text = f"None is left at the {stage.noun} stage."
        ending, self._elsewhere = desk.ending if desk else self._none, other
        ending.say(title, text)
        if not ending.isAncestorOf(self._way_on):
            ending.add_action(self._way_on)
        self._way_on.setText(f"Go to the {other.noun} stage" if other else self.AGAIN)
        self._way_on.setVisible(bool(other or (records and not left)))
        if desk:
            desk.set_queue(records)
        self._pages.setCurrentWidget(desk or self._none)
        self._place_choice(desk)

    def _place_choice(self, desk: Desk | None) -> None:
        """Beside a desk, and not above it, which leaves the height to the record."""
        layout = desk.side if desk else self._column
        if layout.indexOf(self._stage) < 0:
            layout.insertWidget(0, self._stage)
        layout.setAlignment(self._stage, Qt.AlignmentFlag.AlignRight)
        self._stage.setVisible(self.session.snapshot.full_text.protocol is not None)

    def _new_desk(self, stage: Stage) -> Desk:
        desk = Desk(
            self.session, stage, self.INTENT, reveal=True, is_open=partial(self.is_open, stage)
        )
        self._pages.addWidget(desk)
        return desk


class ConflictsPage(_QueuePage):
    # A settled conflict can be read again here, and a key is then an override.
    INTENT, UNIT, TASK = None, "conflict", "to settle"
    AGAIN = "Read the settled conflicts"

    def count(self, status: Status) -> int:
        return len(status.waiting["adjudication"])

    def listed(self, status: Status, blinds: Blinds) -> list[int]:
        return conflict_queue(status, blinds)

    def is_open(self, stage: Stage, ledger: Ledger, record: int) -> bool:
        return waits_for(ledger, stage, "adjudicate", self.session.actor, record)

    def _new_desk(self, stage: Stage) -> Desk:
        desk = super()._new_desk(stage)
        SettledBy(desk)
        return desk


class ChecksPage(_QueuePage):
    INTENT, UNIT, TASK = "check", "item", "to check"
    AGAIN = "Read the checked items"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._close_calls = CloseCallsBar(session)
        self._above = kit.holder(kit.column(self._close_calls))
        self._column.insertWidget(0, self._above)

    def refresh(self, snapshot: Snapshot) -> None:
        super().refresh(snapshot)
        self._above.setVisible(bool(self._chosen and self._chosen.samples_exclusions))

    def _new_desk(self, stage: Stage) -> Desk:
        desk = super()._new_desk(stage)
        if stage.samples_exclusions:
            kit.fill(desk.side, self._close_calls.curve, FailedCriterion(desk))
            self._close_calls.refresh(self.session.snapshot)
        return desk

    def count(self, status: Status) -> int:
        return len(status.checks)

    def listed(self, status: Status, blinds: Blinds) -> list[int]:
        return check_queue(status, blinds)

    def is_open(self, stage: Stage, ledger: Ledger, record: int) -> bool:
        return awaits_check(self.session.snapshot.status(stage), ledger, record)
