"""PDFs and their pages' words, kept once for each content."""

from collections.abc import Sequence

from srdesk.engine.model import Box, Page, Word
from srdesk.engine.store.compression import pack, unpack
from srdesk.engine.store.review import Review


def add_pdf(review: Review, sha256: str, data: bytes, pages: Sequence[Page]) -> None:
    """A file that cannot be read has no pages."""
    packed = pack(pages)
    with review.writing() as db:
        db.execute("INSERT OR IGNORE INTO pdfs VALUES (?, ?)", (sha256, data))
        if pages:
            db.execute("INSERT OR IGNORE INTO pdf_pages VALUES (?, ?)", (sha256, packed))


def pdf_bytes(review: Review, sha256: str) -> bytes:
    with review.reading() as db:
        return bytes(db.execute("SELECT data FROM pdfs WHERE sha256 = ?", (sha256,)).fetchone()[0])


def pdf_pages(review: Review, sha256: str) -> list[Page]:
    with review.reading() as db:
        row = db.execute("SELECT pages FROM pdf_pages WHERE sha256 = ?", (sha256,)).fetchone()
    return [
        Page(width, height, tuple(Word(t, Box(*box), *rest) for t, box, *rest in words), pictured)
        for width, height, words, pictured in (unpack(row[0]) if row else ())
    ]


def copy_pdf(review: Review, target: Review, sha256: str) -> None:
    """With its pages as they are stored, so that nothing is read or unpacked again."""
    for table in ("pdfs", "pdf_pages"):
        with review.reading() as db:
            rows = db.execute(f"SELECT * FROM {table} WHERE sha256 = ?", (sha256,)).fetchall()
        with target.writing() as db:
            db.conn.executemany(f"INSERT OR IGNORE INTO {table} VALUES (?, ?)", rows)
