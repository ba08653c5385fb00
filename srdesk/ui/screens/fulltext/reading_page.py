"""A report beside its reasons. A click on a reason lights its passage."""

from functools import partial
from typing import NamedTuple

from PySide6.QtWidgets import QStackedWidget, QWidget

from srdesk.engine.fulltext import Anchor, Report, read_report
from srdesk.engine.model import FT, Attachment, Label, Verdict, Vote, format_id
from srdesk.engine.screening import (
    NOT_RETRIEVED,
    SOUGHT,
    RecordDetails,
    decide_records,
    is_unverified,
    read_details,
    reports_to_read,
    seat_of,
    seated_people,
)
from srdesk.engine.store import Review
from srdesk.ui.desk.criteria_view import CriteriaView
from srdesk.ui.desk.undo import Action, History, casting
from srdesk.ui.desk.vote_buttons import Decisions
from srdesk.ui.screens.base import Panel
from srdesk.ui.screens.fulltext.viewer import Viewer
from srdesk.ui.screens.screening.setup import last_at_desk, sit_down
from srdesk.ui.session import Session
from srdesk.ui.snapshot import Snapshot
from srdesk.ui.widgets import kit
from srdesk.ui.widgets.blocks import EmptyState, Notice
from srdesk.ui.widgets.record_view import RecordView
from srdesk.ui.widgets.votes_view import VotesView, label_text, sheet_outcome_text


class _Opened(NamedTuple):
    sheet: RecordDetails
    files: tuple[Attachment, ...]
    report: Report
    anchors: dict[int, Anchor | None]  # by vote


