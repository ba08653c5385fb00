"""The commands that open the window."""

import argparse
from pathlib import Path

from srdesk.cli import backups
from srdesk.cli.common import DONE, REFUSED, Commands, print_json


def register(commands: Commands) -> None:
    demo = commands.add_parser("demo", help="open the window on a small synthetic review")
    demo.add_argument(
        "--finished", action="store_true", help="the one that recorded AI answers have screened"
    )
    demo.set_defaults(run=lambda args: open_window(None, demo=True, finished=args.finished))
    test = commands.add_parser("self-test", help="check that this installation works")
    test.set_defaults(run=_self_test)
    backups.register(commands)


def open_window(review: Path | None, *, demo: bool = False, finished: bool = False) -> int:
    from srdesk.ui.app import run

    return run(review, demo=demo, finished=finished)


def _self_test(_: argparse.Namespace) -> int:
    from srdesk.selftest.self_test import self_test

    report = self_test()
    print_json(report)
    return DONE if report["passed"] else REFUSED
