"""The buttons and keys that give a label and a code."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QGridLayout, QPushButton, QSizePolicy, QWidget

from srdesk.engine.model import NO_REASON, STAGES, Code, Ledger, Stage, code_keys
from srdesk.ui.widgets import kit

_DIGITS = "1234567890"
_PADDING = 20
_MOST_LETTERS = 22  # so that one long name does not squeeze the other column
_CODES_HINT = "Exclude, with the first reason that applies"
_OPTIONAL_HINT = "Or exclude with a reason, if you like"


class _CodeButton(QPushButton):
    def __init__(self, digit: str, code: Code) -> None:
        super().__init__()
        self._caption = f"{digit or ' '}  {code.code} {code.name}"
        self.setProperty("kind", "row")
        self.setAccessibleName(f"Exclude {code.code} {code.name}")
        self.setToolTip(kit.tip(code.label))
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Minimum)

    @property
    def wanted_width(self) -> int:
        return self.fontMetrics().horizontalAdvance(self._caption) + _PADDING

    def resizeEvent(self, event: QResizeEvent) -> None:
        """A name that is too long for one line gets a second."""
        room, letters = self.width() - _PADDING, self.fontMetrics()
        first, rest = self._caption, ""
        while letters.horizontalAdvance(first) > room and " " in first[3:]:
            first, word = first.rsplit(" ", 1)
            rest = f"{word} {rest}".strip()
        lines = [first, f"    {rest}"] if rest else [first]
        fitted = (letters.elidedText(line, Qt.TextElideMode.ElideRight, room) for line in lines)
        self.setText(kit.caption("\n".join(fitted)))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.click()
        else:
            super().keyPressEvent(event)


class VoteButtons(QObject):
    """Place `labels` and `codes` where they belong. The keys work anywhere in `within`."""

    chosen = Signal(str, str)  # label, and the exclusion code or ""

    def __init__(self, within: QWidget) -> None:
        super().__init__(within)
        self._within = within
        self._codes: tuple[Code, ...] = ()
        self._buttons: list[_CodeButton] = []
        self._keys: dict[str, str] = {}  # by code
        self._needs_reason = True
        self._last_code = 0
        self._hint = kit.label(_CODES_HINT, "muted", wrap=False)
        self._grid = QGridLayout()
        self._grid.setSpacing(5)
        self.codes = kit.holder(kit.column(self._hint, self._grid, gap=5))

        include, unclear = partial(self._give, "include"), partial(self._give, "unclear")
        buttons = (
            kit.button("Include  I", include, "good"),
            kit.button("Unclear  U", unclear, "warning"),
            kit.button("Exclude  E", self._ask_code, "bad"),
        )
        for button in buttons:
            button.setAccessibleName(button.text().split()[0])
            button.setMinimumHeight(36)
        self.labels = kit.holder(kit.row(*((button, 1) for button in buttons)))
        keys: dict[str, Callable[[], object]] = {
            "I": include,
            "U": unclear,
            "E": self._ask_code,
        }
        for digit in _DIGITS:
            # French and Czech keyboards have their digits under Shift.
            keys[digit] = keys[f"Shift+{digit}"] = partial(self._press, digit)
        for key, pressed in keys.items():
            # A key that is held down must not decide records that nobody has read.
            kit.shortcut(within, key, pressed).setAutoRepeat(False)

    def offer(self, ledger: Ledger, stage: Stage) -> None:
        """The codes of the stage's protocol."""
        protocol = ledger.protocol(stage)
        codes, needs_reason = (protocol.codes, protocol.needs_reason) if protocol else ((), True)
        keys = code_keys([each for one in STAGES for each in ledger.protocol_history(one)])
        if (codes, keys, needs_reason) == (self._codes, self._keys, self._needs_reason):
            return
        self._codes, self._keys, self._needs_reason, self._last_code = codes, keys, needs_reason, 0
        self.reset()
        kit.clear(self._grid)
        self._buttons = [_CodeButton(keys.get(code.code, ""), code) for code in codes]
        rows = (len(codes) + 1) // 2
        for place, button in enumerate(self._buttons):
            button.clicked.connect(partial(self._exclude, place))
            self._grid.addWidget(button, place % rows, place // rows)
        most = self._hint.fontMetrics().horizontalAdvance("0") * _MOST_LETTERS
        for column, buttons in enumerate((self._buttons[:rows], self._buttons[rows:])):
            widest = max((each.wanted_width for each in buttons), default=0)
            self._grid.setColumnStretch(column, min(widest, most))

    def reset(self) -> None:
        """Stop asking for a code."""
        self._hint.setText(_CODES_HINT if self._needs_reason else _OPTIONAL_HINT)
        kit.restyle(self._hint, ink="")
        if any(button.hasFocus() for button in self._buttons):
            self._within.setFocus()

    def _ask_code(self) -> None:
        if not self._needs_reason:
            self._give("exclude", NO_REASON)
        elif len(self._codes) == 1:
            self._exclude(0)
        elif self._buttons:
            self._hint.setText("Which reason? Press its digit, or Esc.")
            kit.restyle(self._hint, ink="bad")
            self._buttons[self._last_code].setFocus()

    def _press(self, digit: str) -> None:
        for place, code in enumerate(self._codes):
            if self._keys.get(code.code) == digit:
                self._exclude(place)

    def _exclude(self, place: int, *_: object) -> None:
        if place < len(self._codes):
            self._last_code = place
            self._give("exclude", self._codes[place].code)

    def _give(self, label: str, code: str = "") -> None:
        self.reset()
        self.chosen.emit(label, code)
