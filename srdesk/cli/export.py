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
    parser.add_argument(
        "--pdfs", action="store_true", help="add the included records' PDFs, linked from the RIS"
    )
    parser.add_argument(
        "--supplement-with",
        action="append",
        default=[],
        choices=("abstracts", "pdfs", "calls"),
        help="put this into the supplement too; may be repeated",
    )


def _export(args: argparse.Namespace) -> int:
    from srdesk.engine.reports.deliverables import Choices, export
    from srdesk.ui.screens.export.painting import write_pictures_without_window as paint

    choices = Choices(with_pdfs=args.pdfs, in_supplement=frozenset(args.supplement_with))
    with open_review(args) as review:
        done = export(
            review, args.folder, args.stage, choices, paint=paint, progress=stderr_progress()
        )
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
