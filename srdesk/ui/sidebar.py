"""The sidebar: the steps, each with its state, and the way on."""

from itertools import chain
from textwrap import shorten

from PySide6.QtCore import QPointF, QRect, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QFont, QPainter
from PySide6.QtWidgets import (
    QBoxLayout,
    QFrame,
    QListWidget,
    QListWidgetItem,
    QSizePolicy,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
)

from srdesk.ui.session import Session
from srdesk.ui.snapshot import Snapshot
from srdesk.ui.step_states import State
from srdesk.ui.steps import STEPS, next_step
from srdesk.ui.theme import colours
from srdesk.ui.widgets import kit
from srdesk.ui.widgets.icons import icon, with_icon
from srdesk.ui.widgets.table import Index

_APART = 14  # pixels above Records, which is no step of the path
_LONGEST_ADVICE = 110
_NARROW = 56
_TITLE_LINES = 4


class Sidebar(QFrame):
    used = Signal()  # the person went to another step

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._due = ""
        self.setProperty("kind", "sidebar")
        self._wide = self.fontMetrics().horizontalAdvance("Next: Conflicts and checks") + 66
        self._narrow, self._title = False, ""
        self.setFixedWidth(self._wide)
        self.steps = StepList()
        self._name = kit.label(kind="strong")
        self._name.setContentsMargins(10, 4, 0, 4)
        self._name.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        buttons = (
            with_icon(
                kit.button("", session.settings_wanted.emit, "link"), "settings", "Review settings"
            ),
            with_icon(
                kit.button("", session.help_wanted.emit, "link"), "circle-question-mark", "Help"
            ),
        )
        self._buttons = kit.row(*buttons, gap=0)
        heading = kit.row((self._name, 1), self._buttons, gap=0)
        self._advice = kit.label(kind="muted")
        self._advice.setContentsMargins(4, 0, 4, 0)
        self._go = kit.button("", self._go_on)
        self._way_on = kit.holder(kit.column(self._advice, self._go, gap=6))
        kit.column(heading, (self.steps, 1), self._way_on, margin=8, on=self)
        buttons[0].setHidden(bool(session.snapshot.ledger.packet))
        self.steps.currentRowChanged.connect(self._show_way_on)
        self.steps.clicked.connect(self.used)

    def _go_on(self) -> None:
        self.used.emit()
        self._session.go(self._due)

    def refresh(self) -> None:
        self.steps.refresh(self._session.snapshot)
        self._show_title()
        self._show_way_on()

    def set_narrow(self, narrow: bool) -> None:
        """Narrow, it shows the steps' icons alone, and names each in a tip."""
        if narrow != self._narrow:
            self._narrow = self.steps.icons_only = narrow
            ways = QBoxLayout.Direction
            self._buttons.setDirection(ways.TopToBottom if narrow else ways.LeftToRight)
            self._name.setVisible(not narrow)
            self.setFixedWidth(_NARROW if narrow else self._wide)
            self._show_way_on()

    def _show_title(self) -> None:
        if (title := self._session.title) == self._title:
            return
        self._title = title
        self._name.ensurePolished()
        metrics, room = self._name.fontMetrics(), QRect(0, 0, self._wide - 96, 0)

        def fits(text: str) -> bool:
            needed = metrics.boundingRect(room, Qt.TextFlag.TextWordWrap, text)
            high = metrics.lineSpacing() * (_TITLE_LINES + 0.5)
            return needed.width() <= room.width() and needed.height() < high

        shorter = (f"{title[:end].rstrip()}…" for end in range(min(len(title), 120), 0, -1))
        self._name.setText(next(filter(fits, chain([title], shorter)), "…"))
        self._name.setToolTip(kit.tip(f"{title}\n{self._session.path}"))

    def _show_way_on(self) -> None:
        due, here = next_step(self._session.snapshot), STEPS[self.steps.currentRow()]
        # Overview says it itself.
        elsewhere = bool(due and here.key not in (due[0].key, "overview"))
        self._way_on.setVisible(elsewhere and not self._narrow)
        if due:
            step, state = due
            self._due = step.key
            self._advice.setText(_shortened(state.advice))
            self._go.setText(f"Next: {step.title}")
            # The later steps end on a main button of their own.
            done = self.steps.states[self.steps.currentRow()].mark == "done"
            finished = done and here.key in ("import", "protocol")
            kit.restyle(self._go, kind="primary" if finished else "plain")


def _shortened(advice: str) -> str:
    """Its first sentence, if the whole would not fit."""
    first = "".join(advice.partition(". ")[:2])
    return (
        advice
        if len(advice) <= _LONGEST_ADVICE
        else shorten(first, _LONGEST_ADVICE, placeholder="…")
    )


class StepList(QListWidget):
    def __init__(self) -> None:
        super().__init__()
        self.states = [State("none")] * len(STEPS)
        self.icons_only = False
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
            self.item(place).setToolTip(kit.tip(": ".join(filter(None, (step.title, state.note)))))
            self.setRowHidden(place, state.mark == "absent")
        self.viewport().update()


class _StepPainter(QStyledItemDelegate):
    def __init__(self, steps: StepList) -> None:
        super().__init__(steps)
        self._steps = steps

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(30, self._steps.fontMetrics().height() * 2 + 16 + _gap_above(index))

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        theme, state = colours(), self._steps.states[index.row()]
        selected = option.state & QStyle.StateFlag.State_Selected
        area = option.rect.adjusted(1, 1 + _gap_above(index), -1, -1)
        painter.save()
        if _gap_above(index):
            line = option.rect.top() + _APART // 2
            painter.setPen(QColor(theme.border))
            painter.drawLine(area.left() + 8, line, area.right() - 8, line)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if selected:
            painter.setPen(QColor(theme.outline if self._steps.hasFocus() else theme.border))
            painter.setBrush(QColor(theme.current_step))
            painter.drawRoundedRect(QRectF(area), 7, 7)

        locked = state.mark == "locked"
        ink = theme.info if selected else theme.disabled if locked else theme.muted
        icon(STEPS[index.row()].icon, ink).paint(
            painter, QRect(area.left() + 9, area.center().y() - 8, 18, 18)
        )
        if self._steps.icons_only:
            painter.restore()
            return
        font = QFont(option.font)
        font.setWeight(QFont.Weight.Normal if locked else QFont.Weight.DemiBold)
        painter.setFont(font)
        painter.setPen(QColor(theme.muted if locked else theme.text))
        words = area.adjusted(36, 6, -4, -6)
        place = Qt.AlignmentFlag.AlignTop if state.note else Qt.AlignmentFlag.AlignVCenter
        painter.drawText(words, place, index.data())
        font.setWeight(QFont.Weight.Normal)
        font.setPointSizeF(font.pointSizeF() * 0.9)
        painter.setFont(font)
        painter.setPen(QColor(theme.muted))
        room = words.width() - 18 * (state.mark in ("done", "to do"))
        note = painter.fontMetrics().elidedText(state.note, Qt.TextElideMode.ElideRight, room)
        painter.drawText(words, Qt.AlignmentFlag.AlignBottom, note)
        mark = QRect(area.right() - 19, words.bottom() - 13, 14, 14)
        if state.mark == "done":
            icon("circle-check", theme.good).paint(painter, mark)
        elif state.mark == "to do":
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(theme.info))
            painter.drawEllipse(QPointF(mark.center()) + QPointF(1, 1), 3.5, 3.5)
        painter.restore()


def _gap_above(index: Index) -> int:
    return _APART * (STEPS[index.row()].key == "records")
