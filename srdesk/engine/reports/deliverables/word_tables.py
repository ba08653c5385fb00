"""The tables of a manuscript: the searches, and every report that was sought with its fate."""

from collections.abc import Iterator, Sequence
from copy import deepcopy
from html import escape
from pathlib import Path
from typing import NamedTuple

from docx.document import Document
from docx.enum.style import WD_STYLE_TYPE
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Mm, Pt

from srdesk.engine.files import printable
from srdesk.engine.fulltext import Study, not_retrieved, registrations_of
from srdesk.engine.model import FT, Record, format_id
from srdesk.engine.reports.deliverables.word_files import new_document
from srdesk.engine.reports.results import Exporting, Results
from srdesk.engine.reports.wording import reference_text
from srdesk.engine.screening import Fate

_CELL_STYLE = "Table Text"
_NOT_RECORDED = "Not recorded"
_CSS = (
    "body{font-family:sans-serif}table{border-collapse:collapse}"
    "td,th{padding:4px;text-align:left;vertical-align:top;white-space:pre-line}"
)


class Table(NamedTuple):
    title: str
    columns: dict[str, int]  # each heading, and its width in millimetres
    rows: Sequence[Sequence[str]]
    note: str = ""


def tables_html(tables: Sequence[Table], results: Results) -> Iterator[str]:
    """Line by line, for the supplement, whose files are text."""

    def tagged(tag: str, text: str) -> str:
        return f"<{tag}>{escape(printable(text))}</{tag}>"

    yield f'<!DOCTYPE html><meta charset="utf-8"><style>{_CSS}</style>'
    yield from (tagged(tag, results.title) for tag in ("title", "h1"))
    yield tagged("strong", results.notice)
    for number, table in enumerate(tables, 1):
        yield tagged("h2", f"Table {number}. {table.title}")
        if table.rows:
            yield f'<table border="1"><tr>{"".join(tagged("th", n) for n in table.columns)}</tr>'
            yield from (f"<tr>{''.join(tagged('td', n) for n in row)}</tr>" for row in table.rows)
            yield "</table>"
        yield tagged("p", table.note if table.rows else "None.")


def write_tables(tables: Sequence[Table], results: Results, path: Path) -> None:
    document = new_document(results, landscape=True)
    style = document.styles.add_style(_CELL_STYLE, WD_STYLE_TYPE.PARAGRAPH)
    style.base_style, style.font.size = document.styles["Normal"], Pt(9)
    style.paragraph_format.space_before = style.paragraph_format.space_after = Pt(2)
    style.paragraph_format.line_spacing = 1
    document.add_heading(printable(results.title), 1)
    if results.notice:
        document.add_paragraph().add_run(results.notice).bold = True
    for number, table in enumerate(tables, 1):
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


def read_tables(job: Exporting) -> Iterator[Table]:
    results = job.results
    yield _searches(results)
    if not results.full_text:
        return
    yield _studies(job, ongoing=False)
    yield _excluded(job)
    # The text cites the first three by number, so only the rest can be left out when empty.
    rest = (
        _reports(job, "Reports awaiting classification", "unclear", "What is unclear"),
        _studies(job, ongoing=True),
        _reports(job, "Reports not retrieved", "not retrieved", "Reason"),
    )
    yield from (table for table in rest if table.rows)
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
    new = set(results.update.new_reports if results.update else ())
    if ongoing and results.update:
        new = set(results.flow.whole.ongoing)

    by_models = {each for each in reports if results.outcome(each).by_automation}

    several = len(reports) > len(studies)

    def cited(record: int, marked: bool) -> str:
        key = f"[{format_id(record)}{'; new' * marked}]"
        return f"{reference_text(records[record].citation)} {key}{' †' * (record in by_models)}"

    def row(study: Study) -> list[str]:
        is_new = new.issuperset(study.reports)
        primary, *others = (cited(each, each in new and not is_new) for each in study.reports)
        cells = [study.name, study.id, primary, *["\n".join(others)] * several]
        if ongoing:
            numbers = (registrations_of(results.ledger, records[each]) for each in study.reports)
            cells.append(", ".join(sorted(set[str]().union(*numbers))) or _NOT_RECORDED)
        return cells

    extra = ({"Other reports": 60} if several else {}) | ({"Registration": 40} if ongoing else {})
    columns = {"Study": 34, "ID": 18, "Primary report": 205 - sum(extra.values()), **extra}
    title = f"{'Ongoing' if ongoing else 'Included'} studies (n = {len(studies):,})"
    described = f"Reports in all: {len(reports):,}. Each is followed by its ID in the log."
    described += " † Included by AI reviewers, and not confirmed by a person." * bool(by_models)
    table = Table(title, columns, [*map(row, studies)], described)
    return _with_new(results, table, [new.issuperset(each.reports) for each in studies])


