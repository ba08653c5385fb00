"""What every command shares: exit codes, arguments and output."""

import argparse
import json
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from srdesk.engine.progress import Progress

if TYPE_CHECKING:
    from srdesk.engine.model import Stage
    from srdesk.engine.store import Review

DONE, REFUSED, STILL_PENDING = 0, 1, 3
ACTOR = "command line"

Commands: TypeAlias = "argparse._SubParsersAction[argparse.ArgumentParser]"
Handler = Callable[[argparse.Namespace], int]


def review_command(
    commands: Commands, name: str, run: Handler, summary: str, *, staged: bool = False
) -> argparse.ArgumentParser:
    """Add a command whose first argument is the review."""
    parser = commands.add_parser(name, help=summary, description=summary)
    parser.add_argument("review", type=Path, metavar="REVIEW")
    if staged:
        parser.add_argument("--stage", type=_stage, default="ta", metavar="{ta,ft}")
    parser.set_defaults(run=run)
    return parser


def open_review(args: argparse.Namespace) -> "Review":
    from srdesk.engine.store import Review

    return Review.open(args.review, ACTOR)


@contextmanager
def created_if_needed(args: argparse.Namespace) -> Iterator["Review"]:
    """A command that fails leaves no new, empty review behind."""
    from srdesk.engine.store import Review

    is_new = not args.review.exists()
    review = Review.create(args.review, ACTOR) if is_new else open_review(args)
    try:
        with review:
            yield review
    except BaseException:
        if is_new:
            args.review.unlink()
        raise


def print_json(result: object) -> None:
    print(json.dumps(result, ensure_ascii=False, indent=2))


def print_lines(rows: Iterable[object]) -> None:
    for row in rows:
        line = json.dumps(row, ensure_ascii=False)
        # JSON allows these raw, but some readers split lines on them.
        for separator in "\x85\u2028\u2029":
            line = line.replace(separator, f"\\u{ord(separator):04x}")
        print(line)


def stderr_progress() -> Progress:
    """Quiet for quick work, then a line every two seconds."""
    last = time.monotonic()

    def show(step: str, done: int, total: int) -> None:
        nonlocal last
        if time.monotonic() - last >= 2:
            last = time.monotonic()
            print(f"{step}: {done:,} of {total:,}" if total else step, file=sys.stderr)

    return Progress(show)


def _stage(key: str) -> "Stage":
    from srdesk.engine.model import Stage

    try:
        return Stage(key)
    except ValueError:
        raise argparse.ArgumentTypeError(f"choose from {', '.join(Stage)}") from None
