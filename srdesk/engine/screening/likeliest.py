"""What the offline ranker learns from, for a person's queue and for a second look."""

from srdesk.engine.model import TA, Ledger, read_rounds
from srdesk.engine.progress import Progress
from srdesk.engine.quality import find_seeds
from srdesk.engine.screening.blinding import read_blinds
from srdesk.engine.screening.stopping import own_labels
from srdesk.engine.store import Review


def _seeds(review: Review, ledger: Ledger) -> dict[int, bool]:
    seeds = ledger.confirmed_protocol(TA).config.seeds
    found = review.remembered(
        "seeds to learn from", (seeds, ledger.catalogue), lambda: find_seeds(review, ledger, seeds)
    )
    return {record: True for seed in found for record in seed.records}


def likeliest_next(
    review: Review, person: str, with_meaning: bool, progress: Progress
) -> list[int]:
    """The records that this person has not labelled, the likeliest to advance first."""
    from srdesk.engine.ranking.offline import best_first, read_features  # SciPy is slow to load

    ledger = review.ledger()
    features = read_features(review, ledger, progress, with_meaning=with_meaning)
    seeds, own = _seeds(review, ledger), own_labels(ledger, person)
    labels = read_rounds(ledger).decided_elsewhere | seeds | own
    return [*(record for record in seeds if record not in own), *best_first(features, labels)]


def second_look(
    review: Review, with_meaning: bool, progress: Progress, most: int = 50
) -> list[int]:
    from srdesk.engine.ranking.offline import read_features, worth_a_second_look

    ledger = review.ledger()
    blinds = read_blinds(review, ledger, TA)
    decisions = ((record, blinds.outcome(record).decision) for record in ledger.outcomes[TA])
    labels = _seeds(review, ledger) | {record: each.advances for record, each in decisions if each}
    features = read_features(review, ledger, progress, with_meaning=with_meaning)
    return worth_a_second_look(features, labels, most)
