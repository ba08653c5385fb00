"""The title/abstract protocol."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QDragEnterEvent, QDropEvent

from srdesk.engine.model import TA
from srdesk.ui.screens.base import Screen
from srdesk.ui.screens.protocol.editor import ProtocolEditor
from srdesk.ui.session import Session
from srdesk.ui.widgets.blocks import dropped_paths


class ProtocolScreen(Screen):
    def __init__(self, session: Session) -> None:
        super().__init__(session, "Protocol", "The rules by which titles and abstracts are judged.")
        self._editor = ProtocolEditor(session, TA)
        self.body.addWidget(self._editor)
        self.setAcceptDrops(True)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if dropped_paths(event):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        self._editor.import_files(dropped_paths(event))
