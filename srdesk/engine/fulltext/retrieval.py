"""Reports that are still to find, and a person's word that one cannot be got."""

from collections.abc import Container, Iterator, Sequence
from pathlib import Path
from urllib.parse import quote

from srdesk.engine.errors import UserError
from srdesk.engine.files import write_csv
from srdesk.engine.model import FT, Citation, Fact, Ledger, Likelihoods, Record, format_id
from srdesk.engine.store import Review, read_records

_COLUMNS = ("id", "status", "reason", "authors", "year", "title", "journal", "doi", "pmid", "link")


class RetrievalStated(Fact):
    """That reports could not be got, or that they are sought again. The latest one stands."""

    KIND = "retrieval_stated"

    sources: tuple[int, ...]
    not_retrieved: bool
    reason: str = ""


def not_retrieved(ledger: Ledger) -> dict[int, str]:
    """By record, the reason given. A file attached since then puts an end to the statement."""
    stated: dict[int, str] = {}
    for logged in ledger.log.logged(RetrievalStated):
        for source in logged.fact.sources:
            if (record := ledger.catalogue.record_of.get(source)) is None:
                continue
            sources = ledger.catalogue.sources_of[record]
            changes = (each for own in sources for each in ledger.attachments.history.get(own, ()))
            found_since = any(files and at > logged.entry.id for at, files in changes)
            if logged.fact.not_retrieved and not found_since:
                stated[record] = logged.fact.reason
            else:
                stated.pop(record, None)
    return stated


def is_retrieved(ledger: Ledger, record: int) -> bool:
    """A person may vote on a paper copy, which is a report retrieved as well."""
    return bool(ledger.pdfs(record) or ledger.outcome(record, FT).counted_votes)


def unretrieved(ledger: Ledger) -> list[int]:
    """The reports still sought, and those marked as not retrieved."""
    return [record for record in FT.candidates(ledger) if not is_retrieved(ledger, record)]


def sought_reports(ledger: Ledger) -> list[int]:
    given_up = not_retrieved(ledger)
    return [record for record in unretrieved(ledger) if record not in given_up]


def link_to(citation: Citation) -> str:
    if citation.doi:
        return f"https://doi.org/{quote(citation.doi, safe='/()')}"
    if citation.pmid:
        return f"https://pubmed.ncbi.nlm.nih.gov/{quote(citation.pmid)}/"
    return citation.url if citation.url.startswith(("https://", "http://")) else ""


def unfound_records(review: Review, ledger: Ledger, hidden: Container[int]) -> Iterator[Record]:
    """Likeliest first. They are for an export, which is not blinded."""
    likelihood = Likelihoods(ledger).of
    order = sorted(unretrieved(ledger), key=lambda record: -(likelihood(record) or 0))
    return read_records(review, ledger, [each for each in order if each not in hidden])


def write_not_retrieved_csv(
    review: Review, ledger: Ledger, path: Path, hidden: Container[int] = ()
) -> None:
    given_up = not_retrieved(ledger)

    def row(record: Record) -> tuple[object, ...]:
        cited = record.citation
        status = "not retrieved" if record.id in given_up else "sought"
        return (
            format_id(record.id), status, given_up.get(record.id, ""), "; ".join(cited.authors),
            cited.year, cited.title, cited.journal, cited.doi, cited.pmid, link_to(cited),
        )  # fmt: skip

    write_csv(path, _COLUMNS, map(row, unfound_records(review, ledger, hidden)))


def state_retrieval(
    review: Review, records: Sequence[int], *, given_up: bool, reason: str = ""
) -> None:
    """Mark reports as not retrieved, or as sought again."""
    with review.writing():
        ledger = review.ledger()
        for record in records:
            if not FT.is_candidate(ledger, record):
                raise UserError(
                    f"{format_id(record)} has not advanced, so its report is not sought."
                )
            if is_retrieved(ledger, record):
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
        state_retrieval(review, sought_reports(review.ledger()), given_up=True)
