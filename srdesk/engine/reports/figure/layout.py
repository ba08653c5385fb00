"""Where everything stands in the figure. SVG, PNG, PDF and the window all draw these shapes."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from srdesk.engine.reports.figure.boxes import STEPS, Box, Diagram, Line, Step
from srdesk.engine.reports.figure.text_width import text_width, wrapped

UNITS_PER_INCH = 96
FONT_SIZE = 12
LEADING = 16
_PADDING, _INDENT, _MARGIN = 9, 11, 12
_BAND, _GAP, _ARROW, _HEAD = 26, 10, 26, 7
# The main and the side boxes' widths, with one branch and with two.
_WIDTHS = {1: (250, 310), 2: (196, 240)}
_PREVIOUS_WIDTH = 150
_LOWEST_BOX = 40

Style = Literal["box", "to come", "unfinished", "heading", "band", "notice"]
Point = tuple[float, float]


class Look(NamedTuple):
    fill: str
    stroke: str
    ink: str
    dashed: bool = False
    radius: int = 0


PAPER, INK = "#ffffff", "#1b2430"
LOOKS: dict[Style, Look] = {
    "box": Look(PAPER, INK, INK),
    "to come": Look(PAPER, "#8a94a0", "#66707c", dashed=True),
    "unfinished": Look("#fff6dd", "#7d5200", "#5c3c00", dashed=True),
    "heading": Look("#ffd75e", "#ffd75e", INK, radius=7),
    "band": Look("#b9d5f0", "#b9d5f0", INK, radius=7),
    "notice": Look("#fce6e4", "#a82424", "#8f1d1d", radius=4),
}


class Area(NamedTuple):
    x: float
    y: float
    width: float
    height: float

    @property
    def right(self) -> float:
        return self.x + self.width

    @property
    def bottom(self) -> float:
        return self.y + self.height

    @property
    def middle(self) -> Point:
        return self.x + self.width / 2, self.y + self.height / 2


class Frame(NamedTuple):
    area: Area
    style: Style
    # What it says, unbroken and with each one's indent, for a program that breaks lines itself.
    paragraphs: tuple[tuple[str, int], ...]


class Text(NamedTuple):
    text: str
    at: Point  # on its baseline: its start, or if it is centred its middle
    room: float  # the most that it may measure, in whatever font draws it
    style: Style
    bold: bool = False
    centred: bool = False
    turned: bool = False  # it reads upwards


class Arrow(NamedTuple):
    shaft: tuple[Point, ...]
    head: tuple[Point, Point, Point]


class Spot(NamedTuple):
    """Where a line of a box can be clicked. A box's first line has all of the box."""

    area: Area
    line: Line
    name: str


@dataclass
class Drawing:
    title: str
    width: float
    height: float = 0
    frames: list[Frame] = field(default_factory=list)
    texts: list[Text] = field(default_factory=list)
    arrows: list[Arrow] = field(default_factory=list)
    spots: list[Spot] = field(default_factory=list)


def lay_out(diagram: Diagram) -> Drawing:
    main, side = _WIDTHS[len(diagram.branches)]
    span = main + _ARROW + side
    edge = _MARGIN + _BAND + _GAP
    first = edge + (_PREVIOUS_WIDTH + _ARROW if diagram.previous else 0)
    lefts = [first + place * (span + _ARROW) for place in range(len(diagram.branches))]
    drawing = Drawing(diagram.title, lefts[-1] + span + _MARGIN)

    y: float = _MARGIN
    if diagram.notice:
        y = _banner(drawing, diagram.notice, _MARGIN, y, drawing.width - 2 * _MARGIN, "notice")
    if diagram.previous:
        _banner(drawing, "Previous studies", edge, y, _PREVIOUS_WIDTH, "heading")
    y = max(
        _banner(drawing, branch.heading, left, y, span, "heading")
        for branch, left in zip(diagram.branches, lefts, strict=True)
    )

    tops: dict[Step, float] = {}
    above: dict[float, Area] = {}
    for step in STEPS:
        tops[step] = bottom = y
        for branch, left in zip(diagram.branches, lefts, strict=True):
            row = branch.rows[step]
            suffix = " (other methods)" if left != first else ""
            # The first band must be long enough for its word.
            lowest = _band_length("Identification") if step == "identified" else _LOWEST_BOX
            area = _place(drawing, row.main, Area(left, y, main, lowest), suffix)
            if left in above:
                _arrow(drawing, (area.middle[0], above[left].bottom), (area.middle[0], y))
            above[left] = area
            beside = Area(area.right + _ARROW, y, side, _LOWEST_BOX)
            bottom = max(bottom, area.bottom, _sides(drawing, row.sides, area, beside, suffix))
        y = bottom + _ARROW

    end = _place(drawing, diagram.included, Area(first, y, main, _band_length("Included")))
    _arrow(drawing, (end.middle[0], above.pop(first).bottom), (end.middle[0], y))
    for last in above.values():
        x, level = last.middle[0], end.middle[1]
        _arrow(drawing, (x, last.bottom), (x, level), (end.right, level))
    if diagram.previous and diagram.total:
        least = Area(edge, tops["identified"], _PREVIOUS_WIDTH, _LOWEST_BOX)
        previous, new = _place(drawing, diagram.previous, least), end
        end = _place(drawing, diagram.total, Area(first, new.bottom + _ARROW, main, _LOWEST_BOX))
        _arrow(drawing, (new.middle[0], new.bottom), (new.middle[0], end.y))
        x, level = previous.middle[0], end.middle[1]
        _arrow(drawing, (x, previous.bottom), (x, level), (end.x, level))
    _band(drawing, "Identification", tops["identified"], tops["screened"] - _ARROW)
    _band(drawing, "Screening", tops["screened"], y - _ARROW)
    _band(drawing, "Included", y, end.bottom)
    drawing.height = end.bottom + _MARGIN
    return drawing


