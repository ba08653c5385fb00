"""Every record: search, filter, read its history, and decide one or many."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QMenu

from srdesk.engine.model import STAGES, TA, Label, Verdict, counted, format_id
from srdesk.engine.progress import Progress
from srdesk.engine.records import tag_records
from srdesk.engine.screening import (
    Blinds,
    Choices,
    Fate,
    Intent,
    Query,
    cast_each,
    filter_choices,
    find_records,
    first_hits,
    likely_intents,
    read_blinds,
)
from srdesk.engine.store import Review
from srdesk.ui.desk.merge_dialog import MergeDialog
from srdesk.ui.desk.undo import Action, Change, History, ask_override, casting
from srdesk.ui.desk.vote_buttons import VoteButtons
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

_UNDECIDED: dict[Fate | None, str] = {"unread": "Not screened", "not retrieved": "Not retrieved"}


class RecordsScreen(Screen):
    def __init__(self, session: Session) -> None:
        super().__init__(session, "Records")
        self._blinds: list[Blinds] = []  # for each stage
        self._among: tuple[str, Sequence[int]] | None = None
        self._finding: Task | None = None
        self._asked: Query | None = None
        self._outdated = False
        self._filters, self._detail = Filters(self), RecordDetail(session, self)
        self.table = RecordTable(
            session,
            "Records",
            Column(
                "Decision",
                lambda record: self._decision(record)[0],
                17,
                tone=lambda record: self._decision(record)[1],
            ),
            with_author=True,
            several=True,
        )
        self._decisions, self._history = VoteButtons(self), History(session, self)
        self._all = kit.button("Show all records", self._show_all, "link")
        self._last = kit.label(kind="muted", wrap=False)
        self._lay_out()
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
        more.setMenu(menu)
        self._filters.words.setFixedWidth(360)
        kit.fill(self.tools, self._all, self._filters.words)
        history = self._history
        left = kit.column(
            (self.table, 1),
            kit.row((self._decisions.labels, 1), more),
            self._decisions.codes,
            kit.row((self._last, 1), history.undo_button, history.redo_button, gap=2),
            gap=6,
        )
        kit.fill(
            self.body, self._filters, (kit.split((kit.holder(left), 56), (self._detail, 44)), 1)
        )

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
        for part in (self._decisions.labels, self._decisions.codes):
            part.setVisible(bool(protocol))

        def show(found: tuple[list[Blinds], Choices]) -> None:
            self._blinds = found[0]
            self._filters.offer(protocol, found[1])
            self.table.viewport().update()

        self.session.read(
            self,
            lambda review: (
                [read_blinds(review, ledger, stage) for stage in STAGES],
                filter_choices(review, ledger),
            ),
            show,
        )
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
        self._detail.load(self.table.current)

    def _decision(self, record: int) -> tuple[str, Tone | None]:
        """At the latest stage that has come to the record."""
        for blinds in reversed(self._blinds):
            status = self.session.snapshot.status(blinds.stage)
            fate, outcome = status.fates.get(record), blinds.outcome(record)
            if status.earlier and (fate in (None, "sought") or self._blinds[0].hides(record)):
                continue
            where = "Full text: " * blinds.stage.reads_reports
            if status.waits_for(record) == "check" and not blinds.hides(record):
                return f"{where}To check", "warning"
            if decision := outcome.decision:
                return where + label_text(decision.votes[0]), LABEL_TONES[decision.label]
            undecided = _UNDECIDED.get(fate) or ("Conflict" if outcome.conflict else "Pending")
            return where + undecided, "neutral"
        return "", None

    def _decide(self, label: Label, code: str) -> None:
        records, detail = self.table.selected, self._detail
        if not records or not self.session.snapshot.protocol:
            return
        verdict = Verdict(label, code)
        if detail.details and records == [detail.details.record.id]:
            why = detail.annotations.note.text().strip()
            verdict = verdict._replace(why=why, quote=detail.view.selected_quote())
            detail.annotations.save()
        said = f"{label_text(verdict)}: {_named(records)}"
        person = self.session.actor

        def ask(intents: dict[Intent, list[int]]) -> None:
            change = casting(lambda review, _: cast_each(review, TA, person, intents, verdict))
            decide = partial(self._do, said, change)
            if overrides := intents.get("override"):
                ask_override(self, person, said, len(records) - len(overrides), decide)
            # A year that is typed with the focus in the table must not exclude a study.
            elif len(records) > 1 or label == "exclude":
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
        records, verb = self.table.selected, "Remove the tag" if removed else "Tag"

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
