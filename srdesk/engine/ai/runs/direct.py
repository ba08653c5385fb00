"""Calls that are answered at once. Threads only wait on the network; this one does the rest."""

import math
import threading
import time
from collections import Counter, defaultdict, deque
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
_MOST_FAILURES_AT_FIRST = 7  # about half a minute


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
        self._concurrency = concurrency
        # One each, so that a server that works does not hide one that fails.
        self._throttles: defaultdict[Route, Throttle] = defaultdict(
            lambda: Throttle(concurrency, _MOST_FAILURES_AT_FIRST)
        )
        self._arrivals: SimpleQueue[_Arrival] = SimpleQueue()
        self._queue: deque[RecordGroup] = deque()
        self._routes: dict[str, Route] = {}  # by role
        self._out: Counter[str] = Counter()
        self._warm: set[str] = set()  # roles whose fixed part is in the provider's cache
        self._gates_checked = time.monotonic()
        self._bug: Exception | None = None

    def work_through(self, groups: Iterable[RecordGroup]) -> None:
        """After a stop, the calls that are out are still waited for: they are paid for."""
        self._queue.extend(groups)
        run = self._run
        self._routes |= {role: run.route(role) for role in {each.role for each in self._queue}}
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
            return "Waiting for the calls that were sent. Answers"
        if wait := math.floor(
            max((t.seconds_to_wait for t in self._throttles.values()), default=0)
        ):
            return f"The service is not answering; trying again in {wait} s. Answers"
        return "Answers"

    def _ready(self, role: str) -> bool:
        if (route := self._routes.get(role)) is None:
            return False
        throttle = self._throttles[route]
        out = sum(calls for each, calls in self._out.items() if self._routes[each] == route)
        if throttle.seconds_to_wait or out >= throttle.width:
            return False
        # One call writes the cache before the others may read it, and shows that they can work.
        if not self._warm:
            return not self._out.total()
        return role in self._warm or not self._out[role]

    def _send_what_fits(self) -> None:
        run = self._run
        if time.monotonic() - self._gates_checked > _CHECK_GATES_EVERY:
            self._gates_checked = time.monotonic()
            run.gates_are_open()
        while run.may_send() and self._out.total() < self._concurrency:
            roles = {role for role in run.reviewers if self._ready(role)}
            if not roles:
                return
            priced = run.next_affordable(self._queue, roles, idle=not self._out.total())
            if priced is None:
                return
            call = run.book(priced)
            self._out[call.role] += 1
            threading.Thread(target=self._send, args=(priced, call), daemon=True).start()

    def _send(self, priced: Priced, call: Call) -> None:
        sent_at = time.monotonic()
        reply: Reply | Exception
        try:
            reply = self._ask[self._routes[call.role]](priced.request)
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
        throttle = self._throttles[self._routes[call.role]]
        if reply.ending in WAIT_AFTER:
            if not throttle.failed(sent_at, reply.wait, connected=reply.ending != "unreachable"):
                self._run.halt("blocked", reply.text)
        elif reply.ending != "blocked":
            throttle.succeeded()
            if reply.ending == "answered":
                self._warm.add(call.role)