class ReadingPage(Panel):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.record: int | None = None
        self._opened: _Opened | None = None
        self._records: list[int] = []
        self.viewer, self._abstract = Viewer(session, self), RecordView()
        self._criteria, self._votes = CriteriaView(), VotesView(1, self._passage_link)
        self._decisions, self._history = Decisions(self), History(session, self)
        self._title, self._outcome = kit.label(kind="strong"), kit.label()
        self._place, self._last = kit.label(wrap=False), kit.label(kind="muted")
        self._cautions, self._who = Notice(), kit.combo("Who is reading")
        self._confirm = kit.button("Confirm the AI's decision  C", self._agree)
        self._pages = QStackedWidget()
        self._pages.addWidget(EmptyState("No report to read yet", "Add PDFs on the first tab."))
        self._pages.addWidget(kit.split((self.viewer, 60), (self._side(), 40)))
        kit.column(self._pages, on=self)
        self._decisions.chosen.connect(self._decide)
        self._history.undone.connect(lambda action: self._revisit("Undone", action))
        self._history.redone.connect(lambda action: self._revisit("Redone", action))
        self._who.activated.connect(self._change_reader)
        kit.shortcut(self, "Left", partial(self._step, -1))
        kit.shortcut(self, "Right", partial(self._step, 1))
        kit.shortcut(self, "C", self._agree).setAutoRepeat(False)
        self.setFocusProxy(self.viewer)

    def _side(self) -> QWidget:
        back, on = (
            kit.button(a, partial(self._step, by), "link") for a, by in (("←", -1), ("→", 1))
        )
        back.setAccessibleName("Previous report")
        on.setAccessibleName("Next report")
        hint = kit.label("Select the passage that decides, then press I, U or a digit.", "muted")
        reasons = kit.column(
            self._title, self._cautions, self._outcome, self._confirm, self._votes, hint,
            kit.STRETCH, gap=6,
        )  # fmt: skip
        tabs = kit.tabs(
            "Beside the report",
            ("Reasons", kit.scrolling(reasons, "Reasons")),
            ("Criteria", self._criteria),
            ("Record", self._abstract),
        )
        tabs.setCornerWidget(kit.holder(kit.row(back, self._place, on, gap=0)))
        last = kit.row((self._last, 1), self._who, self._history.undo_button, gap=2)
        return kit.holder(
            kit.column((tabs, 1), self._decisions.labels, self._decisions.codes, last, gap=6)
        )

    def refresh(self, snapshot: Snapshot) -> None:
        protocol, reports = snapshot.ledger.protocol(FT), snapshot.full_text
        for part in (self._decisions.labels, self._decisions.codes):
            part.setEnabled(bool(protocol))
        people = [*seated_people(protocol).values()] if protocol else []
        if protocol:
            self._criteria.show_protocol(protocol)
            self._decisions.set_codes(protocol.codes)
            if seat := seat_of(protocol, last_at_desk(self.session)):
                self.session.actor = protocol.person_in(seat)
        kit.set_choices(self._who, [(f"I am {name}", name) for name in people])
        self._who.setCurrentIndex(self._who.findData(self.session.actor))
        self._who.setPlaceholderText("Who is reading?")
        self._who.setVisible(len(people) > 1 or bool(people and self._who.currentIndex() < 0))
        absent = (SOUGHT, NOT_RETRIEVED)
        self._records = [r for r, f in reports.fates.items() if f not in absent or r == self.record]
        waiting = reports_to_read(snapshot.ledger, self._records, self.session.actor)
        first = next(iter(waiting or self._records), None)
        self.go_to(self.record if self.record in self._records else first)

    def go_to(self, record: int | None) -> None:
        self.record, earlier = record, self._opened
        if record and record not in self._records:
            self._records = sorted([*self._records, record])
        self._pages.setCurrentIndex(int(record is not None))
        if record:
            self._place.setText(f"{self._records.index(record) + 1} of {len(self._records)}")
            self.session.read(self, partial(_open, record, earlier), self._show)

    def _show(self, opened: _Opened) -> None:
        before, self._opened = self._opened, opened
        sheet, protocol = opened.sheet, self.session.snapshot.ledger.protocol(FT)
        if opened.report is not self.viewer.pages.report:
            self.viewer.clear_search()
            self.viewer.pages.show_report(opened.report)
        self._title.setText(f"{format_id(sheet.record.id)}  {sheet.record.citation.title}")
        self._abstract.show_citation(sheet.record.citation)
        cautions = opened.report.cautions
        cautions += ["There is no PDF. You can decide from a paper copy."] * (not opened.files)
        cautions += ["Confirm the full-text protocol before deciding."] * (protocol is None)
        self._cautions.say("\n".join(cautions), "warning")
        self._outcome.setText(sheet_outcome_text(sheet, protocol))
        self._confirm.setVisible(self._to_confirm is not None)
        self._votes.show_votes(sheet.votes, protocol)
        if not before or before.sheet.record.id != sheet.record.id:
            self._decisions.reset()
            if decision := sheet.outcome.decision or sheet.outcome.screened:
                self._jump(decision.votes[0])

    def _passage_link(self, vote: Vote) -> QWidget | None:
        if not (self._opened and vote.page):
            return None
        where = ", ".join(filter(None, (f"page {vote.page}", vote.section[:40])))
        found = self._opened.anchors.get(vote.id)
        text = f"Show on {where}" if found else f"Unverified: look on {where}"
        return kit.button(text, partial(self._jump, vote), "link")

    def _jump(self, vote: Vote) -> None:
        if self._opened and (anchor := self._opened.anchors.get(vote.id)):
            self.viewer.pages.light(anchor.spots)
        elif vote.page:
            self.viewer.pages.go_to_page(vote.page - 1)
        self.setFocus()

    @property
    def _to_confirm(self) -> Vote | None:
        outcome = self._opened.sheet.outcome if self._opened else None
        if outcome and outcome.screened and (is_unverified(outcome) or outcome.unchecked_exclusion):
            return outcome.screened.votes[0]
        return None

    def _agree(self) -> None:
        if vote := self._to_confirm:
            self._cast(
                Verdict(vote.label, vote.code, vote.why, vote.quote, vote.page, vote.section)
            )

    def _decide(self, label: Label, code: str) -> None:
        pages = self.viewer.pages
        page = (pages.selection[0].page if pages.selection else pages.page) + 1
        # On a scan there is nothing to select, but the page in view is still worth keeping.
        pictured = bool(pages.report.pages) and pages.report.pages[page - 1].pictured
        if label == "exclude" and pages.report.pages and not (pages.selection or pictured):
            self._last.setText("Select the passage that excludes it, then press the digit again.")
            return
        cited = page if pages.selection or pictured else None
        section = pages.report.place_in_supplement(cited) if cited else ""
        self._cast(Verdict(label, code, "", self.viewer.selected_text, cited, section))

    def _cast(self, verdict: Verdict) -> None:
        record, session = self.record, self.session
        if not (self._opened and record and self._opened.sheet.record.id == record):
            return
        said = f"{format_id(record)}: {label_text(verdict)}"

        def done() -> None:
            self._last.setText(said)
            self.viewer.pages.select(())
            waiting = reports_to_read(session.snapshot.ledger, self._records, session.actor)
            later = [each for each in waiting if each > record] + waiting
            self.go_to(next((each for each in later if each != record), record))

        change = casting(lambda review, _: decide_records(review, [record], verdict, FT))
        self._history.do(Action(said, record, change), done)

    def _step(self, by: int) -> None:
        if self.record in self._records:
            self.go_to(self._records[(self._records.index(self.record) + by) % len(self._records)])

    def _revisit(self, verb: str, action: Action) -> None:
        self._last.setText(f"{verb}: {action.description}")
        self.go_to(action.record)

    def _change_reader(self) -> None:
        sit_down(self.session, self._who.currentData())
        self._history.forget()
        self._last.clear()
        self.record = None
        self.refresh(self.session.snapshot)


def _open(record: int, earlier: _Opened | None, review: Review) -> _Opened:
    ledger = review.ledger()
    sheet, files = read_details(review, ledger, record, FT), ledger.pdfs(record)
    same = earlier and (earlier.sheet.record.id, earlier.files) == (record, files)
    report = earlier.report if earlier and same else read_report(review, ledger, record)
    quoting = (vote for _, vote in sheet.votes if vote.quote)
    return _Opened(sheet, files, report, {v.id: report.anchor(v.quote, v.page) for v in quoting})
