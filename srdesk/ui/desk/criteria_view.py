"""The protocol beside the record. Headings and bullets are set; all else stays as it was typed."""

import re

from PySide6.QtGui import QFont, QTextBlockFormat, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QTextBrowser

from srdesk.engine.model import Protocol

_LINE = re.compile(r"(?P<indent>\s*)(?:(?P<heading>#{1,6}\s+)|(?P<bullet>[-*+]\s+))?(?P<text>.*)")
_BOLD = re.compile(r"\*\*(.+?)\*\*")

_CORE = re.compile(r"^\W*(\d+\W+)?core criteria", re.IGNORECASE | re.MULTILINE)


class CriteriaView(QTextBrowser):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Criteria")
        self.setTabChangesFocus(True)
        self.document().setDocumentMargin(12)
        self._protocol: Protocol | None = None
        self._markdown = ""

    def show_protocol(self, protocol: Protocol) -> None:
        if protocol is not self._protocol:
            self._protocol = protocol
            core = [f"- {each}" for each in protocol.config.core_criteria]
            added = ["# Core criteria", *core] if core and not _CORE.search(protocol.text) else []
            self.show_text("\n".join([*added, protocol.text]))

    def show_text(self, markdown: str) -> None:
        if markdown == self._markdown:
            return
        self._markdown, lines = markdown, markdown.splitlines()
        scrolled = self.verticalScrollBar().value()
        self.clear()
        cursor = QTextCursor(self.document())
        bullet_width = self.fontMetrics().horizontalAdvance("•  ")
        for line in filter(None, (_LINE.match(line) for line in lines if line.strip())):
            block = QTextBlockFormat()
            block.setTopMargin(10 if line["heading"] else 3)
            if line["bullet"]:
                block.setLeftMargin(bullet_width * (2 if line["indent"] else 1))
                block.setTextIndent(-bullet_width)
            if not cursor.atStart():
                cursor.insertBlock(block)
            text = f"•  {line['text']}" if line["bullet"] else line["text"]
            for place, piece in enumerate(_BOLD.split(text)):
                style = QTextCharFormat()
                if line["heading"] or place % 2:
                    style.setFontWeight(QFont.Weight.DemiBold)
                cursor.insertText(piece, style)
        self.moveCursor(QTextCursor.MoveOperation.Start)
        self.verticalScrollBar().setValue(scrolled)
