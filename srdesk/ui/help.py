"""The manual, as it is shipped with the app."""

import re
from functools import cache
from pathlib import Path

from PySide6.QtCore import QEvent, Qt, QUrl
from PySide6.QtGui import (
    QDesktopServices,
    QImage,
    QTextBlock,
    QTextCursor,
    QTextDocument,
    QTextTable,
)
from PySide6.QtWidgets import QDialog, QListWidget, QTextBrowser, QWidget

from srdesk.engine.folders import resource
from srdesk.ui.theme import colours
from srdesk.ui.widgets import kit

GUIDE, KEYS = "first-review.md", "keys.md"
_FOR_DEVELOPERS = ("architecture.md", "building.md")  # not listed, but a link opens them
_PICTURE_WIDTH = 640
# A page, and a word of the heading to open it at.
TOPICS = {
    "overview": (GUIDE, ""),
    "import": (GUIDE, "Import"),
    "protocol": (GUIDE, "Protocol"),
    "pilot": (GUIDE, "Pilot"),
    "screening": (GUIDE, "Screening"),
    "quality": (GUIDE, "Conflicts"),
    "fulltext": ("full-text.md", ""),
    "export": ("exports.md", ""),
    "records": (GUIDE, "Records"),
    "progress": ("ranking.md", "Stopping"),
    "ranking": ("ranking.md", "criterion"),
    "keys": (KEYS, ""),
}


def _folder() -> Path:
    return resource().parent / "docs"


@cache
def manual() -> dict[str, str]:
    """Each page's Markdown by its file's name, the guide first."""
    paths = sorted(_folder().glob("*.md"), key=lambda p: (p.name != GUIDE, p.name != KEYS, p.name))
    return {p.name: p.read_text("utf-8") for p in paths}


class _Page(QTextBrowser):
    def loadResource(self, kind: int, name: QUrl | str) -> object:
        picture = QImage(str(_folder() / QUrl(name).path()))
        if picture.width() > _PICTURE_WIDTH:
            # The document's own scaling drops pixels, which breaks up small text.
            ratio, smooth = self.devicePixelRatioF(), Qt.TransformationMode.SmoothTransformation
            picture = picture.scaledToWidth(round(_PICTURE_WIDTH * ratio), smooth)
            picture.setDevicePixelRatio(ratio)
        return picture


class HelpWindow(QDialog):
    """It stays open beside the work."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("srdesk help")
        self._names = [*manual()]
        self._search = kit.line_edit("Search the manual", "Search the manual")
        self.contents, self.page = QListWidget(), _Page()
        self.contents.setAccessibleName("Contents")
        self.contents.ensurePolished()  # or its rows are laid out without their padding
        self.contents.addItems([text.partition("\n")[0].lstrip("# ") for text in manual().values()])
        self.page.setAccessibleName("Manual")
        self.page.setOpenLinks(False)
        self.page.document().setDocumentMargin(18)
        left = kit.holder(kit.column(self._search, (self.contents, 1)))
        left.setFixedWidth(self.fontMetrics().averageCharWidth() * 30)
        kit.row(left, (self.page, 1), gap=12, margin=12, on=self)
        self.resize(980, 620)
        self.contents.currentRowChanged.connect(self._show_page)
        self.page.anchorClicked.connect(self._follow)
        self._search.textChanged.connect(self._narrow)
        self._search.returnPressed.connect(self._find)
        self._narrow("")

    def show_topic(self, topic: str) -> None:
        self.show()
        self.raise_()
        self.activateWindow()
        self._open(*TOPICS.get(topic, (GUIDE, "")))

    def _open(self, name: str, heading: str) -> None:
        self._search.clear()
        self.contents.setCurrentRow(self._names.index(name))
        document = self.page.document()
        block = self.heading(heading)
        top = document.documentLayout().blockBoundingRect(block).top() if block else 0
        self.page.verticalScrollBar().setValue(round(top) - 8)
        self.page.setFocus()

    def heading(self, words: str) -> QTextBlock | None:
        """Of the page in view: the one that a link names, or else the first with these words."""
        document, wanted = self.page.document(), _anchor(words)
        blocks = map(document.findBlockByNumber, range(document.blockCount() if words else 0))
        named = {_anchor(each.text()): each for each in blocks if each.blockFormat().headingLevel()}
        return named.get(wanted) or next((named[k] for k in [*named][1:] if wanted in k), None)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange and self.layout():
            scrolled = self.page.verticalScrollBar().value()
            self._show_page(self.contents.currentRow())  # a link keeps the colour it was set in
            self.page.verticalScrollBar().setValue(scrolled)
        super().changeEvent(event)

    def _show_page(self, place: int) -> None:
        if place >= 0:
            self.page.setMarkdown(manual()[self._names[place]])
            _set_airily(self.page.document())
            self._find()

    def _follow(self, link: QUrl) -> None:
        name = link.path() or self._names[self.contents.currentRow()]
        if link.scheme() in ("http", "https"):
            QDesktopServices.openUrl(link)
        elif name in self._names:
            self._open(name, link.fragment())

    def _narrow(self, words: str) -> None:
        hits = [
            place
            for place, (name, text) in enumerate(manual().items())
            if name not in _FOR_DEVELOPERS and words.lower() in text.lower()
        ]
        for place in range(self.contents.count()):
            self.contents.setRowHidden(place, place not in hits)
        if hits and self.contents.currentRow() not in hits:
            self.contents.setCurrentRow(hits[0])
        self.page.moveCursor(QTextCursor.MoveOperation.Start)
        self._find()

    def _find(self) -> None:
        if (words := self._search.text()) and not self.page.find(words):
            self.page.moveCursor(QTextCursor.MoveOperation.Start)
            self.page.find(words)


def _anchor(heading: str) -> str:
    """As a Markdown link writes it."""
    return re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")


def _set_airily(document: QTextDocument) -> None:
    """Markdown comes with no room above its headings or in its tables."""
    for block in map(document.findBlockByNumber, range(document.blockCount())):
        if (style := block.blockFormat()).headingLevel():
            style.setTopMargin(18)
            style.setBottomMargin(6)
            QTextCursor(block).setBlockFormat(style)
    for frame in document.rootFrame().childFrames():
        if isinstance(frame, QTextTable):
            table = frame.format()
            table.setCellPadding(5)
            table.setBorderBrush(colours().ink("neutral"))
            table.setAlignment(Qt.AlignmentFlag.AlignLeft)
            frame.setFormat(table)
