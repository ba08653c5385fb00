"""The pilot: label blind, let the models vote, and compare."""

from PySide6.QtGui import QShowEvent

from srdesk.engine.ai import PilotJob
from srdesk.engine.model import TA, DemoNotice
from srdesk.engine.quality import PILOT_SIZE, draw_pilot
from srdesk.engine.screening import can_calibrate
from srdesk.ui.desk.desk import Desk
from srdesk.ui.runs.panel import RunPanel
from srdesk.ui.screens.base import Screen
from srdesk.ui.screens.pilot.calibration import CalibrationPage
from srdesk.ui.screens.pilot.result import ResultPage
from srdesk.ui.session import Session
from srdesk.ui.snapshot import Snapshot
from srdesk.ui.widgets import kit
from srdesk.ui.widgets.blocks import EmptyState, Notice

_LABEL, _RUN, _RESULT = range(3)
_PILOT = "Test the AI reviewers against your own judgement."
_CALIBRATION = "Calibration: everybody labels the same records."


class PilotScreen(Screen):
    def __init__(self, session: Session) -> None:
        super().__init__(session, "Pilot")
        self._opened = False
        self._start = EmptyState(
            "Label a sample first",
            f"The pilot has about {PILOT_SIZE} records: your seed studies, some that look "
            "eligible, and some random ones. You label them offline, without seeing any AI vote. "
            "Import all your searches first, because the sample is fixed once it is drawn.",
            kit.button("Draw the pilot", lambda: session.write(self, draw_pilot), "primary"),
        )
        self._needless = EmptyState(
            "No pilot is needed",
            "Neither reviewer A nor B is a model, so there is no AI to test.",
            kit.button("Go to Screening", lambda: session.go("screening"), "primary"),
        )
        self._desk = Desk(session, TA, "pilot")
        self._desk.ending.say("Every pilot record is labelled", "Next, let the AI reviewers vote.")
        self._to_run = kit.button("Run the AI", lambda: self._tabs.setCurrentIndex(_RUN), "primary")
        self._desk.ending.add_action(self._to_run)
        self._again = Notice()
        run = RunPanel(session, PilotJob(), nothing_to_do="The AI has voted on the whole pilot.")
        result = ResultPage(session)
        result.work_wanted.connect(self._turn_to_work)
        self._tabs = kit.tabs(
            "Steps of the pilot",
            ("1  Label", kit.holder(kit.column(self._again, (self._desk, 1), gap=6))),
            ("2  Run the AI", run),
            ("3  Result", result),
        )
        self._calibration: CalibrationPage | None = None
        kit.fill(self.body, self._start, self._needless, self._tabs)
        self._tabs.currentChanged.connect(self._focus_desk)
        run.ended.connect(self._await_result)
        self._wants_result = False

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        pilot = self.session.snapshot.pilot
        if self._tabs.currentIndex() == _RESULT and pilot and not pilot.may_be_shown:
            self._turn_to_work()  # an amendment has emptied the result

    def _turn_to_work(self) -> None:
        if pilot := self.session.snapshot.pilot:
            self._tabs.setCurrentIndex(
                _LABEL if pilot.unlabelled else _RUN if pilot.undecided else _RESULT
            )
            self._focus_desk()

    def _await_result(self) -> None:
        self._wants_result = True
        self.refresh(self.session.snapshot)

    def _focus_desk(self) -> None:
        if self._desk.isVisible():
            self._desk.setFocus()

    def refresh(self, snapshot: Snapshot) -> None:
        pilot = snapshot.pilot
        if pilot is None:
            return
        needed = pilot.protocol.models_screen
        team = can_calibrate(pilot.protocol)
        demo = snapshot.ledger.log.latest(DemoNotice)
        self.purpose.setText(_CALIBRATION if team else (demo and demo.on_pilot) or _PILOT)
        if team and not self._calibration:
            self._calibration = CalibrationPage(self.session)
            self.body.addWidget(self._calibration)
        if self._calibration:
            self._calibration.setVisible(team)
        self._needless.setVisible(not (needed or team))
        self._start.setVisible(needed and not pilot.rows)
        self._tabs.setVisible(needed and bool(pilot.rows))
        if not (needed and pilot.rows):
            return
        self._desk.set_queue([row.record for row in pilot.rows])
        self._to_run.setVisible(bool(pilot.undecided))
        self._desk.ending.text.setVisible(bool(pilot.undecided))
        earlier = len(pilot.to_look_at_again)
        said = f"{earlier:,} of your labels are from before the amendment. Check them again."
        self._again.say(said if earlier else "")
        if not self._opened:
            self._opened = True
            self._turn_to_work()
        if self._wants_result and not pilot.undecided:
            self._wants_result = False
            if self._tabs.currentIndex() == _RUN:
                self._tabs.setCurrentIndex(_LABEL if pilot.unlabelled else _RESULT)
