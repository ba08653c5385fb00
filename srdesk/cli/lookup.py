"""The commands that ask PubMed, PMC and OpenAlex."""

import argparse
import sys
from collections.abc import Callable

from srdesk.cli.common import (
    DONE,
    STILL_PENDING,
    Commands,
    created_if_needed,
    open_review,
    print_json,
    review_command,
    stderr_progress,
)

_TOPICS = ("abstracts", "retractions", "pdfs", "citations")


def register(commands: Commands) -> None:
    summary = "send records' DOIs and PMIDs to PubMed, PMC and OpenAlex, and keep what they have"
    lookup = review_command(commands, "lookup", _lookup, summary)
    lookup.add_argument("topic", choices=_TOPICS)
    lookup.add_argument("--again", action="store_true", help="also ask what was answered before")
    summary = "search PubMed and import the hits, creating the review if needed"
    search = review_command(commands, "search", _search, summary)
    search.add_argument("query", metavar="QUERY")
    search.add_argument("--count", action="store_true", help="only count, and change nothing")


def _lookup(args: argparse.Namespace) -> int:
    from srdesk.engine import lookup
    from srdesk.engine.model import format_id

    runs: dict[str, Callable[..., lookup.Summary]] = {
        "abstracts": lookup.fill_abstracts,
        "retractions": lookup.check_retractions,
        "pdfs": lookup.fetch_pdfs,
        "citations": lookup.chase_citations,
    }
    with open_review(args) as review:
        summary = runs[args.topic](review, stderr_progress(), again=args.again)
    for trouble in summary.troubles:
        print(f"srdesk: {trouble}", file=sys.stderr)
    print_json(
        {
            "message": summary.message,
            "counts": summary.counts,
            "troubles": summary.troubles,
            "records": [
                {"id": format_id(each.record), "result": each.key, "note": each.note}
                for each in summary.results
            ],
        }
    )
    return DONE if summary.complete else STILL_PENDING


def _search(args: argparse.Namespace) -> int:
    from srdesk.engine.lookup import ServiceFailed

    try:
        return _count(args.query) if args.count else _import_hits(args)
    except ServiceFailed as error:
        print(f"srdesk: {error}", file=sys.stderr)
        print_json({"message": str(error), "imported": 0})
        return STILL_PENDING


def _count(query: str) -> int:
    from srdesk.engine.lookup import count_hits

    hits, _, translation, warnings = count_hits(query, stderr_progress())
    print_json({"hits": hits, "translation": translation, "warnings": warnings})
    return DONE


def _import_hits(args: argparse.Namespace) -> int:
    from srdesk.engine.lookup import search_pubmed

    with created_if_needed(args) as review:
        searched = search_pubmed(review, args.query, stderr_progress())
        catalogue, run = review.ledger().catalogue, searched.run
    for remark in (*run.warnings, *[searched.message] * bool(run.missing)):
        print(f"srdesk: {remark}", file=sys.stderr)
    print_json(
        {
            "message": searched.message,
            "hits": run.announced,
            **{
                name: getattr(run, name)
                for name in ("translation", "warnings", "known", "imported", "missing")
            },
            "identified": catalogue.identified,
            "duplicates": catalogue.duplicates,
            "records": len(catalogue.records),
        }
    )
    return STILL_PENDING if run.missing else DONE
