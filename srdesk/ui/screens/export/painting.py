"""Painting the PRISMA figure's shapes: in the window, and into PNG and PDF files."""

import re
import sys
from contextlib import ExitStack
from pathlib import Path

from PySide6.QtCore import QBuffer, QMarginsF, QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontMetricsF,
    QGuiApplication,
    QImage,
    QPageSize,
    QPainter,
    QPdfWriter,
    QPen,
)

from srdesk.engine.reports import (
    FAMILIES,
    FONT_SIZE,
    INK,
    LOOKS,
    PAPER,
    UNITS_PER_INCH,
    Drawing,
    Text,
)

_DPI = 300
_INCHES_PER_METRE = 1 / 0.0254
# Text is set this much larger and scaled down, so that no font rounds its widths to pixels.
_ENLARGED = 8


def paint(painter: QPainter, drawing: Drawing) -> None:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.fillRect(QRectF(0, 0, drawing.width, drawing.height), QColor(PAPER))
    for area, style, _ in drawing.frames:
        look = LOOKS[style]
        painter.setPen(_pen(look.stroke, look.dashed))
        painter.setBrush(QColor(look.fill))
        painter.drawRoundedRect(QRectF(*area), look.radius, look.radius)
    painter.setBrush(QColor(INK))
    for shaft, head in drawing.arrows:
        painter.setPen(_pen(INK))
        painter.drawPolyline([QPointF(*point) for point in shaft])
        painter.setPen(Qt.PenStyle.NoPen)
        painter.drawPolygon([QPointF(*point) for point in head])

    fonts = {bold: _font(bold) for bold in (False, True)}

    def width(text: Text) -> float:
        return QFontMetricsF(fonts[text.bold]).horizontalAdvance(text.text)

    # Where Arial is missing and a wider font stands in, all the text shrinks alike.
    scale = min(1 / _ENLARGED, *(text.room / width(text) for text in drawing.texts))
    for text in drawing.texts:
        painter.save()
        painter.translate(*text.at)
        painter.rotate(-90 * text.turned)
        painter.scale(scale, scale)
        painter.setFont(fonts[text.bold])
        painter.setPen(QColor(LOOKS[text.style].ink))
        start, metrics = -width(text) / 2 * text.centred, QFontMetricsF(fonts[text.bold])
        # Word by word: Qt's PDF gives a space as a tab, which pulls a line apart in an editor.
        for word in re.finditer(r"\S+", text.text):
            before = metrics.horizontalAdvance(text.text[: word.start()])
            painter.drawText(QPointF(start + before, 0), word[0])
        painter.restore()


def _pen(colour: str, dashed: bool = False) -> QPen:
    pen = QPen(QColor(colour), 1)
    pen.setCapStyle(Qt.PenCapStyle.FlatCap)
    pen.setJoinStyle(Qt.PenJoinStyle.MiterJoin)
    if dashed:
        pen.setDashPattern([4, 3])
    return pen


def _font(bold: bool) -> QFont:
    font = QFont(list(FAMILIES))
    font.setStyleHint(QFont.StyleHint.SansSerif)
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    font.setPixelSize(FONT_SIZE * _ENLARGED)
    font.setBold(bold)
    return font


def write_pictures(drawing: Drawing, png: Path, pdf: Path) -> None:
    """Through memory, since Qt does not say when or why a file could not be written."""
    scale = _DPI / UNITS_PER_INCH

    def paint_on(device: QImage | QPdfWriter) -> None:
        with QPainter(device) as painter:
            painter.scale(scale, scale)
            paint(painter, drawing)

    size = QSizeF(drawing.width, drawing.height)
    image = QImage((size * scale).toSize(), QImage.Format.Format_RGB32)
    image.fill(QColor(PAPER))
    paint_on(image)
    image.setDotsPerMeterX(round(_DPI * _INCHES_PER_METRE))
    image.setDotsPerMeterY(image.dotsPerMeterX())
    pixels, page = QBuffer(), QBuffer()
    image.save(pixels, "PNG")  # type: ignore[call-overload]  # the stubs ask for bytes
    png.write_bytes(pixels.data().data())

    page.open(QBuffer.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(page)
    writer.setTitle("PRISMA 2020 flow diagram")
    writer.setCreator("srdesk")
    writer.setResolution(_DPI)
    exact = QPageSize.SizeMatchPolicy.ExactMatch
    writer.setPageSize(QPageSize(size / UNITS_PER_INCH, QPageSize.Unit.Inch, "", exact))
    writer.setPageMargins(QMarginsF())
    paint_on(writer)
    pdf.write_bytes(page.data().data())


def write_pictures_without_window(drawing: Drawing, png: Path, pdf: Path) -> None:
    """Qt knows fonts only once it is started. On Windows it has none offscreen."""
    with ExitStack() as started:
        if QGuiApplication.instance() is None:
            platform = "windows" if sys.platform == "win32" else "offscreen"
            started.callback(QGuiApplication(["srdesk", "-platform", platform]).shutdown)
        write_pictures(drawing, png, pdf)
