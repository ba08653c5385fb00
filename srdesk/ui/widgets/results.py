"""Showing a result: a statistic with its meaning, a 2 x 2 table, bars, and details to fold away."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPaintEvent
from PySide6.QtWidgets import QGridLayout, QSizePolicy, QWidget

from srdesk.engine.folders import resource
from srdesk.ui.theme import Tone, colours
from srdesk.ui.widgets import kit
from srdesk.ui.widgets.blocks import Card

_Align = Qt.AlignmentFlag

# What a statistic means, for someone who meets it for the first time.
EXPLANATIONS = {
    "Agreement": "The proportion of records on which both gave the same answer. Both can be wrong.",
    "Kappa": "Agreement beyond chance: 0 is chance, 1 is perfect. It is low if few are eligible.",
    "PABAK": "Like kappa, but it does not fall just because few records are eligible.",
    "Sensitivity": "The proportion of the eligible records that were kept.",
    "Specificity": "The proportion of the other records that were excluded.",
    "Lower limit": "With 95% confidence, the true value is at least this.",
}


class Statistic(Card):
    """A number, its name, and what it means. A name in EXPLANATIONS needs no explanation."""

    def __init__(self, name: str, explanation: str = "") -> None:
        self.value = kit.label("–", "figure", wrap=False)
        self.explanation = kit.label(explanation or EXPLANATIONS.get(name, ""), "muted")
        super().__init__("", self.value, kit.label(name, "strong"), self.explanation, kit.STRETCH)
        self.body.setSpacing(1)
        self.body.setContentsMargins(14, 10, 14, 10)
        self.setAccessibleName(name)

    def set(self, value: int | str, tone: Tone | None = None) -> None:
        self.value.setText(f"{value:,}" if isinstance(value, int) else value)
        kit.restyle(self.value, ink=tone or "")


class TwoByTwo(QWidget):
    """How often two judges said yes and no. The first has the rows, the second the columns."""

    def __init__(self, first: str = "A", second: str = "B") -> None:
        super().__init__()
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(4)
        self._headings = [kit.label(kind="muted") for _ in range(4)]
        self.cells = [kit.label("–", "figure", wrap=False) for _ in range(4)]
        for place in (0, 1):
            self._headings[place].setAlignment(_Align.AlignRight | _Align.AlignVCenter)
            self._headings[2 + place].setAlignment(_Align.AlignHCenter | _Align.AlignBottom)
            grid.addWidget(self._headings[place], 1 + place, 0)
            grid.addWidget(self._headings[2 + place], 0, 1 + place)
        for place, cell in enumerate(self.cells):
            cell.setAlignment(_Align.AlignCenter)
            cell.setMinimumSize(96, 48)
            grid.addWidget(cell, 1 + place // 2, 1 + place % 2)
        self.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Maximum)
        self.set_names(first, second)

    def set_names(self, first: str, second: str, yes: str = "advance", no: str = "exclude") -> None:
        names = [f"{who}: {answer}" for who in (first, second) for answer in (yes, no)]
        for heading, name in zip(self._headings, names, strict=True):
            heading.setText(name)
        for place, cell in enumerate(self.cells):
            cell.setAccessibleDescription(f"{names[place // 2]}, {names[2 + place % 2]}")

    def show_counts(self, both: int, only_first: int, only_second: int, neither: int) -> None:
        """Each counts the records to which those judges said yes."""
        for place, count in enumerate((both, only_first, only_second, neither)):
            self.cells[place].setText(f"{count:,}")
            agreed = place in (0, 3)
            kit.restyle(
                self.cells[place], tone="good" if agreed else "warning" if count else "neutral"
            )


class Bar(NamedTuple):
    name: str
    value: int
    total: int = 0  # with a total, the bar shows progress towards it
    tone: Tone = "info"

    @property
    def figure(self) -> str:
        return f"{self.value:,} of {self.total:,}" if self.total else f"{self.value:,}"


class Bars(QWidget):
    """One named bar per row. It takes no room while it has none."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.bars: Sequence[Bar] = ()
        self.setAccessibleName(name)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)

    def show_bars(self, bars: Sequence[Bar]) -> None:
        self.bars = bars
        said = "\n".join(f"{bar.name}: {bar.figure}" for bar in bars)
        self.setAccessibleDescription(said)
        self.setToolTip(kit.tip(said))
        self.updateGeometry()
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(200, len(self.bars) * (self.fontMetrics().height() + 14))

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, letters = colours(), self.fontMetrics()
        line, most = letters.height(), max((bar.value for bar in self.bars), default=0)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for place, bar in enumerate(self.bars):
                words = QRectF(0, place * (line + 14), self.width(), line)
                room = self.width() - letters.horizontalAdvance(bar.figure) - 10
                painter.setPen(QColor(theme.text))
                painter.drawText(
                    words, letters.elidedText(bar.name, Qt.TextElideMode.ElideRight, room)
                )
                painter.drawText(words, _Align.AlignRight, bar.figure)
                track = QRectF(0, words.bottom() + 2, self.width(), 6)
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(QColor(theme.border if bar.total else theme.hairline))
                painter.drawRoundedRect(track, 3, 3)
                if bar.value:
                    track.setWidth(max(6, track.width() * min(bar.value / (bar.total or most), 1)))
                    painter.setBrush(theme.ink(bar.tone))
                    painter.drawRoundedRect(track, 3, 3)


class Fold(QWidget):
    """A heading that shows or hides what is under it."""

    def __init__(self, title: str, *items: kit.Item, unfolded: bool = False) -> None:
        super().__init__()
        self.heading = kit.button(title, kind="fold")
        self.heading.setCheckable(True)
        self.body = kit.column(*items)
        self._content = kit.holder(self.body)
        kit.column(self.heading, self._content, gap=4, on=self)
        self.heading.toggled.connect(self.unfold)
        self.unfold(unfolded)

    def unfold(self, unfolded: bool = True) -> None:
        self.heading.setChecked(unfolded)
        arrow = resource("icons", "down.svg" if unfolded else "right.svg")
        self.heading.setIcon(QIcon(str(arrow)))
        self._content.setVisible(unfolded)
