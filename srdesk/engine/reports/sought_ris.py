"""The reports still to find, for a reference manager's search for full texts."""

from pathlib import Path

from srdesk.engine.fulltext.sought import unfound_records
from srdesk.engine.model.ledger import Ledger
from srdesk.engine.model.record import Record, format_id
from srdesk.engine.reports.ris import write_ris
from srdesk.engine.reports.ris_fields import Fields, bibliographic_fields
from srdesk.engine.store.review import Review


def write_sought_ris(review: Review, ledger: Ledger, path: Path) -> None:
    def reference(record: Record) -> Fields:
        kind, *fields = bibliographic_fields(review, ledger, record)
        note = f"srdesk {format_id(record.id)} | Review {ledger.review_uid}"
        return [kind, ("ID", format_id(record.id)), ("N1", note), *fields]

    write_ris(path, map(reference, unfound_records(review, ledger)))
