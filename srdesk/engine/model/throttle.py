"""How many calls may be out, and how long to wait: it widens on success and narrows on failure."""

import random
import time

FIRST_WAIT = 0.5
_LONGEST_WAIT = 60
_MOST_FAILURES = 12  # in a row, which is about six minutes of waiting
_MOST_FAILURES_TO_CONNECT = 3  # before any call has worked, when waiting is unlikely to help


class Throttle:
    def __init__(self, most: int, failures_at_first: int = _MOST_FAILURES) -> None:
        """`failures_at_first` in a row are enough while no call has worked."""
        self._most, self._failures_at_first = most, failures_at_first
        self._width = float(most)
        self._failures = 0
        self._worked = False
        self._failed_at = self._resume_at = -1.0

    @property
    def width(self) -> int:
        return int(self._width)

    @property
    def seconds_to_wait(self) -> float:
        return max(0, self._resume_at - time.monotonic())

    def succeeded(self) -> None:
        self._failures, self._worked = 0, True
        self._width = min(self._most, self._width + 1 / self._width)

    def failed(self, sent_at: float, asked_wait: float = 0, *, connected: bool = True) -> bool:
        """Whether to try again. Calls that were out together count as one failure."""
        now = time.monotonic()
        if sent_at >= self._failed_at:
            self._failures += 1
            self._failed_at, self._width = now, max(1, self._width / 2)
        backoff = min(FIRST_WAIT * 2 ** (self._failures - 1), _LONGEST_WAIT)
        wait = max(asked_wait, backoff * random.uniform(0.75, 1))
        self._resume_at = max(self._resume_at, now + wait)
        at_first = self._failures_at_first if connected else _MOST_FAILURES_TO_CONNECT
        return self._failures < (_MOST_FAILURES if self._worked else at_first)
