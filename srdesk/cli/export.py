"""The command that writes the deliverables."""

import argparse
from pathlib import Path

from srdesk.cli.common import (
    DONE,
    Commands,
    open_review,
    print_json,
    review_command,
    stderr_progress,
)


def register(commands: Commands) -> None:
    parser = review_command(commands, "export", _export, "write the deliverables", staged=True)
    parser.add_argument("folder", type=Path, metavar="DIR")


def _export(args: argparse.Namespace) -> int:
    from srdesk.engine.reports.exporting import export

    with open_review(args) as review:
        done = export(review, args.folder, args.stage, progress=stderr_progress())
    print_json(
        {
            "folder": str(done.folder),
            "files": done.files,
            "provisional": bool(done.results.missing),
            "missing": list(done.results.missing),
            "notes": done.notes,
        }
    )
    return DONE
