"""Doing an approved job: ask for what is missing, until nothing is or something stops it."""

import threading
from collections.abc import Mapping
from contextlib import AbstractContextManager, ExitStack
from functools import cache
from typing import NamedTuple, cast

from srdesk.engine.ai.prices import dollars
from srdesk.engine.ai.providers.claude import Claude
from srdesk.engine.ai.providers.clients import connect
from srdesk.engine.ai.providers.openai_style import OpenAiStyle
from srdesk.engine.ai.providers.routes import Route
from srdesk.engine.ai.runs.approval import Approval
from srdesk.engine.ai.runs.batched import BatchedCalls
from srdesk.engine.ai.runs.direct import Ask, DirectCalls
from srdesk.engine.ai.runs.estimates import CONCURRENCY
from srdesk.engine.ai.runs.job import Job
from srdesk.engine.ai.runs.open_batches import open_waves
from srdesk.engine.ai.runs.run_state import Run, Stop
from srdesk.engine.errors import UserError
from srdesk.engine.files import claimed_from_all
from srdesk.engine.model import counted
from srdesk.engine.progress import Progress
from srdesk.engine.store import Review, charges

MOST_CONCURRENCY = 64


class Ended(NamedTuple):
    stop: Stop
    message: str
    answers: int
    pending: int  # records that still lack an answer from a model
    for_people: int  # records that only a person can settle
    spent_usd: float  # under this approval
    cause: str = ""  # with its cure, of the latest call that brought nothing


def sole_run(review: Review) -> AbstractContextManager[None]:
    return claimed_from_all(
        review.path,
        "run",
        "AI reviewers are already at work on this review, here or on another computer. "
        "Wait for them, or pause them first.",
    )


def run_job(
    review: Review,
    job: Job,
    approval: Approval,
    progress: Progress,
    *,
    concurrency: int = CONCURRENCY,
    typed_keys: Mapping[str, str] = {},
    typed_workspace: str | None = None,
    abandon: threading.Event | None = None,
    resend: bool = False,
) -> Ended:
    """`typed_keys` are by address. Setting `abandon` gives up on the calls in flight.

    `resend` is a person's word that an earlier batch which cannot be found may be bought again.
    """
    if (job.NAME, job.model_dump(mode="json")) != (approval.terms.job, approval.terms.job_fields):
        raise UserError("This work has not been approved. Look at its estimate and approve it.")
    with sole_run(review), ExitStack() as opened:
        ask: dict[Route, Ask] = {}

        @cache
        def client(route: Route) -> Claude | OpenAiStyle:
            made = connect(route, typed_keys.get(route.address, ""), typed_workspace)
            opened.callback(made.close)
            return made

        run = Run(review, job, approval, progress)
        direct = DirectCalls(run, ask, concurrency, abandon or threading.Event())
        batched = BatchedCalls(run, lambda route: cast(Claude, client(route)))
        batched.collect_earlier(resend=resend)
        # Answers make further work: two votes that differ need the adjudicator.
        while run.may_send() and run.gates_are_open() and (plan := run.plan()):
            for route in {run.route(group.role) for group in plan} - ask.keys():
                ask[route] = client(route).ask
            direct.work_through(each for each in plan if not run.route(each.role).by_batch)
            batched.work_through(each for each in plan if run.route(each.role).by_batch)
        return _ended(run)


def _ended(run: Run) -> Ended:
    review, job = run.review, run.job
    ledger = review.ledger()
    pending = len({record for each in job.missing(review, ledger).values() for record in each})
    spent = sum(each.usd for each in charges(review, run.approval.id))
    stop = run.stop or "done"
    if stop == "stalled" and not pending:  # the calls that were out finished the work
        stop, run.trouble = "done", ""
    left = counted(pending, "record")
    messages: dict[Stop, str] = {
        "done": f"Finished for {dollars(spent)}, with {left} still pending." if pending
        else f"Finished for {dollars(spent)}.",
        "paused": f"Paused with {left} to go. Every answer so far is saved.",
        "cap": f"Stopped with {left} to go, because one more call could exceed the approved "
        f"{dollars(run.approval.terms.cap_usd)}. Approve a further sum to go on.",
        "amended": "Stopped, because the protocol was amended. Look at the new estimate.",
    }  # fmt: skip
    if stop == "paused" and open_waves(review, ledger):
        messages[stop] = "The batch stays with the provider, and can be collected for 29 days."
    for_people = job.waiting_for_people(review, ledger)
    if stop == "done" and run.cause and not run.accepted:
        messages[stop] += f" No answer could be used: {run.cause}"
    message = run.trouble or messages[stop]
    return Ended(stop, message, run.accepted, pending, for_people, spent, run.cause)
