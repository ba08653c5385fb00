"""Message Batches: waves that fit under the cap, collected whenever the review is next open."""

import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from typing import TypeVar

from srdesk.engine.ai.prices import dollars
from srdesk.engine.ai.providers.claude import Claude
from srdesk.engine.ai.providers.failures import Failed
from srdesk.engine.ai.providers.routes import Route
from srdesk.engine.ai.runs.open_batches import Wave, open_waves
from srdesk.engine.ai.runs.requests import RecordGroup
from srdesk.engine.ai.runs.run_entries import BatchAccepted, BatchPrepared
from srdesk.engine.ai.runs.run_state import Priced, Run
from srdesk.engine.model import WAIT_AFTER, Reply, Throttle, counted
from srdesk.engine.store import read_request

T = TypeVar("T")

FIRST_POLL = 0.5
_LONGEST_POLL = 60
_MOST_CALLS = 2000
_MOST_BYTES = 100_000_000  # the provider's limit is 256 MB, after encoding
_CLOCK_ERROR = timedelta(days=1)
# How long a batch whose receipt was lost may take to be listed, or an ended one to have results.
TIME_TO_APPEAR = timedelta(seconds=30)
_MOST_FAILED_WAVES = 3
_TURNED_AWAY = (429, 529)
_GIVEN_UP = Reply("lost", "The batch was not found, and a person had it sent again.", usage=None)


class _Halted(Exception):
    pass


