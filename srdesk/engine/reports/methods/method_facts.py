"""What the methods text is written from, and the phrases that its parts share."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, TypeVar

from srdesk import __version__
from srdesk.engine.model import (
    LABELS,
    PAIR,
    PREVIOUS_VERSION,
    UNNAMED_PERSON,
    Fact,
    Ledger,
    Logged,
    Outcome,
    Role,
    Stage,
    Vote,
    format_id,
    imports_by_entry,
)
from srdesk.engine.reports.methods.slots import Slot
from srdesk.engine.reports.results import Results
from srdesk.engine.reports.wording import grouped, listed
from srdesk.engine.store import Exchange, Review, all_exchanges, entry_times

F = TypeVar("F", bound=Fact)
Sentences = Iterator[str | Slot]

# The ledger does not say which version did the work.
TOOL = f"srdesk (version {__version__} at export)"
_NUMBERS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")


class Seats(NamedTuple):
    """How many of each kind were a record's reviewers A and B."""

    people: int
    models: int


class Reviewed(NamedTuple):
    """Records that had the same kinds of reviewers."""

    seats: Seats
    outcomes: list[Outcome]
    votes: list[Vote]  # the reviewers', or where there were none, those that decided
    unanswered: bool  # the AI was asked, and none of its answers was valid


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

    def revisited(self, stage: Stage) -> list[Outcome]:
        """Those of earlier rounds' records that have a vote from this one."""
        return self._revisited[stage]

    @cached_property
    def _revisited(self) -> dict[Stage, list[Outcome]]:
        rounds, outcome = self.results.rounds, self.ledger.outcome
        return {
            stage: [
                outcome(record, stage)
                for record in (status.having(*LABELS) if rounds.is_update else ())
                if not rounds.is_new(record)
                if any(self.is_own(vote) for _, vote in outcome(record, stage).counted_votes)
            ]
            for stage, status in self.results.statuses.items()
        }

    def is_own(self, vote: Vote) -> bool:
        """Whether it was cast in this round."""
        return vote.entry > self.since and vote.voter != PREVIOUS_VERSION

    def screened(self, stage: Stage) -> list[Outcome]:
        """All that the round's reviewers read, whichever round found it."""
        again = (each for group in self.rescreened(stage) for each in group.outcomes)
        return [*self.outcomes(stage), *again]

    def own_votes(self, stage: Stage, role: Role) -> list[Vote]:
        """The round's votes that count in this role, on the records of any round."""
        votes = (each.vote(role) for each in (*self.outcomes(stage), *self.revisited(stage)))
        return [vote for vote in votes if vote and self.is_own(vote)]

    @cached_property
    def imported_from(self) -> dict[int, str]:
        """By each of the round's entries that holds votes from another tool, that tool."""
        imports = imports_by_entry(self.ledger.log).items()
        return {entry: each.tool for entry, each in imports if entry > self.since}

    def reviewed(self, stage: Stage) -> list[Reviewed]:
        """The largest group first."""
        return self._reviewed[stage]

    @cached_property
    def _reviewed(self) -> dict[Stage, list[Reviewed]]:
        stages = self.results.stages
        return {stage: [*self._by_reviewers(stage, self.outcomes(stage))] for stage in stages}

    def rescreened(self, stage: Stage) -> list[Reviewed]:
        """As `reviewed`, for the records of earlier rounds that were screened again."""
        return self._rescreened[stage]

    @cached_property
    def _rescreened(self) -> dict[Stage, list[Reviewed]]:
        again = {
            stage: [each for each in outcomes if any(map(self.is_own, _seat_votes(each)))]
            for stage, outcomes in self._revisited.items()
        }
        return {stage: [*self._by_reviewers(stage, own)] for stage, own in again.items()}

    def _by_reviewers(self, stage: Stage, outcomes: list[Outcome]) -> Iterator[Reviewed]:
        asked = (e for e in self.exchanges if e.call.stage is stage and e.call.role in PAIR)
        faulty = {record for each in asked for record in each.faults}

        def unanswered(vote: Vote) -> bool:
            cast = self.ledger.votes_by_source.get(vote.source, ())
            answered = any(each.by_model and each.stage is stage for each in cast)
            return format_id(vote.record) in faulty and not answered

        def kind(outcome: Outcome) -> tuple[int, int, bool]:
            seated = _seat_votes(outcome)
            models = sum(vote.by_model for vote in seated)
            direct = () if seated else _deciding(outcome)
            return len(seated) - models, models, any(map(unanswered, direct))

        groups = grouped(outcomes, kind).items()
        for (people, models, failed), group in sorted(groups, key=lambda pair: -len(pair[1])):
            votes = [vote for each in group for vote in _seat_votes(each) or _deciding(each)]
            yield Reviewed(Seats(people, models), group, votes, failed)

    def models_screened(self, stage: Stage) -> bool:
        return any(each.seats.models for each in (*self.reviewed(stage), *self.rescreened(stage)))

    def on_earlier_criteria(self, stage: Stage, revision: int) -> list[Outcome]:
        """Those whose decision rests on a vote from before that revision."""
        outcomes = self.outcomes(stage)
        return [each for each in outcomes if any(v.revision < revision for v in _deciding(each))]

    def overturned(self, stage: Stage) -> list[Vote]:
        """The overrides that changed a decision."""
        return [
            each.override
            for each in (*self.outcomes(stage), *self.revisited(stage))
            if each.override and each.override.role == "OVERRIDE" and each.replaced
            if each.replaced.label != each.override.label and self.is_own(each.override)
        ]

    def models_voted(self, stage: Stage) -> bool:
        return any(v.by_model for each in self.outcomes(stage) for _, v in each.counted_votes)

    @cached_property
    def votes(self) -> list[Vote]:
        """All that were cast in the round at the stages covered, oldest first."""
        every = (vote for votes in self.ledger.votes_by_source.values() for vote in votes)
        stages = self.results.stages
        covered = (vote for vote in every if vote.stage in stages and self.is_own(vote))
        return sorted(covered, key=lambda vote: vote.id)

    @property
    def reassessed(self) -> dict[int, Outcome]:
        """The records of earlier rounds whose decision was made in this one, at its last stage."""
        rounds = self.results.rounds
        return {
            record: each
            for stage in (self.results.stages if rounds.is_update else ())
            for record, each in self.ledger.outcomes[stage].items()
            if each.decision and not rounds.is_new(record)
            if any(map(self.is_own, each.decision.votes))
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


def _seat_votes(outcome: Outcome) -> list[Vote]:
    return [vote for vote in (outcome.a, outcome.b) if vote]


def _deciding(outcome: Outcome) -> tuple[Vote, ...]:
    return outcome.decision.votes if outcome.decision else ()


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
    people = sorted({person(name) for by_model, name in cast if not by_model})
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


def or_none(number: int) -> str:
    return f"{number:,}" if number else "none"
