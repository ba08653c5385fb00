"""A record's stored files, and the files that have no record."""

from srdesk.engine.errors import UserError
from srdesk.engine.fulltext.first_pages import read_front
from srdesk.engine.fulltext.pdf_matching import PdfMatcher
from srdesk.engine.model import Attachment, Fact, Ledger, PdfsAttached, format_id
from srdesk.engine.store import Review, pdf_bytes, pdf_pages


class PdfUnpaired(Fact):
    """A stored file that waits for a person to say whose it is, or that they have set aside."""

    KIND = "pdf_unpaired"

    sha256: str
    name: str
    why: str
    candidates: tuple[int, ...] = ()  # records, the likeliest first
    set_aside: bool = False


def pdf_files(review: Review, ledger: Ledger, record: int) -> list[tuple[str, bytes]]:
    """Each one's name and content: the report, then its supplements."""
    return [(file.name, pdf_bytes(review, file.sha256)) for file in ledger.pdfs(record)]


def holders(ledger: Ledger) -> dict[str, list[int]]:
    """By content, the records that have a file."""
    found: dict[str, list[int]] = {}
    for source in ledger.attachments.history.keys() & ledger.catalogue.record_of.keys():
        for file in ledger.attachments.files([source]):
            found.setdefault(file.sha256, []).append(ledger.catalogue.record_of[source])
    return found


def unpaired(ledger: Ledger) -> list[PdfUnpaired]:
    """Those that wait for a person."""
    latest = {each.fact.sha256: each for each in ledger.log.logged(PdfUnpaired)}
    attached = {
        file.sha256: entry
        for entry, files in sorted(
            (change for changes in ledger.attachments.history.values() for change in changes),
            key=lambda change: change[0],
        )
        for file in files
    }
    return [
        each.fact
        for sha256, each in latest.items()
        if not each.fact.set_aside and attached.get(sha256, 0) < each.entry.id
    ]


def attach(
    review: Review, record: int, file: Attachment, instead_of: Attachment | None = None
) -> None:
    ledger = review.ledger()
    sources, attachments = ledger.catalogue.sources_of[record], ledger.attachments
    filed = [source for source in sources if attachments.files([source])]
    if instead_of:
        source = next(each for each in filed if instead_of in attachments.files([each]))
        files = tuple(file if each == instead_of else each for each in attachments.files([source]))
    else:
        source = filed[-1] if filed else sources[0]
        files = (*attachments.files([source]), file)
    review.append(PdfsAttached(source=source, files=files))


def pair(review: Review, waiting: PdfUnpaired, record: int, *, as_supplement: bool) -> None:
    """A report takes the place of the one that the record has, and of the votes on that."""
    with review.writing():
        ledger = review.ledger()
        if record not in ledger.catalogue.sources_of:
            raise UserError(f"This review has no record {format_id(record)}. Choose another.")
        held, fronts = ledger.pdfs(record), read_front(pdf_pages(review, waiting.sha256))
        if as_supplement and not held:
            raise UserError(f"{format_id(record)} has no report yet. Give it that first.")
        quiet = as_supplement or ledger.attachments.stored[waiting.sha256].scan
        warning = "" if quiet else PdfMatcher(review, ledger).doubt(record, fronts)
        file = Attachment(sha256=waiting.sha256, name=waiting.name, matched="hand", warning=warning)
        attach(review, record, file, held[0] if held and not as_supplement else None)


def set_aside(review: Review, waiting: PdfUnpaired) -> None:
    review.append(waiting.model_copy(update={"set_aside": True}))


def detach(review: Review, record: int) -> None:
    """Its files go back among the unpaired. Their votes count again if they are given back."""
    with review.writing():
        ledger = review.ledger()
        for source in ledger.catalogue.sources_of[record]:
            if ledger.attachments.files([source]):
                review.append(PdfsAttached(source=source, files=()))
        for file in ledger.pdfs(record):
            why = f"It was taken from {format_id(record)}."
            review.append(PdfUnpaired(sha256=file.sha256, name=file.name, why=why))
