"""What each box of the figure says. Every line keeps the records that it counts."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from srdesk.engine.files import printable_line
from srdesk.engine.model import FT, TA, ImportKind, Stage
from srdesk.engine.reports.flow import Column
from srdesk.engine.reports.results import Results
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


class Diagram(NamedTuple):
    title: str
    notice: str  # why the numbers are provisional
    branches: tuple[Branch, ...]
    included: Box

    @property
    def boxes(self) -> list[Box]:
        rows = (row for branch in self.branches for row in branch.rows.values())
        return [*(box for row in rows for box in (row.main, *row.sides)), self.included]


def diagram(results: Results) -> Diagram:
    flow = results.flow
    heading = "Identification of studies via "
    branches = [Branch(heading + "databases and registers", _rows(results, flow.searched))]
    if flow.other:
        rows = _rows(results, flow.other)
        # PRISMA's second column has no such box, so it is there only when the sums need it.
        if not rows["identified"].sides[0].lines[0].number:
            rows["identified"] = Row(rows["identified"].main)
        branches.append(Branch(heading + "other methods", rows))
    reports = flow.whole.full_text.having("include") if flow.whole.full_text else None
    included = (
        Line("Studies included in review", results.studies, reports or ()),
        _line("Reports of included studies", reports),
    )
    return Diagram(results.title, results.provisional_notice, tuple(branches), Box(included))


def _line(label: str, records: Sequence[int] | None, depth: int = 0) -> Line:
    return Line(label) if records is None else Line(label, len(records), records, depth)


def _box(tally: Tally | None, label: str, *fates: Fate) -> Box:
    return Box((_line(label, tally.having(*fates) if tally else None),))


def _if_any(tally: Tally | None, label: str, fate: Fate) -> tuple[Box, ...]:
    box = _box(tally, label, fate)._replace(unfinished=fate in ("pending", "sought"))
    return (box,) if box.lines[0].number else ()


def _rows(results: Results, column: Column) -> dict[Step, Row]:
    screening, full_text = column.screening, column.full_text
    return {
        "identified": Row(Box(tuple(_identified(column))), (_removed(column),)),
        "screened": Row(
            _box(screening, "Records screened", *JUDGED),
            (
                _excluded(results, TA, screening),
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
                _excluded(results, FT, full_text),
                *_if_any(full_text, "Reports awaiting classification", "unclear"),
                *_if_any(full_text, "Reports without a final decision yet", "pending"),
            ),
        ),
    }


def _identified(column: Column) -> Iterator[Line]:
    found = sorted({record for origin in column.origins for record in origin.records})
    yield Line("Records identified", column.identified, found)
    for kind, name in _KINDS.items():
        if origins := [origin for origin in column.origins if origin.kind == kind]:
            records = sorted({record for origin in origins for record in origin.records})
            yield Line(name, sum(origin.identified for origin in origins), records, 1)
            yield from (Line(each.name, each.identified, each.records, 2) for each in origins)


def _removed(column: Column) -> Box:
    unread = column.screening.having("unread")
    both = sorted({*column.with_duplicates, *unread})
    return Box(
        (
            Line("Records removed before screening", column.duplicates + len(unread), both),
            Line("Duplicate records removed", column.duplicates, column.with_duplicates, 1),
            _line("Records marked as ineligible by automation tools", unread, 1),
            _line("Records removed for other reasons", (), 1),
        )
    )


def _excluded(results: Results, stage: Stage, tally: Tally | None) -> Box:
    """Only the figure's last stage gives reasons, as PRISMA asks none of screening."""
    lines = list(_box(tally, f"{stage.unit.capitalize()}s excluded", "exclude")[0])
    if tally and stage is TA:
        lines.append(_line("By people", tally.by_people, 1))
        lines.append(_line("By automation tools", tally.by_automation, 1))
    if tally and stage == results.stage and tally.count("exclude"):
        depth = 2 if stage is TA else 1
        if stage is TA:
            lines.append(_line("By reason", lines[0].records, 1))
        lines += (
            _line(results.reason(code, stage), records, depth)
            for code, records in tally.by_code.items()
            if records
        )
    return Box(tuple(lines))
