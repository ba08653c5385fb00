"""People's check of the result: every advanced record, and a sample of the unread exclusions.

Only this sample bounds what was missed, since a model that rechecks shares its own blind spots.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from srdesk.engine.errors import UserError
from srdesk.engine.model import (
    TA,
    Ledger,
    Outcome,
    VerificationPlanned,
    VerificationWidened,
    Vote,
    read_rounds,
    unwithdrawn,
)
from srdesk.engine.quality.bounds import ALPHA, still_hidden
from srdesk.engine.quality.recheck import read_recheck, screening_is_decided
from srdesk.engine.quality.sampling import shuffled
from srdesk.engine.store import Review

SMALLEST_SAMPLE = 20
_GROWTH = 3
_WIDENINGS = 2


class Bound(NamedTuple):
    """What one finished sample shows, with 95% confidence over all the planned sizes."""

    exclusions: int
    sample: int
    found: int
    still_hidden: int  # at most this many eligible records among the exclusions left unread


@dataclass(frozen=True)
class Verification:
    advanced: tuple[int, ...] = ()
    advanced_checked: int = 0
    disputed: tuple[int, ...] = ()  # they advance, but the person who checked would exclude them
    sizes: tuple[int, ...] = ()  # fixed beforehand; none until verification is started
    planned: bool = False
    unread_only: bool = True  # whether it leaves out the exclusions that a person had read
    exclusions: int = 0  # that the sample was, or would be, drawn from
    sample: tuple[int, ...] = ()
    sample_checked: int = 0
    found: tuple[int, ...] = ()  # sampled exclusions that a person advanced
    bound: Bound | None = None  # from the largest planned sample that is wholly checked
    uncovered: int = 0  # exclusions made after the draw, of which the sample says nothing
    next_size: int | None = None  # what widening would bring the sample to
    asked: tuple[int, ...] = ()  # both kinds, mixed so that a place gives no hint
    to_check: tuple[int, ...] = ()
    people: tuple[str, ...] = ()

    @property
    def complete(self) -> bool:
        return self.planned and not self.to_check and not self.uncovered


def planned_sizes(exclusions: int, first: int, may_widen: bool) -> tuple[int, ...]:
    """Reading every exclusion leaves nothing to chance, so it is always the last size."""
    grown = (first * _GROWTH**step for step in range(1 + _WIDENINGS * may_widen))
    return (*(size for size in grown if size < exclusions), exclusions)


def bound_for(sizes: Sequence[int], exclusions: int, sample: int, found: int) -> Bound:
    """The 5% is divided among the sizes, so the bound holds wherever a person chooses to stop."""
    alpha = ALPHA / max(1, len(sizes) - 1)
    return Bound(exclusions, sample, found, still_hidden(exclusions, sample, found, alpha))


def _check(outcome: Outcome) -> Vote | None:
    return outcome.override or outcome.verification


def _was_excluded(outcome: Outcome) -> bool:
    """What verification itself found stays among the exclusions, or a new draw would lose it."""
    if outcome.decision is None:
        return False
    found = outcome.replaced is not None and outcome.decision.votes[0] is outcome.verification
    return found or not outcome.decision.advances


def _to_sample(ledger: Ledger) -> set[int]:
    """The exclusions that no person has read, except in verification itself."""
    return {
        record
        for record, each in ledger.outcomes[TA].items()
        if _was_excluded(each)
        and (
            not each.read_by_person
            or all(vote.by_model or role == "VERIFY" for role, vote in each.counted_votes)
        )
    }


def _plan(ledger: Ledger) -> VerificationPlanned | None:
    plan = ledger.log.latest(VerificationPlanned)
    return plan if plan and not _ended_by(ledger, plan.revision) else None


def _ended_by(ledger: Ledger, revision: int) -> int:
    """The first later revision that sent records back, or 0. Any other leaves a sample valid."""
    ending = (
        started
        for started, each in ledger.policies[TA].amendments.items()
        if started > revision
        if each.rescreen is None or each.rescreen.everything or each.sent_back
    )
    return min(ending, default=0)


def earlier_samples(ledger: Ledger) -> list[Bound]:
    """The finished samples that an amendment has ended, as they stood then."""
    plans = {
        _ended_by(ledger, each.revision): each for each in ledger.log.facts(VerificationPlanned)
    }
    plans.pop(0, None)
    resolve_all, found = ledger.catalogue.resolve_all, []
    for end, plan in plans.items():
        sizes = [size for size in plan.sizes if size <= _reached(ledger, plan)]
        checks = {
            record: vote
            for record in resolve_all(plan.order[: sizes[-1]])
            for vote in sorted(unwithdrawn(ledger.votes(record, TA)), key=lambda vote: vote.id)
            if vote.role in ("VERIFY", "CHECK", "OVERRIDE") and vote.revision < end
        }
        samples = (resolve_all(plan.order[:size]) for size in reversed(sizes))
        if done := next((each for each in samples if checks.keys() >= set(each)), ()):
            advanced = sum(checks[record].advances for record in done)
            found.append(bound_for(plan.sizes, len(resolve_all(plan.order)), len(done), advanced))
    return found


def _reached(ledger: Ledger, plan: VerificationPlanned) -> int:
    """The size that its sample has been widened to."""
    end, widenings = _ended_by(ledger, plan.revision), ledger.log.facts(VerificationWidened)
    own = (each.size for each in widenings if _ended_by(ledger, each.revision) == end)
    return max([plan.sizes[0], *own])


def read_verification(review: Review, ledger: Ledger) -> Verification:
    outcomes, resolve_all = ledger.outcomes[TA], ledger.catalogue.resolve_all
    if elsewhere := read_rounds(ledger).decided_elsewhere:
        outcomes = {record: each for record, each in outcomes.items() if record not in elsewhere}
    checks = {record: vote for record, each in outcomes.items() if (vote := _check(each))}
    excluded = {record for record, each in outcomes.items() if _was_excluded(each)}
    advanced = sorted(
        record for record, each in outcomes.items() if each.decision and record not in excluded
    )
    plan, unread = _plan(ledger), _to_sample(ledger)
    pool: tuple[int, ...] = ()
    samples: list[tuple[int, ...]] = []
    later: list[int] = []
    if plan:
        pool = review.remembered(
            "verification pool", (plan, ledger.catalogue), lambda: resolve_all(plan.order)
        )
        later = [size for size in plan.sizes if size > _reached(ledger, plan)]
        samples = [resolve_all(plan.order[:size]) for size in plan.sizes if size not in later]
    sample = samples[-1] if samples else ()

    def found_in(records: Sequence[int]) -> tuple[int, ...]:
        return tuple(record for record in records if record in checks and checks[record].advances)

    bound = None
    if plan and (done := [each for each in samples if all(record in checks for record in each)]):
        bound = bound_for(plan.sizes, len(pool), len(done[-1]), len(found_in(done[-1])))
    asked = shuffled({*advanced, *sample}, "verification order")
    return Verification(
        advanced=tuple(advanced),
        advanced_checked=sum(record in checks for record in advanced),
        disputed=tuple(each for each in advanced if each in checks and not checks[each].advances),
        sizes=plan.sizes if plan else (),
        planned=plan is not None,
        unread_only=plan.unread_only if plan else True,
        exclusions=len(pool) if plan else len(unread),
        sample=sample,
        sample_checked=sum(record in checks for record in sample),
        found=found_in(sample),
        bound=bound,
        uncovered=len(unread.difference(pool, checks)) if plan else 0,
        next_size=later[0] if later else None,
        asked=tuple(asked),
        to_check=tuple(record for record in asked if record not in checks),
        people=tuple(sorted({checks[record].voter for record in asked if record in checks})),
    )


def is_verified(review: Review, ledger: Ledger) -> bool:
    return _plan(ledger) is not None and read_verification(review, ledger).complete


def plan_verification(review: Review, first: int, *, may_widen: bool = True) -> None:
    """Draw the sample and fix its possible sizes. Only sending records back allows another."""
    if first < SMALLEST_SAMPLE:
        raise UserError(f"A sample of exclusions needs at least {SMALLEST_SAMPLE} records.")
    with review.writing():
        if _plan(review.ledger()):
            raise UserError(
                "The sample's sizes are fixed once it is drawn. Widen it to the next one instead."
            )
        order = _shuffled_exclusions(review)
        _append_plan(review, order, planned_sizes(len(order), first, may_widen))


def extend_verification(review: Review) -> None:
    """Take in later exclusions. Sizes and order stay, so most checks still count."""
    with review.writing():
        verification = read_verification(review, review.ledger())
        if verification.uncovered:
            order = _shuffled_exclusions(review)
            # A small review that was read whole need not be read whole once it has grown.
            sizes = verification.sizes[:-1] or (max(verification.sizes[0], SMALLEST_SAMPLE),)
            _append_plan(review, order, (*(n for n in sizes if n < len(order)), len(order)))


def widen_verification(review: Review) -> None:
    with review.writing():
        ledger = review.ledger()
        size = read_verification(review, ledger).next_size
        if size is None:
            raise UserError("There is no larger sample to widen to.")
        review.append(
            VerificationWidened(revision=ledger.confirmed_protocol(TA).revision, size=size)
        )


def _shuffled_exclusions(review: Review) -> list[int]:
    ledger = review.ledger()
    if not screening_is_decided(ledger) or read_recheck(review, ledger).awaiting:
        raise UserError("Human verification starts once every record is decided and rechecked.")
    # What an earlier draw held stays, so that nothing that its sample found is lost.
    plan = _plan(ledger)
    excluded = _to_sample(ledger).union(ledger.catalogue.resolve_all(plan.order if plan else ()))
    # Seeded by the review itself, so that no setting can be turned for a luckier sample.
    return shuffled(excluded, f"verification/{ledger.review_uid}")


def _append_plan(review: Review, order: Sequence[int], sizes: tuple[int, ...]) -> None:
    earlier = _plan(review.ledger())
    review.append(
        VerificationPlanned(
            revision=review.ledger().confirmed_protocol(TA).revision,
            order=tuple(order),
            sizes=sizes,
            unread_only=earlier.unread_only if earlier else True,
        )
    )
