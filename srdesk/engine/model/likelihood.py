"""How near a model's call was. It orders records for people to read, and decides nothing."""

from collections.abc import Sequence

from srdesk.engine.model.entries import Fact, Logged
from srdesk.engine.model.ledger import Ledger
from srdesk.engine.model.outcome import Outcome
from srdesk.engine.model.stage import TA
from srdesk.engine.model.vote import Vote


class LikelihoodsGiven(Fact):
    """Of 100 records that read like this one, how many a model expects the team to include."""

    KIND = "likelihoods_given"
    call: int
    by_source: dict[int, int]


def _by_call(entries: Sequence[Logged[LikelihoodsGiven]]) -> dict[int, dict[int, int]]:
    return {each.fact.call: each.fact.by_source for each in entries}


class Likelihoods:
    """Not blinded: whoever shows one, or sorts by them, asks the blinding first."""

    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._by_call = ledger.log.derived(LikelihoodsGiven, _by_call)

    def _of_vote(self, vote: Vote) -> int | None:
        given = self._by_call.get(vote.call or 0)
        return given.get(vote.source) if given else None

    def of_outcome(self, outcome: Outcome) -> int | None:
        votes = (outcome.a, outcome.b, outcome.adjudicator, outcome.qc, *outcome.merged_in)
        given = (self._of_vote(vote) for vote in votes if vote)
        return max((each for each in given if each is not None), default=None)

    def of(self, record: int) -> int | None:
        """The highest among the models' standing votes on its title and abstract."""
        return self.of_outcome(self._ledger.outcome(record, TA))

    def ever_reaching(self, lowest: int) -> set[int]:
        """The records to which any answer gave that much, whether or not its vote still stands."""
        given = (pair for each in self._by_call.values() for pair in each.items())
        return self._ledger.catalogue.records_of(source for source, p in given if p >= lowest)
