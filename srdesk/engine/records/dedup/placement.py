"""Giving an import's new sources their records."""

from collections.abc import Iterator, Sequence

from srdesk.engine.model import TA, PairsDoubted, Placement
from srdesk.engine.progress import Progress
from srdesk.engine.records.dedup.cluster import Candidate, match
from srdesk.engine.records.dedup.normalise import Profile, fingerprint
from srdesk.engine.store import Review, add_placements, read_sources

_BETWEEN_CHECKPOINTS = 1000


def place_new_sources(
    review: Review, entry: int, source_ids: Sequence[int], progress: Progress
) -> None:
    """Each joins the record that it surely repeats, or starts one. No earlier source moves."""
    with review.writing():
        ledger = review.ledger()
        catalogue, protocol = ledger.catalogue, ledger.protocol(TA)
        matching = match(
            _candidates(review, [*catalogue.record_of, *source_ids], progress),
            catalogue.record_of,
            progress,
            doi_title_guard=protocol.config.dedup.doi_title_guard if protocol else True,
        )
        started: dict[int, int] = {}
        placements = []
        for source in source_ids:
            group, record, why = matching.matches[source]
            if record is None and group not in started:
                started[group], why = catalogue.next_id + len(started), ""
            placements.append(Placement(source, record or started[group], why))
        add_placements(review, entry, placements)
        if matching.doubts:
            review.append(PairsDoubted(pairs=tuple(matching.doubts)))


def _candidates(review: Review, ids: Sequence[int], progress: Progress) -> Iterator[Candidate]:
    read = read_sources(review, ids)
    for source in progress.over("Looking for duplicates", read, len(ids), _BETWEEN_CHECKPOINTS):
        yield Candidate(fingerprint(source.citation), source.id, Profile(source.citation))
