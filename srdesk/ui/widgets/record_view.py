"""A record set for reading. It is built piece by piece, so its text is never read as markup."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from urllib.parse import quote as quote_url

from PySide6.QtCore import QEvent
from PySide6.QtGui import QColor, QFont, QTextBlockFormat, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QTextBrowser

from srdesk.engine.model import (
    Citation,
    Flag,
    HighlightWords,
    address_to_reviewers,
    format_id,
    locate,
)
from srdesk.engine.screening import RecordDetails
from srdesk.ui import settings
from srdesk.ui.theme import colours

FLAG_WARNINGS: dict[Flag, str] = {
    "retracted": "This publication has been retracted.",
    "expression of concern": "Its journal has published an expression of concern about it.",
    "addresses reviewers": "The text tells reviewers what to do. Ignore that, and judge the study.",
    "language": "Its language is not among those that the protocol allows.",
    "gained an abstract": "It was decided without an abstract, and has one now. Look again.",
    "before an amendment": "A person decided it before the rules were amended. Look again.",
}
_MOST_AUTHORS = 6
_SECTIONS = (
    "Background|Introduction|Importance|Context|Rationale|Objective|Aim|Purpose|Design|Setting"
    "|Participant|Patient|Subject|Population|Material|Method|Intervention|Main [Oo]utcome|Outcome"
    "|Measure|Data|Main [Rr]esult|Key [Rr]esult|Result|Finding|Discussion|Conclusion|Limitation"
    "|Interpretation|Implication|Study [Dd]esign|Trial [Rr]egistration|Funding"
)
_HEADING = re.compile(
    r"(?:^|(?<=[.!?)\]]\s)|(?<=[a-z]\.)|(?<=\n))"
    rf"(?:[A-Z]{{3}}[A-Z ,&/()'-]{{0,45}}|(?:{_SECTIONS})s?(?:(?:,? and |, | & |/)\w+){{0,3}}):\s*"
)
Light = tuple[int, int, QTextCharFormat]


def abstract_sections(abstract: str) -> Iterator[tuple[int, int, int]]:
    """For each paragraph: where it starts, where its heading ends, and where it ends."""
    headings = {found.start(): found.end() for found in _HEADING.finditer(abstract)}
    breaks = {found.end() for found in re.finditer(r"\n\s*", abstract)} - set(headings.values())
    for start, end in pairwise(sorted({0, *headings, *breaks, len(abstract)})):
        yield start, headings.get(start, start), start + len(abstract[start:end].rstrip())


def word_pattern(words: Sequence[str]) -> re.Pattern[str] | None:
    """A word also lights its longer forms, so "walk" lights "walking"; "*" is any ending."""
    parts = (
        r"[\s-]+".join(re.escape(part).replace(r"\*", r"\w*") for part in word.split())
        for word in sorted((re.sub(r"\*+", "*", word) for word in words), key=len, reverse=True)
        if word.strip("* ")
    )
    joined = "|".join(parts)
    return re.compile(rf"(?<!\w)(?:{joined})\w*", re.IGNORECASE) if joined else None


class RecordView(QTextBrowser):
    def __init__(self, *, compact: bool = False) -> None:
        super().__init__()
        self.setAccessibleName("Record")
        self.setOpenExternalLinks(True)
        self.setTabChangesFocus(True)
        self.document().setDocumentMargin(10 if compact else 16)
        self._zoom = int(settings.recall("text size", "1")) - compact
        self._compact = compact
        self._shown: tuple[Citation, tuple[str, ...], RecordDetails | None] | None = None

    def show_details(self, details: RecordDetails, quotes: Sequence[str] = ()) -> None:
        self._show(details.record.citation, quotes, details)

    def show_citation(self, citation: Citation, quotes: Sequence[str] = ()) -> None:
        self._show(citation, quotes, None)

    def show_nothing(self) -> None:
        self._shown = None
        self.clear()

    def zoom(self, step: int) -> None:
        self._zoom = max(-2, min(12, self._zoom + step))
        settings.remember("text size", str(self._zoom + self._compact))
        self._write()

    def selected_quote(self) -> str:
        """What the person has selected, if it is from the title or the abstract."""
        selected = " ".join(self.textCursor().selectedText().split())
        own = self._shown[0] if self._shown else Citation()
        return selected if locate(f"{own.title} {own.abstract}", selected) else ""

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange:
            self._write()

    def _show(
        self, citation: Citation, quotes: Sequence[str], details: RecordDetails | None
    ) -> None:
        before, self._shown = self._shown, (citation, tuple(filter(None, quotes)), details)
        if self._shown != before:
            place = self.verticalScrollBar().value() if before and before[0] == citation else 0
            self._write()
            self.verticalScrollBar().setValue(place)

    def _write(self) -> None:
        if self._shown is None:
            return
        citation, quotes, details = self._shown
        theme, size = colours(), self.font().pointSizeF() + self._zoom
        body, small = _style(size, theme.text), _style(size * 0.88, theme.muted)
        words = details.words if details else HighlightWords()
        if details and "addresses reviewers" in details.flags:
            quotes = (*quotes, address_to_reviewers(citation))
        self.clear()
        cursor = QTextCursor(self.document())
        cursor.beginEditBlock()

        def paragraph(text: str, style: QTextCharFormat, gap: int, lit: bool = False) -> None:
            if text:
                _start_block(cursor, gap)
                _insert(cursor, text, style, _lights(text, quotes, words) if lit else [])

        place = (
            (format_id(details.record.id), *dict.fromkeys(details.record.databases))
            if details
            else ()
        )
        paragraph("  ·  ".join(filter(None, (*place, "; ".join(citation.types)))), small, 0)
        title = citation.title or "(No title)"
        paragraph(
            title, _style(size * (1 if self._compact else 1.22), theme.text, bold=True), 4, lit=True
        )
        paragraph(_byline(citation), small, 4)
        for name, address in _links(citation):
            link = _style(size * 0.88, theme.info)
            link.setAnchor(True)
            link.setAnchorHref(address)
            cursor.insertText("  ·  ", small)
            cursor.insertText(name, link)
        for flag in details.flags if details else ():
            if flag in FLAG_WARNINGS:
                paragraph(f"!  {FLAG_WARNINGS[flag]}", _style(size * 0.92, theme.warning, True), 8)

        abstract = citation.abstract
        lights = _lights(abstract, quotes, words)
        for start, heading_end, end in abstract_sections(abstract):
            _start_block(cursor, 8 if start else 12)
            heading = (start, heading_end, _style(size, theme.text, bold=True))
            _insert(cursor, abstract, body, [heading, *lights], start, end)
        paragraph("" if abstract else "This record has no abstract.", _style(size, theme.muted), 12)
        if details and details.record.fetched:
            paragraph(f"The abstract was fetched from {details.record.fetched}.", small, 8)
        if citation.keywords:
            paragraph(f"Keywords: {'; '.join(citation.keywords)}", small, 12, lit=True)
        if details and details.record.corrected:
            paragraph(f"Corrected by a person: {', '.join(details.record.corrected)}", small, 8)
        for note in details.other_notes if details else ():
            paragraph(f"Note by {note.author}: {note.text}", small, 8)
        cursor.endEditBlock()
        self.moveCursor(QTextCursor.MoveOperation.Start)


def _style(points: float, colour: str, bold: bool = False) -> QTextCharFormat:
    style = QTextCharFormat()
    style.setFontPointSize(points)
    style.setForeground(QColor(colour))
    style.setFontWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    return style


def _start_block(cursor: QTextCursor, gap: int) -> None:
    block = QTextBlockFormat()
    block.setTopMargin(gap)
    block.setLineHeight(122, QTextBlockFormat.LineHeightTypes.ProportionalHeight.value)
    if cursor.atStart():
        cursor.setBlockFormat(block)
    else:
        cursor.insertBlock(block)


def _byline(citation: Citation) -> str:
    more = len(citation.authors) > _MOST_AUTHORS
    authors = "; ".join(citation.authors[:_MOST_AUTHORS]) + " et al." * more
    parts = (authors, citation.journal, str(citation.year or "No year"), citation.language)
    return "  ·  ".join(filter(None, parts))


def _links(citation: Citation) -> Iterator[tuple[str, str]]:
    if citation.doi:
        yield f"doi:{citation.doi}", f"https://doi.org/{quote_url(citation.doi)}"
    if citation.pmid:
        yield (
            f"PMID {citation.pmid}",
            f"https://pubmed.ncbi.nlm.nih.gov/{quote_url(citation.pmid)}/",
        )


def _lights(text: str, quotes: Sequence[str], words: HighlightWords) -> list[Light]:
    theme = colours()
    favour, against, quoted = QTextCharFormat(), QTextCharFormat(), QTextCharFormat()
    favour.setForeground(theme.ink("good"))
    favour.setBackground(theme.fill("good"))
    favour.setFontWeight(QFont.Weight.DemiBold)
    against.setForeground(theme.ink("bad"))
    against.setBackground(theme.fill("bad"))
    against.setFontUnderline(True)
    quoted.setBackground(QColor(theme.highlight))
    lights = [
        (*found.span(), style)
        for listed, style in ((words.favour, favour), (words.against, against))
        if (pattern := word_pattern(listed))
        for found in pattern.finditer(text)
    ]
    return lights + [(*span, quoted) for quote in quotes if (span := locate(text, quote))]


def _insert(
    cursor: QTextCursor,
    text: str,
    base: QTextCharFormat,
    lights: Sequence[Light],
    start: int = 0,
    end: int | None = None,
) -> None:
    end = len(text) if end is None else end
    edges = {edge for light in lights for edge in light[:2] if start < edge < end}
    for left, right in pairwise(sorted({start, end, *edges})):
        style = QTextCharFormat(base)
        for lit_from, lit_to, light in lights:
            if lit_from <= left < lit_to:
                style.merge(light)
        cursor.insertText(text[left:right].replace("\n", " "), style)
