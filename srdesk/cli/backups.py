"""The commands that make, list and restore backups."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from srdesk.cli.common import (
    DONE,
    Commands,
    open_review,
    print_json,
    print_lines,
    review_command,
    stderr_progress,
)

if TYPE_CHECKING:
    from srdesk.engine.store import Backup


def register(commands: Commands) -> None:
    review_command(commands, "backup", _backup, "check the review, and add it to its backups")
    commands.add_parser("backups", help="list every review's backups").set_defaults(run=_list)
    restore = commands.add_parser("restore", help="make a new review of a backup")
    restore.add_argument("backup", type=Path, metavar="BACKUP")
    restore.add_argument("review", type=Path, metavar="REVIEW", help="a name that is not taken")
    restore.set_defaults(run=_restore)


def _backup(args: argparse.Namespace) -> int:
    with open_review(args) as review:
        print_json(_described(review.back_up(stderr_progress())))
    return DONE


def _list(_: argparse.Namespace) -> int:
    from srdesk.engine.store import all_backups

    print_lines(map(_described, all_backups()))
    return DONE


def _restore(args: argparse.Namespace) -> int:
    from srdesk.engine.store import restore

    restore(args.backup, args.review, stderr_progress())
    print_json({"file": str(args.review)})
    return DONE


def _described(backup: "Backup") -> dict[str, object]:
    return {
        "review": backup.review,
        "at": backup.at.isoformat(),
        "entry": backup.entry,
        "before_update": backup.before_update,
        "bytes": backup.size,
        "file": str(backup.path),
    }
