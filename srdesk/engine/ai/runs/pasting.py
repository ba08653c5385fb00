"""The route for people who have only a chat window: they carry prompts out and answers back."""

import secrets
from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

from srdesk.engine.ai.answers import find_object
from srdesk.engine.ai.runs.approval import approval_at
from srdesk.engine.ai.runs.call_log import failures
from srdesk.engine.ai.runs.job import Job
from srdesk.engine.ai.runs.open_batches import unasked
from srdesk.engine.ai.runs.replies import Settled, settle_call
from srdesk.engine.ai.runs.requests import batches, build_request
from srdesk.engine.ai.runs.run_entries import RunApproved
from srdesk.engine.errors import UserError
from srdesk.engine.model import Call, Reply
from srdesk.engine.progress import Progress
from srdesk.engine.store import Review, add_call, exchange_named, read_request, unanswered_calls

UNNAMED_MODEL = "unnamed chat model"
_OUTDATED = "This answers a prompt from an earlier revision of the protocol. Copy a new prompt."
_TRIES = 2
_LONGEST_ANSWER = 5_000_000


class AlreadyAnswered(UserError):
    pass


class Pasted(NamedTuple):
    job: Job
    settled: Settled


def open_prompts(review: Review, job: Job, most: int | None = None) -> list[Call]:
    """A prompt for each missing call. One that was issued before keeps its name."""
    job.require_gates(review, review.ledger())
    job.prepare(review)
    with review.writing():
        ledger = review.ledger()
        revision, reviewers = job.revision(ledger), job.reviewers(review, ledger)
        fields = job.model_dump(mode="json")
        failed = [each for each in failures(review, ledger, job) if each.call.provider == "paste"]
        tries = Counter((each.call.role, each.record) for each in failed)
        wanted = {
            role: dict.fromkeys(record for record in records if tries[role, record] < _TRIES)
            for role, records in unasked(review, ledger, job, job.missing(review, ledger)).items()
        }
        prompts = []
        for call in unanswered_calls(review, "paste"):
            own = wanted.get(call.role, {})
            same_work = (call.job, call.revision) == (job.NAME, revision)
            if same_work and all(record in own for record in call.records):
                if approval_at(ledger, call.approval).terms.job_fields != fields:
                    continue
                prompts.append(call)
                for record in call.records:
                    del own[record]
        approval = 0
        for role, records in wanted.items():
            reviewer = reviewers[role]
            faults = {each.record: each.why for each in failed if each.call.role == role}
            for batch in batches(review, ledger, reviewer, list(records), Progress()):
                if most is not None and len(prompts) >= most:
                    break
                if any(item.scan_pages for item in batch):
                    continue  # a scan has no text to paste
                approval = approval or review.append(
                    RunApproved(
                        job=job.NAME, job_fields=fields, revision=revision,
                        records=frozenset(), pasted=True,
                    )
                )  # fmt: skip
                request = build_request(reviewer, batch, faults)
                name = f"{job.NAME}-{role}-{batch[0].record:05d}-{secrets.token_hex(5)}"
                call = Call(
                    approval, name, job.NAME, job.STAGE, revision, role, "paste", "",
                    tuple(item.record for item in batch), len(request.system + request.user), 0,
                )  # fmt: skip
                prompts.append(add_call(review, call, request))
        return prompts[:most]


def prompt_text(review: Review, call: Call) -> str:
    request = read_request(review, call.id)
    return (
        f"{request.system}\n"
        f'Add one more key to your JSON object, before the others: "prompt": "{call.name}".\n\n'
        f"# The material\n\n{request.user}\n"
    )


def accept_answer(
    review: Review, job_of: Callable[[RunApproved], Job], text: str, model: str, name: str = ""
) -> Pasted:
    """The prompt is known by `name`, or else by the name that the answer repeats."""
    if len(text) > _LONGEST_ANSWER:
        raise UserError("This is far too long to be an answer. Paste only the model's reply.")
    echoed = (find_object(text, "prompt") or {}).get("prompt")
    if not (name or echoed):
        raise UserError(
            "The answer does not repeat its prompt's name, or it is cut off, so srdesk cannot "
            'tell what it answers. Ask the model for the whole JSON, with the "prompt" key.'
        )
    with review.writing():
        exchange = exchange_named(review, name or ascii(echoed).strip("'"))
        if (
            exchange is None
            or exchange.call.provider != "paste"
            or (name and echoed not in (None, name))
        ):
            raise UserError("This answers another prompt, or a prompt of another review.")
        if exchange.ending == "outdated":
            raise UserError(_OUTDATED)
        if exchange.ending:
            raise AlreadyAnswered("This prompt has been answered, and the first answer stands.")
        call, ledger = exchange.call, review.ledger()
        job = job_of(approval_at(ledger, call.approval).terms)
        reviewer = job.reviewers(review, ledger).get(call.role)
        if job.revision(ledger) == call.revision:
            job.require_gates(review, ledger)
            if reviewer and reviewer.entries(text) is None:
                raise UserError("There is no complete JSON answer in this text. Copy all of it.")
        reply = Reply("answered", text, model.strip() or UNNAMED_MODEL, usage=None)
        items = read_request(review, call.id).items
        settled = settle_call(review, job, reviewer, call, items, reply)
    if settled.ending == "outdated":
        raise UserError(_OUTDATED)
    return Pasted(job, settled)
