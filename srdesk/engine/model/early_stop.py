"""A person's choice to stop screening before every record is read."""

from collections.abc import Collection, Iterator

from srdesk.engine.model.decision import unwithdrawn
from srdesk.engine.model.entries import Fact, Logged
from srdesk.engine.model.ledger import Ledger
from srdesk.engine.model.protocol import Protocol
from srdesk.engine.model.rounds import read_rounds
from srdesk.engine.model.stage import FT, TA


class EarlyStop(Fact):
    """The figures are those that the person had before them."""

    KIND = "early_stop"

    revision: int
    records: frozenset[int]  # left unread
    reason: str = ""
    screened: int = 0
    found: int = 0
    recall_percent: int = 95  # the target of the stopping test
    p_value: float = 1  # of the hypothesis that recall is below the target
    test_met: bool = False


class ScreeningResumed(Fact):
    KIND = "screening_resumed"

    stop: int  # the entry of the EarlyStop that no longer stands


def current_stop(ledger: Ledger) -> Logged[EarlyStop] | None:
    """A new revision ends it, since the test was about the earlier rules and reviewers.

    Once its round is closed, only one that sends everything back does.
    """
    stops, protocol = ledger.log.logged(EarlyStop), ledger.protocol(TA)
    if not (stops and protocol):
        return None
    # Resuming an update's screening leaves an earlier round's stop standing.
    rounds = read_rounds(ledger)
    latest = {rounds.of_import(each.entry.id): each for each in stops}
    resumed = {fact.stop for fact in ledger.log.facts(ScreeningResumed)}
    for number, stop in reversed(latest.items()):
        closed = rounds.numbered(number).closed
        stands = stop.fact.revision == protocol.revision or (
            closed is not None
            and all(each.entry.id > closed for each in _amendments(ledger, stop.entry.id))
            and not all_sent_back(ledger, closed)
        )
        if stands and stop.entry.id not in resumed:
            return stop
    return None


def _amendments(ledger: Ledger, since: int) -> list[Logged[Protocol]]:
    later = (each for each in ledger.log.logged(Protocol) if each.entry.id > since)
    return [each for each in later if each.fact.stage is TA and each.fact.amends]


def all_sent_back(ledger: Ledger, since: int) -> bool:
    """Whether an amendment after this entry has every abstract screened again."""
    choices = (each.fact.rescreen for each in _amendments(ledger, since))
    return any(each and each.everything for each in choices)


def stop_in_round(ledger: Ledger) -> Logged[EarlyStop] | None:
    """The current stop, unless it was an earlier round that it ended."""
    stop = current_stop(ledger)
    return stop if stop and stop.entry.id > read_rounds(ledger).current.started else None


def is_unread(ledger: Ledger, record: int) -> bool:
    """One vote from anybody, at either stage, is enough to keep a record in the screening.

    So is an advance that an amendment sent back.
    """
    if record in ledger.outcomes[FT] and unwithdrawn(ledger.votes(record, FT)):
        return False
    if (outcome := ledger.outcomes[TA].get(record)) is None:
        return True
    if outcome.counted_votes or outcome.lost_by:
        return False
    return not any(vote.advances for vote in unwithdrawn(ledger.votes(record, TA)))


def unread_records(ledger: Ledger) -> frozenset[int]:
    """Not screened, by a recorded early stop, and not found again by a later search."""
    return frozenset(
        record
        for record, found_again in _left_by_stop(ledger)
        if not found_again and is_unread(ledger, record)
    )


def found_after_stop(ledger: Ledger, among: Collection[int] | None = None) -> list[int]:
    """Left unread by the early stop, found again since, and still undecided."""
    again = (record for record, found_again in _left_by_stop(ledger, among) if found_again)
    return sorted(record for record in again if not ledger.outcome(record, TA).decision)


def _left_by_stop(
    ledger: Ledger, among: Collection[int] | None = None
) -> Iterator[tuple[int, bool]]:
    if stop := current_stop(ledger):
        catalogue = ledger.catalogue
        left = stop.fact.records if among is None else stop.fact.records.intersection(among)
        for record in filter(catalogue.sources_of.__contains__, left):
            grown = len(catalogue.sources_of[record]) > 1
            yield record, grown and catalogue.found_since(record, stop.entry.id)
