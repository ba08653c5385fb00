"""The PRISMA figure in the window, where each count opens its records."""

from PySide6.QtCore import QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen, QResizeEvent
from PySide6.QtWidgets import QAbstractButton, QSizePolicy, QWidget

from srdesk.engine.reports import Drawing, Spot
from srdesk.ui.screens.export.painting import paint
from srdesk.ui.theme import LIGHT

# Below the one, the text is too small to read, and the figure scrolls instead.
_SMALLEST, _LARGEST = 0.6, 1.3
_HOVER_OPACITY = 30


class _Count(QAbstractButton):
    """Lies over a count, and shows only while it is pointed at or has the focus."""

    def __init__(self, parent: QWidget, spot: Spot) -> None:
        super().__init__(parent)
        self.spot = spot
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setToolTip("List these records")

    def paintEvent(self, event: QPaintEvent) -> None:
        # The figure is on white paper in either theme.
        tint = QColor(LIGHT.accent)
        tint.setAlpha(_HOVER_OPACITY)
        with QPainter(self) as painter:
            if self.underMouse():
                painter.fillRect(self.rect(), tint)
            if self.hasFocus():
                painter.setPen(QPen(QColor(LIGHT.focus), 2))
                painter.drawRect(self.rect().adjusted(1, 1, -1, -1))


class FigureView(QWidget):
    chosen = Signal(str, object)  # a name, and its records
    clicked = Signal()  # beside the counts

    def __init__(self, *, clickable: bool = True, fits_width: bool = False) -> None:
        """With `fits_width` it is large and scrolls. Without, it shrinks to be seen whole."""
        super().__init__()
        self._clickable = clickable
        self.setAccessibleName("PRISMA flow diagram")
        self.drawing: Drawing | None = None
        self._counts: list[_Count] = []
        policy = QSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        policy.setHeightForWidth(fits_width)
        self.setSizePolicy(policy)

    def heightForWidth(self, width: int) -> int:
        drawing = self.drawing
        return round(drawing.height * min(_LARGEST, width / drawing.width)) if drawing else 0

    def show_drawing(self, drawing: Drawing) -> None:
        """The buttons are kept, so that the focus stays put during a run."""
        self.drawing = drawing
        spots = [spot for spot in drawing.spots if spot.line.records and self._clickable]
        while len(self._counts) < len(spots):
            count = _Count(self, spots[len(self._counts)])
            count.clicked.connect(lambda _=False, count=count: self._choose(count.spot))
            self._counts.append(count)
        for count, spot in zip(self._counts, spots, strict=False):
            count.spot = spot
            count.setAccessibleName(f"{spot.name}: {spot.line.number:,}")
        for place, count in enumerate(self._counts):
            count.setVisible(place < len(spots))
        self.setMinimumSize(QSize(round(drawing.width), round(drawing.height)) * _SMALLEST)
        self._place_counts()
        self.updateGeometry()
        self.update()

    def _choose(self, spot: Spot) -> None:
        self.chosen.emit(spot.name, spot.line.records)

    def _frame(self, drawing: Drawing) -> tuple[float, float]:
        """Where the figure starts, and its scale."""
        scale = min(_LARGEST, self.width() / drawing.width, self.height() / drawing.height)
        return (self.width() - drawing.width * scale) / 2, scale

    def _place_counts(self) -> None:
        if self.drawing:
            left, scale = self._frame(self.drawing)
            for count in self._counts:
                area = QRectF(*(side * scale for side in count.spot.area))
                count.setGeometry(area.translated(left, 0).toRect())

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.clicked.emit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._place_counts()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(LIGHT.surface))
            if self.drawing:
                left, scale = self._frame(self.drawing)
                painter.translate(left, 0)
                painter.scale(scale, scale)
                paint(painter, self.drawing)