class BatchedCalls:
    def __init__(self, run: Run, client: Callable[[Route], Claude]) -> None:
        self._run, self._client = run, client
        self._throttle = Throttle(1)
        self._sent: dict[int, RecordGroup] = {}  # by call
        self._not_found: set[int] = set()  # waves, by entry
        self._failed_waves = 0

    def collect_earlier(self, *, resend: bool) -> None:
        """With `resend`, what cannot be found is given up. Its cost stays unconfirmed."""
        with suppress(_Halted):
            for wave in self._waves():
                self._collect(wave)
            for wave in self._waves():
                if resend:
                    self._settle(wave, {call.name: _GIVEN_UP for call in wave.calls})
                else:
                    self._leave_open(wave)

    def work_through(self, groups: Iterable[RecordGroup]) -> None:
        queue, run = deque(groups), self._run
        with suppress(_Halted):
            while True:
                while queue and run.may_send() and run.gates_are_open():
                    if not self._submit(queue):
                        break
                if not (waves := self._waves()):
                    if queue and not run.stop:
                        continue
                    return
                entry = waves[0].entry
                queue.extend(self._collect(waves[0]))
                if (waves := self._waves()) and waves[0].entry == entry:
                    self._leave_open(waves[0])

    def _leave_open(self, wave: Wave) -> None:
        self._not_found.add(wave.entry)
        usd = dollars(sum(call.reserved_usd for call in wave.calls))
        why = (
            "It may belong to another key's workspace, or be more than 29 days old. Check the key "
            f"and the workspace ID, and look for {wave.batch_id} in the Claude Console."
            if wave.batch_id
            else "Its receipt was lost, and it is not listed yet. It may never have arrived. Look "
            "again later, or in the Claude Console."
        )
        self._run.halt(
            "batch not found",
            f"The answers to a batch of {counted(len(wave.calls), 'call')} cannot be found. {why} "
            f"It still counts as spending of up to {usd}, and is sent again only if you say so.",
        )

    def _waves(self) -> list[Wave]:
        run = self._run
        waves = open_waves(run.review, run.review.ledger())
        own = (wave for wave in waves if wave.calls[0].job == run.job.NAME)
        return [wave for wave in own if wave.entry not in self._not_found]

    def _submit(self, queue: deque[RecordGroup]) -> bool:
        """Send as much as fits. False if the rest must wait for a wave to end."""
        run, route = self._run, self._run.route(queue[0].role)
        roles = [role for role in {each.role for each in queue} if run.route(role) == route]
        wave: dict[str, Priced] = {}
        idle, size, ids = not self._waves(), 0, []
        with run.review.writing():
            while len(wave) < _MOST_CALLS and size < _MOST_BYTES:
                priced = run.next_affordable(queue, roles, idle=idle and not wave)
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
            if failed.reply.ending not in ("lost", "busy") or failed.status in _TURNED_AWAY:
                prepared = next(each for each in self._waves() if each.entry == entry)
                queue.extend(self._settle(prepared, dict.fromkeys(wave, failed.reply)))
            self._wait_after(failed.reply, time.monotonic())
            return False
        run.review.append(BatchAccepted(prepared=entry, batch_id=batch_id))
        return True

    def _collect(self, wave: Wave) -> list[RecordGroup]:
        """Calls whose answers are not found stay open."""
        client, models = self._client(wave.route), {call.name: call.model for call in wave.calls}

        def results(batch_id: str) -> dict[str, Reply]:
            return self._patiently(lambda: client.results(batch_id, models))

        if wave.batch_id:
            if self._await_end(client, wave.batch_id, wave.at):
                for _ in self._looking(datetime.now(UTC)):
                    if replies := results(wave.batch_id):
                        return self._settle(wave, replies)
            return []
        seen = {fact.batch_id for fact in self._run.review.ledger().log.facts(BatchAccepted)}
        for _ in self._looking(min(wave.at, datetime.now(UTC))):
            # A batch shows its requests' names only once it has ended. Until then its size must do.
            for batch in self._patiently(lambda: client.batches_since(wave.at - _CLOCK_ERROR)):
                if batch.requests != wave.size or batch.id in seen:
                    continue
                seen.add(batch.id)
                if self._await_end(client, batch.id, wave.at) and (replies := results(batch.id)):
                    self._run.review.append(BatchAccepted(prepared=wave.entry, batch_id=batch.id))
                    return self._settle(wave, replies)
        return []

    def _looking(self, since: datetime) -> Iterator[None]:
        """Once at once, and again and again until it has had time to appear."""
        pause = timedelta(seconds=FIRST_POLL)
        yield
        while (left := since + TIME_TO_APPEAR - datetime.now(UTC)) > timedelta(0):
            self._run.progress.tell("Looking for the batch")
            self._sleep(min(pause, left))
            pause *= 1.5
            yield

    def _await_end(self, client: Claude, batch_id: str, sent: datetime) -> bool:
        seconds = FIRST_POLL
        while state := self._patiently(lambda: client.batch(batch_id)):
            if state.ended:
                return True
            minutes = max(0, (datetime.now(UTC) - sent) // timedelta(minutes=1))
            # The provider's counts move only at the end, so there is no share to show.
            self._run.progress.tell(
                f"A batch of {counted(state.requests, 'call')} has been with the provider for "
                f"{counted(minutes, 'minute')}. Its answers come all at once, mostly within an "
                "hour and always within a day. srdesk may be closed meanwhile."
            )
            self._sleep(timedelta(seconds=seconds))
            seconds = min(seconds * 1.5, _LONGEST_POLL)
        return False

    def _settle(self, wave: Wave, replies: Mapping[str, Reply]) -> list[RecordGroup]:
        run = self._run
        again: list[RecordGroup] = []
        ended = [(call, replies[call.name]) for call in wave.calls if call.name in replies]
        for call, reply in ended:
            group = self._sent.get(call.id)
            request = read_request(run.review, call.id)
            left = run.settle(group or RecordGroup(call.role, call.records), call, request, reply)
            # What an earlier run left open is planned afresh, under this run's approval.
            again += left if group else []
            run.tell("Saving the batch's answers")
        if any(reply.ending not in WAIT_AFTER or reply is _GIVEN_UP for _, reply in ended):
            self._failed_waves = 0
        else:
            self._failed_waves += 1
            if self._failed_waves == _MOST_FAILED_WAVES:
                run.halt("blocked", ended[0][1].text)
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
