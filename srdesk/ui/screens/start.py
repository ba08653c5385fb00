"""The first screen. It loads nothing of the engine, so that it shows at once."""

from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QIcon, QShowEvent
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from srdesk.engine.folders import resource
from srdesk.ui import settings
from srdesk.ui.widgets import kit
from srdesk.ui.widgets.blocks import Card, dropped_paths


class StartScreen(QWidget):
    new_wanted = Signal()
    open_wanted = Signal()
    demo_wanted = Signal()
    finished_demo_wanted = Signal()
    help_wanted = Signal()
    file_wanted = Signal(Path)

    def __init__(self) -> None:
        super().__init__()
        self.setAcceptDrops(True)
        logo = kit.label()
        logo.setPixmap(QIcon(str(resource("icons", "srdesk.svg"))).pixmap(64, 64))
        self.name = kit.line_edit("Your name")
        self.name.textEdited.connect(lambda name: settings.remember("name", name.strip()))
        self._recent = QListWidget()
        self._recent.setAccessibleName("Recent reviews")
        self._recent.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._recent.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self._recent.itemClicked.connect(self._open_recent)
        self._recent.itemActivated.connect(self._open_recent)
        self._recent_card = Card("Recent reviews", self._recent)
        new = kit.button("New review…", self.new_wanted.emit, "primary")
        self.setFocusProxy(new)

        words = kit.column(
            kit.label("srdesk", "title"),
            kit.label("Screen the studies of a systematic review, by hand or with AI.", "muted"),
            gap=2,
        )
        begin = Card(
            "",
            kit.field("Your name", self.name, "It is kept beside each decision that you make."),
            6,
            kit.row(
                new,
                kit.button("Open a review…", self.open_wanted.emit),
                kit.STRETCH,
                kit.button("Help", self.help_wanted.emit, "link"),
            ),
            kit.row(
                kit.label("New to srdesk?", "muted", wrap=False),
                kit.button("Try the demo", self.demo_wanted.emit, "link"),
                kit.button("See a finished demo", self.finished_demo_wanted.emit, "link"),
                kit.STRETCH,
            ),
        )
        privacy = kit.label(
            "A review is one file on this computer, saved as you go. "
            "Nothing is sent anywhere unless you ask for it.",
            "muted",
        )
        middle = kit.holder(
            kit.column(
                kit.STRETCH,
                kit.row(logo, (words, 1), gap=14),
                begin,
                self._recent_card,
                privacy,
                kit.STRETCH,
                gap=16,
            )
        )
        middle.setFixedWidth(self.fontMetrics().averageCharWidth() * 84)
        kit.row(kit.STRETCH, middle, kit.STRETCH, margin=20, on=self)

    def showEvent(self, event: QShowEvent) -> None:
        self.name.setText(settings.user_name())
        self.list_recent()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if len(dropped_paths(event)) == 1:
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        # Accepting a proposed move would let the file manager delete the review.
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        self.file_wanted.emit(dropped_paths(event)[0])

    def list_recent(self) -> None:
        self._recent.clear()
        for path in settings.recent_reviews():
            item = QListWidgetItem(f"{path.stem}   –   {path.parent}")
            item.setData(Qt.ItemDataRole.UserRole, str(path))
            self._recent.addItem(item)
        self._recent.setFixedHeight(self._recent.sizeHintForRow(0) * self._recent.count() + 6)
        self._recent_card.setVisible(self._recent.count() > 0)

    def _open_recent(self, item: QListWidgetItem) -> None:
        self.file_wanted.emit(Path(item.data(Qt.ItemDataRole.UserRole)))
