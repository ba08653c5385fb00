"""Handing the result to a reference manager, a manuscript and a journal."""

from typing import NamedTuple

from srdesk.engine.model import FT, STAGES, TA, Stage
from srdesk.engine.reports import Methods, read_methods, read_results
from srdesk.engine.store import Review
from srdesk.ui.lookup.offers import RetractionsOffer
from srdesk.ui.screens.base import Screen
from srdesk.ui.screens.export.files_page import FilesPage
from srdesk.ui.screens.export.methods_page import MethodsPage
from srdesk.ui.session import Session
from srdesk.ui.snapshot import Snapshot
from srdesk.ui.widgets import kit
from srdesk.ui.widgets.blocks import Notice


class Readiness(NamedTuple):
    stage: Stage
    provisional: str
    unchecked: str
    methods: Methods | None
    has_pdfs: bool


def _readiness(review: Review, chosen: Stage | None) -> Readiness:
    ledger = review.ledger()
    results = read_results(review, ledger, chosen)
    return Readiness(
        results.stage,
        results.provisional_notice,
        "; ".join(results.open_checks),
        read_methods(review, results),
        bool(ledger.attachments.stored),
    )


class ExportScreen(Screen):
    def __init__(self, session: Session) -> None:
        super().__init__(session, "Export")
        self._chosen: Stage | None = None
        self._stage = kit.combo("Stage", (("Title and abstract", TA), ("Full text", FT)))
        self._stage.activated.connect(self._choose_stage)
        self._notice = Notice()
        self._files, self._methods = FilesPage(session), MethodsPage(session)
        kit.fill(self.tools, kit.label("Stage", "muted", wrap=False), self._stage)
        pages = kit.tabs("Export", ("Files", self._files), ("Methods text", self._methods))
        kit.fill(self.body, self._notice, RetractionsOffer(session), (pages, 1))

    def _choose_stage(self) -> None:
        self._chosen = self._files.stage = STAGES[self._stage.currentIndex()]
        self.refresh(self.session.snapshot)

    def refresh(self, snapshot: Snapshot) -> None:
        chosen = self._chosen
        self.session.read(self, lambda review: _readiness(review, chosen), self._show)

    def _show(self, now: Readiness) -> None:
        self._stage.setCurrentIndex(STAGES.index(now.stage))
        self._files.offer(now.stage, now.has_pdfs, now.unchecked)
        self._methods.show_methods(now.methods, now.provisional)
        if now.provisional:
            marked = "You can export now: the files are marked provisional, with no methods text."
            self._notice.say(f"{now.provisional} {marked}", "warning")
        elif now.unchecked:
            said = "The counts can still change, and the methods text says what is open."
            self._notice.say(f"Complete, but not checked: {now.unchecked}. {said}", "warning")
        else:
            self._notice.say(
                "This stage is complete and checked, and its counts are final.", "good"
            )
