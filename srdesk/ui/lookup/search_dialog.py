"""Searching PubMed: count first, then import."""

from collections.abc import Callable
from typing import TypeVar

from PySide6.QtWidgets import QWidget

from srdesk.engine.lookup import Listing, Searched, count_hits, saved_searches, search_pubmed
from srdesk.engine.model import counted
from srdesk.engine.progress import Progress
from srdesk.engine.store import Review
from srdesk.ui.lookup.settings_dialog import ask_settings
from srdesk.ui.session import Session
from srdesk.ui.widgets import dialogs, kit
from srdesk.ui.widgets.blocks import Notice, TaskBar

T = TypeVar("T")
_WARNINGS_SHOWN = 3


class SearchDialog(dialogs.Dialog):
    def __init__(self, parent: QWidget, session: Session) -> None:
        saved = saved_searches(session.snapshot.ledger)
        again = (
            (
                f"Run again ({each.last_run or 'no date'}): {' '.join(each.query.split())[:70]}",
                each.query,
            )
            for each in saved
        )
        self._saved = kit.combo("Earlier searches", [("A new search", ""), *again])
        self._query = kit.text_edit("Search", "As you would type it at PubMed", lines=5)
        self._reading = kit.text_edit("How PubMed read it", lines=5)
        self._reading.setReadOnly(True)
        self._hits, self._notice, self._bar = kit.label(kind="strong"), Notice(), TaskBar("Stop")
        self._counted = kit.holder(kit.column(self._hits, self._reading, gap=4))
        about = kit.label(
            "The search goes to PubMed. It is kept with its date, to run again.", "muted"
        )
        keys = kit.button("Keys…", lambda: ask_settings(self, session), "link")
        super().__init__(
            parent,
            "Search PubMed",
            "Count the hits",
            kit.row((about, 1), keys),
            self._saved,
            self._query,
            self._counted,
            self._notice,
            self._bar,
            kit.STRETCH,
        )
        self._session, self._may_import = session, False
        self.resize(720, 480)
        self._saved.setVisible(bool(saved))
        self._saved.activated.connect(lambda: self._query.setPlainText(self._saved.currentData()))
        self._query.textChanged.connect(self._forget_count)
        self.rejected.connect(self._bar.stop_button.click)
        self.submit_with(lambda: self._import() if self._may_import else self._count())
        self._forget_count()
        self._query.setFocus()

    def _forget_count(self) -> None:
        self._may_import = False
        self._counted.hide()
        self._notice.say("")
        self.action_button.setText("Count the hits")
        self._allow()

    def _allow(self) -> None:
        idle = not self._bar.task
        self._query.setReadOnly(not idle)
        self._saved.setEnabled(idle)
        self.action_button.setEnabled(idle and bool(self._query.toPlainText().strip()))

    def _work(self, work: Callable[[Review, Progress], T], done: Callable[[T], object]) -> None:
        failed = self._session.refusing_in(self._notice)
        task = self._session.work(self, work, done, failed)
        self._bar.follow(task, "Asking PubMed…")
        task.ended.connect(self._allow)
        self._allow()

    def _count(self) -> None:
        query = self._query.toPlainText()
        self._work(lambda _, progress: count_hits(query, progress), self._show_count)

    def _show_count(self, listing: Listing) -> None:
        self._hits.setText(f"{counted(listing.announced, 'hit')}. PubMed read the search as:")
        self._reading.setPlainText(
            "\n\n".join((listing.translation, *listing.warnings[_WARNINGS_SHOWN:]))
        )
        self._counted.show()
        self._notice.say(
            "\n".join(each[:200] for each in listing.warnings[:_WARNINGS_SHOWN]), "warning"
        )
        self._may_import = bool(listing.announced)
        earlier = (each.query.split() for each in saved_searches(self._session.snapshot.ledger))
        if self._may_import:
            again = self._query.toPlainText().split() in earlier
            hits = "what is new" if again else counted(listing.announced, "record")
            self.action_button.setText(f"Import {hits}")

    def _import(self) -> None:
        def imported(searched: Searched) -> None:
            self._session.tell(searched.message, "warning" if searched.run.missing else "good")
            self.accept()

        query = self._query.toPlainText()
        self._work(lambda review, progress: search_pubmed(review, query, progress), imported)
