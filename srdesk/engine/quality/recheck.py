"""The second reading that exclusions get before any number is final."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil
from typing import NamedTuple

from srdesk.engine.errors import UserError
from srdesk.engine.model import (
    TA,
    Ledger,
    Outcome,
    Protocol,
    RecheckDrawn,
    Vote,
    fetched_abstracts,
    settle,
    unread_records,
)
from srdesk.engine.protocols import NearMiss
from srdesk.engine.quality.sampling import shuffled
from srdesk.engine.store import Review, read_records

# With more than this share of the random sample advanced, the other exclusions are suspect.
MANY_ADVANCES = 0.02


class Group(NamedTuple):
    records: tuple[int, ...] = ()
    rechecked: int = 0
    advanced: tuple[int, ...] = ()  # by the QC reviewer, whether or not the policy only flags

    @property
    def many_advanced(self) -> bool:
        return len(self.advanced) > max(1, MANY_ADVANCES * self.rechecked)


@dataclass(frozen=True)
class Recheck:
    required: bool = False
    drawn: bool = False
    random: Group = Group()  # noqa: RUF009
    near_miss: Group = Group()  # noqa: RUF009
    awaiting: tuple[int, ...] = ()
    unrecorded: RecheckDrawn | None = None  # a draw that is due, and already counted above
    further: Group = Group()  # noqa: RUF009  # read beyond what this revision drew
    earlier_alarm: Group | None = None  # an earlier revision's sample, of exclusions that stand

    @property
    def many_advanced(self) -> bool:
        return self.random.many_advanced or self.earlier_alarm is not None


def _open_to_recheck(outcome: Outcome) -> bool:
    """Excluded by the seats, with no person's word on top."""
    decision = outcome.decision
    return decision is not None and decision is outcome.screened and not decision.advances


def screening_is_decided(ledger: Ledger) -> bool:
    decided = sum(outcome.decision is not None for outcome in ledger.outcomes[TA].values())
    return 0 < decided == len(ledger.catalogue.records) - len(unread_records(ledger))


def read_recheck(review: Review, ledger: Ledger, *, requested: bool = False) -> Recheck:
    """The sample is seeded, so one that is due can be counted before it is written down."""
    protocol = ledger.protocol(TA)
    if protocol is None:
        return Recheck()
    outcomes = ledger.outcomes[TA]
    required = protocol.models_screen or any(
        vote and vote.by_model
        for outcome in outcomes.values()
        if _open_to_recheck(outcome)
        for vote in (outcome.a, outcome.b)
    )
    draws = [draw for draw in ledger.log.facts(RecheckDrawn) if draw.revision == protocol.revision]
    due = None
    if (required or requested or draws) and screening_is_decided(ledger):
        due = _due_draw(review, ledger, protocol, draws)
        draws += [due] if due else []

    def group(drawn: Sequence[int]) -> Group:
        votes = {record: vote for record in drawn if (vote := ledger.outcome(record, TA).qc)}
        advanced = tuple(record for record, vote in votes.items() if vote.advances)
        return Group(tuple(drawn), len(votes), advanced)

    random = ledger.catalogue.resolve_all([record for draw in draws for record in draw.random])
    near = ledger.catalogue.resolve_all([record for draw in draws for record in draw.near_miss])
    near = tuple(sorted(set(near) - set(random)))
    awaiting = tuple(
        record
        for record in sorted((*random, *near))
        if _open_to_recheck(outcome := ledger.outcome(record, TA)) and not outcome.qc
    )
    further = sorted({r for r, each in outcomes.items() if each.qc}.difference(random, near))
    alarm = _earlier_alarm(ledger, protocol.revision)
    return Recheck(
        required, bool(draws), group(random), group(near), awaiting, due, group(further), alarm
    )


