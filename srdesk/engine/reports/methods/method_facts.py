"""What the methods text is written from, and the phrases that its parts share."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

from srdesk.engine.model import (
    LABELS,
    UNNAMED_PERSON,
    Ledger,
    Outcome,
    Stage,
    Vote,
    imports_by_entry,
)
from srdesk.engine.reports.methods.slots import Slot
from srdesk.engine.reports.results import Results
from srdesk.engine.reports.wording import listed
from srdesk.engine.store import Exchange, Review, all_exchanges, entry_times

Sentences = Iterator[str | Slot]


@dataclass(frozen=True)
class Evidence:
    """Votes say who did what. Seats do not, since they can change at any time."""

    review: Review
    results: Results

    @property
    def ledger(self) -> Ledger:
        return self.results.ledger

    def outcomes(self, stage: Stage) -> list[Outcome]:
        """Those of the records that the stage has decided."""
        decided = self.results.statuses[stage].having(*LABELS)
        return [self.ledger.outcome(record, stage) for record in decided]

    def models_screened(self, stage: Stage) -> bool:
        seated = (vote for each in self.outcomes(stage) for vote in (each.a, each.b))
        return any(vote and vote.by_model for vote in seated)

    def models_voted(self, stage: Stage) -> bool:
        return any(v.by_model for each in self.outcomes(stage) for _, v in each.counted_votes)

    @cached_property
    def votes(self) -> list[Vote]:
        """All that were ever cast at the stages covered, oldest first."""
        every = (vote for votes in self.ledger.votes_by_source.values() for vote in votes)
        covered = (vote for vote in every if vote.stage in self.results.stages)
        return sorted(covered, key=lambda vote: vote.id)

    @cached_property
    def exchanges(self) -> list[Exchange]:
        every = all_exchanges(self.review)
        return [each for each in every if each.call.stage in self.results.stages]

    def when(self, votes: Iterable[Vote]) -> str:
        """Imported votes are dated by their import, which says nothing of when they were cast."""
        tools = {entry: each.tool for entry, each in imports_by_entry(self.ledger.log).items()}
        entries = {vote.entry for vote in votes}
        places = [f"in {tool}" for tool in sorted({tools[each] for each in entries & tools.keys()})]
        if own := entries - tools.keys():
            places.append(period(entry_times(self.review, (min(own), max(own))).values()))
        return listed(places)


def period(times: Iterable[str]) -> str:
    """'on 2026-03-01', 'between 2026-03-01 and 2026-03-09'."""
    days = sorted({time[:10] for time in times})
    return f"on {days[0]}" if len(days) == 1 else f"between {days[0]} and {days[-1]}"


def person(name: str) -> str:
    # The command line acts under its own name, which is nobody's.
    return "an unnamed person" if name in ("", UNNAMED_PERSON, "command line") else name


def voters(votes: Iterable[Vote]) -> str:
    """'the AI model x', 'Kim and Lee'."""
    cast = {(vote.by_model, vote.voter): None for vote in votes}
    people = list(dict.fromkeys(person(name) for by_model, name in cast if not by_model))
    models = [name for by_model, name in cast if by_model]
    named = f"the AI model{'s' * (len(models) > 1)} {listed(models)}"
    return listed([*people, named] if models else people)


def was(number: int) -> str:
    return "was" if number == 1 else "were"


def quoted(reason: str) -> str:
    return f"“{reason.strip().rstrip('.')}”"
