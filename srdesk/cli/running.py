"""The commands that put work before a model."""

import argparse
import math
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from srdesk.cli.common import (
    DONE,
    REFUSED,
    STILL_PENDING,
    Commands,
    open_review,
    print_json,
    review_command,
    stderr_progress,
)
from srdesk.engine.errors import ReasonNeeded, UserError
from srdesk.engine.progress import Progress

if TYPE_CHECKING:
    from srdesk.engine.ai import Job
    from srdesk.engine.store import Review

PRICE_COMMAND = "srdesk price REVIEW MODEL INPUT OUTPUT"
_ANSWER_LIMIT_MB = 5


class _JobNames:
    """Read only when asked for, so that other commands do not load the jobs."""

    def __iter__(self) -> Iterator[str]:
        from srdesk.engine.ai import JOBS

        return (name for name, kind in JOBS.items() if kind.IS_COMMAND)


def register(commands: Commands) -> None:
    run = review_command(commands, "run", _run, "estimate a job, or with --approve do it")
    _job_arguments(run)
    run.add_argument("--approve", type=dollar_sum, metavar="USD", help="the most that may be spent")
    route_arguments(run)
    run.add_argument("--concurrency", type=int, choices=range(1, 65), default=4, metavar="N")
    run.add_argument("--resend", action="store_true", help="give up a batch that cannot be found")

    prompts = review_command(commands, "prompts", _prompts, "write a prompt for each missing call")
    _job_arguments(prompts)
    prompts.add_argument("folder", type=Path, metavar="DIR")
    answers = review_command(commands, "answers", _answers, "read the answers to those prompts")
    answers.add_argument("folder", type=Path, metavar="DIR")
    answers.add_argument("--model", default="", metavar="NAME", help="the model that answered")

    price = review_command(commands, "price", _price, "set a model's price per million tokens")
    price.add_argument("model", metavar="MODEL")
    price.add_argument("input", type=dollar_sum, metavar="INPUT_USD")
    price.add_argument("output", type=dollar_sum, metavar="OUTPUT_USD")
    log = review_command(commands, "calls", _calls, "write every call and answer as JSON Lines")
    log.add_argument("file", type=Path, metavar="FILE")


def route_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--provider", choices=("claude", "claude-batch", "openai"))
    parser.add_argument("--endpoint", default="", metavar="URL")


def _job_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("job", choices=_JobNames(), metavar="JOB", help="%(choices)s")
    parser.add_argument("--pilot-override", metavar="REASON", help="go on without a passed pilot")
    parser.add_argument(
        "--ids", nargs="+", default=(), metavar="ID", help="the records for triage or audit"
    )


def dollar_sum(text: str) -> float:
    if not math.isfinite(usd := float(text)) or usd < 0:
        raise argparse.ArgumentTypeError("give a number of dollars, 0 or more")
    return usd


def _job(review: "Review", args: argparse.Namespace) -> "Job":
    from srdesk.engine.ai import named_job

    ids = [each for given in args.ids for each in given.replace(",", " ").split()]
    return named_job(review, args.job, ids, args.pilot_override)


def _run(args: argparse.Namespace) -> int:
    from srdesk.engine.ai import (
        PriceNeeded,
        Routing,
        approve,
        estimate,
        estimate_json,
        require_key,
        run_job,
        sole_run,
        why_pending,
    )
    from srdesk.engine.model import format_id
    from srdesk.engine.quality import GateShut

    routing, progress = Routing(provider=args.provider, endpoint=args.endpoint), stderr_progress()
    with open_review(args) as review:
        try:
            if args.approve is None:
                # An estimate leaves no trace: not a draw, and not an override of the gate.
                with review.rehearsing():
                    estimated = estimate(review, _job(review, args), routing, progress)
                print_json(estimate_json(estimated, args.concurrency))
                return DONE
            with sole_run(review), review.writing():
                job = _job(review, args)
                estimated = estimate(review, job, routing, progress)
                for route in estimated.routes:
                    require_key(route)
                approval = approve(review, estimated, args.approve)
        except PriceNeeded as error:
            raise UserError(f"{error} Use: {PRICE_COMMAND}") from None
        except (GateShut, ReasonNeeded) as error:
            raise UserError(f"{error} To go on without it, add --pilot-override REASON.") from None
        with _pausing_on_interrupt(progress) as abandon:
            ended = run_job(
                review, job, approval, progress,
                concurrency=args.concurrency, abandon=abandon, resend=args.resend,
            )  # fmt: skip
        ledger = review.ledger()
        reasons = why_pending(review, ledger, job)
        result = {
            "job": job.NAME,
            "stop": ended.stop,
            "answers": ended.answers,
            "pending": ended.pending + ended.for_people,
            "spent_usd": round(ended.spent_usd, 6),
            "why_pending": {format_id(record): why for record, why in sorted(reasons.items())},
            **job.advice(review, ledger),
        }
    if ended.stop == "blocked" and not ended.answers:
        raise UserError(ended.message)
    how = " To say so, add --resend." if ended.stop == "batch not found" else ""
    print(f"srdesk: {ended.message}{how}", file=sys.stderr)
    print_json(result)
    return STILL_PENDING if result["pending"] else DONE


