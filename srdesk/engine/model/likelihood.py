"""How near a model's call was. It orders records for people to read, and decides nothing."""

from collections.abc import Iterable

from srdesk.engine.model.entries import Fact
from srdesk.engine.model.ledger import Ledger
from srdesk.engine.model.stage import TA
from srdesk.engine.model.vote import Vote


class LikelihoodsGiven(Fact):
    """Of 100 records that read like this one, how many a model expects the team to include."""

    KIND = "likelihoods_given"
    call: int
    by_source: dict[int, int]


class Likelihoods:
    """Not blinded: whoever shows one, or sorts by them, asks the blinding first."""

    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._by_call = {each.call: each.by_source for each in ledger.log.facts(LikelihoodsGiven)}

    def __bool__(self) -> bool:
        return bool(self._by_call)

    def of_vote(self, vote: Vote) -> int | None:
        given = self._by_call.get(vote.call or 0)
        return given.get(vote.source) if given else None

    def highest(self, votes: Iterable[Vote | None]) -> int | None:
        given = (self.of_vote(vote) for vote in votes if vote)
        return max((each for each in given if each is not None), default=None)

    def of(self, record: int) -> int | None:
        """The highest among the models' standing votes on its title and abstract."""
        outcome = self._ledger.outcome(record, TA)
        return self.highest((outcome.a, outcome.b, outcome.adjudicator, outcome.qc))

    def likeliest_first(self, records: Iterable[int]) -> list[int]:
        """Ties keep their order, and records without one come last."""

        def place(record: int) -> int:
            likelihood = self.of(record)
            return 1 if likelihood is None else -likelihood

        return sorted(records, key=place) if self else list(records)
