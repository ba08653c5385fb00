"""How the reviewers agree at each stage, why records were excluded, and the seed studies."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from srdesk.engine.model import TA, read_rounds
from srdesk.engine.quality import (
    Agreement,
    FoundSeed,
    between_reviewers,
    by_one_model,
    later_changes,
)
from srdesk.engine.screening import Blinds, Status, read_blinds
from srdesk.engine.store import Review
from srdesk.ui.screens.base import Panel
from srdesk.ui.screens.quality.evaluation import open_evaluation
from srdesk.ui.screens.quality.figures import agreement_figures, agreement_table
from srdesk.ui.session import Session
from srdesk.ui.snapshot import Snapshot
from srdesk.ui.widgets import kit
from srdesk.ui.widgets.blocks import Badge, Card, Notice
from srdesk.ui.widgets.results import Bar, Bars


class _Shown(NamedTuple):
    """A stage, without the records whose votes are hidden."""

    blinds: Blinds
    agreement: Agreement
    one_model: bool
    changes: str
    reasons: list[Bar]


def _read(review: Review, status: Status) -> _Shown:
    blinds = read_blinds(review, status.ledger, status.stage)
    outcomes, protocol = [*map(blinds.outcome, status.fates)], status.protocol
    reasons = [
        Bar(protocol.code_name(code) if protocol else code, sum(not blinds.hides(r) for r in own))
        for code, own in status.tally.by_code.items()
    ]
    agreement, changes = between_reviewers(outcomes), later_changes(outcomes)
    return _Shown(blinds, agreement, by_one_model(outcomes), changes, reasons)


class SummaryPage(Panel):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._cards = kit.column()
        self._evaluate = kit.button(
            "Compare with a finished review…", partial(open_evaluation, session, self)
        )
        cards = kit.scrolling(kit.column(self._cards, kit.STRETCH), "Quality figures")
        kit.column((cards, 1), kit.row(self._evaluate, kit.STRETCH), on=self)

    def refresh(self, snapshot: Snapshot) -> None:
        self._evaluate.setVisible(bool(snapshot.ledger.outcomes[TA]))
        self.session.read(
            self,
            lambda review: [_read(review, each) for each in snapshot.full_text.up_to],
            partial(self._show, snapshot),
        )

    def _show(self, snapshot: Snapshot, stages: list[_Shown]) -> None:
        kit.clear(self._cards)
        if not any(each.agreement.n for each in stages):
            self._cards.addWidget(Notice("No record has two reviewers' votes to compare."))
        for stage in stages:
            kit.fill(self._cards, *_stage(stage))
        if seeds := snapshot.pilot.seeds if snapshot.pilot else ():
            self._cards.addWidget(
                Card("Seed studies", *(_seed(s, stages[0].blinds) for s in seeds))
            )


def _stage(shown: _Shown) -> Iterator[kit.Item]:
    stage, agreement = shown.blinds.stage, shown.agreement
    if agreement.n:
        alike = agreement.both_advance + agreement.both_exclude
        rounds = ", over all rounds" * read_rounds(shown.blinds.ledger).is_update
        said = f"the reviewers agreed on {alike:,} of {agreement.n:,}{rounds}"
        yield kit.label(f"At the {stage.noun} stage, {said}", "heading")
        if shown.changes:
            yield kit.label(shown.changes, "muted")
        words = ("include", "other") if stage.reads_reports else ()
        yield kit.row(
            agreement_table(agreement, "A", "B", *words),
            *agreement_figures(agreement, shown.one_model),
        )
    if any(bar.value for bar in shown.reasons):
        bars = Bars(f"Reasons for exclusion at the {stage.noun} stage")
        bars.show_bars(shown.reasons)
        yield Card(bars.accessibleName(), bars)


def _seed(seed: FoundSeed, blinds: Blinds) -> kit.Item:
    decisions = [blinds.outcome(record).decision for record in seed.records]
    if not decisions:
        badge = Badge("Not in the search", "bad")
    elif any(each and each.advances for each in decisions):
        badge = Badge("Advanced", "good")
    else:
        badge = Badge("Excluded", "bad") if all(decisions) else Badge("Pending")
    return kit.row((kit.label(seed.seed.name), 1), badge)
