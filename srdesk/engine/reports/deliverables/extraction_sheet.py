"""A workbook to extract data into, with a row for each included study."""

from collections.abc import Iterator
from pathlib import Path

from srdesk.engine.fulltext import Study, link_to, registrations_of
from srdesk.engine.model import Record, format_id
from srdesk.engine.reports.deliverables.worksheets import Sheet, Styled, Value, workbook
from srdesk.engine.reports.results import Exporting
from srdesk.engine.reports.wording import reference_text

_KNOWN = {
    "Study": 20, "Study ID": 10, "Primary report": 11, "Title": 50, "Authors": 24, "Year": 8,
    "Journal": 24, "DOI": 28, "PMID": 11, "Registrations named": 18, "Other reports": 50,
}  # fmt: skip
_TO_FILL_IN = (
    "Design", "Country and setting", "Participants", "Sample size", "Intervention or exposure",
    "Comparator", "Outcomes", "Results", "Funding", "Notes",
)  # fmt: skip


def write_extraction_sheet(job: Exporting, path: Path) -> None:
    results, update = job.results, job.results.update
    new = set(update.new_reports if update else ())
    columns = _KNOWN | ({"In this update": 14} if update else {}) | dict.fromkeys(_TO_FILL_IN, 22)

    def row(study: Study, reports: list[Record]) -> Iterator[Value]:
        cited = reports[0].citation
        numbers = {number for each in reports for number in registrations_of(results.ledger, each)}
        others = (f"{reference_text(each.citation)} [{format_id(each.id)}]" for each in reports[1:])
        yield from (study.name, study.id, format_id(study.primary), Styled(cited.title, "wrapped"))
        yield from ("; ".join(cited.authors), cited.year, cited.journal)
        yield Styled(cited.doi, "link", link_to(cited)) if cited.doi else None
        yield from (cited.pmid, ", ".join(sorted(numbers)), Styled("\n".join(others), "wrapped"))
        if not new.isdisjoint(study.reports):
            yield "New study" if new.issuperset(study.reports) else "New report"

    with workbook(path) as book:
        sheet = Sheet(book, "Provisional" if results.missing else "Studies", [*columns.values()])
        sheet.add_header([*columns])
        for study in job.studies:
            if not study.ongoing:
                sheet.add(row(study, [*job.records("Writing the extraction sheet", study.reports)]))
        sheet.finish()
