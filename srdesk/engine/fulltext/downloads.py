"""PDFs that nobody chose one by one: fetched ones, and those that appear in a download folder."""

from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from srdesk.engine.errors import UserError
from srdesk.engine.files import read_bytes
from srdesk.engine.fulltext.first_pages import Front, read_front
from srdesk.engine.fulltext.pairing import PdfUnpaired, attach
from srdesk.engine.fulltext.pdf_import import LIMIT_MB, Filed, named_as_supplement, read_pdf
from srdesk.engine.fulltext.pdf_matching import PdfMatcher
from srdesk.engine.fulltext.retrieval import sought_reports
from srdesk.engine.model import Attachment, Fact, Matched, Page, PdfStored, format_id
from srdesk.engine.records import storable
from srdesk.engine.store import Review, add_pdf


class Download(NamedTuple):
    data: bytes
    stored: PdfStored
    pages: list[Page]
    fronts: list[Front]
    version: str = ""


class Downloads:
    """Each is read and checked like a dropped file, before any of it enters the review."""

    def __init__(self, review: Review) -> None:
        self._review, self._ledger = review, review.ledger()
        self.matcher = PdfMatcher(review, self._ledger)

    def read(self, data: bytes) -> Download:
        stored, pages = read_pdf(self._review, data)
        return Download(data, stored, pages, read_front(pages))

    def is_report_of(self, file: Download, record: int) -> bool:
        """As far as can be told. Never a file that waits for a person, or that one took away."""
        if any(each.sha256 == file.stored.sha256 for each in self._ledger.log.facts(PdfUnpaired)):
            return False
        if file.stored.scan or self.matcher.shows_title(record, file.fronts):
            return True
        return self.matcher.match("", file.fronts) == ((record,), "DOI inside")

    def _store(self, file: Download) -> None:
        if self._review.ledger().attachments.stored.get(file.stored.sha256) != file.stored:
            add_pdf(self._review, file.stored.sha256, file.data, file.pages)
            self._review.append(file.stored)

    def attach(self, file: Download, name: str, source: int, how: Matched, *facts: Fact) -> bool:
        """To the record that the source is in by now, unless that has a report."""
        then = self._ledger.catalogue.record_of[source]
        warning = "" if file.stored.scan else self.matcher.doubt(then, file.fronts)
        attachment = Attachment(
            sha256=file.stored.sha256, name=name, matched=how, warning=warning, version=file.version
        )
        with self._review.writing():
            ledger = self._review.ledger()
            if not (record := ledger.catalogue.record_of.get(source)) or ledger.pdfs(record):
                return False
            self._store(file)
            attach(self._review, record, attachment)
            for fact in facts:
                self._review.append(fact)
        return True

    def leave_unpaired(self, file: Download, name: str, record: int, why: str) -> None:
        sha256 = file.stored.sha256
        with self._review.writing():
            if all(each.sha256 != sha256 for each in self._review.ledger().log.facts(PdfUnpaired)):
                self._store(file)
                self._review.append(
                    PdfUnpaired(sha256=sha256, name=name, why=why, candidates=(record,))
                )


def pick_up(review: Review, path: Path, expected: int | None) -> Filed:
    """A download folder holds private files too, so one that is no sought report stays out."""
    name, ledger, downloads = storable(path.name), review.ledger(), Downloads(review)
    try:
        file = downloads.read(read_bytes(path, LIMIT_MB))
    except UserError as error:
        return Filed(name, "refused", note=str(error))
    if file.stored.trouble:
        return Filed(name, "refused", note=file.stored.trouble)
    # A supplement often repeats the title, and in the report's place it would keep the report out.
    if named_as_supplement(path):
        return Filed(name, "unpaired", note="By its name it is a supplement, and not a report.")
    match = downloads.matcher.match(path.stem, file.fronts)
    record, how = match.records[0] if match.how else expected, match.how or "title inside"
    if file.stored.scan and not match.how:
        return Filed(name, "unpaired", note="It is a scan, so srdesk cannot tell whose it is.")
    if not (record and downloads.is_report_of(file, record)):
        return Filed(name, "unpaired", note="It does not look like a report that is sought.")
    sources = ledger.catalogue.sources_of[record] if record in sought_reports(ledger) else ()
    if sources and downloads.attach(file, name, sources[0], how):
        return Filed(name, "report", record, how)
    note = f"It is for {format_id(record)}, which is not sought."
    return Filed(name, "unchanged", record, note=note)


class DownloadFolder:
    """Notices the PDFs that arrive from now on. It changes nothing in the folder."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._known = self._last_look = self._look()

    def _look(self) -> set[tuple[str, int, int]]:
        try:
            names = {each.name for each in self.path.iterdir()}
        except OSError as error:
            raise UserError(f"The folder {self.path} cannot be read. Choose another.") from error
        found = set()
        for name in names:
            # Firefox makes the file at once, and fills another beside it.
            if name.lower().endswith(".pdf") and name[0] != "." and f"{name}.part" not in names:
                with suppress(OSError):
                    status = (self.path / name).stat()
                    found.add((name, status.st_size, status.st_mtime_ns))
        return found

    def arrived(self) -> list[Path]:
        """Each one once, when it has not grown since the last call."""
        now = self._look()
        finished = {each for each in (now & self._last_look) - self._known if each[1]}
        self._known, self._last_look = self._known | finished, now
        return [self.path / name for name, *_ in sorted(finished, key=lambda each: each[2])]
