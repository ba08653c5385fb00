"""The methods text, beside a box for each thing that only the team knows."""

from html import escape

from PySide6.QtCore import QEvent, QTimer
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QApplication, QPlainTextEdit, QStackedWidget, QTextBrowser

from srdesk.engine.model import counted
from srdesk.engine.reports import Methods, Slot, fill_slot
from srdesk.engine.store import Review
from srdesk.ui.session import Session
from srdesk.ui.theme import colours
from srdesk.ui.widgets import kit
from srdesk.ui.widgets.blocks import EmptyState

_TAGS = {"title": "h2", "heading": "h3", "paragraph": "p", "item": "p"}
_PAUSE_BEFORE_SAVING_MS = 800


class MethodsPage(QStackedWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self._methods: Methods | None = None
        self._slots: list[Slot] = []
        self._round = (0, False)
        # Kept for as long as the round is shown, so that a late reading never undoes typing.
        self._typed: dict[str, str] = {}
        self._unsaved: set[str] = set()
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_BEFORE_SAVING_MS)
        self._pause.timeout.connect(self._save)
        session.closing.connect(self._save)

        self._waiting = EmptyState()
        self._text = QTextBrowser()
        self._text.setAccessibleName("Methods text")
        self._text.document().setDocumentMargin(14)
        self._left, self._boxes = kit.label(kind="muted"), kit.column(gap=12)
        form = kit.column(
            kit.row((self._left, 1), kit.button("Copy the text", self._copy)),
            (kit.scrolling(self._boxes, "What only you know"), 1),
        )
        self.addWidget(self._waiting)
        self.addWidget(kit.split((self._text, 3), (kit.holder(form), 2)))

    def show_methods(
        self, methods: Methods | None, provisional: str, number: int, closed: bool
    ) -> None:
        """Of the round with this number. A closed one's text cannot be changed."""
        if (number, closed) != self._round:
            self._save()
            self._round, self._typed, self._slots = (number, closed), {}, []
        self._methods = methods
        self._waiting.say("The methods text is written once the stage is complete", provisional)
        self.setCurrentIndex(methods is not None)
        if methods and methods.slots != self._slots:
            self._slots = methods.slots
            kit.clear(self._boxes)
            filled = {**methods.filled, **self._typed}
            for slot in self._slots:
                name = slot.wanted[0].upper() + slot.wanted[1:]
                box = kit.text_edit(name, slot.example, lines=2)
                box.setPlainText(filled.get(slot.key, ""))
                box.setReadOnly(closed)
                box.textChanged.connect(lambda key=slot.key, box=box: self._edited(key, box))
                kit.fill(self._boxes, kit.field(name, box))
            kit.fill(self._boxes, kit.STRETCH)
        self._render()

    def _edited(self, key: str, box: QPlainTextEdit) -> None:
        self._typed[key] = box.toPlainText().strip()
        self._unsaved.add(key)
        self._pause.start()
        self._render()

    def _save(self) -> None:
        self._pause.stop()
        typed, self._unsaved = {key: self._typed[key] for key in self._unsaved}, set()

        def write(review: Review) -> None:
            for key, text in typed.items():
                fill_slot(review, key, text)

        def failed(error: Exception) -> None:
            self._unsaved.update(typed.keys() & self._typed.keys())
            self.session.report(error)

        if typed:
            self.session.write(self, write, failed=failed)

    def hideEvent(self, event: QHideEvent) -> None:
        self._save()
        super().hideEvent(event)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange:
            self._render()
        super().changeEvent(event)

    def _render(self) -> None:
        if self._methods is None:
            return
        methods = self._methods._replace(filled={**self._methods.filled, **self._typed})
        lit = f'<span style="background: {colours().highlight}">'
        blocks = []
        for block in methods.blocks:
            text = " ".join(
                f"{lit}{escape(run.text)}</span>" if run.open_slot else escape(run.text)
                for run in methods.runs(block)
            )
            tag, bullet = _TAGS[block.kind], "• " * (block.kind == "item")
            blocks.append(f"<{tag}>{bullet}{text}</{tag}>")
        bar = self._text.verticalScrollBar()
        scrolled = bar.value()
        self._text.setHtml("".join(blocks))
        bar.setValue(scrolled)
        left = len(methods.open_slots)
        state = f"{counted(left, 'place')} to complete." if left else "Nothing is left to complete."
        advice = "Write whole sentences; they are kept in the review."
        if self._round[1]:
            advice = "This round is closed, so edit its text in the exported file."
        self._left.setText(f"{state} {advice}")

    def _copy(self) -> None:
        QApplication.clipboard().setText(self._text.toPlainText())
        self.session.tell("The methods text is on the clipboard.")
