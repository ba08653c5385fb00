"""One run's state: what is still to ask, and the money that is left."""

import secrets
from collections import deque
from collections.abc import Callable, Mapping
from itertools import chain, zip_longest
from typing import Any, Literal, NamedTuple

from srdesk.engine.ai.prices import price_of
from srdesk.engine.ai.providers.routes import Route
from srdesk.engine.ai.runs.approval import Approval, committed_usd
from srdesk.engine.ai.runs.job import Job, Reviewer
from srdesk.engine.ai.runs.open_batches import unasked
from srdesk.engine.ai.runs.replies import settle_call
from srdesk.engine.ai.runs.requests import RecordGroup, batches, build_request, most_prompt_tokens
from srdesk.engine.errors import UserError
from srdesk.engine.model import SPLIT_AFTER, WAIT_AFTER, Call, Reply, Request
from srdesk.engine.progress import Progress
from srdesk.engine.store import Review, add_call

Stop = Literal["done", "paused", "cap", "blocked", "amended"]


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
        self.accepted = self.planned = 0
        self._tried: set[tuple[str, int]] = set()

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
            small = not self.route(role).is_claude
            packed = batches(
                self.review, ledger, self.reviewers[role], records, Progress(), small_server=small
            )
            by_role.append(
                [RecordGroup(role, tuple(item.record for item in each)) for each in packed]
            )
            self._tried.update((role, record) for record in records)
            self.planned += len(records)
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
            request.max_tokens,
            by_batch=self.route(group.role).by_batch,
        )
        return Priced(group._replace(records=tuple(i.record for i in items)), request, worst)

    def next_affordable(
        self, queue: deque[RecordGroup], ready: Callable[[RecordGroup], bool], *, idle: bool
    ) -> Priced | None:
        """Take the first group that is ready, if its worst case fits under the cap.

        While calls are out, their unused reservations may yet make room. Once none are, a group
        is halved until it fits, and if one record does not, the run has reached its cap.
        """
        while (place := next((at for at, p in enumerate(queue) if ready(p)), None)) is not None:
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
        return add_call(self.review, call, request)

    def settle(
        self, group: RecordGroup, call: Call, request: Request, reply: Reply
    ) -> list[RecordGroup]:
        """Store a reply, and return what must be asked again."""
        reviewer = self.reviewers.get(call.role)
        settled = settle_call(self.review, self.job, reviewer, call, request.items, reply)
        if settled.usd is not None and call.approval == self.approval.id:
            self.left_usd += call.reserved_usd - settled.usd
        self.accepted += settled.accepted
        if settled.ending == "blocked":
            self.halt("blocked", reply.text)
        if settled.ending in WAIT_AFTER:
            return [group]
        if settled.ending in SPLIT_AFTER and len(group.records) > 1:
            return group.halves()
        again = {r: fault for r, fault in settled.faults.items() if r not in group.faults}
        return [RecordGroup(group.role, tuple(again), again)] if again else []

    def tell(self, step: str) -> None:
        self.progress.tell(step, min(self.accepted, self.planned), self.planned)
