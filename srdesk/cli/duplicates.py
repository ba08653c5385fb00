"""The command that lists doubtful duplicates."""

import argparse

from srdesk.cli.common import DONE, Commands, open_review, print_lines, review_command


def register(commands: Commands) -> None:
    review_command(commands, "duplicates", _list, "list the doubtful pairs that await a person")


def _list(args: argparse.Namespace) -> int:
    from srdesk.engine.dedup.pairs import doubtful_pairs
    from srdesk.engine.model.record import format_id

    with open_review(args) as review:
        pairs = doubtful_pairs(review.ledger())
    print_lines({"a": format_id(a), "b": format_id(b), "why": why} for a, b, why in pairs)
    return DONE
