"""Made-up records at the edge of the rules, and what the reviewers make of them."""

from collections.abc import Sequence

from PySide6.QtWidgets import QComboBox, QWidget

from srdesk.engine.ai import BoundaryJob, boundary_verdicts
from srdesk.engine.model import BoundaryCase, Role, Verdict
from srdesk.engine.protocols import CaseRow, Form
from srdesk.ui.runs.panel import RunPanel
from srdesk.ui.screens.base import Panel
from srdesk.ui.screens.protocol.binding import Binding, Rows
from srdesk.ui.session import Session
from srdesk.ui.snapshot import Snapshot
from srdesk.ui.widgets import dialogs, kit
from srdesk.ui.widgets.blocks import Badge
from srdesk.ui.widgets.table import Column, Table

_Judged = tuple[BoundaryCase, dict[Role, Verdict]]


class CasesPage(Panel):
    def __init__(self, session: Session, form: Binding[Form]) -> None:
        super().__init__(session)
        self._form, self._codes = form, form.value.codes
        self._expected: dict[Binding[CaseRow], QComboBox] = {}
        self._rows = Rows(
            "boundary case", form.value.cases, CaseRow(), self._case, lambda c: form.set(cases=c)
        )
        about = (
            "Four to six invented records that are hard to judge, each with the decision that "
            "you expect. Reviewers are never told it."
        )
        self._try = kit.button("Try them on the reviewers…", self._open_trial)
        top = kit.row((kit.label(about, "muted"), 1), self._try)
        kit.column(top, self._rows, on=self)

    def _choices(self) -> list[tuple[str, object]]:
        codes = ((row.code.strip(), row.short or row.label) for row in self._form.value.codes)
        return [
            ("Expected decision…", ""), ("Include", "INC"), ("Unclear", "UNC"),
            *((f"Exclude {code} {name}", code) for code, name in codes if code),
        ]  # fmt: skip

    def _case(self, row: Binding[CaseRow], remove: QWidget) -> Sequence[kit.Item]:
        self._expected[row] = row.choice("code", "Expected decision", self._choices())
        return [
            kit.row(Badge("Synthetic"), (self._expected[row], 1), remove),
            row.line("title", "Title of the case", "Title"),
            row.text("abstract", "Abstract of the case", "A short abstract", 2),
        ]

    def update_codes(self) -> None:
        if (codes := self._form.value.codes) != self._codes:
            self._codes = codes
            for row in self._rows.rows.values():
                kit.set_choices(self._expected[row], self._choices())

    def refresh(self, snapshot: Snapshot) -> None:
        ready = bool(snapshot.protocol and snapshot.protocol.config.boundary_cases)
        self._try.setEnabled(ready)
        self._try.setToolTip("" if ready else "Confirm a protocol with boundary cases first.")

    def _open_trial(self) -> None:
        trial = _Trial(self.session)
        dialog = dialogs.Dialog(self, "Boundary cases", "Close", (trial, 1), cancel="")
        dialog.resize(960, 660)
        dialog.open()


def _reviewer_column(role: Role) -> Column[_Judged]:
    def as_expected(judged: _Judged) -> bool:
        return judged[1][role].code == judged[0].code

    def text(judged: _Judged) -> str:
        if verdict := judged[1].get(role):
            return f"{'✓' if as_expected(judged) else '✕'} {verdict.code}: {verdict.why}"
        return "–"

    return Column(
        f"Reviewer {role}",
        text,
        24,
        tone=lambda each: None if role not in each[1] else "good" if as_expected(each) else "bad",
    )


class _Trial(Panel):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._table = Table[_Judged](
            "Expected beside actual",
            [
                Column("Synthetic case", lambda judged: judged[0].title),
                Column("Expected", lambda judged: judged[0].code, 8),
                _reviewer_column("A"),
                _reviewer_column("B"),
            ],
        )
        run = RunPanel(session, BoundaryJob(), nothing_to_do="Every case has been judged.")
        kit.column(self._table, (run, 1), on=self)

    def refresh(self, snapshot: Snapshot) -> None:
        self._table.set_rows(boundary_verdicts(snapshot.ledger))
        self._table.fit_rows(6)
