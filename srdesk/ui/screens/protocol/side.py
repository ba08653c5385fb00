"""Beside the form: the exact text that reviewers get, the log, and what blocks confirming."""

import html

from PySide6.QtWidgets import QPlainTextEdit, QTextBrowser, QWidget

from srdesk.engine.ai import fixed_part
from srdesk.engine.model import Ledger, Stage
from srdesk.engine.protocols import CHANGE_NAMES, Outlook, amendment_log
from srdesk.ui.screens.protocol.confirm_dialog import difference_html
from srdesk.ui.theme import colours
from srdesk.ui.widgets import kit


class Side(QWidget):
    def __init__(self, stage: Stage) -> None:
        super().__init__()
        self._stage = stage
        self._text = kit.text_edit("The text that reviewers get")
        self._prompt = kit.text_edit("Reviewer A's whole prompt")
        for box in (self._text, self._prompt):
            box.setReadOnly(True)
        self._log, self._checklist = QTextBrowser(), QTextBrowser()
        self._log.setAccessibleName("Amendment log")
        self._checklist.setAccessibleName("Checklist")
        self._checklist.setFixedHeight(self.fontMetrics().lineSpacing() * 7)
        pages = (("Reviewers get", self._text), ("Whole prompt", self._prompt), ("Log", self._log))
        kit.column((kit.tabs("Preview", *pages), 1), self._checklist, gap=8, on=self)

    def show_outlook(self, ledger: Ledger, outlook: Outlook) -> None:
        protocol = outlook.upcoming or ledger.confirmed_protocol(self._stage)
        _keeping_place(self._text, protocol.reviewer_text)
        _keeping_place(self._prompt, fixed_part(protocol, "A"))
        inks = colours()
        points = [(inks.bad, "✕", line) for line in outlook.checked.blockers]
        if not points:
            ready = (
                "Ready to confirm."
                if outlook.upcoming
                else f"Revision {protocol.revision} is in force."
            )
            points = [(inks.good, "✓", ready)]
        points += [(inks.muted, "•", line) for line in outlook.checked.advice]
        self._checklist.setHtml(
            "".join(
                f'<p style="margin: 2px 0; color: {ink}">{mark} {html.escape(line)}</p>'
                for ink, mark, line in points
            )
        )

    def show_log(self, ledger: Ledger) -> None:
        parts = []
        for entry in reversed(amendment_log(ledger, self._stage)):
            protocol = entry.protocol
            said = f"By {entry.by} on {entry.date}. {entry.consequence} {protocol.reason}"
            parts.append(
                f"<p><b>Revision {protocol.revision}: {CHANGE_NAMES[protocol.change].lower()}</b>"
                f"<br>{html.escape(said)}</p>{difference_html(entry.differences)}"
            )
        self._log.setHtml("".join(parts) or "Nothing is confirmed yet.")


def _keeping_place(box: QPlainTextEdit, text: str) -> None:
    if box.toPlainText() != text:
        place = box.verticalScrollBar().value()
        box.setPlainText(text)
        box.verticalScrollBar().setValue(place)
