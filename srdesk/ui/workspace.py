"""An open review: the sidebar, and the screen of the chosen step."""

from collections.abc import Sequence

from PySide6.QtWidgets import QFrame, QStackedWidget, QWidget

from srdesk.ui.runs.active_run import Runner
from srdesk.ui.screens.base import Screen
from srdesk.ui.session import Session
from srdesk.ui.sidebar import StepList
from srdesk.ui.steps import STEPS
from srdesk.ui.widgets import kit
from srdesk.ui.widgets.blocks import EmptyState

_PLACES = {step.key: place for place, step in enumerate(STEPS)}


class Workspace(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self._screens: dict[str, Screen] = {}
        self.steps = StepList()
        self._unlock = kit.button("", self._go_to_unlock, "primary")
        self._locked = EmptyState("", "", self._unlock)
        self._pages = QStackedWidget()
        self._pages.addWidget(self._locked)

        sidebar = QFrame()
        sidebar.setProperty("kind", "sidebar")
        sidebar.setFixedWidth(self.fontMetrics().horizontalAdvance("Needs the protocol") + 72)
        name = kit.label(session.path.stem, "strong")
        name.setToolTip(kit.tip(str(session.path)))
        name.setContentsMargins(10, 8, 4, 0)
        kit.column(name, (self.steps, 1), margin=8, on=sidebar)
        kit.row(sidebar, (self._pages, 1), gap=0, on=self)

        session.changed.connect(self._refresh)
        session.step_wanted.connect(self.go)
        session.records_wanted.connect(self._show_records)
        self.steps.currentRowChanged.connect(self._show_step)
        self.steps.clicked.connect(self._focus_screen)
        self.steps.activated.connect(self._focus_screen)
        self.steps.refresh(session.snapshot)
        if session.snapshot.spending.unconfirmed_usd:
            Runner.of(session).collect_batches()

    @property
    def step(self) -> str:
        return STEPS[self.steps.currentRow()].key

    @property
    def page(self) -> QWidget:
        return self._pages.currentWidget() or self._locked

    def go(self, step: str) -> None:
        self.steps.setCurrentRow(_PLACES.get(step, 0))
        self._focus_screen()

    def _focus_screen(self) -> None:
        self.page.setFocus()

    def _go_to_unlock(self) -> None:
        self.go(self.steps.states[self.steps.currentRow()].unlocked_by)

    def _refresh(self) -> None:
        self.steps.refresh(self.session.snapshot)
        self._show_step()

    def _show_step(self) -> None:
        place = self.steps.currentRow()
        step, state = STEPS[place], self.steps.states[place]
        if state.mark == "locked":
            self._locked.say(f"{step.title} is not open yet", state.advice)
            self._unlock.setText(f"Go to {STEPS[_PLACES.get(state.unlocked_by, 0)].title}")
            self._pages.setCurrentWidget(self._locked)
            return
        if step.key not in self._screens:
            self._screens[step.key] = step.screen(self.session)
            self._pages.addWidget(self._screens[step.key])
        self._pages.setCurrentWidget(self._screens[step.key])

    def _show_records(self, title: str, records: Sequence[int], step: str) -> None:
        self.go(step)
        if screen := self._screens.get(step):
            screen.show_only(title, records)
