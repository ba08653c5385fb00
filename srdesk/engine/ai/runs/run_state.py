"""One run's state: what is still to ask, and the money that is left."""

import random
import secrets
from collections import Counter, deque
from collections.abc import Callable, Collection, Mapping
from itertools import chain, zip_longest
from typing import Any, Literal, NamedTuple

from srdesk.engine.ai.prices import price_of
from srdesk.engine.ai.providers.routes import Route
from srdesk.engine.ai.runs.approval import Approval, committed_usd
from srdesk.engine.ai.runs.estimates import expected_cost, output_past_limit
from srdesk.engine.ai.runs.job import Job, Reviewer
from srdesk.engine.ai.runs.open_batches import unasked
from srdesk.engine.ai.runs.replies import Settled, settle_call
from srdesk.engine.ai.runs.requests import (
    RecordGroup,
    batches,
    build_request,
    most_output_tokens,
    most_prompt_tokens,
)
from srdesk.engine.ai.runs.watch import Watch, cause_and_cure
from srdesk.engine.ai.runs.whole_prompt import checked_for_cuts
from srdesk.engine.errors import UserError
from srdesk.engine.model import SPLIT_AFTER, WAIT_AFTER, Call, Reply, Request
from srdesk.engine.progress import Progress
from srdesk.engine.store import Review, add_call, troubled_calls

Stop = Literal["done", "paused", "cap", "blocked", "amended", "stalled", "batch not found"]
_WORTH_A_PAUSE_USD = 0.25  # for the rest of a run, at the cost so far


class Priced(NamedTuple):
    group: RecordGroup
    request: Request
    worst_usd: float


