"""What the desk shows of a record: its abstract, or its report."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QPushButton, QStackedWidget, QWidget

from srdesk.engine.fulltext import Anchor, Report, read_report
from srdesk.engine.model import PENDING, Attachment, Ledger, Protocol, Verdict, Vote, format_id
from srdesk.engine.screening import RecordDetails
from srdesk.engine.store import Review
from srdesk.ui.desk.criteria_view import CriteriaView
from srdesk.ui.desk.pdf_viewer import Viewer
from srdesk.ui.session import Session
from srdesk.ui.widgets import kit
from srdesk.ui.widgets.blocks import Notice
from srdesk.ui.widgets.record_view import RecordView
from srdesk.ui.widgets.votes_view import VoteLines, VotesView, answers_text, details_outcome_text


class Pane(ABC):
    """`main` takes most of the desk, and `beside` stands above the exclusion codes."""

    SHARE = 62  # of the width, in percent
    main: QWidget
    beside: QWidget

    def __init__(self, votes: VotesView, confirm: Callable[[], object]) -> None:
        self.criteria = CriteriaView()
        self.tools: list[kit.Item] = []
        self.confirm = kit.button("", confirm)
        self._votes, self._outcome, self._checks = votes, kit.label(kind="strong"), Notice()

    def fetch(self, review: Review, ledger: Ledger, details: RecordDetails) -> object:
        """On a worker: what more is needed to show the record."""
        return None

    def show(self, details: RecordDetails, fetched: Any, protocol: Protocol | None) -> None:  # noqa: ANN401
        self._checks.say(" ".join(each.why for each in details.checks), "warning")
        self._outcome.setText(details_outcome_text(details, protocol))
        self._outcome.setVisible(not details.outcome.hold)
        # A close call's reasons stand beside the criteria, which leaves room to read it.
        brief = any(each.close_call for each in details.checks)
        self._votes.show_votes([] if brief else details.votes, protocol, details.outcome)

    @abstractmethod
    def with_evidence(self, verdict: Verdict) -> Verdict:
        """With the passage that the person has selected."""

    def show_nothing(self) -> None:  # noqa: B027
        """No record is left."""

    def voted(self) -> None:  # noqa: B027
        """The vote is on disk."""


class AbstractPane(Pane):
    def __init__(self, desk: QWidget, confirm: Callable[[], object], reveal: bool) -> None:
        super().__init__(VoteLines(), confirm)
        self._reveal, self.view = reveal, RecordView(compact=reveal)
        heading = kit.row((self._outcome, 1), self.confirm)
        self._above = kit.holder(kit.column(self._checks, heading, self._votes, gap=6))
        self.main = kit.holder(kit.column(self._above, (self.view, 1), gap=6))
        self._above.setVisible(reveal)
        self.beside = self.criteria
        smaller, larger = partial(self.view.zoom, -1), partial(self.view.zoom, 1)
        self.tools = [
            tool("A−", "Smaller text (−)", smaller),
            tool("A+", "Larger text (+)", larger),
        ]
        scroll = self.view.verticalScrollBar()
        keys: dict[str | QKeySequence.StandardKey, Callable[[], object]] = {
            "PgDown": lambda: scroll.setValue(scroll.value() + scroll.pageStep() * 3 // 4),
            "PgUp": lambda: scroll.setValue(scroll.value() - scroll.pageStep() * 3 // 4),
            **dict.fromkeys(("+", "=", QKeySequence.StandardKey.ZoomIn), larger),
            **dict.fromkeys(("-", QKeySequence.StandardKey.ZoomOut), smaller),
        }
        for key, pressed in keys.items():
            kit.shortcut(desk, key, pressed)

    def show(self, details: RecordDetails, fetched: None, protocol: Protocol | None) -> None:
        if self._reveal:
            super().show(details, fetched, protocol)
        else:
            details = details._replace(other_notes=[], votes=[], outcome=PENDING)
        self.view.show_details(details, [vote.quote for _, vote in details.votes])

    def with_evidence(self, verdict: Verdict) -> Verdict:
        return verdict._replace(quote=self.view.selected_quote())


class _Opened(NamedTuple):
    record: int
    files: tuple[Attachment, ...]
    report: Report
    anchors: dict[int, Anchor | None]  # by vote


class ReportPane(Pane):
    """A click on a reason lights its passage."""

    SHARE = 73

    def __init__(self, session: Session, desk: QWidget, confirm: Callable[[], object]) -> None:
        super().__init__(VotesView(self._passage_link), confirm)
        self._opened: _Opened | None = None
        self.main = self.viewer = Viewer(session, desk)
        self._title, self._cautions, self._record = (
            kit.label(kind="strong"),
            Notice(),
            RecordView(compact=True),
        )
        self._answers = kit.label()  # of a conflict, whose second card is often out of view
        self._hint = kit.label(kind="muted")
        self.viewer.pages.moved.connect(self._show_hint)
        reasons = kit.column(
            self._title, self._checks, self._outcome, self._answers, self._cautions, self.confirm,
            self._votes, self._hint, kit.STRETCH, gap=6,
        )  # fmt: skip
        self._reasons = kit.scrolling(reasons, "Reasons")
        sides = {
            "Votes and reasons": self._reasons,
            "Criteria": self.criteria,
            "Title and abstract": self._record,
        }
        pages, choice = QStackedWidget(), kit.combo("Beside the report", ((s, s) for s in sides))
        for page in sides.values():
            pages.addWidget(page)
        choice.currentIndexChanged.connect(pages.setCurrentIndex)
        # Or the next key would choose in the list, and not vote.
        choice.activated.connect(lambda: self.viewer.setFocus())
        self.beside = kit.holder(kit.column(choice, (pages, 1), gap=6))
        self.tools = [self.viewer.tools]

    def show_nothing(self) -> None:
        self._record.show_nothing()
        self._set_in_view(False)

    def _show_hint(self) -> None:
        self._hint.setText(
            "The selected text is saved with your answer."
            if self.viewer.pages.selection
            else "Select the text that supports your answer, then answer."
        )

    def _set_in_view(self, in_view: bool) -> None:
        self.viewer.tools.setEnabled(in_view)
        if reasons := self._reasons.widget():
            reasons.setVisible(in_view)

    def fetch(self, review: Review, ledger: Ledger, details: RecordDetails) -> _Opened:
        record, earlier = details.record.id, self._opened
        files = ledger.pdfs(record)
        same = earlier and (earlier.record, earlier.files) == (record, files)
        report = earlier.report if earlier and same else read_report(review, ledger, record)
        quoting = (vote for _, vote in details.votes if vote.quote)
        return _Opened(
            record, files, report, {v.id: report.anchor(v.quote, v.page) for v in quoting}
        )

    def show(self, details: RecordDetails, fetched: _Opened, protocol: Protocol | None) -> None:
        before, self._opened = self._opened, fetched
        super().show(details, fetched, protocol)
        self._set_in_view(True)
        if fetched.report is not self.viewer.pages.report:
            self.viewer.clear_search()
            self.viewer.pages.show_report(fetched.report)
        self._show_hint()
        self._title.setText(f"{format_id(fetched.record)}  {details.record.citation.title}")
        self._record.show_details(details)
        cautions = fetched.report.cautions
        cautions += ["There is no PDF. You can decide from a paper copy."] * (not fetched.files)
        cautions += ["Confirm the full-text protocol before deciding."] * (protocol is None)
        self._cautions.say("\n".join(cautions), "warning")
        decision = details.outcome.decision or details.outcome.screened
        disputed = details.votes if details.outcome.conflict and not decision else []
        self._answers.setText(answers_text(disputed))
        self._answers.setVisible(bool(disputed))
        reasons = decision.votes if decision else [vote for _, vote in disputed if vote.page]
        if reasons and not (before and before.record == fetched.record):
            self._light(reasons[0])

    def with_evidence(self, verdict: Verdict) -> Verdict:
        pages = self.viewer.pages
        page = (pages.selection[0].page if pages.selection else pages.page) + 1
        # On a scan there is nothing to select, but the page in view is still worth keeping.
        if not (pages.selection or (pages.report.pages and pages.report.pages[page - 1].pictured)):
            return verdict
        section = pages.report.place_in_supplement(page)
        return verdict._replace(quote=self.viewer.selected_text, page=page, section=section)

    def voted(self) -> None:
        self.viewer.pages.select(())

    def _passage_link(self, vote: Vote) -> QWidget | None:
        if not (self._opened and vote.page):
            return None
        where = ", ".join(filter(None, (f"page {vote.page}", vote.section[:40])))
        found = self._opened.anchors.get(vote.id)
        text = f"Show on {where}" if found else f"Quote not checked: see {where}"

        def jump() -> None:
            self._light(vote)
            self.viewer.setFocus()

        return kit.button(text, jump, "link")

    def _light(self, vote: Vote) -> None:
        if self._opened and (anchor := self._opened.anchors.get(vote.id)):
            self.viewer.pages.light(anchor.spots)
        elif vote.page:
            self.viewer.pages.go_to_page(vote.page - 1)


def tool(text: str, name: str, clicked: Callable[[], object], *, link: bool = True) -> QPushButton:
    """A short button whose full name is spoken and shown as a tip."""
    button = kit.button(text, clicked, "link" if link else "plain")
    button.setAccessibleName(name)
    button.setToolTip(name)
    return button
