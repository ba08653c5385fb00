"""The PRISMA numbers as JSON. docs/exports.md lists the keys."""

import json
from pathlib import Path
from typing import Any

from srdesk import __version__
from srdesk.engine.reports.flow import ADVANCED, JUDGED, Column, Tally
from srdesk.engine.reports.results import Results


def prisma_counts(results: Results) -> dict[str, Any]:
    flow = results.flow
    return {
        "review_title": results.title,
        "stage": results.stage,
        "srdesk_version": __version__,
        "exported_at": results.made_at.isoformat(),
        "provisional": bool(results.missing),
        "missing": list(results.missing),
        **_column(flow.whole),
        "awaiting_recheck": len(results.standing.recheck.awaiting),
        "qc_flagged": len(results.standing.flagged),
        "databases_and_registers": _column(flow.searched),
        "other_methods": _column(flow.other) if flow.other else None,
    }


def _column(column: Column) -> dict[str, Any]:
    screening = column.screening
    return {
        "identified": column.identified,
        "identified_from": [
            {"name": origin.name, "kind": origin.kind, "identified": origin.identified}
            for origin in column.origins
        ],
        "duplicates_removed": column.duplicates,
        "marked_ineligible_by_automation": screening.count("unread"),
        "screened": screening.count(*JUDGED),
        **_exclusions(screening),
        "pending": screening.count("pending"),
        "included": screening.count("include"),
        "unclear": screening.count("unclear"),
        "sought": screening.count(*ADVANCED),
    }


def _exclusions(tally: Tally) -> dict[str, Any]:
    return {
        "excluded": tally.count("exclude"),
        "excluded_by_code": {code: len(records) for code, records in tally.by_code.items()},
        "excluded_by_people": len(tally.by_people),
        "excluded_by_automation": len(tally.by_automation),
    }


def write_counts_json(results: Results, path: Path) -> None:
    text = json.dumps(prisma_counts(results), ensure_ascii=False, indent=2)
    path.write_text(text + "\n", "utf-8")
