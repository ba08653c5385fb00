"""The commands that open the window."""

from pathlib import Path

from srdesk.cli.common import Commands


def register(commands: Commands) -> None:
    demo = commands.add_parser("demo", help="open the window on a small synthetic review")
    demo.set_defaults(run=lambda _: open_window(None, demo=True))


def open_window(review: Path | None, *, demo: bool = False) -> int:
    from srdesk.ui.app import run

    return run(review, demo=demo)
