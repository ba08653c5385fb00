"""Rows that this review itself exported. Counting them again would inflate PRISMA's numbers."""

import re
from itertools import islice

from srdesk.engine.model import Citation, Record, Row, letters
from srdesk.engine.records.importing.preview import FilePreview
from srdesk.engine.store import Review, read_records

_RECORD_ID = re.compile(r"\bR([0-9]{5,12})\b")
_LOOKED_AT = 80  # characters of a note
_CHUNK = 500


def own_positions(review: Review, file: FilePreview) -> frozenset[int]:
    """Every review has an R00001, so a row must also say what that record says."""
    ledger = review.ledger()
    if file.format != "ris" or not ledger.catalogue.records:
        return frozenset()
    claims = (
        (position, row.citation, claimed)
        for position, row in enumerate(file.rows(), 1)
        if (claimed := ledger.catalogue.resolve(_claimed_id(row)))
    )
    own = set()
    while chunk := list(islice(claims, _CHUNK)):
        records = read_records(review, ledger, [record for _, _, record in chunk])
        for (position, citation, _), record in zip(chunk, records, strict=True):
            if _adds_nothing(citation, record):
                own.add(position)
    return frozenset(own)


def _claimed_id(row: Row) -> int:
    """Zotero drops ID and EndNote renumbers it, but both keep the note."""
    for tag in ("ID", "N1"):
        first = next((value for name, value in row.original if name == tag), "")
        if found := _RECORD_ID.search(first[:_LOOKED_AT]):
            return int(found[1])
    return 0


def _adds_nothing(row: Citation, record: Record) -> bool:
    """Someone may have pasted in an abstract since, and that is worth importing."""
    known = [source.citation for source in record.sources]
    return (
        letters(row.title) in {letters(each.title) for each in known}
        and (not row.year or row.year in {each.year for each in known})
        and (not row.doi or row.doi in {each.doi for each in known})
        and bool(record.citation.abstract or not row.abstract)
    )
