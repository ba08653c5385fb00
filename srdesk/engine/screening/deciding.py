"""A person's own decision on any records, wherever in the window it is given."""

from collections.abc import Sequence

from srdesk.engine.model.ledger import Ledger
from srdesk.engine.model.vote import Role, Verdict, Vote
from srdesk.engine.screening.queues import owed_seat, settling_role
from srdesk.engine.screening.voting import Ballot, cast
from srdesk.engine.store.review import Review
from srdesk.engine.store.sources import read_records


def deciding_role(ledger: Ledger, record: int, person: str) -> Role:
    """A reviewer's first word on a record is their vote, so that the other still gets theirs."""
    return owed_seat(ledger, record, person) or settling_role(ledger, record)


def decide_records(review: Review, records: Sequence[int], verdict: Verdict) -> list[Vote]:
    with review.writing():
        ledger = review.ledger()
        ballots: dict[Role, list[Ballot]] = {}
        for record in read_records(review, ledger, ledger.catalogue.resolve_all(records)):
            role = deciding_role(ledger, record.id, review.actor)
            ballots.setdefault(role, []).append(Ballot(record, verdict))
        return [vote for role, each in ballots.items() for vote in cast(review, role, each)]
