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
    parser = review_command(commands, "export", _export, "write the export files", staged=True)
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
    parser.add_argument(
        "--all-stages", action="store_true", help="every stage that has been begun, not --stage"
    )
    parser.add_argument("--round", type=int, metavar="N", help="an earlier round, as it was")
    for flag, about in (
        ("--figure-reasons", "the reasons for exclusion on title and abstract"),
        ("--figure-databases", "each database's count"),
        ("--figure-empty-boxes", "boxes that count nothing"),
    ):
        parser.add_argument(flag, action=argparse.BooleanOptionalAction, help=f"show {about}")


def _export(args: argparse.Namespace) -> int:
    from srdesk.engine.reports import FigureOptions
    from srdesk.engine.reports.deliverables import Choices, export
    from srdesk.ui.screens.export.painting import write_pictures_without_window as paint

    shown = (args.figure_databases is not False, args.figure_empty_boxes is not False)
    choices = Choices(
        with_pdfs=args.pdfs,
        in_supplement=frozenset(args.supplement_with),
        figure=FigureOptions(args.figure_reasons, *shown),
        earlier_stages=args.all_stages,
        round=args.round,
    )
    stage = None if args.all_stages else args.stage
    with open_review(args) as review:
        done = export(review, args.folder, stage, choices, paint=paint, progress=stderr_progress())
    print_json(
        {
            "folder": str(done.folder),
            "files": done.files,
            "provisional": bool(done.results.missing),
            "missing": list(done.results.missing),
            "notes": [note.text for note in done.notes],
        }
    )
    return DONE
