"""Reports that are still to find, and a person's word that one cannot be got."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from urllib.parse import quote

from srdesk.engine.files.writing import write_csv
from srdesk.engine.fulltext.facts import RetrievalStated
from srdesk.engine.fulltext.standing import (
    NOT_RETRIEVED,
    SOUGHT,
    not_retrieved,
    read_fates,
    require_advanced,
)
from srdesk.engine.model.errors import UserError
from srdesk.engine.model.ledger import Ledger
from srdesk.engine.model.record import Citation, Record, format_id
from srdesk.engine.store.review import Review
from srdesk.engine.store.sources import read_records

_COLUMNS = ("id", "status", "reason", "authors", "year", "title", "journal", "doi", "pmid", "link")


def link_to(citation: Citation) -> str:
    if citation.doi:
        return f"https://doi.org/{quote(citation.doi, safe='/()')}"
    if citation.pmid:
        return f"https://pubmed.ncbi.nlm.nih.gov/{quote(citation.pmid)}/"
    return citation.url if citation.url.startswith(("https://", "http://")) else ""


def unfound_records(review: Review, ledger: Ledger) -> Iterator[Record]:
    """Those still sought, and those marked as not retrieved."""
    fates = read_fates(ledger).items()
    return read_records(review, ledger, (r for r, fate in fates if fate in (SOUGHT, NOT_RETRIEVED)))


def write_not_retrieved_csv(review: Review, ledger: Ledger, path: Path) -> None:
    given_up = not_retrieved(ledger)

    def row(record: Record) -> tuple[object, ...]:
        cited = record.citation
        status = NOT_RETRIEVED if record.id in given_up else SOUGHT
        return (
            format_id(record.id), status, given_up.get(record.id, ""), "; ".join(cited.authors),
            cited.year, cited.title, cited.journal, cited.doi, cited.pmid, link_to(cited),
        )  # fmt: skip

    write_csv(path, _COLUMNS, map(row, unfound_records(review, ledger)))


def state_retrieval(
    review: Review, records: Sequence[int], *, given_up: bool, reason: str = ""
) -> None:
    """Mark reports as not retrieved, or as sought again."""
    with review.writing():
        ledger = review.ledger()
        require_advanced(ledger, records)
        fates = read_fates(ledger)
        for record in records:
            if fates[record] not in (SOUGHT, NOT_RETRIEVED):
                raise UserError(
                    f"{format_id(record)} has a PDF or a full-text vote, so it was retrieved. "
                    "If that is wrong, remove those first."
                )
        if sources := tuple(each.lead_source for each in read_records(review, ledger, records)):
            review.append(
                RetrievalStated(sources=sources, not_retrieved=given_up, reason=reason.strip())
            )


def give_up_on_the_rest(review: Review) -> None:
    with review.writing():
        rest = [record for record, fate in read_fates(review.ledger()).items() if fate == SOUGHT]
        state_retrieval(review, rest, given_up=True)
