"""The command that lists the studies, and groups, names and sets aside their reports."""

import argparse

from srdesk.cli.common import DONE, Commands, open_review, print_lines, review_command


def register(commands: Commands) -> None:
    parser = review_command(commands, "studies", _studies, "list the studies, after any change")
    for flag, about in (
        ("--group", "these reports are one study"),
        ("--apart", "take these reports out of their studies"),
        ("--primary", "each is its study's primary report"),
        ("--ongoing", "their studies have no results yet"),
        ("--not-ongoing", "their studies are included after all"),
    ):
        parser.add_argument(flag, nargs="+", default=[], metavar="ID", help=about)
    parser.add_argument("--name", nargs=2, metavar=("ID", "NAME"), help="name this report's study")


def _studies(args: argparse.Namespace) -> int:
    from srdesk.engine import fulltext
    from srdesk.engine.model import FT, format_id
    from srdesk.engine.screening import read_status

    with open_review(args) as review:
        with review.writing():
            required = review.ledger().catalogue.required
            for ids, apart in ((args.group, False), (args.apart, True)):
                if ids:
                    fulltext.group_reports(review, [*map(required, ids)], apart=apart)
            for each in args.primary:
                fulltext.choose_primary(review, required(each))
            for ids, ongoing in ((args.ongoing, True), (args.not_ongoing, False)):
                if ids:
                    fulltext.state_ongoing(review, [*map(required, ids)], ongoing)
            if args.name:
                fulltext.name_study(review, required(args.name[0]), args.name[1])
        ledger = review.ledger()
        included = read_status(review, ledger, FT).having("include")
        studies = fulltext.read_studies(review, ledger, included)
    print_lines(
        {
            "id": each.id,
            "name": each.name,
            "primary": format_id(each.primary),
            "reports": [*map(format_id, each.reports)],
            "ongoing": each.ongoing,
        }
        for each in studies
    )
    return DONE
