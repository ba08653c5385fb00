"""Starting an update, from this review's own round or from another tool's lists."""

from datetime import date
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from srdesk.engine import updates
from srdesk.engine.lookup import saved_searches
from srdesk.engine.model import Round, counted, read_rounds
from srdesk.engine.progress import Progress
from srdesk.engine.store import Review
from srdesk.ui.session import Session
from srdesk.ui.widgets import dialogs, kit
from srdesk.ui.widgets.blocks import Notice, TaskBar

_HERE = (
    "This closes “{}”, whose figure and numbers can be exported again at any time. Only new "
    "records are screened, with the same protocol and team. If you are only searching again before "
    "publication, just import the new files instead."
)
_ELSEWHERE = (
    "Give the previous version's lists as exports, such as RIS or CSV. Their records are not "
    "screened again, and every search in this review counts as the update."
)


class _Files(QWidget):
    def __init__(self, title: str, empty: str) -> None:
        super().__init__()
        self.paths: list[Path] = []
        self._title, self._empty, self._names = title, empty, kit.label(empty, "muted")
        kit.row(kit.button(f"{title}…", self._choose), (self._names, 1), on=self)

    def _choose(self) -> None:
        self.paths = dialogs.choose_files(self, self._title)
        self._names.setText(", ".join(path.name for path in self.paths)[:200] or self._empty)


class UpdateDialog(dialogs.Dialog):
    def __init__(self, parent: QWidget, session: Session) -> None:
        snapshot = session.snapshot
        rounds, saved = read_rounds(snapshot.ledger), saved_searches(snapshot.ledger)
        self._session, self._current = session, rounds.current
        self._left_open = "; ".join(updates.open_at_closing(snapshot.full_text))
        self._name = kit.line_edit("Name of the update", text=f"Update {date.today():%Y-%m}")
        self._origin = kit.combo(
            "The previous version was screened", (("here", ""), ("elsewhere", "elsewhere"))
        )
        origin = kit.holder(kit.field("The previous version was screened", self._origin))
        self._origin.setCurrentIndex(not (snapshot.ledger.imports or rounds.updates))
        self._included = _Files("Included studies", "Needed")
        self._excluded = _Files("Exclusions", "If you have them")
        searches = counted(len(saved), "saved PubMed search", "saved PubMed searches")
        self._search = kit.check_box(f"Send {searches} to PubMed again", bool(saved))
        self._about, self._notice, self._bar = kit.label(), Notice(), TaskBar("Stop")
        back = kit.button("Take the update back…", self._ask_back, "link")
        super().__init__(
            parent,
            "Start an update",
            "Start the update",
            kit.field("Name of the update", self._name),
            origin,
            self._about,
            self._included,
            self._excluded,
            self._search,
            self._notice,
            self._bar,
            kit.STRETCH,
            kit.row(back, kit.STRETCH),
        )
        self.resize(620, 460)
        self._search.setVisible(bool(saved))
        origin.setVisible(not rounds.updates)
        back.setVisible(rounds.is_update)
        self._origin.currentIndexChanged.connect(self._show_origin)
        self.rejected.connect(self._bar.stop_button.click)
        self.submit_with(self._start)
        self._show_origin()

    def _show_origin(self) -> None:
        elsewhere = bool(self._origin.currentData())
        self._about.setText(_ELSEWHERE if elsewhere else _HERE.format(self._current.name))
        for files in (self._included, self._excluded):
            files.setVisible(elsewhere)
        unfinished = f"This round is unfinished ({self._left_open}), so its files stay provisional."
        self._notice.say(unfinished * bool(self._left_open and not elsewhere), "warning")

    def _start(self) -> None:
        name, elsewhere = self._name.text(), bool(self._origin.currentData())
        lists = (self._included.paths, self._excluded.paths)

        def start(review: Review, progress: Progress) -> Round:
            if elsewhere:
                return updates.import_previous_version(review, name, *lists, progress)
            return updates.start_update(review, name)

        task = self._session.work(
            self, start, self._started, self._session.refusing_in(self._notice)
        )
        self._bar.follow(task, "Starting…")
        self.action_button.setEnabled(False)
        task.ended.connect(self._allow_starting)

    def _allow_starting(self) -> None:
        self.action_button.setEnabled(True)

    def _started(self, started: Round) -> None:
        said = f"“{started.name}” has started."
        self._session.tell(f"{said} Import its searches here.")
        if not self._search.isChecked():
            self.accept()
            return

        def searched(done: updates.SearchedAgain) -> None:
            text = " ".join((said, *done.messages))
            self._session.tell(text, "good" if done.complete else "warning")
            self.accept()

        def failed(error: Exception) -> None:
            self._session.report(error)
            self.accept()

        task = self._session.work(self, updates.search_again, searched, failed)
        self._bar.follow(task, "Asking PubMed…")
        self.action_button.setEnabled(False)
        # After a stop there is nothing left to do here.
        self._bar.stop_button.clicked.connect(self.accept)

    def _ask_back(self) -> None:
        session, name = self._session, self._current.name
        lists_only = not read_rounds(session.snapshot.ledger).updates
        what = (
            "The previous version's lists leave the review, and its decisions with them."
            if lists_only
            else "Its searches move to the round before it, so the numbers of that round change."
        )

        def taken_back(_: Round) -> None:
            session.tell(f"“{name}” is taken back.")
            self.accept()

        refused = session.refusing_in(self._notice)
        take_back = partial(session.write, self, updates.take_back_update, taken_back, refused)
        message = f"{what} No vote from this review is lost."
        dialogs.confirm(self, f"Take “{name}” back?", message, "Take it back", take_back)
