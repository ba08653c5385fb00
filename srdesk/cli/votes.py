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
    votes = review_command(
        commands, "votes", _votes, "import a reply, a packet or another tool's votes"
    )
    votes.add_argument("file", type=Path, metavar="FILE")
    votes.add_argument(
        "--list",
        choices=("irrelevant", "full-text", "included", "excluded"),
        help="which of Covidence's lists the file is",
    )
    packet = review_command(
        commands, "packet", _packet, "write a packet for a colleague", staged=True
    )
    packet.add_argument("seat", metavar="A|B|NAME", help="a seat, or a reviewer's name")
    packet.add_argument("file", type=Path, metavar="FILE.srdesk")
    summary = "write the small file that takes a packet's votes back"
    reply = commands.add_parser("reply", help=summary, description=summary)
    reply.add_argument("review", type=Path, metavar="PACKET")
    reply.add_argument("file", type=Path, metavar="FILE")
    reply.set_defaults(run=_reply)
    team = review_command(commands, "team", _team, "print progress and what is out", staged=True)
    action = team.add_mutually_exclusive_group()
    action.add_argument(
        "--take-back", metavar="NAME", help="open the rest of their packet to the others"
    )
    action.add_argument(
        "--calibrate", type=int, metavar="N", help="draw 25 to 100 records for everybody"
    )
    action.add_argument("--end-calibration", action="store_true", help="wait for nobody any longer")


def _votes(args: argparse.Namespace) -> int:
    from srdesk.engine.errors import UserError
    from srdesk.engine.screening.teams import (
        ListNeeded,
        import_votes,
        is_returned_file,
        merge_packet,
        read_other_votes,
    )

    with open_review(args) as review:
        if is_returned_file(args.file):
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
                    "other_pdf": merged.other_pdf,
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
        records = write_packet(review, args.seat, args.file, stderr_progress(), args.stage)
    print_json({"file": str(args.file), "records": records})
    return DONE


def _reply(args: argparse.Namespace) -> int:
    from srdesk.engine.screening.teams import write_reply

    with open_review(args) as packet:
        reply = write_reply(packet, args.file)
    print_json(
        {
            "file": str(args.file),
            "votes": reply.votes,
            "unscreened": reply.unscreened,
            "send_to": reply.origin.sender,
        }
    )
    return DONE


def _team(args: argparse.Namespace) -> int:
    from srdesk.engine import screening
    from srdesk.engine.model import format_id

    with open_review(args) as review:
        if args.take_back is not None:
            screening.take_back(review, args.stage, args.take_back)
        elif args.calibrate is not None:
            screening.draw_calibration(review, args.calibrate)
        elif args.end_calibration:
            screening.end_calibration(review)
        ledger = review.ledger()
        status = screening.read_status(review, ledger, args.stage)
    pairs = screening.agreement_by_pair(status).items()
    print_json(
        {
            "reviewers": [each._asdict() for each in screening.read_workloads(status)],
            "out": [each._asdict() for each in screening.shares_out(ledger, args.stage)],
            "pairs": [{"people": people, **found.figures()} for people, found in pairs],
            "calibrations": [
                {
                    "records": [*map(format_id, each.votes)],
                    "left": {person: len(own) for person, own in each.left.items()},
                    "disagreements": [*map(format_id, each.disagreements)]
                    if each.finished
                    else None,
                }
                for each in screening.calibrations(ledger)
            ],
        }
    )
    return DONE
