"""What changes the records: an import's new sources, and a person's answers."""

from collections.abc import Sequence

from srdesk.engine.model.catalogue import Placement
from srdesk.engine.model.progress import Progress
from srdesk.engine.model.text import letters
from srdesk.engine.store import sources
from srdesk.engine.store.review import Review


def place_new_sources(
    review: Review, entry: int, source_ids: Sequence[int], progress: Progress
) -> None:
    """Give every new source its record: rows that agree in all but spelling share one."""
    with review.writing():
        catalogue = review.ledger().catalogue
        next_id, placements = catalogue.next_id, []
        known: dict[tuple[str, ...], int] = {}
        for source in sources.read_sources(review, [*catalogue.record_of, *source_ids]):
            progress.checkpoint("Finding duplicates")
            key = tuple(letters(str(value)) for value in source.citation[:10])
            if source.id in catalogue.record_of:
                known.setdefault(key, catalogue.record_of[source.id])
            elif key in known:
                placements.append(Placement(source.id, known[key], "Identical rows"))
            else:
                placements.append(Placement(source.id, known.setdefault(key, next_id)))
                next_id += 1
        sources.place(review, entry, placements)
