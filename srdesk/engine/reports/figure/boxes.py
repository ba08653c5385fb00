"""What each box of the figure says. Every line keeps the records that it counts."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from srdesk.engine.files import printable_line
from srdesk.engine.model import FT, TA, ImportKind, Stage
from srdesk.engine.reports.flow import SEARCHED_KINDS, Column
from srdesk.engine.reports.results import Results
from srdesk.engine.reports.update_counts import Update, previously_included
from srdesk.engine.screening import ADVANCED, JUDGED, Fate, Tally

Step = Literal["identified", "screened", "sought", "assessed"]
STEPS: tuple[Step, ...] = ("identified", "screened", "sought", "assessed")

_KINDS: dict[ImportKind, str] = {
    "database": "Databases",
    "register": "Registers",
    "website": "Websites",
    "organisation": "Organisations",
    "citation search": "Citation searching",
}


class Line(NamedTuple):
    label: str
    number: int | None = None  # None: its stage has not begun
    records: Sequence[int] = ()
    depth: int = 0  # 0 for a heading, more for its parts

    @property
    def text(self) -> str:
        # No-break spaces keep the count on one line.
        count = "…" if self.number is None else f"{self.number:,}"
        return f"{printable_line(self.label)} (n\xa0=\xa0{count})"


class Box(NamedTuple):
    lines: tuple[Line, ...]
    unfinished: bool = False  # it holds work that is still to do

    @property
    def to_come(self) -> bool:
        return self.lines[0].number is None


class Row(NamedTuple):
    """What is left at a step, and beside it what leaves the flow there."""

    main: Box
    sides: tuple[Box, ...] = ()


class Branch(NamedTuple):
    heading: str
    rows: dict[Step, Row]


class FigureOptions(NamedTuple):
    abstract_reasons: bool | None = None  # by default only in a figure that ends at that stage
    each_database: bool = True
    empty_boxes: bool = True  # those of the PRISMA template that count nothing


class Diagram(NamedTuple):
    title: str
    notice: str  # that the numbers are provisional, or a demo's
    branches: tuple[Branch, ...]
    included: Box  # in an update, the new studies
    previous: Box | None = None  # these two only in an update
    total: Box | None = None

    @property
    def boxes(self) -> list[Box]:
        rows = (row for branch in self.branches for row in branch.rows.values())
        ends = filter(None, (self.included, self.previous, self.total))
        return [*(box for row in rows for box in (row.main, *row.sides)), *ends]


def diagram(results: Results, options: FigureOptions | None = None) -> Diagram:
    flow, options = results.flow, options or FigureOptions()
    heading = f"Identification of {'new ' * results.rounds.is_update}studies via "
    branches = [Branch(heading + "databases and registers", _rows(results, flow.searched, options))]
    if flow.other:
        rows = _rows(results, flow.other, options)
        # PRISMA's second column has no such box, so it is there only when the sums need it.
        removed = tuple(box for box in rows["identified"].sides if box.lines[0].number)
        rows["identified"] = Row(rows["identified"].main, removed)
        branches.append(Branch(heading + "other methods", rows))
    start = (results.title, results.notice, tuple(branches))
    reports = results.totals.whole.included if results.full_text else None

    def all_included(studies: str, of_studies: str) -> Box:
        return Box((Line(studies, results.studies, reports or ()), _line(of_studies, reports)))

    if not results.rounds.is_update:
        return Diagram(
            *start, all_included("Studies included in review", "Reports of included studies")
        )
    total = all_included("Total studies included in review", "Reports of total included studies")
    return Diagram(*start, _new(results.update), _previous(results), total)


def _previous(results: Results) -> Box:
    update, published = results.update, previously_included(results.rounds)
    studies = "Studies included in previous version of review"
    reports = "Reports of studies included in previous version of review"
    if published is None:
        return Box((Line(studies), Line(reports)))
    sources = [source for study in published for source in study]
    records = sorted(results.ledger.catalogue.records_of(sources))
    lines = [Line(studies, len(published), records), Line(reports, len(sources), records)]
    if update and update.previous_changed:
        kept = update.kept_reports
        lines += [Line("Studies still included", len(update.previous), kept)]
        lines += [_line("Reports still included", kept)]
        if update.dropped_reports:
            lines += [_line("Reports no longer included", update.dropped_reports)]
    return Box(tuple(lines))


def _new(update: Update | None) -> Box:
    studies, reports = "New studies included in review", "Reports of new included studies"
    if update is None:
        return Box((Line(studies), Line(reports)))
    own = update.new_study_reports
    lines = [Line(studies, len(update.new), own), _line(reports, own)]
    if update.added_reports:
        lines += [_line("New reports of previous studies", update.added_reports)]
    if update.reconsidered:
        lines += [_line("Of these reports, found by earlier searches", update.reconsidered, 1)]
    return Box(tuple(lines))


def _line(label: str, records: Sequence[int] | None, depth: int = 0) -> Line:
    return Line(label) if records is None else Line(label, len(records), records, depth)


def _box(tally: Tally | None, label: str, *fates: Fate) -> Box:
    return Box((_line(label, tally.having(*fates) if tally else None),))


def _if_any(tally: Tally | None, label: str, fate: Fate) -> tuple[Box, ...]:
    box = _box(tally, label, fate)._replace(unfinished=fate in ("pending", "sought"))
    return (box,) if box.lines[0].number else ()


def _rows(results: Results, column: Column, options: FigureOptions) -> dict[Step, Row]:
    screening, full_text = column.screening, column.full_text
    reasons = results.stage is TA if options.abstract_reasons is None else options.abstract_reasons
    ongoing = [Box((_line("Reports of ongoing studies", column.ongoing),))] * bool(column.ongoing)
    rows: dict[Step, Row] = {
        "identified": Row(
            Box(tuple(_identified(column, options.each_database))), (_removed(results, column),)
        ),
        "screened": Row(
            _box(screening, "Records screened", *JUDGED),
            (
                _excluded(results, TA, screening, reasons),
                *_if_any(screening, "Records without a final decision yet", "pending"),
            ),
        ),
        "sought": Row(
            _box(screening, "Reports sought for retrieval", *ADVANCED),
            (
                _box(full_text, "Reports not retrieved", "not retrieved"),
                *_if_any(full_text, "Reports still sought", "sought"),
            ),
        ),
        "assessed": Row(
            _box(full_text, "Reports assessed for eligibility", *JUDGED),
            (
                _excluded(results, FT, full_text, with_reasons=True),
                *_if_any(full_text, "Reports awaiting classification", "unclear"),
                *ongoing,
                *_if_any(full_text, "Reports without a final decision yet", "pending"),
            ),
        ),
    }
    return rows if options.empty_boxes else {step: _filled(row) for step, row in rows.items()}


def _filled(row: Row) -> Row:
    """Without the side boxes and lines that count nothing."""
    sides = (box._replace(lines=tuple(n for n in box.lines if n.number != 0)) for box in row.sides)
    return Row(row.main, tuple(box for box in sides if box.lines))


def _identified(column: Column, each_database: bool) -> Iterator[Line]:
    found = sorted({record for origin in column.origins for record in origin.records})
    yield Line("Records identified", column.identified, found)
    for kind, name in _KINDS.items():
        if origins := [origin for origin in column.origins if origin.kind == kind]:
            records = sorted({record for origin in origins for record in origin.records})
            if each_database and len(origins) == 1 and kind not in SEARCHED_KINDS:
                own = origins[0].name
                label = name if kind in own.casefold() else f"{name}: {own}"
                yield Line(label, origins[0].identified, records, 1)
                continue
            yield Line(name, sum(origin.identified for origin in origins), records, 1)
            if each_database:
                yield from (Line(each.name, each.identified, each.records, 2) for each in origins)


def _removed(results: Results, column: Column) -> Box:
    unread = column.screening.having("unread")
    every = sorted({*column.with_duplicates, *column.earlier_records, *unread})
    removed = column.duplicates + column.found_before + len(unread)
    before = "Records already found for a previous version"
    return Box(
        (
            Line("Records removed before screening", removed, every),
            Line("Duplicate records removed", column.duplicates, column.with_duplicates, 1),
            _line("Records marked as ineligible by automation tools", unread, 1),
            *[_line("Not screened, after an early stop", unread, 2)] * bool(unread),
            Line(before, column.found_before, column.earlier_records, 1)
            if results.rounds.is_update
            else _line("Records removed for other reasons", (), 1),
        )
    )


def _excluded(results: Results, stage: Stage, tally: Tally | None, with_reasons: bool) -> Box:
    lines = list(_box(tally, f"{stage.unit.capitalize()}s excluded", "exclude")[0])
    by_both = results.also_by_ai(stage, tally) if tally else ()
    # PRISMA asks for this split only where automation was used.
    by_whom = bool(tally and (by_both or tally.by_automation))
    if tally and by_whom:
        lines.append(_line("By people", tally.by_people, 1))
        lines += [_line("Of these, also by AI reviewers", by_both, 2)] * bool(by_both)
        lines.append(_line("By automation tools (AI) alone", tally.by_automation, 1))
    if tally and with_reasons and tally.count("exclude"):
        depth = 2 if by_whom else 1
        if by_whom:
            lines.append(_line(f"The same {stage.unit}s, by reason", lines[0].records, 1))
        lines += (
            _line(results.reason(code, stage), records, depth)
            for code, records in tally.by_code.items()
            if records
        )
    return Box(tuple(lines))