def _baseline(top: float) -> float:
    return top + (LEADING + FONT_SIZE * 0.72) / 2


def _banner(drawing: Drawing, text: str, x: float, y: float, width: float, style: Style) -> float:
    """Returns where the next thing may start."""
    room = width - 2 * _PADDING
    rows = list(wrapped(text, room, FONT_SIZE, bold=True))
    area = Area(x, y, width, len(rows) * LEADING + _GAP)
    drawing.frames.append(Frame(area, style, ((text, 0),)))
    for place, row in enumerate(rows):
        at = (area.middle[0], _baseline(y + _GAP / 2 + place * LEADING))
        drawing.texts.append(Text(row, at, room, style, bold=True, centred=True))
    return area.bottom + _GAP


def _band_length(name: str) -> int:
    return round(text_width(name, FONT_SIZE, bold=True)) + 2 * _GAP


def _band(drawing: Drawing, name: str, top: float, bottom: float) -> None:
    area = Area(_MARGIN, top, _BAND, bottom - top)
    at = (_baseline(area.middle[0] - LEADING / 2), area.middle[1])
    drawing.frames.append(Frame(area, "band", ((name, 0),)))
    drawing.texts.append(Text(name, at, area.height, "band", bold=True, centred=True, turned=True))


def _place(drawing: Drawing, box: Box, least: Area, suffix: str = "") -> Area:
    """Add a box, as high as its text needs."""
    style: Style = "to come" if box.to_come else "unfinished" if box.unfinished else "box"
    rows = []
    for line in box.lines:
        indent = _PADDING + line.depth * _INDENT
        room = least.width - indent - _PADDING
        rows.append((line, indent, room, list(wrapped(line.text, room, FONT_SIZE))))
    # Space tells one item from the next once any of them runs over several lines.
    spacing = 3 if any(len(parts) > 1 for *_, parts in rows) else 0
    filled = sum(len(parts) * LEADING + spacing for *_, parts in rows) - spacing
    area = least._replace(height=max(least.height, filled + 2 * _PADDING))
    paragraphs = tuple((line.text, indent) for line, indent, *_ in rows)
    drawing.frames.append(Frame(area, style, paragraphs))
    y = area.y + (area.height - filled) / 2
    for place, (line, indent, room, parts) in enumerate(rows):
        own = Area(area.x + indent - 3, y, room + 6, len(parts) * LEADING)
        name = f"{box.lines[0].label}: {line.label}" if line.depth else line.label
        drawing.spots.append(Spot(own if place else area, line, name + suffix))
        for part in parts:
            drawing.texts.append(Text(part, (area.x + indent, _baseline(y)), room, style))
            y += LEADING
        y += spacing
    return area


def _sides(drawing: Drawing, boxes: tuple[Box, ...], main: Area, at: Area, suffix: str) -> float:
    """Stack the boxes beside a main one, and return where they end."""
    level, fork = main.middle[1], main.right + (_ARROW - _HEAD) / 2
    bottom = at.y
    for place, box in enumerate(boxes):
        if place:
            area = _place(drawing, box, at._replace(y=bottom + _GAP), suffix)
            _arrow(drawing, (fork, level), (fork, area.middle[1]), (area.x, area.middle[1]))
        else:
            area = _place(drawing, box, at, suffix)
            level = min(level, area.middle[1])
            _arrow(drawing, (main.right, level), (area.x, level))
        bottom = area.bottom
    return bottom


def _arrow(drawing: Drawing, *points: Point) -> None:
    """Its last stretch runs straight across or down."""
    (from_x, from_y), (x, y) = points[-2:]
    across, down = (x > from_x) - (x < from_x), (y > from_y) - (y < from_y)
    neck_x, neck_y, half = x - across * _HEAD, y - down * _HEAD, _HEAD / 2
    corners = [(neck_x + way * down * half, neck_y + way * across * half) for way in (-1, 1)]
    drawing.arrows.append(Arrow((*points[:-1], (neck_x, neck_y)), ((x, y), corners[0], corners[1])))
