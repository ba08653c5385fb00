"""What the methods text is written from, and the phrases that its parts share."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

from srdesk.engine.model import (
    LABELS,
    PREVIOUS_VERSION,
    UNNAMED_PERSON,
    Fact,
    Ledger,
    Logged,
    Outcome,
    Stage,
    Vote,
    imports_by_entry,
)
from srdesk.engine.reports.methods.slots import Slot
from srdesk.engine.reports.results import Results
from srdesk.engine.reports.wording import listed
from srdesk.engine.store import Exchange, Review, all_exchanges, entry_times

F = TypeVar("F", bound=Fact)
Sentences = Iterator[str | Slot]

_NUMBERS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")


@dataclass(frozen=True)
class Evidence:
    """Votes say who did what. Seats do not, since they can change at any time."""

    review: Review
    results: Results

    @property
    def ledger(self) -> Ledger:
        return self.results.ledger

    @property
    def since(self) -> int:
        """The ledger entry at which the round began."""
        return self.results.rounds.current.started

    def in_round(self, fact_type: type[F]) -> list[Logged[F]]:
        return [each for each in self.ledger.log.logged(fact_type) if each.entry.id > self.since]

    def outcomes(self, stage: Stage) -> list[Outcome]:
        """Those of the round's records that the stage has decided."""
        return self._outcomes[stage]

    @cached_property
    def _outcomes(self) -> dict[Stage, list[Outcome]]:
        is_new, outcome = self.results.rounds.is_new, self.ledger.outcome
        return {
            stage: [outcome(record, stage) for record in filter(is_new, status.having(*LABELS))]
            for stage, status in self.results.statuses.items()
        }

    @cached_property
    def imported_from(self) -> dict[int, str]:
        """By each of the round's entries that holds votes from another tool, that tool."""
        imports = imports_by_entry(self.ledger.log).items()
        return {entry: each.tool for entry, each in imports if entry > self.since}

    def models_screened(self, stage: Stage) -> bool:
        seated = (vote for each in self.outcomes(stage) for vote in (each.a, each.b))
        return any(vote and vote.by_model for vote in seated)

    def models_voted(self, stage: Stage) -> bool:
        return any(v.by_model for each in self.outcomes(stage) for _, v in each.counted_votes)

    @cached_property
    def votes(self) -> list[Vote]:
        """All that were cast in the round at the stages covered, oldest first."""
        every = (vote for votes in self.ledger.votes_by_source.values() for vote in votes)
        since, stages = self.since, self.results.stages
        own = (vote for vote in every if vote.entry > since and vote.voter != PREVIOUS_VERSION)
        covered = (vote for vote in own if vote.stage in stages)
        return sorted(covered, key=lambda vote: vote.id)

    @property
    def reassessed(self) -> set[int]:
        """The records of earlier rounds whose decision was made in this one."""
        rounds = self.results.rounds
        return {
            record
            for stage in (self.results.stages if rounds.is_update else ())
            for record, each in self.ledger.outcomes[stage].items()
            if each.decision and not rounds.is_new(record)
            if any(
                v.entry > self.since and v.voter != PREVIOUS_VERSION for v in each.decision.votes
            )
        }

    @cached_property
    def exchanges(self) -> list[Exchange]:
        every = (each for each in all_exchanges(self.review) if each.call.id > self.since)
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


def names(votes: Iterable[Vote]) -> str:
    """'Kim and Lee', or a model's bare name."""
    cast = {(vote.by_model, vote.voter) for vote in votes}
    return listed(
        [*dict.fromkeys(name if by_model else person(name) for by_model, name in sorted(cast))]
    )


def in_words(number: int) -> str:
    return _NUMBERS[number] if number < len(_NUMBERS) else f"{number:,}"


def was(number: int) -> str:
    return "was" if number == 1 else "were"


def quoted(reason: str) -> str:
    return f"“{reason.strip().rstrip('.')}”"
