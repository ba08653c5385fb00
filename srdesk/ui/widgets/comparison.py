"""Citations side by side, field by field, with the words that differ lit."""

import html
import re
from collections.abc import Callable, Sequence

from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QTextBrowser

from srdesk.engine.model import Citation, letters
from srdesk.ui.theme import colours

_LONGEST = 3000
_FIELDS: dict[str, Callable[[Citation], str]] = {
    "Title": lambda each: each.title,
    "Authors": lambda each: "; ".join(each.authors),
    "Year": lambda each: str(each.year or ""),
    "Journal": lambda each: each.journal,
    "Volume": lambda each: each.volume,
    "Issue": lambda each: each.issue,
    "Pages": lambda each: each.pages,
    "DOI": lambda each: each.doi,
    "PMID": lambda each: each.pmid,
    "Type": lambda each: "; ".join(each.types),
    "Abstract": lambda each: each.abstract,
}


class Comparison(QTextBrowser):
    def __init__(self) -> None:
        self._sides: Sequence[tuple[str, Citation]] = ()
        super().__init__()
        self.setAccessibleName("The records side by side")
        self.setOpenLinks(False)
        self.document().setDocumentMargin(10)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange and self._sides:
            self.compare(self._sides)
        super().changeEvent(event)

    def compare(self, sides: Sequence[tuple[str, Citation]]) -> None:
        self._sides = sides
        share = 84 // max(len(sides), 1)
        heads = "".join(
            f'<td width="{share}%"><b>{html.escape(name)}</b></td>' for name, _ in sides
        )
        rows = [f"<tr><td></td>{heads}</tr>"]
        for name, value_of in _FIELDS.items():
            values = [value_of(citation)[:_LONGEST] for _, citation in sides]
            if any(values):
                cells = "".join(f"<td>{_lit(value, values) or '–'}</td>" for value in values)
                rows.append(f'<tr><td style="color: {colours().muted}">{name}</td>{cells}</tr>')
        self.setHtml(f'<table width="100%" cellpadding="4">{"".join(rows)}</table>')


def _words(text: str) -> set[str]:
    return {letters(word) for word in re.findall(r"\w+", text)}


def _lit(value: str, values: Sequence[str]) -> str:
    """A field that another side lacks is a gap there, not a difference here."""
    shared = set.intersection(*(_words(each) for each in values if each))
    style = f"background-color: {colours().highlight}; text-decoration: underline"
    return "".join(
        f'<span style="{style}">{html.escape(part)}</span>'
        if place % 2 and letters(part) not in shared
        else html.escape(part)
        for place, part in enumerate(re.split(r"(\w+)", value))
    )
