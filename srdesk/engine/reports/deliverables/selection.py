"""Any records that a person has selected, as RIS or as a table."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from srdesk.engine.files import write_csv
from srdesk.engine.model import FT, LABELS, STAGES, TA, Ledger, Record, Stage, format_id
from srdesk.engine.records import read_marks
from srdesk.engine.reports.deliverables.ris_fields import Fields, bibliographic_fields
from srdesk.engine.reports.deliverables.ris_files import write_ris
from srdesk.engine.reports.wording import decision_tag
from srdesk.engine.screening import Listing, read_listing
from srdesk.engine.store import Review, read_records

_HEADER = (
    "id", "title", "authors", "year", "journal", "doi", "pmid", "databases", "abstract_decision",
    "abstract_code", "full_text_decision", "full_text_code", "tags", "abstract",
)  # fmt: skip


def _records(review: Review, ledger: Ledger, selected: Sequence[int]) -> Iterator[Record]:
    return read_records(review, ledger, ledger.catalogue.resolve_all(selected))


def write_selection_ris(
    review: Review, ledger: Ledger, path: Path, selected: Sequence[int]
) -> None:
    listing = read_listing(review, ledger)
    ongoing = {record for study in listing.statuses[FT].ongoing for record in study}

    def reference(record: Record) -> Fields:
        kind, *fields = bibliographic_fields(review, ledger, record)
        name = format_id(record.id)
        tags = [tag for stage in STAGES for tag in _tags(listing, record.id, stage, ongoing)]
        note = f"srdesk {name} | Review {ledger.review_uid}"
        return [kind, ("ID", name), ("N1", note), *(("KW", tag) for tag in tags), *fields]

    write_ris(path, map(reference, _records(review, ledger, selected)))


def _tags(listing: Listing, record: int, stage: Stage, ongoing: set[int]) -> list[str]:
    decision = listing.blinds[stage].outcome(record).decision
    if not (decision and listing.standing(record, stage) in LABELS):
        return []
    provisional = [f"{stage.upper()}-Provisional"] * (not listing.statuses[stage].complete)
    return [decision_tag(decision, stage is FT and record in ongoing), *provisional]


def write_selection_table(
    review: Review, ledger: Ledger, path: Path, selected: Sequence[int]
) -> None:
    listing, marks = read_listing(review, ledger), read_marks(review, ledger)

    def row(record: Record) -> list[object]:
        own, at = record.citation, record.id
        return [
            format_id(at), own.title, "; ".join(own.authors), own.year or "", own.journal,
            own.doi, own.pmid, "; ".join(dict.fromkeys(record.databases)),
            listing.standing(at, TA), listing.code(at, TA),
            listing.standing(at, FT) or "", listing.code(at, FT),
            "; ".join(marks.tags(ledger.catalogue.sources_of[at])), own.abstract,
        ]  # fmt: skip

    write_csv(path, _HEADER, map(row, _records(review, ledger, selected)))
