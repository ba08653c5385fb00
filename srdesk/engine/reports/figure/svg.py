"""The figure as SVG, with text that a drawing program can still edit."""

from collections.abc import Iterable
from pathlib import Path
from xml.etree.ElementTree import Element, ElementTree, SubElement, indent

from srdesk.engine.files import printable_line
from srdesk.engine.reports.figure.layout import FONT_SIZE, INK, LOOKS, PAPER, Drawing, Point
from srdesk.engine.reports.figure.text_width import FAMILIES


def write_svg(drawing: Drawing, path: Path) -> None:
    size = {"width": drawing.width, "height": drawing.height}
    root = Element("svg", xmlns="http://www.w3.org/2000/svg")

    def add(tag: str, **attributes: object) -> Element:
        return SubElement(root, tag, _attributes(attributes))

    root.attrib.update(
        _attributes(
            {
                **size,
                "viewBox": f"0 0 {drawing.width:g} {drawing.height:g}",
                "font_family": ", ".join((*FAMILIES, "sans-serif")),
                "font_size": FONT_SIZE,
                "role": "img",
            }
        )
    )
    add("title").text = f"PRISMA 2020 flow diagram: {printable_line(drawing.title)}"
    add("rect", **size, fill=PAPER)
    for area, style, _ in drawing.frames:
        look = LOOKS[style]
        dashes = "4 3" if look.dashed else None
        add(
            "rect", **area._asdict(), rx=look.radius or None,
            fill=look.fill, stroke=look.stroke, stroke_dasharray=dashes,
        )  # fmt: skip
    for shaft, head in drawing.arrows:
        add("polyline", points=_points(shaft), fill="none", stroke=INK)
        add("polygon", points=_points(head), fill=INK)
    for text in drawing.texts:
        x, y = text.at
        add(
            "text", x=x, y=y, fill=LOOKS[text.style].ink,
            font_weight="bold" if text.bold else None,
            text_anchor="middle" if text.centred else None,
            transform=f"rotate(-90 {x:g} {y:g})" if text.turned else None,
        ).text = text.text.replace("\xa0", " ")  # fmt: skip
    indent(root)
    ElementTree(root).write(path, "utf-8", xml_declaration=True)


def _attributes(values: dict[str, object]) -> dict[str, str]:
    return {
        name.replace("_", "-"): f"{value:g}" if isinstance(value, float) else str(value)
        for name, value in values.items()
        if value is not None
    }


def _points(points: Iterable[Point]) -> str:
    return " ".join(f"{x:g},{y:g}" for x, y in points)
