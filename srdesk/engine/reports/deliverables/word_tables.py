"""The tables of a manuscript: the searches, and every report that was sought with its fate."""

from collections.abc import Iterator, Sequence
from copy import deepcopy
from pathlib import Path
from typing import NamedTuple

from docx.document import Document
from docx.enum.style import WD_STYLE_TYPE
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Mm, Pt

from srdesk.engine.files import printable
from srdesk.engine.fulltext import Study, not_retrieved, registrations_of
from srdesk.engine.model import FT, Record, counted, format_id
from srdesk.engine.reports.deliverables.word_files import new_document
from srdesk.engine.reports.results import Exporting, Results
from srdesk.engine.reports.wording import reference_text
from srdesk.engine.screening import Fate

_CELL_STYLE = "Table Text"
_NOT_RECORDED = "Not recorded"


class Table(NamedTuple):
    title: str
    columns: dict[str, int]  # each heading, and its width in millimetres
    rows: Sequence[Sequence[str]]
    note: str = ""


def write_tables(job: Exporting, path: Path) -> None:
    results = job.results
    document = new_document(results, landscape=True)
    style = document.styles.add_style(_CELL_STYLE, WD_STYLE_TYPE.PARAGRAPH)
    style.base_style, style.font.size = document.styles["Normal"], Pt(9)
    style.paragraph_format.space_before = style.paragraph_format.space_after = Pt(2)
    style.paragraph_format.line_spacing = 1
    document.add_heading(printable(results.title), 1)
    if results.missing:
        document.add_paragraph().add_run(results.provisional_notice).bold = True
    for number, table in enumerate(_tables(job), 1):
        document.add_heading(f"Table {number}. {table.title}", 2)
        if table.rows:
            _add(document, table)
        document.add_paragraph(table.note if table.rows else "None.", _CELL_STYLE)
    document.save(str(path))


def _add(document: Document, table: Table) -> None:
    grid = document.add_table(2, len(table.columns), "Table Grid")
    grid.autofit = False
    for column, (heading, width) in zip(grid.columns, table.columns.items(), strict=True):
        column.width = Mm(width)
        for cell, text in zip(column.cells, (heading, ""), strict=True):
            cell.width, cell.paragraphs[0].style = Mm(width), _CELL_STYLE
            cell.paragraphs[0].add_run(text).bold = bool(text) or None
    header, pattern = (row._tr for row in grid.rows)
    header.get_or_add_trPr().append(OxmlElement("w:tblHeader"))
    pattern.get_or_add_trPr().append(OxmlElement("w:cantSplit"))
    # Copies of one row, since the library looks a style up afresh for every cell.
    for values in table.rows:
        row = deepcopy(pattern)
        for run, value in zip(list(row.iter(qn("w:r"))), values, strict=True):
            run.text = printable(value)
        pattern.addprevious(row)
    pattern.getparent().remove(pattern)


def _tables(job: Exporting) -> Iterator[Table]:
    results = job.results
    yield _searches(results)
    if not results.full_text:
        return
    yield _studies(job, ongoing=False)
    yield _excluded(job)
    yield _reports(job, "Reports awaiting classification", "unclear", "What is unclear")
    yield _studies(job, ongoing=True)
    yield _reports(job, "Reports not retrieved", "not retrieved", "Reason")
    if results.update and (dropped := results.update.dropped_reports):
        rows = [
            (format_id(each.id), reference_text(each.citation), _dropped_why(results, each.id))
            for each in job.records("Writing the tables", dropped)
        ]
        columns = {"ID": 18, "Report": 149, "Reason": 90}
        yield Table("Reports of the previous version that are no longer included", columns, rows)


def _searches(results: Results) -> Table:
    rounds = results.rounds
    columns = {"Source": 40, "Type": 24, "Date searched": 26, "Search": 121, "Hits reported": 23}
    rows = [
        [
            each.source,
            each.kind.capitalize(),
            each.date or _NOT_RECORDED,
            each.string or _NOT_RECORDED,
            _NOT_RECORDED if each.reported is None else f"{each.reported:,}",
            f"{each.identified:,}" + f" ({each.known:,} came earlier)" * bool(each.known),
        ]
        for each in results.searches
    ]
    columns["Records imported"] = 23
    if rounds.is_update:
        columns = {"Version": 30, **columns, "Search": 91}
        for row, each in zip(rows, results.searches, strict=True):
            row.insert(0, rounds.numbered(each.round).name)
    elsewhere = "The previous version was searched and screened elsewhere."
    return Table("Searches", columns, rows, elsewhere * bool(rounds.previous_lists))


