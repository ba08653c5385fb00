"""What each database brought to the review."""

from collections import Counter
from typing import NamedTuple

from srdesk.engine.model import Ledger
from srdesk.engine.store import Review, source_ranges


class DatabaseCount(NamedTuple):
    database: str
    identified: int
    only_here: int  # records that no other database found


def count_by_database(review: Review, ledger: Ledger) -> list[DatabaseCount]:
    ranges, record_of = source_ranges(review), ledger.catalogue.record_of
    found: dict[str, list[int]] = {}
    for import_id, each in ledger.imports.items():
        records = found.setdefault(each.search.database, [])
        records.extend(record_of[source] for source in ranges[import_id])
    finders = Counter(record for records in found.values() for record in set(records))
    return [
        DatabaseCount(database, len(records), sum(finders[record] == 1 for record in set(records)))
        for database, records in found.items()
    ]
