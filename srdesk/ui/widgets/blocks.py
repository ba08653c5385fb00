"""The larger pieces that screens are built from."""

from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QDragEnterEvent, QDragLeaveEvent, QDropEvent
from PySide6.QtWidgets import QFrame, QLabel, QProgressBar, QSizePolicy, QWidget

from srdesk.ui.tasks import Task
from srdesk.ui.theme import Tone
from srdesk.ui.widgets.kit import STRETCH, Item, button, column, label, restyle, row

# So that colour is never the only signal.
MARKS: dict[Tone, str] = {"neutral": "•", "info": "i", "good": "✓", "warning": "!", "bad": "✕"}


class Card(QFrame):
    def __init__(self, title: str = "", *items: Item) -> None:
        super().__init__()
        self.setProperty("kind", "card")
        self.heading = label(title, "heading")
        self.body = column(self.heading, *items, gap=8, margin=14, on=self)
        self.heading.setVisible(bool(title))


class Notice(QFrame):
    """A sentence that stands out, with optional buttons. It is hidden while it has no text."""

    def __init__(self, text: str = "", tone: Tone = "info", *actions: QWidget) -> None:
        super().__init__()
        self.setProperty("kind", "notice")
        self._mark, self._text = label(kind="strong", wrap=False), label()
        self._text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.body = row(self._mark, (self._text, 1), *actions, gap=10, on=self)
        self.body.setContentsMargins(12, 8, 8, 8)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        self.say(text, tone)

    def text(self) -> str:
        return self._text.text()

    def say(self, text: str, tone: Tone = "info") -> None:
        self._text.setText(text)
        self._mark.setText(MARKS[tone])
        restyle(self, tone=tone)
        restyle(self._mark, ink=tone)
        # Showing a widget that has no parent yet would open it as a window.
        if self.parentWidget() or not text:
            self.setVisible(bool(text))


class Badge(QLabel):
    def __init__(self, text: str = "", tone: Tone = "neutral") -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setProperty("kind", "badge")
        self.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Fixed)
        self.say(text, tone)

    def say(self, text: str, tone: Tone = "neutral") -> None:
        self.setText(text)
        restyle(self, tone=tone if text else "", ink=tone)


class Figure(Card):
    """A number above what it counts."""

    def __init__(self, name: str, value: str = "–") -> None:
        self.value, self.name = label(value, "figure", wrap=False), label(name, "muted")
        super().__init__("", self.value, self.name, STRETCH)
        self.body.setSpacing(0)
        self.body.setContentsMargins(14, 10, 14, 10)

    def set(self, value: int | str) -> None:
        self.value.setText(f"{value:,}" if isinstance(value, int) else value)


class EmptyState(QWidget):
    """Stands where there is nothing yet, and says what to do."""

    def __init__(self, title: str = "", text: str = "", *actions: QWidget) -> None:
        super().__init__()
        self.title, self.text = label(title, "heading"), label(text, "muted")
        for each in (self.title, self.text):
            each.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._actions = row(STRETCH, *actions, STRETCH)
        middle = column(STRETCH, self.title, self.text, 4, self._actions, STRETCH)
        row(STRETCH, (middle, 3), STRETCH, on=self)

    def add_action(self, action: QWidget) -> None:
        self._actions.insertWidget(self._actions.count() - 1, action)

    def say(self, title: str, text: str) -> None:
        self.title.setText(title)
        self.text.setText(text)


def progress_bar(name: str) -> QProgressBar:
    made = QProgressBar()
    made.setAccessibleName(name)
    made.setTextVisible(False)
    return made


class TaskBar(QWidget):
    """Shows a task's progress with a way to stop it, and hides when the task ends."""

    def __init__(self, stop_text: str = "Cancel") -> None:
        super().__init__()
        self.task: Task | None = None
        self._step, self._bar = label(kind="muted"), progress_bar("Progress")
        self.stop_button = button(stop_text, self._stop)
        row((column(self._step, self._bar, gap=4), 1), self.stop_button, gap=14, on=self)
        self.hide()

    def follow(self, task: Task, step: str = "Working…") -> None:
        self.task = task
        task.progressed.connect(self._progressed)
        task.ended.connect(self._ended)
        self.stop_button.setEnabled(True)
        self._progressed(step, 0, 0)
        self.show()

    def _progressed(self, step: str, done: int, total: int) -> None:
        if not (self.task and self.task.progress.stop_requested.is_set()):
            self._step.setText(f"{step}: {done:,} of {total:,}" if total else step)
        self._bar.setRange(0, total if done else 0)  # an empty bar would look idle
        self._bar.setValue(done)

    def _stop(self) -> None:
        if self.task:
            self.task.cancel()
            self._step.setText("Stopping…")
        self.stop_button.setEnabled(False)

    def _ended(self) -> None:
        if self.task and not self.task.running:
            self.task = None
            self.hide()


class DropZone(QFrame):
    dropped = Signal(list)  # of Path

    def __init__(self, title: str, text: str, *actions: QWidget) -> None:
        super().__init__()
        self.setProperty("kind", "drop")
        self.setAcceptDrops(True)
        self.words = EmptyState(title, text, *actions)
        column(self.words, margin=10, on=self)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if dropped_paths(event):
            event.acceptProposedAction()
            restyle(self, tone="info")

    def dragLeaveEvent(self, event: QDragLeaveEvent) -> None:
        restyle(self, tone="")

    def dropEvent(self, event: QDropEvent) -> None:
        restyle(self, tone="")
        # Accepting a proposed move would let the file manager delete the originals.
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        self.dropped.emit(dropped_paths(event))


def dropped_paths(event: QDropEvent) -> list[Path]:
    return [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
