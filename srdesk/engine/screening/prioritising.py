"""What the offline ranker learns from, for a person's queue and for a second look."""

from srdesk.engine.model.ledger import Ledger
from srdesk.engine.model.progress import Progress
from srdesk.engine.quality.seeds import find_seeds
from srdesk.engine.ranking.learner import best_first
from srdesk.engine.ranking.order import read_features, worth_a_second_look
from srdesk.engine.screening.blinding import read_blinds
from srdesk.engine.screening.stopping import own_labels
from srdesk.engine.store.review import Review


def _seeds(review: Review, ledger: Ledger) -> dict[int, bool]:
    seeds = ledger.confirmed_protocol().config.seeds
    found = review.remembered(
        "seeds to learn from", (seeds, ledger.catalogue), lambda: find_seeds(review, ledger, seeds)
    )
    return {record: True for seed in found for record in seed.records}


def likeliest_next(
    review: Review, person: str, with_meaning: bool, progress: Progress
) -> list[int]:
    """The records that this person has not labelled, the likeliest to advance first."""
    ledger = review.ledger()
    features = read_features(review, ledger, progress, with_meaning=with_meaning)
    seeds, own = _seeds(review, ledger), own_labels(ledger, person)
    return [*(record for record in seeds if record not in own), *best_first(features, seeds | own)]


def second_look(
    review: Review, with_meaning: bool, progress: Progress, most: int = 50
) -> list[int]:
    ledger = review.ledger()
    blinds = read_blinds(review, ledger)
    decisions = ((record, blinds.outcome(record).decision) for record in ledger.outcomes["ta"])
    labels = _seeds(review, ledger) | {record: each.advances for record, each in decisions if each}
    features = read_features(review, ledger, progress, with_meaning=with_meaning)
    return worth_a_second_look(features, labels, most)
