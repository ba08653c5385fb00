"""Which sources each import brought."""

from srdesk.engine.store.review import Review


def source_ranges(review: Review) -> dict[int, range]:
    """By import ID. A file's sources are stored together, so its first and last give them all."""
    with review.reading() as db:
        found = db.execute("SELECT import_id, min(id), max(id) FROM sources GROUP BY import_id")
        return {import_id: range(first, last + 1) for import_id, first, last in found}
