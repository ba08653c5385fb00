"""The doubtful pairs, one at a time, with a key for each answer."""

from collections.abc import Callable

from PySide6.QtGui import QKeySequence

from srdesk.engine.model import DuplicatesAnswered, Record, format_id
from srdesk.engine.records import DoubtfulPair, doubtful_pairs, keep_apart, merge, undo_answer
from srdesk.engine.store import Review, read_records
from srdesk.ui.screens.base import Panel
from srdesk.ui.session import Session
from srdesk.ui.snapshot import Snapshot
from srdesk.ui.widgets import kit
from srdesk.ui.widgets.blocks import EmptyState
from srdesk.ui.widgets.comparison import Comparison

_Shown = tuple[int, int, DoubtfulPair | None, list[Record]]  # place, how many, the pair, its text


class DoubtsPage(Panel):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._place = 0
        self._pair: DoubtfulPair | None = None
        self._where, self._why = kit.label(kind="strong", wrap=False), kit.label(kind="muted")
        self._last = kit.label(kind="muted")
        self._comparison = Comparison()
        keys: dict[str, tuple[str, Callable[[], None], kit.ButtonKind]] = {
            "M": ("Same publication: merge  M", lambda: self._answer(merge), "primary"),
            "D": ("Different  D", lambda: self._answer(keep_apart), "plain"),
            "Left": ("← Previous", lambda: self._move(-1), "plain"),
            "S": ("Skip  S", lambda: self._move(1), "plain"),
        }
        buttons = [kit.button(*each) for each in keys.values()]
        for key, (_, pressed, _) in keys.items():
            kit.shortcut(self, key, pressed).setAutoRepeat(False)
        kit.shortcut(self, "Right", lambda: self._move(1))
        kit.shortcut(self, QKeySequence.StandardKey.Undo, self._undo)
        self._asking = kit.holder(
            kit.column(
                kit.row(self._where, (self._why, 1)),
                (self._comparison, 1),
                kit.row(*buttons[:2], kit.STRETCH, *buttons[2:]),
            )
        )
        self._none = EmptyState(
            "No pairs to settle", "When srdesk is not sure that two records are one, it asks here."
        )
        self._take_back = kit.button("Undo last answer", self._undo, "link")
        self._last.setMinimumHeight(self._take_back.sizeHint().height())  # so no button moves
        foot = kit.row((self._last, 1), self._take_back)
        kit.column((self._asking, 1), (self._none, 1), foot, on=self)
        self._asking.hide()
        self.setFocusProxy(self._comparison)

    def refresh(self, snapshot: Snapshot) -> None:
        self._take_back.setVisible(DuplicatesAnswered.KIND in snapshot.ledger.log.by_kind)
        self._move(0)

    def _move(self, step: int) -> None:
        wanted = self._place + step

        def read(review: Review) -> _Shown:
            ledger = review.ledger()
            if not (pairs := doubtful_pairs(ledger)):
                return 0, 0, None, []
            place = wanted % len(pairs)
            records = list(read_records(review, ledger, pairs[place][:2]))
            return place, len(pairs), pairs[place], records

        self._place = wanted
        self.session.read(self, read, self._show)

    def _show(self, shown: _Shown) -> None:
        self._place, total, pair, records = shown
        self._asking.setVisible(bool(pair))
        self._none.setVisible(not pair)
        self._where.setText(f"Pair {self._place + 1:,} of {total:,}")
        if pair and pair != self._pair:
            self._why.setText(f"{pair.why}. They count as two records until you answer.")
            self._comparison.compare([(_heading(record), record.citation) for record in records])
            self._comparison.setFocus()
        self._pair = pair

    def _answer(self, answer: Callable[[Review, int, int], None]) -> None:
        # Until the next pair is in view, a key would answer for one that nobody has seen.
        pair, self._pair = self._pair, None
        if pair is None:
            return
        said = "Merged" if answer is merge else "Kept apart"

        def saved(_: None) -> None:
            self._last.setText(f"{said}: {format_id(pair.a)} and {format_id(pair.b)}")
            self._move(0)

        def failed(error: Exception) -> None:
            self.session.report(error)
            self._move(0)

        self.session.write(self, lambda review: answer(review, pair.a, pair.b), saved, failed)

    def _undo(self) -> None:
        def undone(fact: DuplicatesAnswered) -> None:
            pair = f"{format_id(fact.first)} and {format_id(fact.second)}"
            self._last.setText(f"Undone: “{fact.answer}” for {pair}")

        self.session.write(self, undo_answer, undone)


def _heading(record: Record) -> str:
    return f"{format_id(record.id)} · {', '.join(dict.fromkeys(record.databases))}"
