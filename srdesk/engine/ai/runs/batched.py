"""Message Batches: waves that fit under the cap, collected whenever the review is next open."""

import time
from collections import deque
from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import UTC, datetime, timedelta
from typing import TypeVar

from srdesk.engine.ai.providers.claude import BatchState, Claude, Failed
from srdesk.engine.ai.providers.routes import Route
from srdesk.engine.ai.runs.open_batches import Wave, open_waves
from srdesk.engine.ai.runs.requests import RecordGroup
from srdesk.engine.ai.runs.run_entries import BatchAccepted, BatchPrepared
from srdesk.engine.ai.runs.run_state import Priced, Run
from srdesk.engine.model import WAIT_AFTER, Reply, Throttle
from srdesk.engine.store import read_request

T = TypeVar("T")

FIRST_POLL = 0.5
_LONGEST_POLL = 60
_MOST_CALLS = 2000
_MOST_BYTES = 100_000_000  # the provider's limit is 256 MB, after encoding
_CLOCK_ERROR = timedelta(days=1)
# How long a batch whose receipt was lost may take to appear in the provider's list.
TIME_TO_APPEAR = timedelta(seconds=10)
_MOST_FAILED_WAVES = 3
_NEVER_ARRIVED = Reply("busy", "The batch did not reach the provider. Resume later.")
_GONE = Reply("lost", "The provider no longer has this batch's results.", usage=None)


class _Halted(Exception):
    pass


class BatchedCalls:
    def __init__(self, run: Run, client: Callable[[Route], Claude]) -> None:
        self._run, self._client = run, client
        self._throttle = Throttle(1)
        self._sent: dict[int, RecordGroup] = {}  # by call
        self._failed_waves = 0

    def work_through(self, groups: Iterable[RecordGroup]) -> None:
        """With no groups, it only collects what was submitted earlier."""
        queue, run = deque(groups), self._run
        try:
            while True:
                while queue and run.may_send() and run.gates_are_open():
                    if not self._submit(queue):
                        break
                if not (waves := self._waves()):
                    if queue and not run.stop:
                        continue
                    return
                queue.extend(self._collect(waves[0]))
        except _Halted:
            return

    def _waves(self) -> list[Wave]:
        run = self._run
        waves = open_waves(run.review, run.review.ledger())
        return [wave for wave in waves if wave.calls[0].job == run.job.NAME]

    def _submit(self, queue: deque[RecordGroup]) -> bool:
        """Send as much as fits. False if the rest must wait for a wave to end."""
        run, route = self._run, self._run.route(queue[0].role)
        wave: dict[str, Priced] = {}
        idle, size, ids = not self._waves(), 0, []
        with run.review.writing():
            while len(wave) < _MOST_CALLS and size < _MOST_BYTES:
                priced = run.next_affordable(
                    queue, lambda group: run.route(group.role) == route, idle=idle and not wave
                )
                if priced is None:
                    break
                call, request = run.book(priced), priced.request
                wave[call.name], self._sent[call.id] = priced, priced.group
                ids.append(call.id)
                size += len(request.system + request.user) + sum(map(len, request.pdfs))
            if not wave:
                return False
            entry = run.review.append(BatchPrepared(address=route.address, calls=tuple(ids)))
        run.tell("Submitting a batch. Answers")
        try:
            batch_id = self._client(route).submit({n: each.request for n, each in wave.items()})
        except Failed as failed:
            # After a server error or a broken connection, the batch may exist all the same.
            if failed.reply.ending not in ("lost", "busy"):
                prepared = next(each for each in self._waves() if each.entry == entry)
                queue.extend(self._settle(prepared, {}, failed.reply))
            self._wait_after(failed.reply, time.monotonic())
            return False
        run.review.append(BatchAccepted(prepared=entry, batch_id=batch_id))
        return True

    def _collect(self, wave: Wave) -> list[RecordGroup]:
        client, models = self._client(wave.route), {call.name: call.model for call in wave.calls}

        def results(batch_id: str) -> dict[str, Reply]:
            found = self._await_end(client, batch_id)
            return self._patiently(lambda: client.results(batch_id, models)) if found else {}

        if wave.batch_id:
            return self._settle(wave, results(wave.batch_id), _GONE)
        for batch in self._possible_matches(client, wave):
            if replies := results(batch.id):
                self._run.review.append(BatchAccepted(prepared=wave.entry, batch_id=batch.id))
                return self._settle(wave, replies, _GONE)
        return self._settle(wave, {}, _NEVER_ARRIVED)

    def _possible_matches(self, client: Claude, wave: Wave) -> list[BatchState]:
        """A batch shows its requests' names only once it has ended; until then its size must do."""
        known = {fact.batch_id for fact in self._run.review.ledger().log.facts(BatchAccepted)}

        def listed() -> list[BatchState]:
            since = self._patiently(lambda: client.batches_since(wave.at - _CLOCK_ERROR))
            return [each for each in since if each.requests == wave.size and each.id not in known]

        if found := listed():
            return found
        self._sleep(min(wave.at - datetime.now(UTC), timedelta(0)) + TIME_TO_APPEAR)
        return listed()

    def _await_end(self, client: Claude, batch_id: str) -> bool:
        seconds = FIRST_POLL
        while state := self._patiently(lambda: client.batch(batch_id)):
            if state.ended:
                return True
            step = "The batch is with the provider, and srdesk may be closed. Calls finished"
            self._run.progress.tell(step, state.finished, state.requests)
            self._sleep(timedelta(seconds=seconds))
            seconds = min(seconds * 1.5, _LONGEST_POLL)
        return False

    def _settle(
        self, wave: Wave, replies: Mapping[str, Reply], otherwise: Reply
    ) -> list[RecordGroup]:
        run = self._run
        again: list[RecordGroup] = []
        ended: Sequence[Reply] = [replies.get(call.name, otherwise) for call in wave.calls]
        for call, reply in zip(wave.calls, ended, strict=True):
            group = self._sent.get(call.id)
            request = read_request(run.review, call.id)
            left = run.settle(group or RecordGroup(call.role, call.records), call, request, reply)
            # What an earlier run left open is planned afresh, under this run's approval.
            again += left if group else []
            run.tell("Saving the batch's answers")
        if any(reply.ending not in WAIT_AFTER for reply in ended):
            self._failed_waves = 0
        else:
            self._failed_waves += 1
            if self._failed_waves == _MOST_FAILED_WAVES:
                run.halt("blocked", ended[0].text)
        return again

    def _patiently(self, action: Callable[[], T]) -> T:
        while True:
            sent_at = time.monotonic()
            try:
                result = action()
            except Failed as failed:
                self._wait_after(failed.reply, sent_at)
            else:
                self._throttle.succeeded()
                return result

    def _wait_after(self, failure: Reply, sent_at: float) -> None:
        connected = failure.ending != "unreachable"
        if failure.ending not in WAIT_AFTER or not self._throttle.failed(
            sent_at, failure.wait, connected=connected
        ):
            self._run.halt("blocked", failure.text)
            raise _Halted
        self._sleep(timedelta(seconds=self._throttle.seconds_to_wait))

    def _sleep(self, time_to_wait: timedelta) -> None:
        if self._run.progress.stop_requested.wait(max(time_to_wait.total_seconds(), 0)):
            self._run.halt("paused")
            raise _Halted
