"""The commands that bring search exports in and list their rows."""

import argparse
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from srdesk.cli.common import (
    DONE,
    Commands,
    created_if_needed,
    open_review,
    print_json,
    print_lines,
    review_command,
    stderr_progress,
)

if TYPE_CHECKING:
    from srdesk.engine.records.importing import Planned

_SOURCE_FIELDS = ("title", "abstract", "authors", "year", "doi", "pmid")


def register(commands: Commands) -> None:
    summary = "import search exports and merge duplicates, creating the review if needed"
    parser = review_command(commands, "import", _import, summary)
    parser.add_argument("files", type=Path, nargs="+", metavar="FILE", help="file, folder or ZIP")
    parser.add_argument(
        "--database", default="", metavar="NAME", help="instead of the inferred one"
    )
    parser.add_argument(
        "--column",
        nargs=2,
        action="append",
        default=[],
        metavar=("PART", "NAME"),
        help="the column or tag that holds a part, such as: --column abstract Gist",
    )
    review_command(commands, "sources", _sources, "list every imported row, in file order")


def _import(args: argparse.Namespace) -> int:
    from srdesk.engine.records.importing import commit_files, read_for_import

    progress = stderr_progress()
    files = read_for_import(args.files, args.database, progress, args.column)
    with created_if_needed(args) as review:
        outcomes = commit_files(review, files, progress)
        catalogue = review.ledger().catalogue
    for outcome in outcomes:
        for remark in outcome.remarks:
            print(f"{outcome.file.name}: {remark}", file=sys.stderr)
    print_json(
        {
            "files": [_described(outcome) for outcome in outcomes],
            "identified": catalogue.identified,
            "duplicates": catalogue.duplicates,
            "records": len(catalogue.records),
        }
    )
    return DONE


def _described(outcome: "Planned") -> dict[str, object]:
    file = outcome.file
    not_added = "passed over" if file.passed_over else "already imported"
    return {
        "file": file.name,
        "status": "imported" if outcome.import_id else not_added,
        "format": file.format or None,
        "database": ", ".join(share.search.database for share in file.shares) or None,
        "databases": [
            {"database": share.search.database, "rows": share.records}
            for share in file.shares
            if share.records
        ],
        "rows": file.records,
        "without_abstract": file.without_abstract,
        "warnings": outcome.remarks,
    }


def _sources(args: argparse.Namespace) -> int:
    from srdesk.engine.model import format_id
    from srdesk.engine.records.importing import sources_in_file_order

    with open_review(args) as review:
        ledger = review.ledger()
        record_of = ledger.catalogue.record_of
        print_lines(
            {
                "file": ledger.imports[source.import_id].file.file,
                "position": source.position,
                "record": format_id(record_of[source.id]),
                **{name: getattr(source.citation, name) for name in _SOURCE_FIELDS},
            }
            for source in sources_in_file_order(review, ledger)
        )
    return DONE
