"""A model in one of a protocol's seats, whose answers become votes."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from srdesk.engine.ai.answers import abstract_verdict, stated_likelihood
from srdesk.engine.ai.prompts import decisions_schema, fixed_part
from srdesk.engine.ai.runs.job import Output, Reviewer
from srdesk.engine.model import (
    ROLE_NAMES,
    SEATS,
    Call,
    Item,
    Ledger,
    LikelihoodsGiven,
    Outcome,
    Protocol,
    Role,
    Seat,
    Verdict,
    Vote,
)
from srdesk.engine.quality import record_pilot_result
from srdesk.engine.store import Review, add_votes

_BATCHES_MIXED = 5
_ASSUMED_CONFLICT_SHARE = 0.08
_FEWEST_PAIRS_MEASURED = 20


class Judged(NamedTuple):
    verdict: Verdict
    likelihood: int | None = None


class SeatedModel(Reviewer[Judged]):
    output = Output(per_record=69, most_per_record=200)

    def __init__(self, protocol: Protocol, role: Role) -> None:
        self.protocol, self.role = protocol, role
        self.title, self.model = ROLE_NAMES[role], protocol.models[role]
        self.seat = protocol.config.seat(protocol.stage, role) or Seat()
        self.system, self.schema = fixed_part(protocol, role), decisions_schema(protocol)
        self.batching = protocol.config.batching

    def disputed(self, ledger: Ledger, record: int) -> Outcome:
        return ledger.outcome(record, self.protocol.stage)

    def items(self, review: Review, ledger: Ledger, records: Sequence[int]) -> Iterator[Item]:
        return self.with_labels(ledger, super().items(review, ledger, records))

    def with_labels(self, ledger: Ledger, items: Iterable[Item]) -> Iterator[Item]:
        """The adjudicator sees both labels and codes, and never the reasons."""
        for item in items:
            outcome = self.disputed(ledger, item.record) if self.role == "ADJ" else None
            if outcome and (a := outcome.a) and (b := outcome.b):
                note = f"Reviewer A: {a.label} ({a.code}). Reviewer B: {b.label} ({b.code})."
                note += "".join(f" Another: {v.label} ({v.code})." for v in outcome.further)
                item = item._replace(note=note)
            yield item

    def checked(self, review: Review, entry: Mapping[str, Any], item: Item) -> Judged:
        return Judged(abstract_verdict(entry, item.text, self.protocol), stated_likelihood(entry))

    def keep(
        self, review: Review, found: Sequence[tuple[Item, Judged]], model: str, call: Call
    ) -> None:
        def vote(item: Item, verdict: Verdict) -> Vote:
            bound = (call.stage, call.revision, self.role)
            judged = (*bound, item.record, item.source, item.saw_abstract, model, True)
            return Vote(*judged, *verdict, call.id)

        add_votes(review, [vote(item, each.verdict) for item, each in found])
        given = {item.source: p for item, (_, p) in found if p is not None}
        if given:
            review.append(LikelihoodsGiven(call=call.id, by_source=given))
        if call.stage.samples_exclusions:
            record_pilot_result(review, (item.record for item, _ in found))


def votes_wanted(
    protocol: Protocol, outcomes: Iterable[tuple[int, Outcome]]
) -> dict[str, list[int]]:
    """By role, the records on which a seated model has still to vote."""
    wanted: dict[str, list[int]] = {role: [] for role in SEATS if protocol.model_sits(role)}
    for record, outcome in outcomes:
        if (outcome.screened and outcome.b) or outcome.override or outcome.hold:
            continue
        for role, needed in (("A", not outcome.a), ("B", not outcome.b), ("ADJ", outcome.conflict)):
            if needed and role in wanted:
                wanted[role].append(record)
    if "B" in wanted and not protocol.stage.reads_reports:
        wanted["B"] = _dealt_anew(wanted["B"], protocol.config.batching.max_records)
    return wanted


def _dealt_anew(records: Sequence[int], batch_size: int) -> list[int]:
    """B meets each record among other neighbours than A does, and in the opposite order.

    Only within a stretch of batches, so that a run that stops early leaves few half screened.
    """
    dealt: list[int] = []
    length = batch_size * _BATCHES_MIXED
    for start in range(0, len(records), length):
        stretch = records[start : start + length][::-1]
        piles = math.ceil(len(stretch) / batch_size)
        dealt += (record for pile in range(piles) for record in stretch[pile::piles])
    return dealt


def conflict_share(ledger: Ledger, protocol: Protocol) -> dict[str, float]:
    """Measured as soon as enough records have both votes."""
    if (
        ledger.policies[protocol.stage].liberal
        or protocol.model_alone
        or not protocol.models_screen
    ):
        return {}
    both = [each for each in ledger.outcomes[protocol.stage].values() if each.a and each.b]
    if len(both) < _FEWEST_PAIRS_MEASURED:
        return {"ADJ": _ASSUMED_CONFLICT_SHARE}
    # Never nothing, so that the adjudicator's model is always among those approved.
    return {"ADJ": (sum(each.conflict for each in both) + 1) / (len(both) + 1)}
