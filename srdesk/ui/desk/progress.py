"""How many records of a desk's list are decided, and how long the rest will take."""

import time
from collections import deque
from collections.abc import Callable, Sequence
from statistics import fmean

from PySide6.QtWidgets import QSizePolicy, QWidget

from srdesk.engine.model import Ledger
from srdesk.ui.session import Session
from srdesk.ui.widgets import kit
from srdesk.ui.widgets.blocks import progress_bar

_BREAK_SECONDS = 180
_ENOUGH = 4


class DeskProgress(QWidget):
    def __init__(self, session: Session, waits: Callable[[Ledger, int], bool]) -> None:
        super().__init__()
        self.left = 0
        self._session, self._waits = session, waits
        self._total = 0
        self._latest = 0  # the newest version of the ledger that the desk has seen
        self._counted_at = 0  # the version for which `left` is right
        self._seconds: deque[float] = deque(maxlen=50)
        self._voted_at: float | None = None
        self._count, self._bar = kit.label(wrap=False), progress_bar("Records decided")
        self._bar.setFixedWidth(110)
        self._speed = kit.label(kind="muted", wrap=False)
        self._speed.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        kit.row(self._bar, self._count, (self._speed, 1), gap=6, on=self)

    def count(self, ledger: Ledger, records: Sequence[int], *, new_list: bool = False) -> None:
        self._latest = ledger.version
        if new_list or len(records) != self._total:
            self._counted_at, self._total = 0, len(records)
        if self._counted_at == ledger.version:
            return

        def counted(left: int) -> None:
            if ledger.version == self._latest or not self._counted_at:
                self.left, self._counted_at = left, ledger.version
                self._show()

        waits, listed = self._waits, list(records)
        self._session.read(self, lambda _: sum(waits(ledger, each) for each in listed), counted)

    def voted(self, before: int, after: int, decided: int) -> None:
        """A vote took the ledger between these versions. This spares a count for each key."""
        now = time.monotonic()
        if self._voted_at is not None and 0 < now - self._voted_at < _BREAK_SECONDS:
            self._seconds.append(now - self._voted_at)
        self._voted_at, self._latest = now, max(self._latest, after)
        if self._counted_at <= before:
            self.left = max(0, self.left - decided)
        if self._counted_at == before:
            self._counted_at = after
        self._show()

    def _show(self) -> None:
        if not self._counted_at:
            return
        self._bar.setRange(0, max(self._total, 1))
        self._bar.setValue(self._total - self.left)
        self._count.setText(f"{self._total - self.left:,} of {self._total:,} decided")
        self._speed.setText(self._pace())

    def _pace(self) -> str:
        if len(self._seconds) < _ENOUGH or not self.left:
            return ""
        each = fmean(self._seconds)
        hours, minutes = divmod(max(1, round(self.left * each / 60)), 60)
        time_left = f"{hours} h {minutes} min" if hours else f"{minutes} min"
        return f"{max(1, round(each))} s a record, about {time_left} left"
