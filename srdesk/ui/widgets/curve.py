"""Records found against records read, beside what chance would give."""

from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from srdesk.ui.theme import colours

_Align = Qt.AlignmentFlag


class Curve(QWidget):
    def __init__(self, across: str, up: str) -> None:
        super().__init__()
        self._across, self._up = across, up
        self._finds: Sequence[int] = ()
        self._read = self._total = self._most = 0
        self.setMinimumSize(260, 170)
        self.setAccessibleName(f"{up} against {across}")

    def show_finds(self, places: Sequence[int], read: int, total: int, most: int = 0) -> None:
        """`places` count from 1. `most` is the number that there is to find, if that is known."""
        self._finds, self._read, self._total, self._most = places, read, total, most
        self.setAccessibleDescription(f"{len(places):,} found in {read:,} of {total:,} records")
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, line = colours(), self.fontMetrics().height()
        top = max(self._most, len(self._finds), 1)
        # Early in a long search, the whole of it would press the line against the axis.
        end = min(self._total, max(2 * self._read, 20))
        left = self.fontMetrics().horizontalAdvance(f"{top:,}") + 12
        area = QRectF(self.rect()).adjusted(left, 1.8 * line, -8, -line - 8)

        def at(read: float, found: float) -> QPointF:
            x, y = read / max(end, 1), found / top
            return QPointF(area.left() + x * area.width(), area.bottom() - y * area.height())

        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QColor(theme.outline))
            painter.drawPolyline([area.topLeft(), area.bottomLeft(), area.bottomRight()])
            if self._most:
                painter.setPen(QPen(QColor(theme.outline), 1, Qt.PenStyle.DashLine))
                painter.drawLine(area.bottomLeft(), area.topRight())
            painter.setPen(QColor(theme.muted))
            below = QRectF(area.left(), area.bottom() + 4, area.width(), line)
            for side, text in ((_Align.AlignLeft, "0"), (_Align.AlignHCenter, self._across)):
                painter.drawText(below, side, text)
            of_all = f" of {self._total:,}" * (end < self._total)
            painter.drawText(below, _Align.AlignRight, f"{end:,}{of_all}")
            chance = " (dashed: in random order)" if self._most else ""
            painter.drawText(QRectF(0, 0, self.width(), line), _Align.AlignLeft, self._up + chance)
            painter.drawText(
                QRectF(0, area.top() - line / 2, left - 6, line), _Align.AlignRight, f"{top:,}"
            )
            steps = [at(place, n + up) for n, place in enumerate(self._finds) for up in (0, 1)]
            painter.setPen(QPen(theme.ink("info"), 2))
            painter.drawPolyline([at(0, 0), *steps, at(self._read, len(self._finds))])
