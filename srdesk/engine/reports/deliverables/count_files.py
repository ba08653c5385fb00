"""The PRISMA numbers as JSON and Markdown. docs/exports.md lists the keys."""

import json
from pathlib import Path
from typing import Any

from srdesk import __version__
from srdesk.engine.files import markdown_text
from srdesk.engine.model import FT, TA, Stage
from srdesk.engine.reports.count_table import count_table
from srdesk.engine.reports.figure.boxes import Diagram
from srdesk.engine.reports.figure.mermaid import mermaid
from srdesk.engine.reports.flow import Column
from srdesk.engine.reports.results import Results
from srdesk.engine.reports.update_counts import previously_included
from srdesk.engine.screening import ADVANCED, JUDGED, Tally


def prisma_counts(results: Results) -> dict[str, Any]:
    flow = results.totals
    return {
        "review_title": results.title,
        **({"demo": results.demo.brief} if results.demo else {}),
        "stage": results.stage,
        "srdesk_version": __version__,
        "exported_at": results.made_at.isoformat(),
        "provisional": bool(results.missing),
        "missing": list(results.missing),
        **_column(results, flow.whole),
        "awaiting_recheck": len(results.screening.recheck.awaiting),
        "qc_flagged": sum(each.kind == "qc_flag" for each in results.screening.checks),
        "to_check": sum(len(each.checks) for each in results.status.up_to),
        "checked": not (results.missing or results.unchecked),
        "studies_included": results.studies,
        "studies_ongoing": len(results.full_text.ongoing) if results.full_text else None,
        "agreement": results.agreement.figures(),
        "exclusion_reasons": {code: results.reason(code) for code in results.tally.by_code},
        "databases_and_registers": _column(results, flow.searched),
        "other_methods": _column(results, flow.other) if flow.other else None,
        "round": results.rounds.current.number,
        "searches": [each._asdict() for each in results.searches],
        "update": _update(results) if results.rounds.is_update else None,
    }


def _update(results: Results) -> dict[str, Any]:
    flow, update, published = results.flow, results.update, previously_included(results.rounds)
    as_published = None if published is None else len(published)
    return {
        "name": results.rounds.current.name,
        "previous_studies": len(update.previous) if update and update.published else as_published,
        "previous_studies_as_published": as_published,
        **_column(results, flow.whole),
        "found_before": flow.whole.found_before,
        "new_studies": len(update.new) if update else None,
        "total_studies": results.studies,
        "previous_reports": len(update.kept_reports) if update and update.published else None,
        "new_reports": len(update.new_reports) if update else None,
        "new_reports_from_earlier_searches": len(update.reconsidered) if update else None,
    }


def _column(results: Results, column: Column) -> dict[str, Any]:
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
        **_exclusions(results, TA, screening),
        "pending": screening.count("pending"),
        "included": screening.count("include"),
        "unclear": screening.count("unclear"),
        "sought": screening.count(*ADVANCED),
        "full_text": _full_text(results, column, column.full_text) if column.full_text else None,
    }


def _full_text(results: Results, column: Column, reports: Tally) -> dict[str, Any]:
    return {
        "still_sought": reports.count("sought"),
        "not_retrieved": reports.count("not retrieved"),
        "assessed": reports.count(*JUDGED),
        **_exclusions(results, FT, reports),
        "awaiting_classification": reports.count("unclear"),
        "pending": reports.count("pending"),
        "reports_included": len(column.included),
        "reports_ongoing": len(column.ongoing),
    }


def _exclusions(results: Results, stage: Stage, tally: Tally) -> dict[str, Any]:
    return {
        "excluded": tally.count("exclude"),
        "excluded_by_code": {code: len(records) for code, records in tally.by_code.items()},
        "excluded_by_people": len(tally.by_people),
        "excluded_by_people_and_ai": len(results.also_by_ai(stage, tally)),
        "excluded_by_automation": len(tally.by_automation),
    }


def write_counts_json(results: Results, path: Path) -> None:
    text = json.dumps(prisma_counts(results), ensure_ascii=False, indent=2)
    path.write_text(text + "\n", "utf-8")


def write_counts_markdown(results: Results, figure: Diagram, path: Path) -> None:
    rows = (
        f"| {'&emsp;' * row.depth}{markdown_text(row.label)} | {row.number:,} |"
        for row in count_table(results)
    )
    parts = (
        f"# PRISMA counts: {markdown_text(results.title)}",
        f"{results.stage.noun.capitalize()} stage, srdesk {__version__}, "
        f"{results.made_at:%Y-%m-%d}.",
        results.rounds.is_update
        and f"The searches of the update “{markdown_text(results.rounds.current.name)}” alone.",
        results.notice and f"**{results.notice}**",
        "\n".join((f"| Box | {'Provisional n' if results.missing else 'n'} |", "|---|--:|", *rows)),
        "\n".join(("```mermaid", *mermaid(figure), "```")),
    )
    path.write_text("\n\n".join(str(part) for part in parts if part) + "\n", "utf-8")
