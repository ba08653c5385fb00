"""The protocol of each stage."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QDragEnterEvent, QDropEvent

from srdesk.engine.model import FT, TA, Stage
from srdesk.ui.screens.base import Screen
from srdesk.ui.screens.protocol.editor import ProtocolEditor
from srdesk.ui.session import Session
from srdesk.ui.snapshot import Snapshot
from srdesk.ui.steps import next_step
from srdesk.ui.widgets.blocks import dropped_paths


class ProtocolScreen(Screen):
    STAGE: Stage = TA
    TITLE, PURPOSE = "Protocol", "The rules for title/abstract screening."

    def __init__(self, session: Session) -> None:
        super().__init__(session, self.TITLE, self.PURPOSE)
        self._just_confirmed = False
        self._editor = ProtocolEditor(session, self.STAGE)
        self._editor.first_confirmed.connect(self._go_on_soon)
        self.body.addWidget(self._editor)
        self.setAcceptDrops(True)

    def _go_on_soon(self) -> None:
        self._just_confirmed = True
        self.refresh(self.session.snapshot)

    def refresh(self, snapshot: Snapshot) -> None:
        if self._just_confirmed and snapshot.ledger.protocol(self.STAGE):
            self._just_confirmed = False
            self.session.go(self._following(snapshot))

    def _following(self, snapshot: Snapshot) -> str:
        due = next_step(snapshot)
        return due[0].key if due else "overview"

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if dropped_paths(event):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        self._editor.import_files(dropped_paths(event))


class FullTextProtocolScreen(ProtocolScreen):
    STAGE = FT
    TITLE, PURPOSE = "Full-text protocol", "It starts as a copy, with every criterion in use."

    def _following(self, snapshot: Snapshot) -> str:
        return "fulltext"
