"""One reading of a review, and the figure and methods text that are made from it."""

from srdesk.engine.reports.count_table import headline
from srdesk.engine.reports.figure.boxes import FigureOptions, diagram
from srdesk.engine.reports.figure.layout import (
    FONT_SIZE,
    INK,
    LOOKS,
    PAPER,
    UNITS_PER_INCH,
    Drawing,
    Spot,
    Text,
    lay_out,
)
from srdesk.engine.reports.figure.text_width import FAMILIES
from srdesk.engine.reports.methods.manuscript import read_methods
from srdesk.engine.reports.methods.sections import Methods
from srdesk.engine.reports.methods.slots import Slot, fill_slot
from srdesk.engine.reports.results import in_round, read_results, results_of
