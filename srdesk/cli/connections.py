"""The commands that set up a way to a model."""

import argparse
import sys

from srdesk.cli.common import (
    DONE,
    REFUSED,
    Commands,
    open_review,
    print_json,
    review_command,
    stderr_progress,
)
from srdesk.cli.running import PRICE_COMMAND, dollar_sum, route_arguments
from srdesk.engine.errors import UserError


def register(commands: Commands) -> None:
    summary = "list the models that a server offers"
    models = commands.add_parser("models", help=summary, description=summary)
    models.set_defaults(run=_models)
    route_arguments(models)

    summary = "estimate a test of a reviewer's connection, or with --approve do it"
    test = review_command(commands, "connection", _connection, summary, staged=True)
    test.add_argument("--role", choices=("A", "B", "ADJ", "QC"), default="A")
    test.add_argument("--model", default="", metavar="NAME", help="instead of the role's own")
    test.add_argument("--approve", type=dollar_sum, metavar="USD")
    route_arguments(test)


def _models(args: argparse.Namespace) -> int:
    from srdesk.engine.ai import Routing, list_models
    from srdesk.engine.model import Seat

    route = Routing(provider=args.provider, endpoint=args.endpoint).route(Seat())
    print_json({"service": route.service.name, "models": list_models(route)})
    return DONE


def _connection(args: argparse.Namespace) -> int:
    from srdesk.engine.ai import (
        PriceNeeded,
        Routing,
        approve,
        connection_job,
        estimate,
        estimate_json,
        require_key,
        try_connection,
    )
    from srdesk.engine.model import Seat

    progress = stderr_progress()
    with open_review(args) as review:
        protocol, model, seat = review.ledger().protocol(args.stage), args.model, None
        if protocol and protocol.model_sits(args.role):
            model = model or protocol.models[args.role]
            seat = protocol.config.seat(args.stage, args.role)
        elif protocol and not model:
            raise UserError(f"No model sits as {args.role}. Choose another --role, or a --model.")
        route = Routing(provider=args.provider, endpoint=args.endpoint).route(seat or Seat())
        seat = Seat(provider=route.provider, endpoint=route.address)
        job = connection_job(review, args.stage, model, seat)
        try:
            estimated = estimate(review, job, Routing(), progress)
        except PriceNeeded as error:
            raise UserError(f"{error} Use: {PRICE_COMMAND}") from None
        if args.approve is None:
            print_json(estimate_json(estimated, 1))
            return DONE
        require_key(route)
        tested = try_connection(review, job, approve(review, estimated, args.approve), progress)
    print(f"srdesk: {tested.message}", file=sys.stderr)
    verdict = tested.answer.verdict if tested.answer else None
    print_json(
        {
            "works": bool(verdict),
            "message": tested.message,
            "answer": verdict and {"d": verdict.label, "code": verdict.code, "why": verdict.why},
            "spent_usd": round(tested.spent_usd, 6),
        }
    )
    return DONE if verdict else REFUSED
