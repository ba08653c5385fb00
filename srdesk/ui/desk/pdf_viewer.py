"""The pages with their tools: search, zoom and the page number."""

from functools import partial

from PySide6.QtGui import QHideEvent, QKeySequence, QShowEvent
from PySide6.QtWidgets import QApplication, QWidget

from srdesk.engine.fulltext import Anchor
from srdesk.ui.session import Session
from srdesk.ui.widgets import kit
from srdesk.ui.widgets.pdf_view import PdfView


class Viewer(QWidget):
    """Its owner places `tools`."""

    def __init__(self, session: Session, within: QWidget) -> None:
        super().__init__()
        self._session = session
        self.pages = PdfView(session)
        self._search = kit.line_edit("Search the report", "Search the report")
        self._hits: list[Anchor] = []
        self._hit = 0
        self._found, self._place = kit.label(kind="muted", wrap=False), kit.label(wrap=False)
        zooms = []
        for text, name, step, keys in (
            ("−", "Zoom out", -1, (QKeySequence.StandardKey.ZoomOut, "-")),
            ("Fit", "Fit the width", 0, ("Ctrl+0",)),
            ("+", "Zoom in", 1, (QKeySequence.StandardKey.ZoomIn, "+", "=")),
        ):
            zooms.append(kit.button(text, partial(self.pages.zoom, step), "link"))
            zooms[-1].setAccessibleName(name)
            for key in keys:
                kit.shortcut(within, key, partial(self.pages.zoom, step))
        self._search.setToolTip("Enter shows the next match, and Esc selects it.")
        self._search.setFixedWidth(150)
        self.tools = kit.holder(kit.row(self._found, self._search, self._place, *zooms, gap=6))
        kit.column((self.pages, 1), on=self)
        self._search.textChanged.connect(self._find)
        self._search.returnPressed.connect(lambda: self._show_hit(self._hit + 1))
        self.pages.moved.connect(self._show_place)
        kit.shortcut(within, QKeySequence.StandardKey.Find, self._search.setFocus)
        kit.shortcut(self._search, "Esc", self._take_hit)
        kit.shortcut(self.pages, QKeySequence.StandardKey.Copy, self._copy)
        self.setFocusProxy(self.pages)

    def showEvent(self, event: QShowEvent) -> None:
        self._session.reading.emit(self, True)

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():
            self._session.reading.emit(self, False)

    @property
    def selected_text(self) -> str:
        return self.pages.report.quoted(self.pages.selection)

    def clear_search(self) -> None:
        self._search.clear()

    def _find(self, text: str) -> None:
        report = self.pages.report

        def found(hits: list[Anchor]) -> None:
            if report is self.pages.report:
                self._hits = hits
                self._found.setText("Not found" if text.strip() else "")
                self._show_hit(0)

        self._session.read(self, lambda _: report.search(text) if text.strip() else [], found)

    def _show_hit(self, place: int) -> None:
        if self._hits:
            self._hit = place % len(self._hits)
            self._found.setText(f"{self._hit + 1} of {len(self._hits)}")
            self.pages.light(self._hits[self._hit].spots)

    def _take_hit(self) -> None:
        """The way to quote a passage without a mouse."""
        self.pages.select(self._hits[self._hit].spots if self._hits else ())
        self.pages.setFocus()

    def _show_place(self) -> None:
        count = len(self.pages.report.pages)
        self._place.setText(f"Page {self.pages.page + 1} of {count}" if count else "")

    def _copy(self) -> None:
        QApplication.clipboard().setText(self.selected_text)
