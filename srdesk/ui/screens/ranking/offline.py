"""Reading the likeliest records first: progress, when to stop, and the sentence model."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from srdesk.engine.model import counted, stop_in_round
from srdesk.engine.progress import Progress
from srdesk.engine.ranking import MODEL, copy_model, download_model, model_is_here
from srdesk.engine.screening import Reading, read_reading, resume_screening, stop_early
from srdesk.engine.store import Review
from srdesk.ui.screens.base import Screen
from srdesk.ui.screens.ranking.ranker import Ranker
from srdesk.ui.session import Session
from srdesk.ui.snapshot import Snapshot
from srdesk.ui.widgets import dialogs, kit
from srdesk.ui.widgets.blocks import Card, EmptyState, Notice, TaskBar
from srdesk.ui.widgets.curve import Curve


class ProgressScreen(Screen):
    def __init__(self, session: Session) -> None:
        super().__init__(session, "Progress and stopping")
        self._ranker = Ranker.of(session)
        self._reading: Reading | None = None
        self._curve, self._test = Curve("records that you read", "Advanced"), Notice()
        self._stop = kit.button("Stop screening early…", self._ask_stop)
        self._resume = kit.button(
            "Continue screening", lambda: session.write(self, resume_screening)
        )
        self._method, self._bar, self._refusal = kit.label(), TaskBar(), Notice()
        self._get = kit.holder(
            kit.row(
                kit.button("Download it (24 MB)", self._download),
                kit.button("Use a folder…", self._choose_folder, "link"),
                kit.STRETCH,
            )
        )
        self._look = kit.button("List these exclusions", self._second_look)
        self._nothing = EmptyState(
            "You have not screened a record yet", "A plot of what you find will be drawn here."
        )
        progress = Card(
            "Your screening so far",
            (self._curve, 1),
            (self._nothing, 1),
            self._test,
            kit.row(self._stop, self._resume, kit.STRETCH),
        )
        how = kit.label(
            "When you screen by hand, srdesk starts from the protocol and the seeds, and learns "
            "from each of your labels. It is free, and no record leaves this computer."
        )
        again = kit.label("The 50 exclusions that are most like the advanced records.")
        side = kit.column(
            Card("Likeliest first", how, self._method, self._get, self._bar, self._refusal),
            Card("Exclusions that look eligible", again, kit.row(self._look, kit.STRETCH)),
            kit.STRETCH,
        )
        self.body.addLayout(kit.row((progress, 3), (side, 2), gap=12))
        self._ranker.state_changed.connect(self._show_method)

    def refresh(self, snapshot: Snapshot) -> None:
        person = self.session.actor
        self._look.setEnabled(
            bool(snapshot.screening.count("exclude") or snapshot.screening.held_back)
        )
        self._show_method()
        self._ranker.read_meaning()
        self.session.read(self, lambda _: read_reading(snapshot.ledger, person), self._show)

    def _show(self, reading: Reading) -> None:
        self._reading, snapshot = reading, self.session.snapshot
        finds = [place for place, advanced in enumerate(reading.labels, 1) if advanced]
        self._curve.show_finds(finds, len(reading.labels), reading.total)
        self._curve.setVisible(bool(reading.labels))
        self._nothing.setVisible(not reading.labels)
        stopped = stop_in_round(snapshot.ledger) is not None
        self._stop.setVisible(bool(reading.screened and reading.unread) and not stopped)
        self._resume.setVisible(stopped)
        if stopped:
            unread = counted(snapshot.screening.count("unread"), "record")
            self._test.say(f"Screening was stopped early, with {unread} not screened.", "info")
        else:
            verdict = reading.verdict if reading.labels else ""
            self._test.say(verdict, "good" if reading.test_met else "neutral")

    def _show_method(self) -> None:
        here, reading = model_is_here(), self._ranker.reading
        self._get.setVisible(not here)
        offer = f" A small sentence model ({MODEL}, from Hugging Face) can rank by meaning too."
        self._method.setText(f"Records are now ranked {self._ranker.method}.{offer * (not here)}")
        if reading and self._bar.task is not reading:
            self._bar.follow(reading, "Reading the records' meaning")

    def _download(self) -> None:
        self._get_model(lambda _, progress: download_model(progress), "Downloading…")

    def _get_model(self, work: Callable[[Review, Progress], None], step: str) -> None:
        task = self.session.work(self, work, self._got, self.session.refusing_in(self._refusal))
        self._bar.follow(task, step)
        self._refusal.say("")
        self._get.setEnabled(False)
        task.ended.connect(lambda: self._get.setEnabled(True))

    def _choose_folder(self) -> None:
        if folder := dialogs.choose_folder(self, f"The folder that holds {MODEL}"):
            self._get_model(partial(_take_model, folder), "Copying…")

    def _got(self, _: None) -> None:
        self._ranker.read_meaning(again=True)

    def _second_look(self) -> None:
        show = partial(self.session.show_records, "Exclusions that look eligible")
        self._bar.follow(self._ranker.second_look(show))

    def _ask_stop(self) -> None:
        if not (reading := self._reading):
            return
        message = (
            f"{reading.verdict}\n\n{counted(len(reading.unread), 'record')} will be reported "
            "as not screened, never as excluded. You can take this back. Why do you stop?"
        )
        dialogs.ask_text(
            self,
            "Stop screening early",
            message,
            "Stop early",
            lambda reason: self.session.write(self, partial(stop_early, reason=reason)),
            "The stopping test is met" if reading.test_met else "",
        )


def _take_model(folder: Path, review: Review, progress: Progress) -> None:
    from srdesk.engine.ranking.offline import Encoder

    Encoder(folder)  # refuses a folder without a usable model
    copy_model(folder)