def _with_new(results: Results, table: Table, new: Sequence[bool]) -> Table:
    """An update's tables cover every version, and mark the rows that its figure counts as new."""
    if not (results.rounds.is_update and table.rows):
        return table
    widest = max(table.columns, key=table.columns.__getitem__)
    return Table(
        f"{table.title.removesuffix(')')}; {sum(new):,} new in this update)",
        table.columns | {widest: table.columns[widest] - 20, "New in this update": 20},
        [[*row, "Yes" if is_new else "No"] for row, is_new in zip(table.rows, new, strict=True)],
        table.note,
    )


def _by_author(job: Exporting, fate: Fate) -> list[Record]:
    shown = [record for record, own in job.results.fates.items() if own == fate]
    records = job.records("Writing the tables", shown)
    return sorted(records, key=lambda each: reference_text(each.citation).casefold())


def _grounds(results: Results, record: int) -> str:
    if (decision := results.decision(record)) is None:
        return ""
    vote = decision.votes[0]
    page = f" (page {vote.page})" if vote.page else ""
    return "\n".join(filter(None, (vote.why, vote.quote and f"“{vote.quote}”{page}")))


def _excluded(job: Exporting) -> Table:
    results, records, rows = job.results, _by_author(job, "exclude"), []
    for record in records:
        outcome = results.outcome(record.id)
        assert outcome.decision
        reason = results.reason(outcome.decision.code) + " †" * outcome.by_automation
        cited = reference_text(record.citation)
        rows.append((format_id(record.id), cited, reason, _grounds(results, record.id)))
    by_models = any(results.outcome(each.id).by_automation for each in records)
    table = Table(
        f"Reports excluded at full text (n = {len(rows):,})",
        {"ID": 18, "Report": 129, "Reason": 45, "Details": 65},
        rows,
        "† Excluded by AI reviewers, and not confirmed by a person." * by_models,
    )
    return _with_new(results, table, [results.rounds.is_new(each.id) for each in records])


def _reports(job: Exporting, title: str, fate: Fate, heading: str) -> Table:
    results, stated, records = job.results, not_retrieved(job.results.ledger), _by_author(job, fate)
    rows = [
        (
            format_id(each.id),
            reference_text(each.citation),
            _grounds(results, each.id) or stated.get(each.id) or _NOT_RECORDED,
        )
        for each in records
    ]
    table = Table(f"{title} (n = {len(rows):,})", {"ID": 18, "Report": 149, heading: 90}, rows)
    return _with_new(results, table, [results.rounds.is_new(each.id) for each in records])


def _dropped_why(results: Results, record: int) -> str:
    for stage in reversed(results.stages):
        decision = results.ledger.outcome(record, stage).decision
        if decision and results.stage_fates[stage].get(record) == "exclude":
            return ": ".join(filter(None, (results.reason(decision.code, stage), decision.why)))
    words = {"include": "Set aside as ongoing", "unclear": "Awaiting classification"}
    return words.get(results.stage_fates[FT].get(record, ""), "It has no final decision")
