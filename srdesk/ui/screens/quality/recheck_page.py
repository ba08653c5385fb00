"""The second reading of exclusions, by a model or by hand."""

from srdesk.engine.ai import RecheckJob
from srdesk.engine.model import TA
from srdesk.engine.quality import start_recheck
from srdesk.ui.desk.desk import Desk
from srdesk.ui.runs.panel import RunPanel
from srdesk.ui.screens.base import Panel
from srdesk.ui.session import Session
from srdesk.ui.snapshot import Snapshot
from srdesk.ui.widgets import kit
from srdesk.ui.widgets.blocks import EmptyState

_ABOUT = (
    "A random sample of the joint exclusions, and every exclusion that matches your near-miss "
    "words, are read afresh."
)


class RecheckPage(Panel):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._draw = kit.button(
            "Draw a recheck", lambda: session.write(self, start_recheck), "primary"
        )
        self._waiting = EmptyState("", "", self._draw)
        self._by_hand = kit.check_box("Recheck by hand")
        self._by_hand.toggled.connect(lambda: self.refresh(session.snapshot))
        self._top = kit.holder(kit.row((kit.label(_ABOUT, "muted"), 1), self._by_hand))
        self._run = RunPanel(session, RecheckJob(), nothing_to_do="The recheck is complete.")
        self._desk = Desk(session, TA, "recheck")
        self._desk.ending.say("The recheck is complete", "Its result is under Figures.")
        kit.column(self._top, (self._run, 1), (self._desk, 1), (self._waiting, 1), on=self)
        for part in (self._top, self._run, self._desk):
            part.hide()

    def refresh(self, snapshot: Snapshot) -> None:
        screening, recheck = snapshot.screening, snapshot.screening.recheck
        model = bool(snapshot.protocol and snapshot.protocol.model_sits("QC"))
        by_hand = self._by_hand.isChecked() or not model
        self._waiting.setVisible(not recheck.drawn)
        self._top.setVisible(recheck.drawn)
        self._by_hand.setVisible(model)
        self._run.setVisible(recheck.drawn and not by_hand)
        self._desk.setVisible(recheck.drawn and by_hand)
        undecided = screening.pending - len(screening.held_back)
        self._draw.setVisible(not undecided)
        if undecided:
            self._waiting.say("The recheck comes once every record is decided", _ABOUT)
        else:
            self._waiting.say("No model screened, so a recheck is optional", _ABOUT)
        if recheck.drawn and by_hand:
            drawn = sorted({*recheck.random.records, *recheck.near_miss.records})
            awaiting, outcome = set(recheck.awaiting), snapshot.ledger.outcome
            self._desk.set_queue([r for r in drawn if r in awaiting or outcome(r, TA).qc])
            if not self._desk.hasFocus() and self._by_hand.hasFocus():
                self._desk.setFocus()
