"""How wide text is in Arial or Helvetica, so that the figure can be laid out without a screen."""

import unicodedata
from collections.abc import Iterator

FAMILIES = ("Arial", "Helvetica", "Liberation Sans")

# In thousandths of the font's size.
_WIDTHS = {
    character: width
    for width, characters in {
        222: "'ijl‘’",
        278: " \xa0!,./:;I[\\]ft|",
        333: '"()-`r{}“”',
        500: "*Jcksvxyz^",
        556: "#$0123456789?L_abdeghnopqu–",
        611: "+<=>FTZ~",
        667: "&ABEKPSVXY",
        722: "CDHNRUw",
        778: "GOQ",
        833: "Mm",
        1000: "%@W…—",
    }.items()
    for character in characters
}
_OTHER, _WIDE, _BOLD = 700, 1000, 1.09


def _width(character: str) -> int:
    if unicodedata.combining(character):
        return 0
    wide = unicodedata.east_asian_width(character) in "WF"
    return _WIDTHS.get(character, _WIDE if wide else _OTHER)


def text_width(text: str, size: float, bold: bool = False) -> float:
    thousandths = sum(map(_width, unicodedata.normalize("NFD", text)))
    return thousandths * size / 1000 * (_BOLD if bold else 1)


def wrapped(text: str, room: float, size: float, bold: bool = False) -> Iterator[str]:
    """Breaks at spaces, and inside a word only if it is wider than a whole line."""

    def fits(line: str) -> bool:
        return text_width(line, size, bold) <= room

    line = ""
    for word in text.split(" "):
        if line and fits(f"{line} {word}"):
            line += f" {word}"
            continue
        if line:
            yield line
        line = ""
        for character in word:
            if line and not fits(line + character):
                yield line
                line = ""
            line += character
    yield line
