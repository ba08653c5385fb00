"""How far each reviewer has come: as bars, and over time."""

from collections import Counter
from collections.abc import Mapping
from datetime import date
from itertools import accumulate, cycle

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from srdesk.engine.model import Stage
from srdesk.engine.screening import Workload, read_workloads
from srdesk.ui.screens.base import Panel
from srdesk.ui.session import Session
from srdesk.ui.snapshot import Snapshot
from srdesk.ui.theme import Tone, colours
from srdesk.ui.widgets import kit
from srdesk.ui.widgets.results import Bar, Bars

_Align = Qt.AlignmentFlag
_TONES: tuple[Tone, ...] = ("info", "good", "warning", "bad", "neutral")
_MOST_IN_BRIEF = 5


class ProgressBars(Panel):
    """A bar for each reviewer. With no `stage`, in brief and of the one where the work now is."""

    def __init__(self, session: Session, stage: Stage | None = None) -> None:
        super().__init__(session)
        self._stage = stage
        self._heading, self.bars = kit.label(kind="strong"), Bars("Votes of each reviewer")
        kit.column(self._heading, self.bars, gap=6, on=self)
        self._heading.hide()

    def refresh(self, snapshot: Snapshot) -> None:
        reports = snapshot.full_text
        status = reports if reports.protocol and snapshot.screening.complete else snapshot.screening
        status = snapshot.status(self._stage) if self._stage else status
        self._heading.setText(f"{status.stage.noun.capitalize()} votes")
        self.session.read(self, lambda _: read_workloads(status), self._show)

    def _show(self, workloads: list[Workload]) -> None:
        if not self._stage and len(workloads) > _MOST_IN_BRIEF:
            rest = workloads[_MOST_IN_BRIEF - 1 :]
            voted, left = sum(each.voted for each in rest), sum(each.left for each in rest)
            workloads[_MOST_IN_BRIEF - 1 :] = [Workload(f"{len(rest)} others", voted, left)]
        bars = [
            Bar(each.name, each.voted, each.total, "info" if each.left else "good")
            for each in workloads
            if each.total
        ]
        self.bars.show_bars(bars)
        self._heading.setVisible(bool(bars) and not self._stage)


class Timeline(QWidget):
    """Each reviewer's votes, summed up day by day. It shows itself from the second day on."""

    def __init__(self) -> None:
        super().__init__()
        self.lines: dict[str, list[tuple[int, int]]] = {}  # day numbers, and the votes so far
        self.setAccessibleName("Votes over time")
        self.setMinimumHeight(170)
        self.hide()

    def show_days(self, votes: Mapping[str, Counter[str]]) -> None:
        self.lines = {}
        for name, by_day in votes.items():
            days = sorted(by_day)
            numbers = (date.fromisoformat(day).toordinal() for day in days)
            self.lines[name] = [*zip(numbers, accumulate(by_day[d] for d in days), strict=True)]
        self.setAccessibleDescription(
            "; ".join(f"{name} last voted on {max(days)}" for name, days in votes.items())
        )
        self.setVisible(len({day for days in votes.values() for day in days}) > 1)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        points = [point for line in self.lines.values() for point in line]
        if not points:
            return
        theme, letters = colours(), self.fontMetrics()
        start, end = min(points)[0] - 1, max(points)[0]
        top, height = max(votes for _, votes in points), letters.height()
        left = letters.horizontalAdvance(f"{top:,}") + 10
        names = min(max(map(letters.horizontalAdvance, self.lines)), self.width() // 4) + 10
        area = QRectF(self.rect()).adjusted(left, height / 2, -names, -height - 6)

        def at(day: int, votes: int) -> QPointF:
            across, up = (day - start) / (end - start), votes / top
            return QPointF(area.left() + across * area.width(), area.bottom() - up * area.height())

        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QColor(theme.outline))
            painter.drawPolyline([area.topLeft(), area.bottomLeft(), area.bottomRight()])
            painter.setPen(QColor(theme.muted))
            painter.drawText(QRectF(0, 0, left - 6, height), _Align.AlignRight, f"{top:,}")
            below = QRectF(area.left(), area.bottom() + 4, area.width() + names, height)
            painter.drawText(below, f"{date.fromordinal(start + 1)} to {date.fromordinal(end)}")
            free = 0.0  # names stand at the ends of their lines, never on top of each other
            ranked = sorted(
                zip(self.lines.items(), cycle(_TONES)), key=lambda each: -each[0][1][-1][1]
            )
            for (name, line), tone in ranked:
                path, so_far = [], 0
                for day, votes in line:
                    path += [at(day - 1, so_far), at(day, votes)]
                    so_far = votes
                painter.setPen(QPen(theme.ink(tone), 2))
                painter.drawPolyline([*path, at(end, so_far)])
                y = max(free, at(end, so_far).y() - height / 2)
                short = letters.elidedText(name, Qt.TextElideMode.ElideRight, names - 6)
                painter.drawText(QRectF(area.right() + 6, y, names, height), short)
                free = y + height
