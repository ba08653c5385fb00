"""The figure as Word's own shapes, whose text can be edited. They paste into PowerPoint too."""

from pathlib import Path
from xml.sax.saxutils import escape

from docx.oxml import parse_xml
from docx.shared import Inches

from srdesk.engine.files import printable
from srdesk.engine.reports.deliverables.word_files import A4, MARGIN, new_document, set_page
from srdesk.engine.reports.figure.layout import (
    FONT_SIZE,
    INK,
    LEADING,
    LOOKS,
    UNITS_PER_INCH,
    Area,
    Arrow,
    Drawing,
    Frame,
)
from srdesk.engine.reports.figure.text_width import FAMILIES
from srdesk.engine.reports.results import Results

_SHAPES = "http://schemas.microsoft.com/office/word/2010/wordprocessingShape"
_NAMESPACES = (
    'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" '
    'xmlns:wp="http://schemas.openxmlformats.org/drawingml/2006/wordprocessingDrawing" '
    'xmlns:a="http://schemas.openxmlformats.org/drawingml/2006/main" '
    'xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006" '
    f'xmlns:wps="{_SHAPES}"'
)
# Word measures shapes in EMU, paragraphs in twentieths of a point, and type in half points.
_EMU, _TWIPS, _HALF_POINTS = (each / UNITS_PER_INCH for each in (Inches(1), 1440, 144))


def write_figure_docx(drawing: Drawing, results: Results, path: Path) -> None:
    document = new_document(results)
    paper = A4[::-1] if drawing.width > drawing.height else A4
    room = [side - 2 * MARGIN for side in paper]
    fits = min(1, room[0] / _EMU / drawing.width, room[1] / _EMU / drawing.height)
    # Type comes in half points, and the boxes must shrink no more than their text.
    size = max(1, int(FONT_SIZE * _HALF_POINTS * fits))
    scale = size / (FONT_SIZE * _HALF_POINTS)
    set_page(document, *paper)
    shapes = [
        *((frame.area, _frame(frame, scale, size)) for frame in drawing.frames),
        *map(_arrow, drawing.arrows),
    ]
    paragraph = document.add_paragraph()
    for number, (area, shape) in enumerate(shapes, 1):
        paragraph.add_run().element.append(parse_xml(_anchored(number, area, shape, scale)))
    document.save(str(path))


def _anchored(number: int, area: Area, shape: str, scale: float) -> str:
    x, y, width, height = (round(each * scale * _EMU) for each in area)
    size = f'cx="{width}" cy="{height}"'
    shape = shape.replace("<a:xfrm/>", f'<a:xfrm><a:off x="0" y="0"/><a:ext {size}/></a:xfrm>', 1)
    return (
        f'<mc:AlternateContent {_NAMESPACES}><mc:Choice Requires="wps"><w:drawing>'
        '<wp:anchor distT="0" distB="0" distL="0" distR="0" simplePos="0" behindDoc="0" locked="0"'
        f' layoutInCell="1" allowOverlap="1" relativeHeight="{number}"><wp:simplePos x="0" y="0"/>'
        f'<wp:positionH relativeFrom="margin"><wp:posOffset>{x}</wp:posOffset></wp:positionH>'
        f'<wp:positionV relativeFrom="margin"><wp:posOffset>{y}</wp:posOffset></wp:positionV>'
        f'<wp:extent {size}/><wp:effectExtent l="0" t="0" r="0" b="0"/><wp:wrapNone/>'
        f'<wp:docPr id="{number}" name="Shape {number}"/><wp:cNvGraphicFramePr/>'
        f'<a:graphic><a:graphicData uri="{_SHAPES}"><wps:wsp>{shape}</wps:wsp></a:graphicData>'
        "</a:graphic></wp:anchor></w:drawing></mc:Choice></mc:AlternateContent>"
    )


def _fill(colour: str) -> str:
    return f'<a:solidFill><a:srgbClr val="{colour[1:]}"/></a:solidFill>'


def _frame(frame: Frame, scale: float, size: int) -> str:
    look, banner = LOOKS[frame.style], frame.style in ("heading", "band", "notice")
    font = (
        f'<w:rFonts w:ascii="{FAMILIES[0]}" w:hAnsi="{FAMILIES[0]}"/>{"<w:b/>" * banner}'
        f'<w:color w:val="{look.ink[1:]}"/><w:sz w:val="{size}"/>'
    )
    leading = int(LEADING * scale * _TWIPS)
    paragraphs = "".join(
        f'<w:p><w:pPr><w:spacing w:after="0" w:line="{leading}" w:lineRule="exact"/>'
        f'<w:ind w:left="{round(indent * scale * _TWIPS)}" w:right="{0 if banner else 60}"/>'
        f'<w:jc w:val="{"center" if banner else "left"}"/></w:pPr>'
        f"<w:r><w:rPr>{font}</w:rPr><w:t>{escape(printable(text))}</w:t></w:r></w:p>"
        for text, indent in frame.paragraphs
    )
    form = "roundRect" if look.radius else "rect"
    outline = _fill(look.stroke) + '<a:prstDash val="dash"/>' * look.dashed
    return (
        f'<wps:cNvSpPr/><wps:spPr><a:xfrm/><a:prstGeom prst="{form}">'
        f'<a:avLst/></a:prstGeom>{_fill(look.fill)}<a:ln w="9525">{outline}</a:ln>'
        f"</wps:spPr><wps:txbx><w:txbxContent>{paragraphs}</w:txbxContent></wps:txbx>"
        f'<wps:bodyPr vert="{"vert270" if frame.style == "band" else "horz"}" wrap="square" '
        'lIns="0" tIns="0" rIns="0" bIns="0" anchor="ctr"><a:noAutofit/></wps:bodyPr>'
    )


def _arrow(arrow: Arrow) -> tuple[Area, str]:
    """A free path with room around it, since LibreOffice turns a line that has no width."""
    points = (*arrow.shaft[:-1], arrow.head[0])
    xs, ys = zip(*points, strict=True)
    area = Area(min(xs) - 1, min(ys) - 1, max(xs) - min(xs) + 2, max(ys) - min(ys) + 2)
    start, *rest = (
        f'<a:pt x="{round((x - area.x) * _EMU)}" y="{round((y - area.y) * _EMU)}"/>'
        for x, y in points
    )
    return area, (
        '<wps:cNvSpPr/><wps:spPr><a:xfrm/><a:custGeom><a:avLst/><a:rect l="0" t="0" r="r" b="b"/>'
        f'<a:pathLst><a:path w="{round(area.width * _EMU)}" h="{round(area.height * _EMU)}" '
        f'fill="none"><a:moveTo>{start}</a:moveTo>'
        f"{''.join(f'<a:lnTo>{point}</a:lnTo>' for point in rest)}</a:path></a:pathLst>"
        f'</a:custGeom><a:noFill/><a:ln w="9525">{_fill(INK)}<a:tailEnd type="triangle"/></a:ln>'
        "</wps:spPr><wps:bodyPr/>"
    )
