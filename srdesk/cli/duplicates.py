"""The commands that list doubtful duplicates, merge records and split them."""

import argparse

from srdesk.cli.common import DONE, Commands, open_review, print_json, print_lines, review_command


def register(commands: Commands) -> None:
    review_command(
        commands, "duplicates", _list, "list the possible duplicates that wait for a person"
    )
    merge = review_command(commands, "merge", _merge, "merge two records, as a person does")
    merge.add_argument("ids", nargs=2, metavar="ID")
    split = review_command(commands, "split", _split, "take one row out into a record of its own")
    split.add_argument("id", metavar="ID")
    split.add_argument(
        "--row", type=int, metavar="N", help="from 1, in the order of import; by default the last"
    )


def _list(args: argparse.Namespace) -> int:
    from srdesk.engine.model import format_id
    from srdesk.engine.records import doubtful_pairs

    with open_review(args) as review:
        pairs = doubtful_pairs(review.ledger())
    print_lines({"a": format_id(a), "b": format_id(b), "why": why} for a, b, why in pairs)
    return DONE


def _merge(args: argparse.Namespace) -> int:
    from srdesk.engine.model import format_id
    from srdesk.engine.records import merge

    with open_review(args) as review, review.writing():
        kept, alias = sorted(map(review.ledger().catalogue.required, args.ids))
        merge(review, kept, alias)
    print_json({"record": format_id(kept), "alias": format_id(alias)})
    return DONE


def _split(args: argparse.Namespace) -> int:
    from srdesk.engine.model import format_id
    from srdesk.engine.records import split_row

    with open_review(args) as review, review.writing():
        own, rest = split_row(review, review.ledger().catalogue.required(args.id), args.row)
    print_json({"record": format_id(own), "rest": format_id(rest)})
    return DONE
