"""Which records the pilot holds."""

from collections.abc import Sequence

from srdesk.engine.errors import UserError
from srdesk.engine.model import TA, Ledger, PilotDrawn, Protocol
from srdesk.engine.progress import Progress
from srdesk.engine.quality.sampling import shuffled, spread_sample
from srdesk.engine.quality.seeds import find_seeds
from srdesk.engine.store import Review

PILOT_SIZE = 200
# Few search results are eligible, so a purely random pilot would hardly test sensitivity.
LIKELY_ELIGIBLE = 50


def pilot_records(review: Review, ledger: Ledger) -> tuple[int, ...]:
    """The drawn records and every seed, mixed so that a place gives no hint. Empty if undrawn."""
    draws = ledger.log.facts(PilotDrawn)
    if not draws:
        return ()
    rounds = [[*draw.random, *draw.chosen] for draw in draws]
    rounds[0] += _seed_records(review, ledger)
    return ledger.catalogue.resolve_all(
        [record for drawn in rounds for record in shuffled(drawn, "pilot order")]
    )


def draw_pilot(review: Review) -> tuple[int, ...]:
    """Draw the pilot, unless it has been. Its scope is then fixed."""
    with review.writing():
        ledger = review.ledger()
        protocol = ledger.confirmed_protocol(TA)
        if not ledger.catalogue.records:
            raise UserError("There are no records to draw a pilot from. Import a search first.")
        # Undoing the import that a pilot came from leaves nothing to keep fixed.
        drawn = [r for draw in ledger.log.facts(PilotDrawn) for r in (*draw.random, *draw.chosen)]
        if not ledger.catalogue.resolve_all(drawn):
            first = _first_draw(review, ledger, protocol)
            if first.random or not ledger.log.facts(PilotDrawn):
                review.append(first)
        return pilot_records(review, review.ledger())


def _first_draw(review: Review, ledger: Ledger, protocol: Protocol) -> PilotDrawn:
    seeds = set(_seed_records(review, ledger))
    others = [record for record in ledger.catalogue.records if record not in seeds]
    room = max(PILOT_SIZE - len(seeds), PILOT_SIZE // 2)
    if len(others) <= room:
        return PilotDrawn(revision=protocol.revision, random=tuple(others))
    seed = f"pilot/{protocol.config.qc.random_seed}"
    # The random part is drawn first and from everything, so that the ranking cannot bias it.
    random = spread_sample(others, room - LIKELY_ELIGIBLE, seed)
    taken = {*seeds, *random}
    likely = [record for record in _likely_eligible(review, ledger, seeds) if record not in taken]
    return PilotDrawn(
        revision=protocol.revision, random=tuple(random), chosen=tuple(likely[:LIKELY_ELIGIBLE])
    )


def widen_pilot(review: Review, reason: str, records: Sequence[int] = (), size: int = 0) -> None:
    """Add named records, or `size` random ones."""
    if not reason.strip():
        raise UserError("The pilot's scope is fixed once drawn. Give a reason for widening it.")
    with review.writing():
        draw = _further_draw(review, size)
        update = {"purpose": "widening", "chosen": tuple(records), "reason": reason.strip()}
        review.append(draw.model_copy(update=update))


def draw_validation_sample(review: Review, size: int) -> None:
    """Fresh random records, for judging a protocol that was tuned on the earlier ones."""
    with review.writing():
        review.append(_further_draw(review, size).model_copy(update={"purpose": "validation"}))


def _further_draw(review: Review, size: int) -> PilotDrawn:
    taken = set(draw_pilot(review))
    ledger = review.ledger()
    protocol = ledger.confirmed_protocol(TA)
    others = [record for record in ledger.catalogue.records if record not in taken]
    if size and not others:
        raise UserError("Every record is in the pilot already, so there are none to add.")
    seed = f"pilot/{protocol.config.qc.random_seed}/{len(taken)}"
    random = spread_sample(others, size, seed) if size else []
    return PilotDrawn(revision=protocol.revision, random=tuple(random))


def _seed_records(review: Review, ledger: Ledger) -> list[int]:
    found = find_seeds(review, ledger, ledger.confirmed_protocol(TA).config.seeds)
    return [record for seed in found for record in seed.records]


def _likely_eligible(review: Review, ledger: Ledger, seeds: set[int]) -> list[int]:
    """By words alone, so that the draw is the same with or without the sentence model."""
    # NumPy and SciPy would slow every start.
    from srdesk.engine.ranking.offline import best_first, read_features

    features = read_features(review, ledger, Progress())
    return best_first(features, dict.fromkeys(sorted(seeds), True), PILOT_SIZE * 2)
