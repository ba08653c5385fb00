"""Every record: search, filter, read its history, and decide one or many."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QMenu, QSizePolicy

from srdesk.engine.model import FT, NO_REASON, TA, Label, Ledger, Stage, Verdict, counted, format_id
from srdesk.engine.progress import Progress
from srdesk.engine.records import tag_records
from srdesk.engine.screening import (
    Choices,
    Intent,
    Listing,
    Query,
    cast_each,
    filter_choices,
    find_records,
    first_hits,
    likely_intents,
    publication_types,
    read_listing,
)
from srdesk.engine.store import Review
from srdesk.ui.desk.merge_dialog import MergeDialog
from srdesk.ui.desk.questions import ask_override, ask_which_reason
from srdesk.ui.desk.undo import Action, Change, History, casting
from srdesk.ui.desk.vote_buttons import VoteButtons
from srdesk.ui.saving import save_file
from srdesk.ui.screens.base import Screen
from srdesk.ui.screens.records.detail import RecordDetail
from srdesk.ui.screens.records.filters import Filters
from srdesk.ui.session import Session
from srdesk.ui.snapshot import Snapshot
from srdesk.ui.tasks import Task
from srdesk.ui.theme import Tone
from srdesk.ui.widgets import dialogs, kit
from srdesk.ui.widgets.record_table import RecordTable
from srdesk.ui.widgets.table import Column
from srdesk.ui.widgets.votes_view import LABEL_TONES, label_text

_TONES: dict[str | None, Tone] = {"to check": "warning", "conflict": "warning"}
_TONES |= LABEL_TONES.items()
_FULL_TEXT_COLUMN = 4
_FEW = 10_000  # records, whose types can be listed before anybody asks


class RecordsScreen(Screen):
    def __init__(self, session: Session) -> None:
        super().__init__(session, "Records")
        self._listing: Listing | None = None
        self._among: tuple[str, Sequence[int]] | None = None
        self._finding: Task | None = None
        self._asked: Query | None = None
        self._outdated = False
        self._types_of: object = None
        self._filters, self._detail = Filters(self), RecordDetail(session, self)
        self.table = RecordTable(
            session,
            "Records",
            self._stage_column("Title/abstract", TA),
            self._stage_column("Full text", FT),
            Column("My vote", self._own_votes, 16),
            with_author=True,
            several=True,
        )
        self._decisions, self._history = VoteButtons(self), History(session, self)
        self._all = kit.button("Show all records", self._show_all, "link")
        self._last = kit.label(kind="muted", wrap=False)
        self._lay_out()
        self._filters.types_wanted.connect(self._list_types)
        self._filters.changed.connect(self._find)
        self._filters.words.returnPressed.connect(self.table.setFocus)
        self._detail.annotations.finished.connect(self.table.setFocus)
        self._detail.corrected.connect(
            lambda: self.table.show_records(self.table.rows, reread=True)
        )
        self._decisions.chosen.connect(self._decide)
        self._history.undone.connect(lambda each: self._last.setText(f"Undone: {each.description}"))
        self._history.redone.connect(lambda each: self._last.setText(each.description))
        self.table.chosen.connect(self._follow_selection)
        kit.shortcut(self, QKeySequence.StandardKey.SelectAll, self.table.selectAll)
        self.setFocusProxy(self._filters.words)

    def _lay_out(self) -> None:
        more = kit.button("More")
        menu = QMenu(more)
        menu.addAction("Select all that are listed", self.table.selectAll)
        menu.addAction("Tag the selected…", partial(self._ask_tag, removed=False))
        menu.addAction("Remove a tag from the selected…", partial(self._ask_tag, removed=True))
        if not self.session.snapshot.ledger.packet:
            menu.addAction("Merge as duplicates…", self._merge)
        menu.addSeparator()
        menu.addAction("Save the selected as RIS…", partial(self._save, "ris"))
        menu.addAction("Save the selected as a table…", partial(self._save, "csv"))
        more.setMenu(menu)
        self._filters.words.setFixedWidth(330)
        kit.fill(self.tools, self._all, self._filters.words, more)
        history = self._history
        deciding = kit.column(
            kit.label("Decide the selected at title/abstract", "strong"),
            self._decisions.labels,
            self._decisions.codes,
            kit.STRETCH,
            gap=6,
        )
        self._deciding = kit.holder(deciding)
        last = kit.row((self._last, 1), history.undo_button, history.redo_button, gap=2)
        self._last.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        right = kit.holder(kit.column(self._deciding, kit.STRETCH, last, gap=6))
        right.setFixedWidth(self.fontMetrics().horizontalAdvance("0") * 39)
        below = kit.holder(kit.row((self._detail, 1), right, gap=12))
        parts = kit.split((self.table, 44), (below, 56))
        parts.setOrientation(Qt.Orientation.Vertical)
        kit.fill(self.body, self._filters, (parts, 1))

    def show_only(self, title: str, records: Sequence[int]) -> None:
        self._among = (title, records)
        self._filters.clear()
        self._find()

    def _show_all(self) -> None:
        self._among = None
        self._filters.clear()
        self._find()

    def refresh(self, snapshot: Snapshot) -> None:
        protocol, ledger = snapshot.protocol, snapshot.ledger
        self._decisions.offer(ledger, TA)
        self._deciding.setVisible(bool(protocol))
        self.table.setColumnHidden(_FULL_TEXT_COLUMN, not snapshot.full_text.begun)

        def show(found: tuple[Listing, Choices]) -> None:
            self._listing = found[0]
            self._filters.offer(snapshot, found[1])
            self.table.viewport().update()

        self.session.read(
            self,
            lambda review: (
                read_listing(review, ledger, snapshot.full_text),
                filter_choices(review, ledger),
            ),
            show,
        )
        if snapshot.records <= _FEW:
            self._list_types()
        self._detail.load(self.table.current)
        self._find()

    def _find(self) -> None:
        query = self._filters.query._replace(among=self._among[1] if self._among else None)
        if query == self._asked:
            self._find_all(query)
            return
        if self._finding:
            self._finding.cancel()
        self._asked, self._finding = query, None
        self.table.show_records([])
        self._detail.view.setPlaceholderText("")  # it is too early to say that nothing matches
        self.purpose.setText("Searching…")

        def started(hits: list[int] | None) -> None:
            if hits and not self.table.rows:
                self.table.show_records(hits)
                self.purpose.setText("Searching…")
            self._find_all(query)

        first = partial(first_hits, ledger=self.session.snapshot.ledger, query=query)
        self.session.read(self, first, started, topic="hits")

    def _find_all(self, query: Query) -> None:
        # One at a time: during a run, each search would otherwise be dropped for the next.
        self._outdated = bool(self._finding and self._finding.running)
        if self._outdated:
            return
        ledger = self.session.snapshot.ledger

        def find(review: Review, progress: Progress) -> list[int]:
            return find_records(review, ledger, query, progress)

        def found(records: list[int]) -> None:
            if task is self._finding:
                self._finding = None
                self.table.show_records(records)
                self._follow_selection()
                if self._outdated:
                    self._find_all(query)

        task = self._finding = self.session.work(self, find, found)

    def _follow_selection(self) -> None:
        listed, total = len(self.table.rows), self.session.snapshot.records
        said = counted(total, "record") if listed == total else f"{listed:,} of {total:,} records"
        chosen = len(self.table.selected)
        if self._finding is None:
            title = f"{self._among[0]}: " if self._among else ""
            self.purpose.setText(f"{title}{said}" + f", {chosen:,} selected" * (chosen > 1))
        self._all.setVisible(self._asked not in (None, Query()))
        self._decisions.reset()
        self._deciding.setEnabled(bool(chosen))
        self._detail.view.setPlaceholderText(
            "" if listed or self._finding else "No record matches. Change the search or a filter."
        )
        self._detail.load(self.table.current)

    def _list_types(self) -> None:
        ledger = self.session.snapshot.ledger
        if self._types_of != ledger.text_version:
            self._types_of = ledger.text_version
            self.session.work(
                self,
                lambda review, progress: publication_types(review, ledger, progress),
                self._filters.offer_types,
            )

    def _stage_column(self, title: str, stage: Stage) -> Column[int]:
        def standing(record: int) -> str | None:
            return self._listing.standing(record, stage) if self._listing else None

        def text(record: int) -> str:
            code = self._listing.code(record, stage) if self._listing else ""
            return f"{(standing(record) or '').capitalize()} {code * (code != NO_REASON)}"

        return Column(title, text, 13, tone=lambda record: _TONES.get(standing(record), "neutral"))

    def _own_votes(self, record: int) -> str:
        return ", ".join(map(label_text, self._listing.own_votes(record) if self._listing else ()))

    def _selection(self) -> list[int]:
        """For an action that needs one."""
        if not (records := self.table.selected):
            self.session.tell("Select some records in the list first.", "info")
        return records

    def _save(self, kind: str) -> None:
        def write(review: Review, ledger: Ledger, path: Path) -> None:
            from srdesk.engine.reports import deliverables  # slow to load, so on the worker

            as_ris, as_table = deliverables.write_selection_ris, deliverables.write_selection_table
            (as_ris if kind == "ris" else as_table)(review, ledger, path, records)

        if records := self._selection():
            held = f"It holds {counted(len(records), 'record')}."
            save_file(self, f"Save {_named(records)}", f"records.{kind}", write, held)

    def _decide(self, label: Label, code: str) -> None:
        records, detail = self.table.selected, self._detail
        if not records or not self.session.snapshot.protocol:
            return
        verdict = Verdict(label, code)
        if detail.details and records == [detail.details.record.id]:
            why = detail.annotations.note.text().strip()
            verdict = verdict._replace(why=why, quote=detail.view.selected_quote())
            detail.annotations.save()
        protocol = self.session.snapshot.protocol
        ask_which_reason(self, protocol, verdict, partial(self._give, records))

    def _give(self, records: Sequence[int], verdict: Verdict) -> None:
        said = f"{label_text(verdict)}: {_named(records)}"
        person = self.session.actor

        def ask(intents: dict[Intent, list[int]]) -> None:
            change = casting(lambda review, _: cast_each(review, TA, person, intents, verdict))
            decide = partial(self._do, said, change)
            if overrides := intents.get("override"):
                outcomes = (self.session.snapshot.ledger.outcome(each, TA) for each in overrides)
                ask_override(self, person, said, outcomes, decide, len(records) - len(overrides))
            # A year that is typed with the focus in the table must not exclude a study.
            elif len(records) > 1 or verdict.label == "exclude":
                message = f"This is recorded as {person}'s own vote or answer. You can undo it."
                dialogs.confirm(self, said, message, "Decide", decide)
            else:
                decide()

        self.session.read(
            self,
            lambda review: likely_intents(review.ledger(), TA, person, records, verdict),
            ask,
            topic="intents",
        )

    def _merge(self) -> None:
        if len(selected := self.table.selected) in (1, 2):
            MergeDialog(self.session, self, *selected).open()
        else:
            self.session.tell("Select the two records to merge, or one of them.", "info")

    def _ask_tag(self, removed: bool) -> None:
        records, verb = self._selection(), "Remove the tag" if removed else "Tag"

        def given(tag: str) -> None:
            self._do(f"{verb} “{tag}”: {_named(records)}", _tagging(records, tag, removed))

        if records:
            dialogs.ask_text(self, "Tag", f"For {_named(records)}.", verb, given)

    def _do(self, description: str, change: Change) -> None:
        self._history.do(Action(description, 0, change), lambda: self._last.setText(description))
        self.table.setFocus()

    def selected_records(self) -> Sequence[int]:
        return self.table.selected


def _named(records: Sequence[int]) -> str:
    return format_id(records[0]) if len(records) == 1 else counted(len(records), "record")


def _tagging(records: Sequence[int], tag: str, removed: bool) -> Change:
    def change(review: Review, _: str) -> Change:
        return _tagging(tag_records(review, records, tag, removed=removed), tag, not removed)

    return change
