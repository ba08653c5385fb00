"""A record's stored files."""

from srdesk.engine.model.ledger import Ledger
from srdesk.engine.store.pdfs import pdf_bytes
from srdesk.engine.store.review import Review


def pdf_files(review: Review, ledger: Ledger, record: int) -> list[tuple[str, bytes]]:
    """Each one's name and content: the report, then its supplements."""
    return [(file.name, pdf_bytes(review, file.sha256)) for file in ledger.pdfs(record)]
