"""How high the score puts the studies that are known to be included."""

from functools import partial

from srdesk.engine.ai import Known, list_known, listed_known, read_known
from srdesk.engine.ranking import CUTOFFS, Placed, Recall, read_grid, recall_of
from srdesk.engine.store import Review
from srdesk.ui.screens.base import Panel
from srdesk.ui.session import Session
from srdesk.ui.snapshot import Snapshot
from srdesk.ui.widgets import kit
from srdesk.ui.widgets.blocks import Card, Notice
from srdesk.ui.widgets.curve import Curve
from srdesk.ui.widgets.dialogs import Dialog
from srdesk.ui.widgets.record_table import RecordTable
from srdesk.ui.widgets.results import Statistic
from srdesk.ui.widgets.table import Column


class RecallPage(Panel):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._placed: dict[int, Placed] = {}
        self._figures = {
            cutoff: Statistic(
                f"Recall@{cutoff}", f"The proportion of the known studies among the first {cutoff}."
            )
            for cutoff in CUTOFFS
        }
        self._curve, self._notice = Curve("records, best first", "Known studies found"), Notice()
        self._table = RecordTable(
            session,
            "Known studies",
            Column("Against", partial(self._ids, "against"), 8),
            Column("Not stated", partial(self._ids, "not_stated"), 10),
            before=[Column("Rank", lambda record: self._placed[record].rank or "–", 7, True)],
        )
        name = kit.button("Name the known studies…", self._ask_known)
        left = kit.column(kit.row(*self._figures.values()), (Card("", (self._curve, 1)), 1))
        self._result = kit.holder(kit.row((left, 2), (self._table, 3), gap=12))
        kit.column(
            self._notice, kit.row(name, kit.STRETCH), (self._result, 100), kit.STRETCH, on=self
        )

    def _ids(self, field: str, record: int) -> str:
        return ", ".join(question.id for question in getattr(self._placed[record], field))

    def refresh(self, snapshot: Snapshot) -> None:
        def read(review: Review) -> tuple[Known, Recall]:
            known = read_known(review, snapshot.ledger)
            return known, recall_of(read_grid(review, snapshot.ledger), known.records)

        self.session.read(self, read, lambda found: self._show(*found))

    def _show(self, known: Known, recall: Recall) -> None:
        self._placed = {each.record: each for each in recall.known}
        self._table.show_records([*self._placed])
        self._result.setVisible(bool(recall.known))
        self._curve.show_finds(recall.ranks, recall.ranked, recall.ranked, len(recall.known))
        for cutoff, figure in self._figures.items():
            share = recall.at(cutoff) if recall.ranked else None
            found = f"{recall.found_within(cutoff)} of {len(recall.known)}"
            figure.set("–" if share is None else f"{share:.2f}  ({found})")
        notes = {
            "Name some studies known to be included. The protocol's seeds count.": not recall.known,
            "Provisional: not every record is judged.": recall.provisional,
            "Post hoc: the criteria were changed after the results could be seen.": recall.post_hoc,
            f"Not found, so not counted: {'; '.join(known.not_found[:5])}.": known.not_found,
        }
        self._notice.say(" ".join(text for text, holds in notes.items() if holds), "warning")

    def _ask_known(self) -> None:
        text = kit.text_edit(
            "Known studies", "A record ID, DOI, PMID or title on each line", lines=12
        )
        text.setPlainText("\n".join(listed_known(self.session.snapshot.ledger)))
        dialog = Dialog(self, "Studies known to be included", "Use these", text)
        dialog.accepted.connect(
            lambda: self.session.write(
                self, partial(list_known, lines=text.toPlainText().splitlines())
            )
        )
        dialog.open()
