"""A model in one of a protocol's seats, whose answers become votes."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from srdesk.engine.ai.answers import abstract_verdict
from srdesk.engine.ai.prompts import LABEL, TEXT, fixed_part, list_of, object_of
from srdesk.engine.ai.runs.job import Output, Reviewer
from srdesk.engine.model import (
    ROLE_NAMES,
    SEATS,
    Call,
    Item,
    Ledger,
    Outcome,
    Protocol,
    Role,
    Seat,
    Verdict,
    Vote,
)
from srdesk.engine.quality import record_pilot_result
from srdesk.engine.store import Review, add_votes

_ASSUMED_CONFLICT_SHARE = 0.08
_FEWEST_PAIRS_MEASURED = 20


class SeatedModel(Reviewer[Verdict]):
    schema = object_of(
        decisions=list_of(object_of(id=TEXT, why=TEXT, quote=TEXT, code=TEXT, d=LABEL))
    )
    output = Output(per_record=65, most_per_record=200)

    def __init__(self, protocol: Protocol, role: Role) -> None:
        self.protocol, self.role = protocol, role
        self.title, self.model = ROLE_NAMES[role], protocol.models[role]
        self.seat = protocol.config.seat(protocol.stage, role) or Seat()
        self.system = fixed_part(protocol, role)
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
                item = item._replace(note=note)
            yield item

    def checked(self, review: Review, entry: Mapping[str, Any], item: Item) -> Verdict:
        return abstract_verdict(entry, item.text, self.protocol)

    def keep(
        self, review: Review, found: Sequence[tuple[Item, Verdict]], model: str, call: Call
    ) -> None:
        def vote(item: Item, verdict: Verdict) -> Vote:
            bound = (call.stage, call.revision, self.role)
            judged = (*bound, item.record, item.source, item.saw_abstract, model, True)
            return Vote(*judged, *verdict, call.id)

        add_votes(review, [vote(*each) for each in found])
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
    return wanted


def conflict_share(ledger: Ledger, protocol: Protocol) -> dict[str, float]:
    """Measured as soon as enough records have both votes."""
    if ledger.policies[protocol.stage].liberal or not protocol.models_screen:
        return {}
    both = [each for each in ledger.outcomes[protocol.stage].values() if each.a and each.b]
    if len(both) < _FEWEST_PAIRS_MEASURED:
        return {"ADJ": _ASSUMED_CONFLICT_SHARE}
    # Never nothing, so that the adjudicator's model is always among those approved.
    return {"ADJ": (sum(each.conflict for each in both) + 1) / (len(both) + 1)}
