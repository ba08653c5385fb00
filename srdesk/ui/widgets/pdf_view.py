"""A report's pages, one under another. Only those in view are drawn, and on a worker."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import accumulate

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QImage,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QAbstractScrollArea

from srdesk.engine.errors import UserError
from srdesk.engine.fulltext import Report, Spot, rectangles
from srdesk.engine.model import Box
from srdesk.engine.pdf import Pdf
from srdesk.engine.progress import Progress
from srdesk.engine.store import Review, pdf_bytes
from srdesk.ui.session import Session
from srdesk.ui.theme import colours

_GAP = 12
_ZOOMS = (0.5, 0.65, 0.8, 1.0, 1.25, 1.5, 2.0, 3.0)  # 1 fits the width
# Pages are white in both themes.
_LIT, _SELECTED = QColor(255, 224, 90), QColor(160, 200, 255)
_NO_REPORT = Report((), ())


class PdfView(QAbstractScrollArea):
    moved = Signal()  # the page in view, or the selection

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setAccessibleName("The report")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        # A bar that came and went would change the width that the pages are fitted to.
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.viewport().setCursor(Qt.CursorShape.IBeamCursor)
        self._session = session
        self.report, self.selection = _NO_REPORT, list[Spot]()
        self.lit: list[tuple[int, Box]] = []
        self.pictures: dict[int, tuple[float, QImage]] = {}  # by page, with the scale drawn for
        self._zoom, self._scale = _ZOOMS.index(1.0), 1.0
        self._tops: list[float] = [0]
        self._pressed: Spot | None = None
        self._drawing = False
        self._failures: dict[str, str] = {}  # by file, so that a bad one is not tried on each page
        self.verticalScrollBar().valueChanged.connect(self.moved)

    def show_report(self, report: Report | None) -> None:
        self.report = report or _NO_REPORT
        self.selection, self.lit, self.pictures, self._failures = [], [], {}, {}
        self._lay_out()
        self.verticalScrollBar().setValue(0)
        self.moved.emit()

    @property
    def page(self) -> int:
        """The one a third of the way down the view, where a lit passage is put. From 0."""
        return self._page_at(self.verticalScrollBar().value() + self.viewport().height() / 3)

    def go_to_page(self, page: int) -> None:
        self.light(())
        self.verticalScrollBar().setValue(round(self._tops[min(page, len(self._tops) - 1)]))

    def light(self, spots: Sequence[Spot]) -> None:
        self.lit = rectangles(self.report.pages, spots)
        if self.lit:
            start, across = self.on_screen(*self.lit[0]), self.horizontalScrollBar()
            down = self.verticalScrollBar()
            down.setValue(round(down.value() + start.top() - self.viewport().height() / 3))
            across.setValue(
                round(across.value() + start.center().x() - self.viewport().width() / 2)
            )
        self.viewport().update()

    def select(self, spots: Sequence[Spot]) -> None:
        self.selection = list(spots)
        self.viewport().update()
        self.moved.emit()

    def zoom(self, step: int) -> None:
        """With 0, fit the width."""
        self._zoom = min(max(self._zoom + step, 0), len(_ZOOMS) - 1) if step else _ZOOMS.index(1.0)
        self._lay_out()

    def on_screen(self, page: int, box: Box) -> QRectF:
        width, room = self.report.pages[page].width * self._scale, self.viewport().width()
        left = max((room - width) / 2, _GAP) - self.horizontalScrollBar().value()
        corner = QPointF(left, self._tops[page] + _GAP - self.verticalScrollBar().value())
        ends = (QPointF(*each) * self._scale + corner for each in (box[:2], box[2:]))
        return QRectF(*ends)

    def _lay_out(self) -> None:
        pages, view, down = self.report.pages, self.viewport(), self.verticalScrollBar()
        share = down.value() / max(self._tops[-1], 1)
        widths = sorted(page.width for page in pages) or [1.0]
        # The usual width, so that one wide table does not shrink every page.
        usual = max(widths[(len(widths) - 1) // 2], 1)
        self._scale = max(view.width() - 2 * _GAP, 50) / usual * _ZOOMS[self._zoom]
        self._tops = [0, *accumulate(page.height * self._scale + _GAP for page in pages)]
        for bar, length, seen in (
            (down, self._tops[-1] + _GAP, view.height()),
            (self.horizontalScrollBar(), widths[-1] * self._scale + 2 * _GAP - 1, view.width()),
        ):
            bar.setRange(0, max(round(length - seen), 0))
            bar.setPageStep(seen * 9 // 10)
            bar.setSingleStep(40)
        down.setValue(round(share * self._tops[-1]))
        view.update()

    def _page_at(self, y: float) -> int:
        return min(max(bisect_right(self._tops, y) - 1, 0), len(self.report.pages) - 1)

    def _in_view(self, margin: int = 0) -> range:
        top = self.verticalScrollBar().value()
        first, last = self._page_at(top), self._page_at(top + self.viewport().height())
        return range(max(first - margin, 0), min(last + margin + 1, len(self.report.pages)))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._lay_out()

    def wheelEvent(self, event: QWheelEvent) -> None:
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier and event.angleDelta().y():
            self.zoom(1 if event.angleDelta().y() > 0 else -1)
        else:
            super().wheelEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self.viewport()) as painter:
            painter.fillRect(event.rect(), QColor(colours().border))
            if self.report is not _NO_REPORT and not self.report.pages:
                middle = Qt.AlignmentFlag.AlignCenter
                painter.drawText(self.viewport().rect(), middle, "There is no page to show.")
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            shown = self._in_view()
            for index in shown:
                page = self.report.pages[index]
                area = self.on_screen(index, Box(0, 0, page.width, page.height))
                painter.fillRect(area, Qt.GlobalColor.white)
                if index in self.pictures:
                    picture, ratio = self.pictures[index][1], self.devicePixelRatioF()
                    if abs(picture.width() - area.width() * ratio) < 2:
                        # Pixel for pixel, or the text would blur.
                        area = QRectF((area.topLeft() * ratio).toPoint(), picture.size())
                        area = QRectF(area.topLeft() / ratio, area.size() / ratio)
                    painter.drawImage(area, picture)
                elif failure := self._failures.get(self.report.part_at(index).file.sha256):
                    painter.setPen(Qt.GlobalColor.black)
                    seen = area.intersected(QRectF(self.viewport().rect()))
                    if seen.height() > self.fontMetrics().height() * 3:
                        painter.drawText(
                            seen, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap, failure
                        )
            painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_Multiply)
            chosen = rectangles(self.report.pages, (s for s in self.selection if s.page in shown))
            for boxes, colour in ((self.lit, _LIT), (chosen, _SELECTED)):
                for number, box in boxes:
                    if self.report.part_at(number).file.sha256 not in self._failures:
                        painter.fillRect(self.on_screen(number, box), colour)
        self._draw_next()

    def _draw_next(self) -> None:
        report, scale, near = self.report, self._scale * self.devicePixelRatioF(), self._in_view(1)
        self.pictures = {index: each for index, each in self.pictures.items() if index in near}
        wanted = (
            index
            for index in (*self._in_view(), *near)
            if self.pictures.get(index, (0,))[0] != scale
            and report.part_at(index).file.sha256 not in self._failures
        )
        if self._drawing or (index := next(wanted, None)) is None:
            return

        def drawn(result: QImage | Exception) -> None:
            self._drawing = False
            if report is self.report and isinstance(result, QImage):
                self.pictures[index] = (scale, result)
            elif report is self.report:
                self._failures[report.part_at(index).file.sha256] = str(result)
            if isinstance(result, Exception) and not isinstance(result, UserError):
                self._session.report(result)
            self.viewport().update()

        self._drawing = True
        self._session.work(self, partial(_picture, report, index, scale), drawn, drawn)

    def _spot_at(self, point: QPointF) -> Spot | None:
        if not self.report.pages:
            return None
        index = self._page_at(point.y() + self.verticalScrollBar().value())
        at = (point - self.on_screen(index, Box(0, 0, 0, 0)).topLeft()) / self._scale

        def distance(place: int) -> float:
            box = self.report.pages[index].words[place].box
            across = max(box.left - at.x(), at.x() - box.right, 0)
            return across + 8 * max(box.top - at.y(), at.y() - box.bottom, 0)

        nearest = min(range(len(self.report.pages[index].words)), key=distance, default=None)
        return None if nearest is None else Spot(index, nearest)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed = self._spot_at(event.position())
        self.select(())

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._pressed and (now := self._spot_at(event.position())):
            self.select([*self._between(*sorted((self._pressed, now)))])
            outside = event.position().y() - min(
                max(event.position().y(), 0), self.viewport().height()
            )
            self.verticalScrollBar().setValue(round(self.verticalScrollBar().value() + outside))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._pressed = None

    def _between(self, first: Spot, last: Spot) -> Iterator[Spot]:
        for page in range(first.page, min(last.page, first.page + 1) + 1):
            spots = (Spot(page, word) for word in range(len(self.report.pages[page].words)))
            yield from (spot for spot in spots if first <= spot <= last)


def _picture(report: Report, index: int, scale: float, review: Review, _: Progress) -> QImage:
    part = report.part_at(index)
    pdf = Pdf(part.file.sha256, partial(pdf_bytes, review, part.file.sha256))
    width, height, rgb = pdf.draw(index - part.pages.start, scale)
    image = QImage(rgb, width, height, 3 * width, QImage.Format.Format_RGB888)
    return image.convertToFormat(QImage.Format.Format_RGB32)
