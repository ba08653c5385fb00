"""The commands that list records and checks, take people's labels and print the status."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from srdesk.cli.common import DONE, Commands, open_review, print_json, print_lines, review_command

if TYPE_CHECKING:
    from srdesk.engine.model import Decision
    from srdesk.engine.screening import Status

_FIELDS = ("title", "abstract", "authors", "year", "doi", "pmid")
_RETRACTED: dict[str | None, bool] = {"retracted": True, "concern": False, "clear": False}


def register(commands: Commands) -> None:
    review_command(commands, "records", _records, "list the records and decisions", staged=True)
    labels = review_command(commands, "labels", _labels, "import people's labels", staged=True)
    labels.add_argument("file", type=Path, metavar="FILE.csv")
    labels.add_argument(
        "--as",
        dest="intent",
        required=True,
        choices=("pilot", "override", "vote", "check", "adjudicate", "consensus"),
    )
    labels.add_argument("--reason", default="", metavar="TEXT", help="why pilot labels change")
    review_command(commands, "checks", _checks, "list the records to check", staged=True)
    review_command(commands, "status", _status, "print the counts and the money spent")


def _records(args: argparse.Namespace) -> int:
    from srdesk.engine.model import TA, Likelihoods, format_id, read_rounds, retraction_state
    from srdesk.engine.quality import pilot_records
    from srdesk.engine.ranking import record_scores
    from srdesk.engine.screening import read_blinds
    from srdesk.engine.store import read_records

    with open_review(args) as review:
        ledger = review.ledger()
        pilot, scores = set(pilot_records(review, ledger)), record_scores(review, ledger)
        listed, likelihoods = args.stage.candidates(ledger), Likelihoods(ledger)
        rounds = read_rounds(ledger)
        blinds = read_blinds(review, ledger, TA)

        def likelihood(record: int) -> int | None:
            """A decision is printed in any case, but a vote that is still hidden is not."""
            decided = ledger.outcome(record, TA).decision
            return likelihoods.of(record) if decided else blinds.likelihood(record)

        print_lines(
            {
                "id": format_id(record.id),
                **{name: getattr(record.citation, name) for name in _FIELDS},
                "round": rounds.of_record(record.id),
                "pilot": record.id in pilot,
                "pdf": next((file.name for file in ledger.pdfs(record.id)), None),
                "retracted": _RETRACTED.get(retraction_state(ledger, record)),
                "abstract_fetched": record.fetched or None,
                "likelihood": likelihood(record.id),
                "score": scores.get(record.id),
                "decision": _decision(ledger.outcome(record.id, args.stage).decision),
            }
            for record in read_records(review, ledger, listed)
        )
    return DONE


def _decision(decision: "Decision | None") -> dict[str, object] | None:
    if decision is None:
        return None
    vote = decision.votes[0]
    said = {"d": vote.label, "code": vote.code, "why": vote.why, "quote": vote.quote}
    return {**said, "by": decision.by, "page": vote.page}


def _labels(args: argparse.Namespace) -> int:
    from srdesk.engine.errors import ReasonNeeded, UserError
    from srdesk.engine.screening import import_labels

    with open_review(args) as review:
        try:
            done = import_labels(
                review, args.file, args.intent, stage=args.stage, reason=args.reason
            )
        except ReasonNeeded as error:
            raise UserError(f"{error} Add --reason TEXT.") from None
    print_json(done._asdict())
    return DONE


def _checks(args: argparse.Namespace) -> int:
    from srdesk.engine.model import format_id
    from srdesk.engine.screening import read_status

    with open_review(args) as review:
        checks = read_status(review, review.ledger(), args.stage).checks
    print_lines(
        {"id": format_id(each.record), "kind": each.kind, "why": each.why, "blocks": each.blocks}
        for each in checks
    )
    return DONE


def _status(args: argparse.Namespace) -> int:
    from srdesk.engine.model import FT, format_id
    from srdesk.engine.screening import read_status, surplus_reports
    from srdesk.engine.store import read_spending

    with open_review(args) as review:
        ledger = review.ledger()
        abstracts, reports = read_status(review, ledger, FT).up_to
        spending = read_spending(review)
    print_json(
        {
            "spent_usd": round(spending.usd, 6),
            "unconfirmed_usd": round(spending.unconfirmed_usd, 6),
            abstracts.stage: {
                **_counts(abstracts),
                "identified": ledger.catalogue.identified,
                "duplicates": ledger.catalogue.duplicates,
                "records": len(abstracts.fates),
                "not_screened": abstracts.count("unread"),
                "conflicts": len(abstracts.conflicts),
                "awaiting_recheck": len(abstracts.recheck.awaiting),
            },
            reports.stage: {
                **_counts(reports),
                "sought": len(reports.fates),
                "to_find": reports.count("sought"),
                "not_retrieved": reports.count("not retrieved"),
                "studies": len(reports.studies),
                "ongoing": len(reports.ongoing),
                "unverified": len(reports.unverified),
                "surplus": [format_id(record) for record in surplus_reports(reports)],
            },
        }
    )
    return DONE


def _counts(status: "Status") -> dict[str, object]:
    return {
        "complete": status.complete,
        "checked": status.checked,
        "pending": status.pending,
        "to_check": len(status.checks),
        "missing": status.missing,
        "revision": status.protocol.revision if status.protocol else None,
        "included": status.count("include"),
        "unclear": status.count("unclear"),
        "excluded": status.count("exclude"),
        "excluded_by_code": status.excluded_by_code,
        "agreement": status.agreement.figures(),
    }
