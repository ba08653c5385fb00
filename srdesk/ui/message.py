"""The window's message. It floats, so that it moves no button."""

from PySide6.QtCore import QRect, Qt
from PySide6.QtWidgets import QWidget

from srdesk.ui.theme import Tone
from srdesk.ui.widgets import kit
from srdesk.ui.widgets.blocks import Notice

_PADDING = 8


class Message(Notice):
    """It keeps to the room that it is given. More shows the lines that do not fit there."""

    def __init__(self, window: QWidget, *actions: QWidget) -> None:
        self._rooms: tuple[QRect, ...] = ()
        self._whole = False
        self._more = kit.button("More", self._show_whole, "link")
        self._more.setAccessibleName("More of the message")
        super().__init__("", "info", self._more, *actions)
        self.setParent(window)
        self.setProperty("floats", True)
        self.body.setContentsMargins(10, 0, 4, 0)
        self.body.setSpacing(6)
        self.hide()

    def say(self, text: str, tone: Tone = "info") -> None:
        self._whole = False
        super().say(text, tone)

    def place(self, *rooms: QRect) -> None:
        """In the first room that holds all of it, or else in the largest."""
        self._rooms = rooms
        self.ensurePolished()
        self._more.hide()
        self._text.setMaximumHeight(self.window().height())
        fitting = (each for each in rooms if self.heightForWidth(each.width()) <= each.height())
        room = next(fitting, max(rooms, key=lambda each: each.width() * each.height()))
        height, line = self.heightForWidth(room.width()), self._text.fontMetrics().lineSpacing()
        cut = height > room.height() and not self._whole
        if cut:
            self._more.show()
            edges = 2 * self.frameWidth()
            lines = max(1, (room.height() - edges) // line)
            height = max(lines * line, self._more.sizeHint().height()) + edges
        else:
            height = max(height, min(height + _PADDING, room.height()))
        self._text.setMaximumHeight(lines * line if cut else height)
        self._text.setAlignment(Qt.AlignmentFlag.AlignTop if cut else Qt.AlignmentFlag.AlignVCenter)
        # At the foot of the room, where a heading's words are.
        top = max(room.top(), room.top() + room.height() - height)
        self.setGeometry(room.left(), top, room.width(), height)
        self.raise_()

    def _show_whole(self) -> None:
        self._whole = True
        self.place(*self._rooms)
