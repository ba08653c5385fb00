"""When a person who reads the likeliest records first may stop, and their choice to do so."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from srdesk.engine.errors import UserError
from srdesk.engine.model import (
    TA,
    EarlyStop,
    Ledger,
    ScreeningResumed,
    Vote,
    all_sent_back,
    counted,
    current_stop,
    is_by,
    is_unread,
    p_value_text,
    read_rounds,
    unread_records,
)
from srdesk.engine.quality import ALPHA, hypergeometric_cdf
from srdesk.engine.store import Review

RECALL_PERCENT = 95
# A stretch with more finds than this is not tried, which can only delay a stop.
_MOST_FINDS_IN_STRETCH = 200


def _own_votes(ledger: Ledger, person: str) -> dict[int, list[Vote]]:
    """By record, in the order read; oldest first. Others' votes stay out of it."""
    found = {}
    for record, outcome in ledger.outcomes[TA].items():
        votes = (*outcome.screening_votes, outcome.pilot, outcome.override)
        if own := [v for v in votes if v and is_by(v, person)]:
            found[record] = sorted(own, key=lambda vote: vote.id)
    return dict(sorted(found.items(), key=lambda pair: pair[1][0].id))


def own_labels(ledger: Ledger, person: str) -> dict[int, bool]:
    """Whether they advanced each record, in the order read."""
    return {record: own[-1].advances for record, own in _own_votes(ledger, person).items()}


def stopping_p(labels: Sequence[bool], total: int, recall_percent: int = RECALL_PERCENT) -> float:
    """Callaghan and Müller-Hansen (2020): the p-value of "recall is below the target".

    Each last stretch of the reading is taken as a random draw from what was unread when it began.
    That is cautious, as long as the order is no worse than chance.
    """
    found = sum(labels)
    if not found:
        return 1.0
    # The fewest eligible records with which the target would be missed.
    in_all = found * 100 // recall_percent + 1
    starts = [0, *(place + 1 for place, advanced in enumerate(labels) if advanced)]

    def p(before: int) -> float:
        unread, hidden = total - starts[before], in_all - before
        stretch = len(labels) - starts[before]
        return (
            hypergeometric_cdf(found - before, unread, hidden, stretch) if hidden <= unread else 0
        )

    return min(map(p, range(max(found - _MOST_FINDS_IN_STRETCH, 0), found + 1)))


class Reading(NamedTuple):
    labels: list[bool]
    total: int
    p_value: float
    unread: frozenset[int]  # with no vote from anybody
    screened: int  # more than the labels, if many were excluded at once

    @property
    def test_met(self) -> bool:
        return self.p_value < ALPHA

    @property
    def verdict(self) -> str:
        if not any(self.labels):
            return "The stopping test needs at least one advanced record."
        if not self.unread:
            if left := self.total - len(self.labels):
                return (
                    f"You have not screened {counted(left, 'record')}. But every record has a vote "
                    "or a decision from somebody, so the stopping test does not apply."
                )
            return "You have screened every record, so no test is needed."
        dry = self.labels[::-1].index(True)
        lately = {0: "including the last one", 1: "but not the last one"}.get(
            dry, f"and none of the last {dry:,}"
        )
        said = (
            f"You advanced {sum(self.labels):,} of {counted(len(self.labels), 'record')}, "
            f"{lately}. "
        )
        if at_once := self.screened - len(self.labels):
            said += f"The test leaves out {counted(at_once, 'exclusion')} not made one by one. "
        p = p_value_text(self.p_value)
        if self.test_met:
            return (
                f"{said}The stopping test is met ({p}): so few new ones would be unlikely if you "
                f"had found less than {RECALL_PERCENT}% of the eligible records. Some may still "
                "be unread."
            )
        return (
            f"{said}The stopping test is not met ({p}; it needs less than {ALPHA}): you may have "
            f"found less than {RECALL_PERCENT}% of the eligible records. Continue screening."
        )


def read_reading(ledger: Ledger, person: str) -> Reading:
    """Of the current round alone: how an earlier one ended says nothing of the new records.

    Votes given many at once, or in another tool, have no order of reading. Their exclusions stay
    out of the test, and their advances count as found before it began.
    """
    rounds = read_rounds(ledger)
    afresh = all_sent_back(ledger, rounds.current.started)
    records = {each for each in ledger.catalogue.records if afresh or rounds.is_new(each)}
    votes = [own for record, own in _own_votes(ledger, person).items() if record in records]
    at_once, brought_in = Counter(own[0].entry for own in votes), ledger.events.brought_in
    unordered: list[bool] = []
    in_order: list[bool] = []
    for own in votes:
        is_read = at_once[own[0].entry] == 1 and own[0].entry not in brought_in
        (in_order if is_read else unordered).append(own[-1].advances)
    labels, total = [*filter(None, unordered), *in_order], len(records) - unordered.count(False)
    unread = frozenset(record for record in records if is_unread(ledger, record))
    return Reading(labels, total, stopping_p(labels, total), unread, len(votes))


def stop_early(review: Review, reason: str) -> EarlyStop:
    with review.writing():
        ledger = review.ledger()
        protocol, reading = ledger.confirmed_protocol(TA), read_reading(ledger, review.actor)
        if not (reading.screened and reading.unread):
            raise UserError("An early stop needs records that you have screened, and unread ones.")
        if not (reading.test_met or reason.strip()):
            raise UserError("The stopping test is not met, so stopping needs a reason on record.")
        stop = EarlyStop(
            revision=protocol.revision,
            records=reading.unread | unread_records(ledger),
            reason=reason.strip(),
            screened=reading.screened,
            found=sum(reading.labels),
            recall_percent=RECALL_PERCENT,
            p_value=reading.p_value,
            test_met=reading.test_met,
        )
        review.append(stop)
    return stop


def resume_screening(review: Review) -> None:
    with review.writing():
        if stop := current_stop(review.ledger()):
            review.append(ScreeningResumed(stop=stop.entry.id))