def _earlier_alarm(ledger: Ledger, now: int) -> Group | None:
    """A luckier sample after an amendment does not clear the exclusions that it carried over."""
    draws = [draw for draw in ledger.log.facts(RecheckDrawn) if draw.revision < now]
    for revision in sorted({draw.revision for draw in draws}, reverse=True):
        drawn = [record for draw in draws if draw.revision == revision for record in draw.random]
        records, policy = ledger.catalogue.resolve_all(drawn), ledger.policies[TA]
        votes: dict[int, Vote] = {}
        for record in records:
            cast = [vote for vote in ledger.votes(record, TA) if vote.revision <= revision]
            if qc := settle(cast, policy.before(revision + 1)).qc:
                votes[record] = qc
        sample = Group(records, len(votes), tuple(r for r, vote in votes.items() if vote.advances))
        if sample.many_advanced and any(
            _open_to_recheck(each) and not (each.qc or each.verification)
            for each in ledger.outcomes[TA].values()
            if each.screened and each.screened.votes[0].revision <= revision
        ):
            return sample
    return None


def not_rechecked(ledger: Ledger) -> list[int]:
    """The exclusions that neither the recheck nor verification has read."""
    return sorted(
        record
        for record, each in ledger.outcomes[TA].items()
        if _open_to_recheck(each) and not (each.qc or each.verification)
    )


def _due_draw(
    review: Review, ledger: Ledger, protocol: Protocol, earlier: Sequence[RecheckDrawn]
) -> RecheckDrawn | None:
    settings, outcomes = protocol.config.qc, ledger.outcomes[TA]
    exclusions = frozenset(record for record, each in outcomes.items() if _open_to_recheck(each))
    new = exclusions.difference(*(draw.considered for draw in earlier))
    same_patterns = bool(earlier) and earlier[-1].patterns == settings.near_miss
    # An exclusion that was screened again, on another text, may now be a near miss.
    searched = new | _excluded_again(ledger, exclusions) if same_patterns else exclusions
    if same_patterns and not searched:
        return None

    joint = [record for record in new if outcomes[record].joint_exclusion]
    size = settings.random_exclusion_sample
    if first_pool := next((draw.joint for draw in earlier if draw.joint), 0):
        size = min(size, ceil(size * len(joint) / first_pool))
    random = shuffled(joint, f"recheck/{settings.random_seed}/{protocol.revision}")[:size]

    near_miss = NearMiss(settings.near_miss)
    matching = review.remembered(
        "near misses",
        (searched, settings.near_miss, ledger.text_version),
        lambda: tuple(
            record.id
            for record in read_records(review, ledger, sorted(searched) if near_miss else ())
            if near_miss.matches(record.citation)
        ),
    )
    return RecheckDrawn(
        revision=protocol.revision,
        considered=new,
        joint=len(joint),
        random=tuple(sorted(random)),
        near_miss=matching,
        patterns=settings.near_miss,
    )


def _excluded_again(ledger: Ledger, exclusions: frozenset[int]) -> set[int]:
    drawn_at, catalogue = ledger.log.logged(RecheckDrawn)[-1].entry.id, ledger.catalogue
    corrected = catalogue.records_of({*ledger.events.corrections, *fetched_abstracts(ledger)})
    return {
        record
        for record in exclusions
        if record in corrected or len(catalogue.sources_of[record]) > 1
        if (decision := ledger.outcome(record, TA).decision)
        and any(vote.entry > drawn_at for vote in decision.votes)
    }


def record_due_draw(review: Review) -> None:
    """Fix the sample in the ledger. Call before anything is done that could shift it."""
    with review.writing():
        if due := read_recheck(review, review.ledger()).unrecorded:
            review.append(due)


def start_recheck(review: Review) -> Recheck:
    """Draw the recheck, also where it is only offered, or refuse because it is too early."""
    with review.writing():
        ledger = review.ledger()
        ledger.confirmed_protocol(TA)
        recheck = read_recheck(review, ledger, requested=True)
        if not recheck.drawn:
            raise UserError(
                "The recheck is drawn once every record is decided. "
                "Finish screening and settle the conflicts first."
            )
        if recheck.unrecorded:
            review.append(recheck.unrecorded)
        return read_recheck(review, review.ledger())
