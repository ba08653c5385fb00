"""The command line: thin commands over the engine. docs/commands.md is its contract."""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from pathlib import Path

from srdesk import __version__
from srdesk.cli import (
    connections,
    duplicates,
    export,
    fulltext,
    importing,
    lookup,
    protocol,
    ranking,
    records,
    running,
    studies,
    updates,
    votes,
    window,
)
from srdesk.cli.common import REFUSED
from srdesk.engine.errors import UserError

__all__ = ["main"]

# Each registers its commands, and imports the engine only once one of them runs.
_COMMAND_GROUPS = (
    window,
    importing,
    lookup,
    duplicates,
    protocol,
    records,
    votes,
    running,
    connections,
    ranking,
    fulltext,
    studies,
    updates,
    export,
)


def build_parser() -> tuple[argparse.ArgumentParser, list[str]]:
    parser = argparse.ArgumentParser(
        prog="srdesk",
        description="Screen studies for a systematic review. "
        "With no command, or only a review file, the window opens.",
    )
    parser.add_argument("--version", action="version", version=f"srdesk {__version__}")
    commands = parser.add_subparsers(metavar="COMMAND", required=True)
    for group in _COMMAND_GROUPS:
        group.register(commands)
    return parser, list(commands.choices)


def main(argv: Sequence[str] | None = None) -> int:
    """Run one command and return its exit code."""
    words = list(sys.argv[1:] if argv is None else argv)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        if not words:
            return window.open_window(None)
        parser, commands = build_parser()
        if len(words) == 1 and words[0] not in commands and _names_a_file(words[0]):
            return window.open_window(Path(words[0]))
        args = parser.parse_args(words)
        code: int = args.run(args)
        return code
    except UserError as error:
        print(f"srdesk: {error}", file=sys.stderr)
        return REFUSED
    except BrokenPipeError:
        # The reader, such as `head`, has had enough. Python would complain again at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0


def _names_a_file(word: str) -> bool:
    return word.endswith(".srdesk") or Path(word).is_file()
