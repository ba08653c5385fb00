"""Stored PDFs under names that are safe on every system."""

from collections.abc import Iterator
from pathlib import Path

from srdesk.engine.fulltext import pdf_files
from srdesk.engine.model import Record
from srdesk.engine.reports.results import Exporting
from srdesk.engine.reports.wording import citation_key


def named_pdfs(job: Exporting, record: Record) -> Iterator[tuple[str, bytes]]:
    """The report, then its supplements. The ID in a name matches it to its record again."""
    for place, (_, content) in enumerate(pdf_files(job.review, job.results.ledger, record.id)):
        yield citation_key(record) + (f"_supplement_{place}" if place else "") + ".pdf", content


def pdf_pattern(prefix: str) -> str:
    return f"{prefix}_PDFs/*_R[0-9][0-9][0-9][0-9][0-9]*.pdf"


def write_pdfs(job: Exporting, record: Record, folder: Path) -> list[str]:
    """Returns their paths, relative to the folder."""
    written = []
    for name, content in named_pdfs(job, record):
        path = folder / f"{job.results.prefix}_PDFs" / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(content)
        written.append(path.relative_to(folder).as_posix())
    return written
