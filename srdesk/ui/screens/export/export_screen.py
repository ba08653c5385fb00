"""Handing the result to a reference manager, a manuscript and a journal."""

from functools import partial
from typing import NamedTuple

from srdesk.engine.model import FT, STAGES, TA, Stage, read_rounds
from srdesk.engine.reports import (
    Drawing,
    FigureOptions,
    Methods,
    diagram,
    headline,
    in_round,
    lay_out,
    read_methods,
    read_results,
)
from srdesk.engine.store import Review
from srdesk.ui.lookup.offers import RetractionsOffer
from srdesk.ui.screens.base import Screen
from srdesk.ui.screens.export.figure_page import FigurePage
from srdesk.ui.screens.export.files_page import FilesPage, Wanted
from srdesk.ui.screens.export.methods_page import MethodsPage
from srdesk.ui.session import Session
from srdesk.ui.snapshot import Snapshot
from srdesk.ui.widgets import kit
from srdesk.ui.widgets.blocks import Notice


class Readiness(NamedTuple):
    stage: Stage
    round: int
    closed: bool
    headline: str
    provisional: str
    unchecked: str
    methods: Methods | None
    drawing: Drawing
    has_pdfs: bool


def _readiness(wanted: Wanted, options: FigureOptions, current: Review) -> Readiness:
    with in_round(current, wanted.round) as review:
        ledger = review.ledger()
        results = read_results(review, ledger, wanted.stage)
        return Readiness(
            results.stage,
            results.rounds.current.number,
            review is not current,
            headline(results),
            results.provisional_notice,
            "; ".join(results.open_checks),
            read_methods(review, results),
            lay_out(diagram(results, options)),
            bool(ledger.attachments.stored),
        )


class ExportScreen(Screen):
    def __init__(self, session: Session) -> None:
        super().__init__(session, "Export")
        self._wanted = Wanted()
        self._stage = kit.combo("Stage", (("Title/abstract", TA), ("Full text", FT)))
        self._asked: object = None
        self._round = kit.combo("Round")
        self._stage.activated.connect(lambda place: self._choose(stage=STAGES[place]))
        self._round.activated.connect(lambda: self._choose(round=self._round.currentData() or None))
        self._notice, self._retractions = Notice(), kit.holder(kit.row(RetractionsOffer(session)))
        self._figure, self._methods = FigurePage(session), MethodsPage(session)
        self._files = FilesPage(session, lambda: self._figure.options)
        self._figure.changed.connect(self._choose)
        kit.fill(self.tools, self._round, kit.label("Stage", "muted", wrap=False), self._stage)
        pages = (("Files", self._files), ("Figure", self._figure), ("Methods text", self._methods))
        kit.fill(self.body, self._notice, self._retractions, (kit.tabs("Export", *pages), 1))

    def _choose(self, **changes: Stage | int | None) -> None:
        self._wanted = self._wanted._replace(**changes)  # type: ignore[arg-type]
        self.refresh(self.session.snapshot)

    def refresh(self, snapshot: Snapshot) -> None:
        rounds = read_rounds(snapshot.ledger)
        closed = {each.number: each.title for each in rounds.every if each.closed is not None}
        choices = {0: rounds.current.title, **dict(reversed(closed.items()))}
        kit.set_choices(self._round, ((title, number) for number, title in choices.items()))
        self._round.setVisible(bool(closed))
        self._wanted = self._files.wanted = self._wanted._replace(
            round=self._round.currentData() or None
        )
        number, options = self._wanted.round, self._figure.options
        # A closed round never changes, and reading it means opening the file again.
        asked = (self._wanted, options, rounds.numbered(number).closed) if number else None
        if asked is None or asked != self._asked:
            self.session.read(self, partial(_readiness, self._wanted, options), self._show)
        self._asked = asked

    def _show(self, now: Readiness) -> None:
        self.purpose.setText(now.headline)
        self._stage.setCurrentIndex(STAGES.index(now.stage))
        self._files.offer(now.has_pdfs, now.unchecked)
        self._figure.show_drawing(now.drawing, now.stage)
        self._methods.show_methods(now.methods, now.provisional, now.round, now.closed)
        self._retractions.setVisible(not now.closed)
        if now.closed:
            said = f"Round {now.round} is closed, and is exported as it was. {now.provisional}"
            self._notice.say(said.strip(), "info")
        elif now.provisional:
            marked = "You can export now: the files are marked provisional, with no methods text."
            self._notice.say(f"{now.provisional} {marked}", "warning")
        elif now.unchecked:
            said = "The counts can still change, and the methods text says what is open."
            self._notice.say(f"Complete, but not checked: {now.unchecked}. {said}", "warning")
        else:
            self._notice.say(
                "This stage is complete and checked, and its counts are final.", "good"
            )
