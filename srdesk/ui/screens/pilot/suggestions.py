"""A model's suggestions for clearer wording, each for a person to accept."""

from functools import partial

from PySide6.QtWidgets import QPushButton, QWidget

from srdesk.engine.ai import ClarifyJob, Suggestion
from srdesk.engine.protocols import add_clarification
from srdesk.ui.runs.panel import RunPanel
from srdesk.ui.screens.base import Panel
from srdesk.ui.session import Session
from srdesk.ui.snapshot import Snapshot
from srdesk.ui.widgets import dialogs, kit
from srdesk.ui.widgets.blocks import Card


def open_suggestions(session: Session, parent: QWidget) -> None:
    about = (
        "A model suggests sentences that clarify the wording. Accept one only if it leaves the "
        "scope as it is. It takes effect once you amend the protocol."
    )
    dialog = dialogs.Dialog(
        parent, "Clearer wording", "Go to Protocol", kit.label(about, "muted"),
        (_Suggestions(session), 1), cancel="Close",
    )  # fmt: skip
    dialog.accepted.connect(lambda: session.go("protocol"))
    dialog.resize(960, 620)
    dialog.open()


class _Suggestions(Panel):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._run = RunPanel(session, ClarifyJob())
        kit.column(self._run, on=self)

    def refresh(self, snapshot: Snapshot) -> None:
        result, layout = ClarifyJob().result(snapshot.ledger), self.layout()
        if result and layout and not self._run.isHidden():
            self._run.hide()
            cards: list[kit.Item] = [*map(self._card, result.suggestions)]
            cards = cards or [kit.label("The model has no suggestions.")]
            layout.addWidget(kit.scrolling(kit.column(*cards, kit.STRETCH), "Suggestions"))

    def _card(self, suggestion: Suggestion) -> Card:
        accept = kit.button("Accept")
        accept.clicked.connect(partial(self._accept, suggestion, accept))
        return Card(
            "",
            kit.label(f"On “{suggestion.quote}”: {suggestion.why}", "muted"),
            kit.row((kit.label(suggestion.sentence, "strong"), 1), accept),
        )

    def _accept(self, suggestion: Suggestion, button: QPushButton, *_: object) -> None:
        button.setEnabled(False)
        self.session.write(
            self,
            lambda review: add_clarification(review, suggestion.sentence),
            lambda _: button.setText("Added to the form"),
        )