@contextmanager
def _pausing_on_interrupt(progress: Progress) -> Iterator[threading.Event]:
    """Ctrl+C waits for the calls that are paid for, and a second one does not."""
    abandon = threading.Event()

    def interrupted(*_: object) -> None:
        (abandon if progress.stop_requested.is_set() else progress.stop_requested).set()

    if threading.current_thread() is not threading.main_thread():
        yield abandon
        return
    earlier = signal.signal(signal.SIGINT, interrupted)
    try:
        yield abandon
    finally:
        signal.signal(signal.SIGINT, earlier)


def _prompts(args: argparse.Namespace) -> int:
    from srdesk.engine.ai import open_prompts, prompt_text
    from srdesk.engine.files import replacing

    with open_review(args) as review, review.writing():
        prompts = open_prompts(review, _job(review, args))
        with replacing(args.folder) as scratch:
            for call in prompts:
                (scratch / f"{call.name}.txt").write_text(prompt_text(review, call), "utf-8")
    if prompts:
        print(
            "srdesk: use a new chat for each prompt; save its answer as NAME.json", file=sys.stderr
        )
    print_json({"prompts": [call.name for call in prompts]})
    return DONE


def _answers(args: argparse.Namespace) -> int:
    from srdesk.engine.ai import AlreadyAnswered, accept_answer, job_of
    from srdesk.engine.files import read_text
    from srdesk.engine.model import format_id

    paths = sorted(path for path in args.folder.glob("*.json") if not path.name.startswith("."))
    if not paths:
        raise UserError(
            f"There is no NAME.json in {args.folder}. Save each answer under that name."
        )
    accepted, discarded, refused, jobs = 0, [], {}, {}
    with open_review(args) as review:
        for path in paths:
            try:
                text = read_text(path, limit_mb=_ANSWER_LIMIT_MB)
                job, settled = accept_answer(review, job_of, text, args.model, path.stem)
            except AlreadyAnswered:
                continue
            except UserError as error:
                refused[path.name] = str(error)
                continue
            jobs[job.NAME] = job
            accepted += settled.accepted
            discarded += [{"id": format_id(r), "why": why} for r, why in settled.faults.items()]
        ledger = review.ledger()
        missing = [job.missing(review, ledger).values() for job in jobs.values()]
    pending = len({record for each in missing for records in each for record in records})
    print_json(
        {"accepted": accepted, "discarded": discarded, "refused": refused, "pending": pending}
    )
    for name, why in refused.items():
        print(f"srdesk: {name}: {why}", file=sys.stderr)
    return REFUSED if refused else STILL_PENDING if pending else DONE


def _price(args: argparse.Namespace) -> int:
    from srdesk.engine.ai import give_price
    from srdesk.engine.protocols import resolve_model

    model = resolve_model(args.model)
    with open_review(args) as review:
        give_price(review, model, args.input, args.output)
    print_json({"model": model, "input": args.input, "output": args.output})
    return DONE


def _calls(args: argparse.Namespace) -> int:
    from srdesk.engine.ai import write_calls
    from srdesk.engine.files import write_whole
    from srdesk.engine.store import read_spending

    with open_review(args) as review:
        write_whole(args.file, partial(write_calls, review))
        print_json({"file": str(args.file), "calls": read_spending(review).calls})
    return DONE
