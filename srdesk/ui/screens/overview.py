"""Where the review stands, and what to do next."""

from srdesk.ui.screens.base import Screen
from srdesk.ui.session import Session
from srdesk.ui.snapshot import Snapshot
from srdesk.ui.steps import STEPS
from srdesk.ui.widgets import kit
from srdesk.ui.widgets.blocks import Card, Figure


class OverviewScreen(Screen):
    def __init__(self, session: Session) -> None:
        super().__init__(session, "Overview")
        self._next_step = ""
        self._advice = kit.label()
        self._go = kit.button("Go", lambda: session.go(self._next_step), "primary")
        self._figures = {
            name: Figure(name) for name in ("Records", "Advanced", "Excluded", "Pending")
        }
        kit.fill(
            self.body,
            Card("Next step", kit.row((self._advice, 1), self._go)),
            kit.row(*self._figures.values()),
            kit.STRETCH,
        )

    def refresh(self, snapshot: Snapshot) -> None:
        standing = snapshot.standing
        self.purpose.setText(snapshot.protocol.config.review_title if snapshot.protocol else "")
        counts = (standing.records, standing.advanced, standing.excluded, standing.pending)
        for figure, count in zip(self._figures.values(), counts, strict=True):
            figure.set(count)
        for step in STEPS:
            if (state := step.state(snapshot)).mark == "to do":
                self._next_step = step.key
                self._advice.setText(state.advice)
                self._go.setText(f"Go to {step.title}")
                break
