"""The command that takes in PDFs."""

import argparse
from pathlib import Path

from srdesk.cli.common import (
    DONE,
    STILL_PENDING,
    Commands,
    open_review,
    print_json,
    review_command,
    stderr_progress,
)


def register(commands: Commands) -> None:
    parser = review_command(commands, "pdfs", _pdfs, "match PDFs to their records and store them")
    parser.add_argument("folder", type=Path, metavar="DIR")
    parser.add_argument("--map", type=Path, metavar="FILE.csv", help="with the columns id and pdf")
    parser.add_argument(
        "--rest-not-retrieved",
        action="store_true",
        help="state that the reports still without a PDF were not retrieved",
    )


def _pdfs(args: argparse.Namespace) -> int:
    from srdesk.engine.fulltext import collect_pdfs, give_up_on_the_rest, pdfs_among, read_map
    from srdesk.engine.model import FT, format_id
    from srdesk.engine.screening import read_status

    with open_review(args) as review:
        files = pdfs_among([args.folder])
        mapped = read_map(args.map, review.ledger(), files) if args.map else {}
        filed = collect_pdfs(review, files, mapped, stderr_progress())
        if args.rest_not_retrieved:
            give_up_on_the_rest(review)
        status = read_status(review, review.ledger(), FT)
    print_json(
        {
            "files": [
                each._asdict() | {"record": each.record and format_id(each.record)}
                for each in filed
            ],
            "sought": [format_id(record) for record in status.likeliest_first("sought")],
            "not_retrieved": [format_id(record) for record in status.having("not retrieved")],
        }
    )
    return STILL_PENDING if any(each.became == "refused" for each in filed) else DONE
