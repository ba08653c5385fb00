"""The commands that confirm a protocol and report on the pilot."""

import argparse
import sys
from pathlib import Path

from srdesk.cli.common import DONE, Commands, open_review, print_json, review_command

_OLD_PROMPTS = (
    "This review's prompts ask for no likelihood, so it has no close calls. Add --newest-prompts "
    "--reason TEXT to use those that do."
)


def register(commands: Commands) -> None:
    parser = review_command(
        commands, "protocol", _protocol, "confirm or amend a stage's protocol", staged=True
    )
    parser.add_argument("text", type=Path, metavar="TEXT.md")
    parser.add_argument("config", type=Path, metavar="CONFIG.json")
    parser.add_argument("--confirm", required=True, metavar="NAME", help="who confirms it")
    parser.add_argument("--reason", default="", metavar="TEXT", help="why it is amended")
    parser.add_argument(
        "--rescreen",
        nargs="+",
        metavar="WHAT",
        help="what an amendment sends back: none, all, or any of advanced and exclusion codes",
    )
    parser.add_argument(
        "--newest-prompts", action="store_true", help="use this version's prompts and models"
    )
    pilot = review_command(commands, "pilot", _pilot, "draw the pilot if needed, and report on it")
    pilot.add_argument(
        "--read-close-calls",
        action="store_true",
        help="pass it on the condition that a person reads the close calls, if every miss is one",
    )


def _protocol(args: argparse.Namespace) -> int:
    from srdesk.engine.errors import UserError
    from srdesk.engine.protocols import (
        AmendmentNeedsReason,
        advice,
        confirm,
        named_rescreen,
        read_draft,
    )

    draft = read_draft(args.text, args.config, args.stage)
    rescreen = named_rescreen(args.rescreen) if args.rescreen else None
    with open_review(args) as review:
        before = review.ledger().version
        try:
            protocol = confirm(
                review,
                draft,
                args.confirm,
                reason=args.reason,
                rescreen=rescreen,
                refresh=args.newest_prompts,
            )
        except AmendmentNeedsReason as error:
            raise UserError(f"{error} Add --reason TEXT.") from None
        changed = review.ledger().version != before
    warnings: list[str] = [*advice(draft)]
    if (
        protocol.stage.samples_exclusions
        and protocol.models_screen
        and not protocol.asks_likelihood
    ):
        warnings.append(_OLD_PROMPTS)
    for warning in warnings:
        print(f"srdesk: warning: {warning}", file=sys.stderr)
    print_json(
        {
            "stage": protocol.stage,
            "revision": protocol.revision,
            "change": protocol.change if changed else None,
            "models": protocol.models,
            "warnings": warnings,
        }
    )
    return DONE


def _pilot(args: argparse.Namespace) -> int:
    from srdesk.engine.quality import (
        draw_pilot,
        note_shown,
        pass_on_condition,
        pilot_report,
        read_pilot,
    )

    with open_review(args) as review:
        draw_pilot(review)
        note_shown(review)
        if args.read_close_calls:
            pass_on_condition(review)
        ledger = review.ledger()
        print_json(pilot_report(review, ledger, read_pilot(review, ledger)))
    return DONE
