"""The list of steps, each with its state."""

from PySide6.QtCore import QPointF, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QPen
from PySide6.QtWidgets import (
    QListWidget,
    QListWidgetItem,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
)

from srdesk.ui.snapshot import Snapshot
from srdesk.ui.step_states import State
from srdesk.ui.steps import STEPS
from srdesk.ui.theme import colours
from srdesk.ui.widgets.table import Index


class StepList(QListWidget):
    def __init__(self) -> None:
        super().__init__()
        self.states = [State("none")] * len(STEPS)
        self.setAccessibleName("Steps of the review")
        self.setItemDelegate(_StepPainter(self))
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        for step in STEPS:
            self.addItem(QListWidgetItem(step.title))

    def refresh(self, snapshot: Snapshot) -> None:
        self.states = [step.state(snapshot) for step in STEPS]
        for place, (step, state) in enumerate(zip(STEPS, self.states, strict=True)):
            spoken = (step.title, "" if state.mark == "none" else state.mark, state.note)
            self.item(place).setData(
                Qt.ItemDataRole.AccessibleTextRole, ", ".join(filter(None, spoken))
            )
        self.viewport().update()


class _StepPainter(QStyledItemDelegate):
    def __init__(self, steps: StepList) -> None:
        super().__init__(steps)
        self._steps = steps

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(100, self._steps.fontMetrics().height() * 2 + 16)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        theme, state = colours(), self._steps.states[index.row()]
        area = option.rect.adjusted(1, 1, -1, -1)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if option.state & QStyle.StateFlag.State_Selected:
            painter.setPen(QColor(theme.outline if self._steps.hasFocus() else theme.border))
            painter.setBrush(QColor(theme.surface))
            painter.drawRoundedRect(QRectF(area), 7, 7)

        font = QFont(option.font)
        font.setWeight(QFont.Weight.DemiBold)
        painter.setFont(font)
        painter.setPen(QColor(theme.muted if state.mark == "locked" else theme.text))
        words = area.adjusted(36, 6, -4, -6)
        place = Qt.AlignmentFlag.AlignTop if state.note else Qt.AlignmentFlag.AlignVCenter
        painter.drawText(words, place, index.data())
        font.setWeight(QFont.Weight.Normal)
        font.setPointSizeF(font.pointSizeF() * 0.9)
        painter.setFont(font)
        painter.setPen(QColor(theme.muted))
        note = painter.fontMetrics().elidedText(
            state.note, Qt.TextElideMode.ElideRight, words.width()
        )
        painter.drawText(words, Qt.AlignmentFlag.AlignBottom, note)
        _draw_mark(painter, area, state)
        painter.restore()


def _draw_mark(painter: QPainter, area: QRect, state: State) -> None:
    theme = colours()
    painter.translate(area.left() + 19, area.center().y() + 1)
    painter.setBrush(Qt.BrushStyle.NoBrush)
    ink = {"done": theme.good, "to do": theme.info}.get(state.mark, theme.disabled)
    painter.setPen(QPen(QColor(ink), 1.7, c=Qt.PenCapStyle.RoundCap))
    if state.mark in ("done", "to do"):
        painter.drawEllipse(QPointF(), 7.5, 7.5)
    if state.mark == "done":
        painter.drawPolyline([QPointF(-3.4, 0.2), QPointF(-1, 2.7), QPointF(3.5, -2.5)])
    elif state.mark == "locked":
        painter.drawRoundedRect(QRectF(-5.5, -1.5, 11, 8), 1.5, 1.5)
        painter.drawArc(QRectF(-3.5, -7, 7, 10), 0, 180 * 16)
    elif state.mark == "none":
        painter.setBrush(QColor(ink))
        painter.drawEllipse(QPointF(), 1.6, 1.6)
