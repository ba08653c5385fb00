"""How long work reports on itself and learns that it should stop."""

import threading
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from srdesk.engine.errors import Cancelled

T = TypeVar("T")


class Progress:
    def __init__(self, listener: Callable[[str, int, int], None] | None = None) -> None:
        self._listener = listener
        self.stop_requested = threading.Event()

    def tell(self, step: str, done: int = 0, total: int = 0) -> None:
        """Report without stopping. A total of 0 means that it is not known."""
        if self._listener:
            self._listener(step, done, total)

    def checkpoint(self, step: str, done: int = 0, total: int = 0) -> None:
        """Report from a place where the work can be abandoned."""
        if self.stop_requested.is_set():
            raise Cancelled
        self.tell(step, done, total)

    def over(self, step: str, items: Iterable[T], total: int, every: int = 500) -> Iterator[T]:
        """The items, with a checkpoint among them now and then."""
        for done, item in enumerate(items):
            if done % every == 0:
                self.checkpoint(step, done, total)
            yield item
