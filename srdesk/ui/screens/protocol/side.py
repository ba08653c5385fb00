"""Beside the form: what blocks confirming, the text that reviewers get, and the log."""

import html

from PySide6.QtCore import QEvent, Signal
from PySide6.QtWidgets import QStackedWidget, QTextBrowser, QWidget

from srdesk.engine.ai import fixed_part
from srdesk.engine.model import Ledger, Stage
from srdesk.engine.protocols import CHANGE_NAMES, Outlook, Remark, amendment_log
from srdesk.ui.desk.criteria_view import CriteriaView
from srdesk.ui.screens.protocol.confirm_dialog import difference_html
from srdesk.ui.theme import colours
from srdesk.ui.widgets import kit


class Side(QWidget):
    field_wanted = Signal(str)

    def __init__(self, stage: Stage) -> None:
        super().__init__()
        self._stage = stage
        self._latest: tuple[Ledger, Outlook] | None = None
        self._text = CriteriaView()
        self._text.setAccessibleName("The text that reviewers get")
        self._prompt = kit.text_edit("Reviewer A's whole prompt")
        self._prompt.setReadOnly(True)
        self._log, self.checklist = QTextBrowser(), QTextBrowser()
        self._log.setAccessibleName("Amendment log")
        self.checklist.setAccessibleName("Checklist")
        self.checklist.setOpenLinks(False)
        self.checklist.anchorClicked.connect(lambda url: self.field_wanted.emit(url.fragment()))
        self.checklist.setFixedHeight(self.fontMetrics().lineSpacing() * 8)
        self._choice, self._pages = kit.combo("Preview"), QStackedWidget()
        for page in (self._text, self._prompt, self._log):
            self._pages.addWidget(page)
        self._choice.activated.connect(self._turn)
        kit.column(self._choice, (self._pages, 1), self.checklist, gap=8, on=self)

    def _turn(self) -> None:
        self._pages.setCurrentIndex(self._choice.currentData())

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange and self._latest:
            self.show_outlook(*self._latest)
            self.show_log(self._latest[0])
        super().changeEvent(event)

    def show_outlook(self, ledger: Ledger, outlook: Outlook) -> None:
        self._latest = ledger, outlook
        protocol = outlook.upcoming or ledger.confirmed_protocol(self._stage)
        pages = {
            "What reviewers read": True,
            "The AI's whole prompt": protocol.models_screen,
            "Amendment log": ledger.protocol(self._stage),
        }
        offered = [(name, place) for place, name in enumerate(pages) if pages[name]]
        if len(offered) != self._choice.count():
            kit.set_choices(self._choice, offered)
            self._turn()
        self._text.show_text(protocol.reviewer_text)
        if (prompt := fixed_part(protocol, "A")) != self._prompt.toPlainText():
            place = self._prompt.verticalScrollBar().value()
            self._prompt.setPlainText(prompt)
            self._prompt.verticalScrollBar().setValue(place)
        inks, checked = colours(), outlook.checked
        points = [(inks.bad, f"✕ {_link(each, inks.bad)}") for each in checked.blockers]
        in_force = f"✓ Revision {protocol.revision} is in use."
        points = points or [(inks.good, "✓ Ready to confirm." if outlook.upcoming else in_force)]
        points += [(inks.muted, f"Advice: {_link(each, inks.muted)}") for each in checked.advice]
        self.checklist.setHtml(
            "".join(f'<p style="margin: 2px 0; color: {ink}">{said}</p>' for ink, said in points)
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
        self._log.setHtml("".join(parts))


def _link(remark: Remark, ink: str) -> str:
    return f'<a href="#{remark.field}" style="color: {ink}">{html.escape(remark)}</a>'
