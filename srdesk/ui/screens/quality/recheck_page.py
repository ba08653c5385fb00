"""The second reading of exclusions, by a model or by hand, and what it found."""

from functools import partial

from srdesk.engine.ai import RecheckAllJob, RecheckJob
from srdesk.engine.model import TA, counted
from srdesk.engine.quality import Group, not_rechecked, start_recheck
from srdesk.ui.desk.desk import Desk
from srdesk.ui.runs.panel import RunPanel
from srdesk.ui.screens.base import Panel
from srdesk.ui.screens.quality.figures import statistic
from srdesk.ui.session import Session
from srdesk.ui.snapshot import Snapshot
from srdesk.ui.widgets import kit
from srdesk.ui.widgets.blocks import EmptyState, Notice
from srdesk.ui.widgets.results import Statistic

_ABOUT = (
    "The recheck reads a random sample of the exclusions again, and every exclusion that matches "
    "your recheck words."
)
_MANY = (
    "The recheck advanced so many of its random sample that the other exclusions cannot be "
    "trusted. Recheck them all. If those records have something in common, amend the protocol "
    "instead."
)
_FEW = (
    "The recheck is complete. A model can make the same mistake twice, so only human verification "
    "can show how many studies were missed."
)


class RecheckPage(Panel):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._everything = False
        self._draw = kit.button(
            "Draw a recheck", lambda: session.write(self, start_recheck), "primary"
        )
        self._waiting = EmptyState("", "", self._draw)
        self._by_hand = kit.check_box("Recheck by hand")
        self._by_hand.toggled.connect(lambda: self.refresh(session.snapshot))
        self._about = kit.label(kind="muted")
        self._back = kit.button("Back to the result", partial(self._widen, False), "link")
        self._top = kit.holder(kit.row((self._about, 1), self._back, self._by_hand))
        self._run = RunPanel(session, RecheckJob(), nothing_to_do="The recheck is complete.")
        self._desk = Desk(session, TA, "recheck")
        self._desk.ending.say("The recheck is complete", "Use ← to look at earlier records.")
        self._all = kit.button("Recheck every exclusion…", partial(self._widen, True), "primary")
        self._verdict, self._groups = Notice("", "info", self._all), kit.row()
        self._result = kit.holder(kit.column(self._verdict, self._groups, kit.STRETCH))
        parts = (self._run, self._desk, self._waiting)
        kit.column(self._result, self._top, *((part, 1) for part in parts), on=self)
        for part in (self._result, self._top, self._run, self._desk):
            part.hide()

    def _widen(self, everything: bool) -> None:
        self._everything = everything
        self._run.set_job(RecheckAllJob() if everything else RecheckJob())
        self.refresh(self.session.snapshot)

    def refresh(self, snapshot: Snapshot) -> None:
        screening, recheck = snapshot.screening, snapshot.screening.recheck
        rest = not_rechecked(snapshot.ledger) if self._everything else []
        model = bool(snapshot.protocol and snapshot.protocol.model_sits("QC"))
        by_hand = self._by_hand.isChecked() or not model
        at_work = recheck.drawn and bool(recheck.awaiting or rest)
        self._waiting.setVisible(not recheck.drawn)
        self._result.setVisible(recheck.drawn and not at_work)
        self._top.setVisible(at_work)
        self._back.setVisible(not recheck.awaiting)
        self._by_hand.setVisible(model)
        self._run.setVisible(at_work and not by_hand)
        # The desk stays after the last vote, so that it can be taken back.
        self._desk.setVisible(recheck.drawn and by_hand and (at_work or self._desk.isVisible()))
        others = f"The other {counted(len(rest), 'exclusion')} are read again."
        self._about.setText(others if rest else _ABOUT)
        undecided = screening.pending - len(screening.held_back)
        self._draw.setVisible(not undecided)
        if undecided:
            self._waiting.say("The recheck comes once every record is decided", _ABOUT)
        else:
            self._waiting.say("No model screened, so a recheck is optional", _ABOUT)
        if recheck.drawn and not at_work:
            self._show_result(snapshot)
        if at_work and by_hand:
            drawn = sorted({*recheck.random.records, *recheck.near_miss.records})
            awaiting, outcome = set(recheck.awaiting), snapshot.ledger.outcome
            queue = [r for r in drawn if r in awaiting or outcome(r, TA).qc]
            self._desk.set_queue([*dict.fromkeys((*queue, *rest))])
            if not self._desk.hasFocus() and self._by_hand.hasFocus():
                self._desk.setFocus()

    def _show_result(self, snapshot: Snapshot) -> None:
        recheck, alarmed = snapshot.screening.recheck, snapshot.screening.alarmed
        self._all.setVisible(alarmed)
        done = "The recheck is complete." if snapshot.screening.verified else _FEW
        self._verdict.say(*((_MANY, "bad") if alarmed else (done, "good")))
        groups = {
            "Random sample": recheck.random,
            "Matched the recheck words": recheck.near_miss,
            "Other exclusions": recheck.further,
        }
        flags = bool(snapshot.protocol and snapshot.protocol.config.qc.policy == "flag")
        kit.clear(self._groups)
        for name, group in groups.items():
            if group.records:
                self._groups.addWidget(
                    self._group(name, group, "flagged" if flags else "advanced"), 1
                )

    def _group(self, name: str, group: Group, verb: str) -> Statistic:
        spared = len(group.records) - group.rechecked
        card = statistic(
            name,
            f"{len(group.advanced):,} {verb}",
            f"{group.rechecked:,} of {counted(len(group.records), 'record')} rechecked."
            + f" {spared:,} no longer needed it." * bool(spared),
        )
        if group.advanced:
            show = partial(
                self.session.show_records, f"{name}, {verb} by the recheck", group.advanced
            )
            card.body.addLayout(kit.row(kit.button("Read them", show, "link"), kit.STRETCH))
        return card
