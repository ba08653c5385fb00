"""Records that a person pastes for a quick reading. They enter the review only on request."""

import re
import zlib

from srdesk.engine.errors import UserError
from srdesk.engine.model import Citation
from srdesk.engine.records.importing.cleaning import clean
from srdesk.engine.records.importing.detect_format import open_export
from srdesk.engine.records.importing.imports import commit_files
from srdesk.engine.records.importing.preview import preview_of
from srdesk.engine.records.importing.raw_record import NotAnExport, Reading
from srdesk.engine.records.searches import Search
from srdesk.engine.records.values import storable
from srdesk.engine.store import Review, source_ranges

MOST_CHARACTERS = 1_000_000
_FIRST_ID = 900_000_000_000  # far above any record's
_LONGEST_TITLE = 300
_RULE = re.compile(r"^\s*-{3,}\s*$", re.MULTILINE)
_SECTION = re.compile(
    r"(?:abstract|background|introduction|objective|aim|purpose|design|setting|participant"
    r"|method|result|finding|conclusion|discussion|keyword)s?(?: and \w+)?\s*(?:[:.]|$)",
    re.IGNORECASE,
)


def pasted_id(citation: Citation) -> int:
    """The same text gets the same ID, so that it is not paid for twice."""
    return _FIRST_ID + zlib.crc32(repr(tuple(citation)).encode())


def read_pasted(text: str) -> tuple[Citation, ...]:
    """An export's text, or else records that each start with their title on a line of its own."""
    if len(text) > MOST_CHARACTERS:
        raise UserError("This is too long to paste. Import it as a file instead.")
    text = "\n".join(map(storable, text.splitlines())).strip()
    return tuple(dict.fromkeys(_exported(text) or _typed(text))) if text else ()


def add_pasted(review: Review, citation: Citation) -> int:
    """Import it as found by other methods, once, and return its record."""
    file = preview_of("Pasted text", citation, Search("Pasted records", "citation search"))
    with review.writing():
        commit_files(review, [file])
        ledger = review.ledger()
        own = next(key for key, each in ledger.imports.items() if each.file.sha256 == file.sha256)
        return ledger.catalogue.record_of[source_ranges(review)[own].start]


def _exported(text: str) -> list[Citation]:
    reading = Reading("The pasted text")
    try:
        opened = open_export(text.encode(), reading)
        # Any prose with commas passes for a table, but cells from a spreadsheet come with tabs.
        if opened.format == "csv" and "\t" not in text.partition("\n")[0]:
            return []
        if reading.other_formats:
            raise UserError(reading.other_formats)
        return [clean(draft).citation for draft in opened.drafts]
    except NotAnExport:
        return []


def _typed(text: str) -> list[Citation]:
    blocks = _RULE.split(text) if _RULE.search(text) else _blocks(text)
    split = (block.strip().partition("\n") for block in blocks if block.strip())
    return [
        Citation(" ".join(title.split()), " ".join(abstract.split()))
        for title, _, abstract in split
    ]


def _blocks(text: str) -> list[str]:
    """An empty line starts a record, unless what follows is plainly more of an abstract."""
    blocks: list[str] = []
    for paragraph in re.split(r"\n\s*\n", text):
        first = paragraph.strip().partition("\n")[0].strip()
        if blocks and (len(first) > _LONGEST_TITLE or _SECTION.match(first)):
            blocks[-1] += f"\n{paragraph}"
        else:
            blocks.append(paragraph)
    return blocks