def _studies(job: Exporting, *, ongoing: bool) -> Table:
    results, studies = job.results, [each for each in job.studies if each.ongoing == ongoing]
    reports = [record for study in studies for record in study.reports]
    records = {each.id: each for each in job.records("Writing the tables", reports)}
    update = None if ongoing else results.update
    new = set(update.new_reports if update else ())

    def cited(record: int, marked: bool) -> str:
        return f"{reference_text(records[record].citation)} [{format_id(record)}{'; new' * marked}]"

    def row(study: Study) -> list[str]:
        is_new = new.issuperset(study.reports)
        primary, *others = (cited(each, each in new and not is_new) for each in study.reports)
        cells = [study.name, study.id, primary, "\n".join(others) or "None"]
        if ongoing:
            numbers = (registrations_of(results.ledger, records[each]) for each in study.reports)
            cells.append(", ".join(sorted(set[str]().union(*numbers))) or _NOT_RECORDED)
        return cells + ["This update" if is_new else "A previous version"] * bool(update)

    columns = {"Study": 34, "ID": 18, "Primary report": 125, "Other reports": 80}
    if last := "Registration" if ongoing else "Included since" if update else "":
        columns |= {"Primary report": 105, "Other reports": 70, last: 30}
    counts = f"{counted(len(studies), 'study', 'studies')}, {counted(len(reports), 'report')}"
    title = f"{'Ongoing' if ongoing else 'Included'} studies" + f" ({counts})" * bool(studies)
    return Table(title, columns, [*map(row, studies)])


def _of_round(job: Exporting, fate: Fate) -> list[Record]:
    """The reports in the figure's box, by author."""
    tally = job.results.flow.whole.full_text
    shown = (r for r in (tally.having(fate) if tally else ()) if job.results.fates[r] == fate)
    records = job.records("Writing the tables", [*shown])
    return sorted(records, key=lambda each: reference_text(each.citation).casefold())


def _title(results: Results, title: str, rows: Sequence[object]) -> str:
    return f"{title}{' in this update' * results.rounds.is_update} (n = {len(rows):,})"


def _grounds(results: Results, record: int) -> str:
    if (decision := results.decision(record)) is None:
        return ""
    vote = decision.votes[0]
    page = f" (page {vote.page})" if vote.page else ""
    return "\n".join(filter(None, (vote.why, vote.quote and f"“{vote.quote}”{page}")))


def _excluded(job: Exporting) -> Table:
    results, rows = job.results, []
    for record in _of_round(job, "exclude"):
        outcome = results.outcome(record.id)
        assert outcome.decision
        reason = results.reason(outcome.decision.code) + " †" * outcome.by_automation
        cited = reference_text(record.citation)
        rows.append((format_id(record.id), cited, reason, _grounds(results, record.id)))
    by_models = any(row[2].endswith(" †") for row in rows)
    return Table(
        _title(results, "Reports excluded at full text", rows),
        {"ID": 18, "Report": 119, "Reason": 50, "Details": 70},
        rows,
        "† Excluded by AI reviewers, and not confirmed by a person." * by_models,
    )


def _reports(job: Exporting, title: str, fate: Fate, heading: str) -> Table:
    results, stated = job.results, not_retrieved(job.results.ledger)
    rows = [
        (
            format_id(each.id),
            reference_text(each.citation),
            _grounds(results, each.id) or stated.get(each.id) or _NOT_RECORDED,
        )
        for each in _of_round(job, fate)
    ]
    table = Table(_title(results, title, rows), {"ID": 18, "Report": 149, heading: 90}, rows)
    if earlier := results.tally.count(fate) - len(rows):
        # They are still open questions of the review, so the table must not pass for all of them.
        return table._replace(title=f"{table.title}; {earlier:,} more remain from earlier searches")
    return table


def _dropped_why(results: Results, record: int) -> str:
    for stage in reversed(results.stages):
        decision = results.ledger.outcome(record, stage).decision
        if decision and results.stage_fates[stage].get(record) == "exclude":
            return ": ".join(filter(None, (results.reason(decision.code, stage), decision.why)))
    words = {"include": "Set aside as ongoing", "unclear": "Awaiting classification"}
    return words.get(results.stage_fates[FT].get(record, ""), "It has no final decision")