class Run:
    def __init__(
        self,
        review: Review,
        job: Job,
        approval: Approval,
        progress: Progress,
    ) -> None:
        self.review, self.job, self.approval, self.progress = review, job, approval, progress
        self.reviewers: Mapping[str, Reviewer[Any]] = job.reviewers(review, review.ledger())
        self.left_usd = approval.terms.cap_usd - committed_usd(review, approval)
        self.stop: Stop | None = None
        self.trouble = ""
        self.cause = ""  # with its cure, of the latest call that brought nothing
        self.accepted = 0
        self._tried: set[tuple[str, int]] = set()
        self._planned: Counter[str] = Counter()
        self._out: dict[int, str] = {}  # each call's role
        self._watches = {role: Watch() for role in self.reviewers}
        self._expected: dict[str, Callable[[Request], float]] = {}
        self._past_limit: dict[str, int] = {}
        # Asked about last, so that a resumed run gets past whatever stopped it.
        self._troubled = {
            record
            for call in troubled_calls(review)
            if call.job in (job.NAME, *job.ALIKE) and call.revision == approval.terms.revision
            for record in call.records
        }
        self._chance = random.Random(approval.id)

    def route(self, role: str) -> Route:
        return self.approval.terms.routing.route(self.reviewers[role].seat)

    def halt(self, stop: Stop, trouble: str = "") -> None:
        if self.stop is None:
            self.stop, self.trouble = stop, trouble

    def may_send(self) -> bool:
        if self.progress.stop_requested.is_set():
            self.halt("paused")
        elif self.job.revision(self.review.ledger()) != self.approval.terms.revision:
            self.halt("amended")
        return self.stop is None

    def gates_are_open(self) -> bool:
        try:
            self.job.require_gates(self.review, self.review.ledger())
        except UserError as error:
            self.halt("blocked", str(error))
        return self.stop is None

    def plan(self) -> list[RecordGroup]:
        """What is missing, approved and not yet tried, with the reviewers taking turns."""
        ledger, approved = self.review.ledger(), self.approval.terms.records
        by_role = []
        lacking = self.job.missing(self.review, ledger)
        for role, missing in unasked(self.review, ledger, self.job, lacking).items():
            records = [r for r in missing if r in approved and (role, r) not in self._tried]
            if not records or role not in self.reviewers:
                continue
            records.sort(key=self._troubled.__contains__)
            reviewer, route = self.reviewers[role], self.route(role)
            if role not in self._expected:
                self._expected[role] = expected_cost(self.review, self.job, reviewer, route)
                self._past_limit[role] = output_past_limit(self.review, self.job, reviewer)
            packed = batches(
                self.review, ledger, reviewer, records, Progress(), small_server=route.service.own
            )
            by_role.append(
                [RecordGroup(role, tuple(item.record for item in each)) for each in packed]
            )
            self._tried.update((role, record) for record in records)
            self._planned[role] += len(records)
        return [group for group in chain.from_iterable(zip_longest(*by_role)) if group]

    def priced(self, group: RecordGroup) -> Priced | None:
        """None if its records have all been merged away or taken out since it was planned."""
        ledger, reviewer = self.review.ledger(), self.reviewers[group.role]
        items = list(reviewer.items(self.review, ledger, group.records))
        if not items:
            return None
        request = build_request(reviewer, items, group.faults)
        if scans := [item for item in items if item.scan_pages]:
            pdfs = (pdf for item in scans for pdf in reviewer.pdfs(self.review, item))
            request = request._replace(pdfs=tuple(pdfs))
        worst = price_of(ledger, request.model).at_worst(
            most_prompt_tokens(request),
            most_output_tokens(request, self._past_limit[group.role]),
            by_batch=self.route(group.role).by_batch,
        )
        return Priced(group._replace(records=tuple(i.record for i in items)), request, worst)

    def next_affordable(
        self, queue: deque[RecordGroup], roles: Collection[str], *, idle: bool
    ) -> Priced | None:
        """Take the first group of one of these roles, if its worst case fits under the cap.

        While calls are out, their unused reservations may yet make room. Once none are, a group
        is halved until it fits, and if one record does not, the run has reached its cap.
        """
        ready = set(filter(self._has_room, roles))
        while (place := _first_of(ready, queue)) is not None:
            if self._watches[queue[place].role].in_doubt and not queue[place].probe:
                self._put_probe(queue, place)
            group = queue[place]
            priced = self.priced(group)
            fits = priced is None or priced.worst_usd <= max(self.left_usd, 0)
            if not fits and (not idle or len(group.records) == 1):
                if idle:
                    self.halt("cap")
                return None
            del queue[place]
            if not fits:
                queue.extendleft(reversed(group.halves()))
            elif priced:
                return priced
        return None

    def _has_room(self, role: str) -> bool:
        watch = self._watches[role]
        return not watch.in_doubt or [*self._out.values()].count(role) < watch.probes_left

    def _put_probe(self, queue: deque[RecordGroup], place: int) -> None:
        """Move a record that has not failed yet into a call of its own, at this place."""
        role = queue[place].role
        untried = [
            (at, record)
            for at, group in enumerate(queue)
            if group.role == role and not group.faults
            for record in group.records
        ]
        fresh = [each for each in untried if each[1] not in self._troubled]
        # Once answers have come, it is no news that what failed before fails again.
        if drawn_from := fresh or ([] if self._watches[role].answers else untried):
            at, record = self._chance.choice(drawn_from)
            if rest := tuple(each for each in queue[at].records if each != record):
                queue[at] = queue[at]._replace(records=rest)
            else:
                del queue[at]
            queue.insert(place, RecordGroup(role, (record,), probe=True))

    def book(self, priced: Priced) -> Call:
        """Reserve the worst case and write the call down. Only then may it be sent."""
        group, request, worst = priced
        call = Call(
            approval=self.approval.id,
            name=f"{self.job.NAME}-{group.role}-{secrets.token_hex(8)}",
            job=self.job.NAME,
            stage=self.job.STAGE,
            revision=self.approval.terms.revision,
            role=group.role,
            provider=self.route(group.role).provider,
            model=request.model,
            records=group.records,
            characters=0 if request.pdfs else len(request.system) + len(request.user),
            reserved_usd=worst,
        )
        self.left_usd -= worst
        call = add_call(self.review, call, request)
        self._out[call.id] = call.role
        return call

    def settle(
        self, group: RecordGroup, call: Call, request: Request, reply: Reply
    ) -> list[RecordGroup]:
        """Store a reply, and return what must be asked again."""
        reviewer = self.reviewers.get(call.role)
        if ours := self._out.pop(call.id, None):
            reply = checked_for_cuts(self.route(call.role), request, reply)
        settled = settle_call(self.review, self.job, reviewer, call, request.items, reply)
        if settled.usd is not None and call.approval == self.approval.id:
            self.left_usd += call.reserved_usd - settled.usd
        self.accepted += settled.accepted
        if settled.ending in ("blocked", "cut"):
            self.halt("blocked", reply.text)
        elif ours:
            self._watch(group, request, reply, settled)
        if settled.ending in WAIT_AFTER:
            return [group]
        if settled.ending in SPLIT_AFTER and len(group.records) > 1:
            return group.halves()
        again = {r: fault for r, fault in settled.faults.items() if r not in group.faults}
        return [RecordGroup(group.role, tuple(again), again)] if again else []

    def _watch(self, group: RecordGroup, request: Request, reply: Reply, settled: Settled) -> None:
        role = group.role
        watch, who = self._watches[role], f"{self.reviewers[role].title} ({request.model})"
        if reply.usage and reply.usage.output > request.max_tokens:
            self._past_limit[role] = max(self._past_limit[role], reply.usage.output)
        if settled.accepted:
            watch.answered(settled.accepted, settled.usd or 0, self._expected[role](request))
            factor, each_usd = watch.overspending or (0, 0)
            if each_usd * (self._planned[role] - watch.answers) >= _WORTH_A_PAUSE_USD:
                self.halt(
                    "stalled",
                    f"Paused, because {who} costs {factor:.0f} times the estimate for each record, "
                    "most likely for its thinking. Look at the new estimate, and go on with it or "
                    "choose another model.",
                )
        elif settled.faults or settled.ending in SPLIT_AFTER:
            # An error that is new to us is more likely about the set-up than about one record.
            first = not watch.answers and self._troubled.isdisjoint(group.records)
            if settled.ending == "rejected" and first:
                self.halt("blocked", reply.text)
            self.cause = cause_and_cure(self.route(role), request, reply, settled.faults)
            watch.brought_nothing(self.cause, probe=group.probe)
            if watch.probes_left <= 0:
                calls, cause = watch.fruitless
                self.halt(
                    "stalled",
                    f"Paused, because {calls} calls in a row to {who} brought no usable answer, "
                    f"even about single records: {cause}",
                )

    def tell(self, step: str) -> None:
        planned = self._planned.total()
        self.progress.tell(step, min(self.accepted, planned), planned)


def _first_of(roles: Collection[str], queue: deque[RecordGroup]) -> int | None:
    return next((at for at, group in enumerate(queue) if group.role in roles), None)
