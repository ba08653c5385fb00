"""The commands that order the reading, and that try it on a finished review."""

import argparse
import sys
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
    criteria = review_command(commands, "criteria", _criteria, "set the ranking questions")
    criteria.add_argument("file", type=Path, metavar="FILE.json")
    criteria.add_argument("--confirm", required=True, metavar="NAME", help="who confirms them")
    simulate = review_command(commands, "simulate", _simulate, "replay likeliest-first screening")
    simulate.add_argument("labels", type=Path, metavar="LABELS.csv")
    simulate.add_argument("--prior", required=True, nargs="+", metavar="ID")
    simulate.add_argument("--question", type=Path, metavar="FILE", help="instead of the protocol")
    simulate.add_argument("--words-only", action="store_true", help="use no sentence model")
    evaluate = review_command(commands, "evaluate", _evaluate, "compare with known results")
    evaluate.add_argument("labels", type=Path, metavar="LABELS.csv")


def _criteria(args: argparse.Namespace) -> int:
    from srdesk.engine.ranking import (
        Questionnaire,
        comparator_warning,
        confirm_questions,
        read_questions,
    )

    with open_review(args) as review:
        done = confirm_questions(review, Questionnaire(read_questions(args.file)), args.confirm)
    warnings = list(filter(None, [comparator_warning(done.questions)]))
    for warning in warnings:
        print(f"srdesk: {warning}", file=sys.stderr)
    questions = [each.model_dump() for each in done.questions]
    print_json({"revision": done.revision, "questions": questions, "warnings": warnings})
    return DONE


def _simulate(args: argparse.Namespace) -> int:
    from srdesk.engine.errors import UserError
    from srdesk.engine.files import read_text
    from srdesk.engine.model import format_id
    from srdesk.engine.ranking import download_model, known_record, model_is_here, read_truth
    from srdesk.engine.ranking.offline import read_features, replay

    progress = stderr_progress()
    with open_review(args) as review:
        ledger = review.ledger()
        truth = read_truth(args.labels, ledger)
        priors = [known_record(ledger, each) for each in args.prior]
        question = read_text(args.question, limit_mb=1) if args.question else None
        if not (args.words_only or model_is_here()):
            try:
                download_model(progress)
            except UserError as error:
                print(f"srdesk: {error}", file=sys.stderr)
        with_meaning = model_is_here() and not args.words_only
        features = read_features(
            review, ledger, progress, with_meaning=with_meaning, question=question
        )
    for record in replay(features, truth, priors):
        print(format_id(record))
    return DONE


def _evaluate(args: argparse.Namespace) -> int:
    from srdesk.engine.ranking import read_known_results
    from srdesk.engine.screening import evaluate

    with open_review(args) as review:
        ledger = review.ledger()
        print_json(evaluate(review, ledger, read_known_results(args.labels, ledger)).figures())
    return DONE
