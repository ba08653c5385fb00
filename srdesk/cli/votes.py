"""The commands for votes that are cast somewhere else."""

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
    votes = review_command(commands, "votes", _votes, "import votes from a packet or another tool")
    votes.add_argument("file", type=Path, metavar="FILE")
    votes.add_argument(
        "--list",
        choices=("irrelevant", "full-text", "included", "excluded"),
        help="which of Covidence's lists the file is",
    )
    packet = review_command(commands, "packet", _packet, "write a screening packet for a colleague")
    packet.add_argument("seat", choices=("A", "B"), metavar="SEAT", help="A or B")
    packet.add_argument("file", type=Path, metavar="FILE.srdesk")


def _votes(args: argparse.Namespace) -> int:
    from srdesk.engine.errors import UserError
    from srdesk.engine.screening.teams import (
        ListNeeded,
        import_votes,
        is_review_file,
        merge_packet,
        read_other_votes,
    )

    with open_review(args) as review:
        if is_review_file(args.file):
            merged = merge_packet(review, args.file)
            print_json(
                {
                    "tool": "srdesk",
                    "seats": {merged.person: merged.role},
                    "imported": merged.votes,
                    "unchanged": merged.unchanged,
                    "unscreened": merged.unscreened,
                    "gone": merged.gone,
                    "voided": merged.voided,
                }
            )
            return DONE
        try:
            done = import_votes(review, read_other_votes(args.file, args.list, stderr_progress()))
        except ListNeeded as error:
            raise UserError(f"{error} Add --list NAME.") from None
    print_json(done._asdict() | {"unmatched": [each._asdict() for each in done.unmatched]})
    return DONE


def _packet(args: argparse.Namespace) -> int:
    from srdesk.engine.screening.teams import write_packet

    with open_review(args) as review:
        records = write_packet(review, args.seat, args.file, stderr_progress())
    print_json({"file": str(args.file), "records": records})
    return DONE
