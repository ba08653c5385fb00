"""The commands that open the window."""

import argparse
from pathlib import Path

from srdesk.cli import backups
from srdesk.cli.common import DONE, REFUSED, Commands, print_json


def register(commands: Commands) -> None:
    demo = commands.add_parser("demo", help="open the window on a small synthetic review")
    demo.set_defaults(run=lambda _: open_window(None, demo=True))
    test = commands.add_parser("self-test", help="check that this installation works")
    test.set_defaults(run=_self_test)
    backups.register(commands)


def open_window(review: Path | None, *, demo: bool = False) -> int:
    from srdesk.ui.app import run

    return run(review, demo=demo)


def _self_test(_: argparse.Namespace) -> int:
    from srdesk.selftest.self_test import self_test

    report = self_test()
    print_json(report)
    return DONE if report["passed"] else REFUSED
