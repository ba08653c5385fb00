"""A person's way through a list of records."""

from collections.abc import Callable, Iterable, Sequence
from itertools import chain, filterfalse, islice


class Queue:
    def __init__(self) -> None:
        self.records: list[int] = []
        self.place = 0  # just past the end once there is nothing left to show

    @property
    def current(self) -> int | None:
        return self.records[self.place] if self.place < len(self.records) else None

    def replace(self, records: Sequence[int], keep: Callable[[int], bool]) -> None:
        """What lies behind stays in the order seen, so that going back works as expected.

        Of those, a record that is no longer listed stays only if `keep` says so.
        """
        listed, current = set(records), self.current
        behind = [each for each in self.records[: self.place] if each in listed or keep(each)]
        self.place = len(behind)
        if current is not None and (current in listed or keep(current)):
            behind.append(current)
        seen = set(behind)
        self.records = behind + [each for each in records if each not in seen]

    def bring_forward(self, records: Iterable[int], most: int) -> None:
        """The first of these that lie ahead come next. Nothing up to the current one moves."""
        ahead = self.records[self.place + 1 :]
        if first := [*islice(filter(set(ahead).__contains__, records), most)]:
            self.records[self.place + 1 :] = [*first, *filterfalse(set(first).__contains__, ahead)]

    def after_vote(self, is_open: Callable[[int], bool], was_open: bool) -> int:
        """Someone who reads through a finished list goes on to the next in it."""
        place = self.next_open(is_open)
        return place if was_open or place < len(self.records) else self.place + 1

    def next_open(self, is_open: Callable[[int], bool], *, skip_current: bool = True) -> int:
        """The place of the next record to decide. Skipped ones come round again."""
        start, end = self.place + skip_current, len(self.records)
        places = chain(range(start, end), range(min(self.place, end)))
        return next((place for place in places if is_open(self.records[place])), end)
