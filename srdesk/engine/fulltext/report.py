"""A record's report and supplements as one run of pages, and as the text that a model reads."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from srdesk.engine.fulltext.anchors import Anchor, Finder, Spot
from srdesk.engine.fulltext.tokens import key_of, tokens
from srdesk.engine.model import (
    BLOCK_END,
    Attachment,
    Ledger,
    Page,
    PdfStored,
    counted,
    says_something,
)
from srdesk.engine.store import Review, pdf_pages

_PAGE_MARK = re.compile(r"\[Page \d+[^\]]*\]")
_BROKEN_WORD = re.compile(r"([^\W\d_]+)[-‐\u00ad]\n([^\W\d_]+)")
_HYPHENATED = re.compile(r"(?=\b([^\W\d_]+-[^\W\d_]+))")
_LIGATURE = re.compile("[\ufb00-\ufb06]")


class Part(NamedTuple):
    file: Attachment
    stored: PdfStored
    pages: range  # its share of the report's pages, from 0


class Report:
    """Pages are numbered on through the supplements, so that one number says where a quote is."""

    def __init__(self, parts: Sequence[Part], pages: Sequence[Page]) -> None:
        self.parts, self.pages = parts, pages

    @cached_property
    def finder(self) -> Finder:
        return Finder(self.pages)

    def anchor(
        self, quote: str, page: int | None = None, *, whole_words: bool = False
    ) -> Anchor | None:
        quote = _PAGE_MARK.sub(" ", quote)
        found = self.finder.find(quote, page)
        if found and whole_words and not (says_something(quote) and self._ends_with(found, quote)):
            return None
        return found

    def _ends_with(self, anchor: Anchor, quote: str) -> bool:
        """Whether the quote stops where a piece of its last word does."""
        page, place = anchor.spots[-1]
        wanted = key_of(quote)
        return any(wanted.endswith(each.key) for each in tokens(self.pages[page].words[place].text))

    def search(self, text: str) -> list[Anchor]:
        """A single word is found inside longer ones too."""
        if len(text.split()) != 1:
            return list(self.finder.find_all(text))
        wanted = unicodedata.normalize("NFKC", text).strip().casefold()
        return [
            Anchor((Spot(number, place),))
            for number, page in enumerate(self.pages)
            for place, word in enumerate(page.words)
            if wanted in unicodedata.normalize("NFKC", word.text).casefold()
        ]

    def quoted(self, spots: Sequence[Spot]) -> str:
        """The text of selected words, with those mended that a line broke."""
        words = (self.pages[page].words[place] for page, place in spots)
        text = _LIGATURE.sub(
            _spelt_out, "".join(w.after if w.raised else w.text + w.after for w in words)
        )
        return " ".join(_BROKEN_WORD.sub(r"\1\2", text).split())

    def part_at(self, index: int) -> Part:
        return next(part for part in self.parts if index in part.pages)

    def place_in_supplement(self, page: int) -> str:
        """Empty for a page of the report itself."""
        part = self.part_at(page - 1)
        return "" if part is self.parts[0] else f"{part.file.name}, page {page - part.pages.start}"

    @property
    def text(self) -> str:
        """All of it, however long."""
        texts = [_LIGATURE.sub(_spelt_out, page.text) for page in self.pages]
        compounds = {word for text in texts for word in _HYPHENATED.findall(text.casefold())}

        def mended(broken: re.Match[str]) -> str:
            whole = f"{broken[1]}-{broken[2]}"
            keeps_hyphen = whole.casefold() in compounds or not broken[2].islower()
            return whole if keeps_hyphen else broken[1] + broken[2]

        def blocks() -> Iterator[str]:
            for number, part in enumerate(self.parts):
                where = f", in supplement {number}" if number else ""
                for index in part.pages:
                    pictured = ", a picture that is not shown" * self.pages[index].pictured
                    yield f"[Page {index + 1}{where}{pictured}]"
                    for block in _BROKEN_WORD.sub(mended, texts[index]).split(BLOCK_END):
                        yield " ".join(block.split())

        return "\n".join(filter(None, blocks()))

    @property
    def cautions(self) -> list[str]:
        """What a reader should know before trusting a vote on these files."""
        found = []
        for file, stored, _ in self.parts:
            if file.warning:
                found.append(f"{file.name}: {file.warning}")
            if file.version:
                found.append(f"This copy may differ from the published article: {file.version}.")
            if stored.trouble:
                found.append(f"{file.name}: {stored.trouble}")
            elif stored.scan:
                found.append(f"{file.name} is a scan, so no quote can be checked against it.")
            elif stored.pictured:
                pages = counted(len(stored.pictured), "page")
                found.append(f"{file.name} has {pages} of pictures, which no AI reviewer sees.")
        return found


def _spelt_out(ligature: re.Match[str]) -> str:
    return unicodedata.normalize("NFKC", ligature[0])


def report_of(review: Review, ledger: Ledger, files: Sequence[Attachment]) -> Report:
    parts: list[Part] = []
    pages: list[Page] = []
    for file in files:
        first = len(pages)
        pages += pdf_pages(review, file.sha256)
        parts.append(Part(file, ledger.attachments.stored[file.sha256], range(first, len(pages))))
    return Report(parts, pages)


def read_report(review: Review, ledger: Ledger, record: int) -> Report:
    return report_of(review, ledger, ledger.pdfs(record))
