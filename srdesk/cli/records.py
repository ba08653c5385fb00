"""The commands that list records, take people's labels and say where the review stands."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from srdesk.cli.common import DONE, Commands, open_review, print_json, print_lines, review_command
from srdesk.engine.model import FT, TA

if TYPE_CHECKING:
    from srdesk.engine.model import Decision

_FIELDS = ("title", "abstract", "authors", "year", "doi", "pmid")


def register(commands: Commands) -> None:
    review_command(commands, "records", _records, "list the records and decisions", staged=True)
    labels = review_command(commands, "labels", _labels, "import people's labels", staged=True)
    labels.add_argument("file", type=Path, metavar="FILE.csv")
    labels.add_argument("--as", dest="role", required=True, choices=("pilot", "override"))
    labels.add_argument("--reason", default="", metavar="TEXT", help="why pilot labels change")
    review_command(commands, "status", _status, "print the counts and the money spent")


def _records(args: argparse.Namespace) -> int:
    from srdesk.engine.model import format_id
    from srdesk.engine.quality import pilot_records
    from srdesk.engine.ranking import record_scores
    from srdesk.engine.screening import read_fates
    from srdesk.engine.store import read_records

    with open_review(args) as review:
        ledger = review.ledger()
        pilot, scores = set(pilot_records(review, ledger)), record_scores(review, ledger)
        listed = read_fates(ledger) if args.stage is FT else None
        print_lines(
            {
                "id": format_id(record.id),
                **{name: getattr(record.citation, name) for name in _FIELDS},
                "pilot": record.id in pilot,
                "pdf": next((file.name for file in ledger.pdfs(record.id)), None),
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
    from srdesk.engine.errors import UserError
    from srdesk.engine.quality import ReasonNeeded
    from srdesk.engine.screening import import_labels

    with open_review(args) as review:
        try:
            done = import_labels(
                review, args.file, args.role.upper(), stage=args.stage, reason=args.reason
            )
        except ReasonNeeded as error:
            raise UserError(f"{error} Add --reason TEXT.") from None
    print_json(done._asdict())
    return DONE


def _status(args: argparse.Namespace) -> int:
    from srdesk.engine.ai import read_spending
    from srdesk.engine.model import format_id
    from srdesk.engine.screening import NOT_RETRIEVED, SOUGHT, FullText, read_fates, read_standing

    with open_review(args) as review:
        standing, spending = read_standing(review, review.ledger()), read_spending(review)
    ledger, catalogue = standing.ledger, standing.ledger.catalogue
    reports = FullText(ledger, read_fates(ledger), standing.complete)
    full_text_protocol = ledger.protocol(FT)
    print_json(
        {
            "spent_usd": round(spending.usd, 6),
            "unconfirmed_usd": round(spending.unconfirmed_usd, 6),
            TA: {
                "complete": standing.complete,
                "pending": standing.pending,
                "missing": standing.missing,
                "revision": standing.protocol.revision if standing.protocol else None,
                "identified": catalogue.identified,
                "duplicates": catalogue.duplicates,
                "records": standing.records,
                "included": standing.included,
                "unclear": standing.unclear,
                "excluded": standing.excluded,
                "excluded_by_code": standing.excluded_by_code,
                "not_screened": len(standing.unread),
                "conflicts": standing.conflicts,
                "awaiting_recheck": len(standing.recheck.awaiting),
                "agreement": standing.agreement.figures(),
            },
            FT: {
                "complete": reports.complete,
                "pending": reports.pending,
                "missing": reports.missing,
                "revision": full_text_protocol.revision if full_text_protocol else None,
                "sought": len(reports.fates),
                "to_find": reports.counts[SOUGHT],
                "not_retrieved": reports.counts[NOT_RETRIEVED],
                "included": reports.counts["include"],
                "unclear": reports.counts["unclear"],
                "excluded": reports.counts["exclude"],
                "excluded_by_code": reports.excluded_by_code,
                "studies": len(reports.studies),
                "unverified": len(reports.unverified),
                "surplus": [format_id(record) for record in reports.surplus],
                "agreement": reports.agreement.figures(),
            },
        }
    )
    return DONE
