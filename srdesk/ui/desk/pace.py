"""How fast a person is deciding."""

from collections import deque
from statistics import mean

_BREAK_SECONDS = 180
_ENOUGH = 4


class Pace:
    def __init__(self) -> None:
        self._seconds: deque[float] = deque(maxlen=50)
        self._last: float | None = None

    def note_decision(self, now: float) -> None:
        if self._last is not None and 0 < now - self._last < _BREAK_SECONDS:
            self._seconds.append(now - self._last)
        self._last = now

    def describe(self, left: int) -> str:
        if len(self._seconds) < _ENOUGH or not left:
            return ""
        each = mean(self._seconds)
        hours, minutes = divmod(max(1, round(left * each / 60)), 60)
        time_left = f"{hours} h {minutes} min" if hours else f"{minutes} min"
        return f"{max(1, round(each))} s a record, about {time_left} left"
