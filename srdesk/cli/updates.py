"""The commands that start an update and list the rounds."""

import argparse
from pathlib import Path

from srdesk.cli.common import (
    DONE,
    STILL_PENDING,
    Commands,
    open_review,
    print_json,
    print_lines,
    review_command,
    stderr_progress,
)


def register(commands: Commands) -> None:
    update = review_command(commands, "update", _update, "close the round and start an update")
    update.add_argument("name", metavar="NAME")
    update.add_argument("--search", action="store_true", help="run the saved PubMed searches again")
    for flag, which in (("--previous", "included"), ("--previous-excluded", "excluded")):
        about = f"what a version that was screened elsewhere {which}"
        update.add_argument(flag, type=Path, nargs="+", default=[], metavar="FILE", help=about)
    rounds = review_command(commands, "rounds", _rounds, "list the rounds")
    rounds.add_argument(
        "--take-back", action="store_true", help="first join the latest to the one before it"
    )


def _update(args: argparse.Namespace) -> int:
    from srdesk.engine import updates
    from srdesk.engine.model import FT
    from srdesk.engine.screening import read_status

    progress, left_open = stderr_progress(), []
    searched = updates.SearchedAgain([], True)
    with open_review(args) as review:
        if args.previous or args.previous_excluded:
            lists = (args.previous, args.previous_excluded)
            started = updates.import_previous_version(review, args.name, *lists, progress)
        else:
            left_open = updates.open_at_closing(read_status(review, review.ledger(), FT))
            started = updates.start_update(review, args.name)
        if args.search:
            searched = updates.search_again(review, progress)
    print_json(
        {
            "round": started.number,
            "name": started.name,
            "left_open": left_open,
            "searches": searched.messages,
        }
    )
    return DONE if searched.complete else STILL_PENDING


def _rounds(args: argparse.Namespace) -> int:
    from collections import Counter

    from srdesk.engine.model import read_rounds
    from srdesk.engine.updates import take_back_update

    with open_review(args) as review:
        if args.take_back:
            take_back_update(review)
        ledger = review.ledger()
    rounds = read_rounds(ledger)
    records = Counter(map(rounds.of_record, ledger.catalogue.records))
    print_lines(
        {
            "round": each.number,
            "name": each.name,
            "records": records[each.number],
            "elsewhere": each.elsewhere,
        }
        for each in rounds.every
    )
    return DONE
