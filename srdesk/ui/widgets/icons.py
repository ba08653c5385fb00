"""Icons from the Lucide set, in any colour. Its licence is beside them."""

from functools import cache

from PySide6.QtCore import QSize
from PySide6.QtGui import QColor, QIcon, QPainter
from PySide6.QtWidgets import QPushButton

from srdesk.engine.folders import resource

_GREY = "#7b8794"  # it can be seen on light and on dark
_SIZE = QSize(18, 18)


@cache
def icon(name: str, colour: str = _GREY) -> QIcon:
    drawing, tinted = QIcon(str(resource("icons", "lucide", f"{name}.svg"))), QIcon()
    for scale in (1, 2, 3):
        picture = drawing.pixmap(_SIZE, scale)
        with QPainter(picture) as painter:
            painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceIn)
            painter.fillRect(picture.rect(), QColor(colour))
        tinted.addPixmap(picture)
    return tinted


def with_icon(button: QPushButton, name: str, spoken: str = "") -> QPushButton:
    """A button without text needs `spoken`, which is also its tip."""
    button.setIcon(icon(name))
    button.setIconSize(_SIZE if spoken else QSize(24, 16))  # wider, to leave a gap before the text
    if spoken:
        button.setAccessibleName(spoken)
        button.setToolTip(spoken)
    return button
