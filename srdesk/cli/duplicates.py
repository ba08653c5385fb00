"""The command that lists doubtful duplicates."""

import argparse

from srdesk.cli.common import DONE, Commands, open_review, print_lines, review_command


def register(commands: Commands) -> None:
    review_command(commands, "duplicates", _list, "list the doubtful pairs that await a person")


def _list(args: argparse.Namespace) -> int:
    from srdesk.engine.model import format_id
    from srdesk.engine.records import doubtful_pairs

    with open_review(args) as review:
        pairs = doubtful_pairs(review.ledger())
    print_lines({"a": format_id(a), "b": format_id(b), "why": why} for a, b, why in pairs)
    return DONE
