"""Small reviews for tests, built straight in the store."""

from srdesk.engine.model.catalogue import Placement
from srdesk.engine.model.record import Citation, FileImported, Row, SearchDetails
from srdesk.engine.store import sources


def study(number, **fields):
    return Citation(
        **{
            "title": f"Synthetic study number {number}",
            "abstract": f"Background of study {number}. We followed {number + 10} adults.",
            "authors": (f"Author{number}, A.",),
            "year": 2000 + number % 25,
            **fields,
        }
    )


def add_records(review, citations, database="PubMed"):
    """Each citation becomes a record of its own. Returns their IDs."""
    rows = [Row(citation, (("title", citation.title),)) for citation in citations]
    blank = sum(not citation.abstract for citation in citations)
    with review.writing():
        first = review.ledger().catalogue.next_id
        entry = review.append(
            FileImported(
                file="made.csv", sha256="", format="csv", rows=len(rows), without_abstract=blank
            )
        )
        review.append(SearchDetails(import_id=entry, database=database))
        ids = sources.add_sources(review, entry, rows)
        sources.place(review, entry, [Placement(at, first + n) for n, at in enumerate(ids)])
    return list(range(first, first + len(rows)))
