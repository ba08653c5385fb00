"""A pilot speaks only for the models that answered it, and a route can reach any model."""

from typing import NamedTuple

from srdesk.engine.model import SEATS, TA, Ledger, Vote, counted
from srdesk.engine.quality.pilot_draw import pilot_records
from srdesk.engine.store import Review


class Untested(NamedTuple):
    tested: list[str]  # the models that the pilot had in their place
    models: list[str]
    records: list[int]

    @property
    def sentence(self) -> str:
        return (
            f"The pilot tested {' and '.join(self.tested)}, and says nothing of "
            f"{' and '.join(self.models)}, which voted on {counted(len(self.records), 'record')}."
        )


def _duty(vote: Vote) -> tuple[int, bool]:
    return vote.revision, vote.role == "ADJ"


def untested_models(review: Review, ledger: Ledger, since: int = 0) -> Untested | None:
    """Among the votes that count and came after the entry `since`. It reads every record."""
    piloted: dict[tuple[int, bool], dict[str, str]] = {}
    for record in pilot_records(review, ledger) if ledger.protocol(TA) else ():
        for cast in ledger.votes(record, TA) if ledger.outcome(record, TA).pilot else ():
            if cast.by_model and cast.role in SEATS:
                piloted.setdefault(_duty(cast), {})[cast.voter.casefold()] = cast.voter
    tested, models, records = set[str](), set[str](), set[int]()
    for record, outcome in ledger.outcomes[TA].items() if piloted else ():
        for vote in (outcome.a, outcome.b, outcome.adjudicator):
            if vote and vote.by_model and vote.entry > since:
                names = piloted.get(_duty(vote))
                if names and vote.voter.casefold() not in names:
                    tested.update(names.values())
                    models.add(vote.voter)
                    records.add(record)
    return Untested(sorted(tested), sorted(models), sorted(records)) if records else None
