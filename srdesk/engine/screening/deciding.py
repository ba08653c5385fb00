"""A person's own decision on any records, wherever in the window it is given."""

from collections.abc import Sequence

from srdesk.engine.model import FT, PAIR, Ledger, Role, Stage, Verdict, Vote
from srdesk.engine.screening.queues import has_voted, settling_role
from srdesk.engine.screening.voting import Ballot, cast
from srdesk.engine.store import Review, read_records


def deciding_role(ledger: Ledger, record: int, person: str, verdict: Verdict, stage: Stage) -> Role:
    """A reviewer's word is their seat's vote until the seats have spoken, so both get a say."""
    outcome, protocol = ledger.outcome(record, stage), ledger.confirmed_protocol(stage)
    if outcome.merge_clash or outcome.replaced or outcome.qc_flagged:
        return "OVERRIDE"  # a seat's vote could not change these
    own = [seat for seat in PAIR if person and protocol.person_in(seat) == person]
    if owed := [seat for seat in own if not has_voted(outcome, seat)]:
        return owed[0]
    if own and not (outcome.override or (outcome.a and outcome.b)):
        return own[0]
    by_models = outcome.screened if outcome.screened and outcome.screened.by_automation else None
    agrees = by_models and verdict.label == by_models.label and verdict.code in ("", by_models.code)
    if stage is FT and agrees and not outcome.override:
        return "VERIFY"
    return settling_role(ledger, record, stage)


def decide_records(
    review: Review, records: Sequence[int], verdict: Verdict, stage: Stage
) -> list[Vote]:
    with review.writing():
        ledger = review.ledger()
        ballots: dict[Role, list[Ballot]] = {}
        for record in read_records(review, ledger, ledger.catalogue.resolve_all(records)):
            role = deciding_role(ledger, record.id, review.actor, verdict, stage)
            ballots.setdefault(role, []).append(Ballot(record, verdict))
        casts = (cast(review, role, each, stage=stage) for role, each in ballots.items())
        return [vote for votes in casts for vote in votes]
