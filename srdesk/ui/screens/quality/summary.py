"""Agreement, seeds and what the recheck found, on one page."""

from collections.abc import Sequence
from functools import partial

from srdesk.engine.model import TA, counted, percent
from srdesk.engine.quality import Agreement, FoundSeed, Group, agreement_sentence
from srdesk.engine.screening import Blinds, read_blinds
from srdesk.ui.screens.base import Panel
from srdesk.ui.session import Session
from srdesk.ui.snapshot import Snapshot
from srdesk.ui.widgets import kit
from srdesk.ui.widgets.blocks import Badge, Card, Figure, Notice

_MANY = (
    "The recheck advanced many of the random exclusions, so the others cannot be trusted. Read "
    "what it found, amend the protocol and screen again."
)


class SummaryPage(Panel):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._cards = kit.column()
        kit.column(kit.scrolling(kit.column(self._cards, kit.STRETCH), "Quality figures"), on=self)

    def refresh(self, snapshot: Snapshot) -> None:
        self.session.read(
            self,
            lambda review: read_blinds(review, snapshot.ledger, TA),
            partial(self._show, snapshot),
        )

    def _show(self, snapshot: Snapshot, blinds: Blinds) -> None:
        screening, recheck = snapshot.screening, snapshot.screening.recheck
        seeds = snapshot.pilot.seeds if snapshot.pilot else ()
        flags = bool(snapshot.protocol and snapshot.protocol.config.qc.policy == "flag")
        rechecks: Sequence[kit.Item] = [kit.label("It has not been drawn.")]
        if recheck.drawn:
            rechecks = [
                self._group("Random sample", recheck.random, flags),
                self._group("Near misses", recheck.near_miss, flags),
                Notice(_MANY if screening.alarmed else "", "bad"),
            ]
        kit.clear(self._cards)
        kit.fill(
            self._cards,
            kit.row(*_figures(screening.agreement)),
            Card(
                "Agreement between reviewers A and B",
                kit.label(agreement_sentence(screening.agreement)),
                kit.label(
                    "Agreement is not accuracy: two reviewers can share a blind spot.", "muted"
                ),
            ),
            Card(
                "Seed studies",
                *(
                    [_seed(seed, blinds) for seed in seeds]
                    or [kit.label("The protocol names none.")]
                ),
            ),
            Card("Recheck of exclusions", *rechecks),
        )

    def _group(self, name: str, group: Group, flags: bool) -> kit.Item:
        verb = "flagged" if flags else "advanced"
        said = (
            f"{name}: {group.rechecked:,} of {counted(len(group.records), 'record')} rechecked, "
            f"{len(group.advanced):,} {verb}."
        )
        show = partial(self.session.show_records, f"{name}, {verb} by QC", group.advanced)
        links = [kit.button("Read them", show, "link")] if group.advanced else []
        return kit.row((kit.label(said), 1), *links)


def _figures(agreement: Agreement) -> list[kit.Item]:
    observed, kappa, pabak = agreement.observed, agreement.kappa, agreement.pabak
    return [
        (Figure("Records with both votes", f"{agreement.n:,}"), 1),
        (Figure("Observed agreement", "–" if observed is None else percent(observed)), 1),
        (Figure("Cohen's kappa", "–" if kappa is None else f"{kappa:.2f}"), 1),
        (Figure("PABAK", "–" if pabak is None else f"{pabak:.2f}"), 1),
    ]


def _seed(seed: FoundSeed, blinds: Blinds) -> kit.Item:
    decisions = [blinds.outcome(record).decision for record in seed.records]
    if not decisions:
        badge = Badge("Not in the search", "bad")
    elif any(each and each.advances for each in decisions):
        badge = Badge("Advanced", "good")
    else:
        badge = Badge("Excluded", "bad") if all(decisions) else Badge("Pending")
    return kit.row((kit.label(seed.seed.name), 1), badge)
