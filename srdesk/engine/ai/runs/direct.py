"""Calls that are answered at once. Threads only wait on the network; this one does the rest."""

import math
import threading
import time
from collections import Counter, deque
from collections.abc import Callable, Iterable, Mapping
from queue import Empty, SimpleQueue
from typing import NamedTuple

from srdesk.engine.ai.providers.routes import Route
from srdesk.engine.ai.runs.requests import RecordGroup
from srdesk.engine.ai.runs.run_state import Priced, Run
from srdesk.engine.model import WAIT_AFTER, Call, Reply, Request, Throttle

Ask = Callable[[Request], Reply]
_LOOK_UP_EVERY = 0.1  # seconds, to notice a pause
_CHECK_GATES_EVERY = 20  # seconds: a changed pilot label shuts the gate


class _Arrival(NamedTuple):
    priced: Priced
    call: Call
    sent_at: float
    reply: Reply | Exception


class DirectCalls:
    def __init__(
        self, run: Run, ask: Mapping[Route, Ask], concurrency: int, abandon: threading.Event
    ) -> None:
        self._run, self._ask, self._abandon = run, ask, abandon
        self._throttle = Throttle(concurrency)
        self._arrivals: SimpleQueue[_Arrival] = SimpleQueue()
        self._queue: deque[RecordGroup] = deque()
        self._out: Counter[str] = Counter()
        self._warm: set[str] = set()  # roles whose fixed part is in the provider's cache
        self._gates_checked = time.monotonic()
        self._bug: Exception | None = None

    def work_through(self, groups: Iterable[RecordGroup]) -> None:
        """After a stop, the calls that are out are still waited for: they are paid for."""
        self._queue.extend(groups)
        run = self._run
        while (self._out.total() or (self._queue and not run.stop)) and not self._abandon.is_set():
            self._send_what_fits()
            run.tell(self._step())
            try:
                self._receive(self._arrivals.get(timeout=_LOOK_UP_EVERY))
            except Empty:
                continue
        if self._abandon.is_set():
            run.halt("paused")
        if self._bug:
            raise self._bug

    def _step(self) -> str:
        if self._run.stop:
            return "Waiting for the calls in flight. Answers"
        if wait := math.floor(self._throttle.seconds_to_wait):
            return f"The service is not answering; trying again in {wait} s. Answers"
        return "Answers"

    def _ready(self, group: RecordGroup) -> bool:
        """One call writes the cache before the others may read it."""
        if not self._warm:
            return not self._out.total()
        return group.role in self._warm or not self._out[group.role]

    def _send_what_fits(self) -> None:
        run = self._run
        if time.monotonic() - self._gates_checked > _CHECK_GATES_EVERY:
            self._gates_checked = time.monotonic()
            run.gates_are_open()
        while run.may_send() and self._out.total() < self._throttle.width:
            if self._throttle.seconds_to_wait:
                return
            priced = run.next_affordable(self._queue, self._ready, idle=not self._out.total())
            if priced is None:
                return
            call = run.book(priced)
            self._out[call.role] += 1
            threading.Thread(target=self._send, args=(priced, call), daemon=True).start()

    def _send(self, priced: Priced, call: Call) -> None:
        sent_at = time.monotonic()
        reply: Reply | Exception
        try:
            reply = self._ask[self._run.route(call.role)](priced.request)
            reply = reply._replace(seconds=time.monotonic() - sent_at)
        except Exception as error:
            reply = error
        self._arrivals.put(_Arrival(priced, call, sent_at, reply))

    def _receive(self, arrival: _Arrival) -> None:
        priced, call, sent_at, reply = arrival
        self._out[call.role] -= 1
        if isinstance(reply, Exception):
            self._bug = reply
            self._run.halt("blocked")
            return
        again = self._run.settle(priced.group, call, priced.request, reply)
        self._queue.extendleft(reversed(again))
        if reply.ending in WAIT_AFTER:
            connected = reply.ending != "unreachable"
            if not self._throttle.failed(sent_at, reply.wait, connected=connected):
                self._run.halt("blocked", reply.text)
        elif reply.ending != "blocked":
            self._throttle.succeeded()
            self._warm.add(call.role)
