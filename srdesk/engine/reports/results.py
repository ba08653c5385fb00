"""One reading of a review. Every deliverable is written from it, so their numbers agree."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property

from srdesk.engine.errors import UserError
from srdesk.engine.fulltext import Study, read_studies
from srdesk.engine.model import (
    FT,
    NO_REASON,
    PENDING,
    STAGES,
    TA,
    Decision,
    DemoNotice,
    Ledger,
    Outcome,
    Protocol,
    Record,
    Rounds,
    Stage,
    counted,
    read_rounds,
)
from srdesk.engine.progress import Progress
from srdesk.engine.quality import Agreement
from srdesk.engine.reports.flow import Flow, read_flow
from srdesk.engine.reports.searches import SearchRun, read_searches
from srdesk.engine.reports.update_counts import Update, read_update
from srdesk.engine.screening import (
    Blinds,
    Fate,
    Status,
    Tally,
    Wait,
    latest_begun,
    read_blinds,
    read_status,
)
from srdesk.engine.store import Review, read_records

_RECORDS_BETWEEN_CHECKPOINTS = 200

_WAITS: dict[Wait, str] = {
    "votes": "screening",
    "adjudication": "the adjudicator",
    "recheck": "the recheck",
    "readable pdf": "a readable PDF, or a person's decision",
}


@dataclass(frozen=True)
class Results:
    status: Status
    title: str
    made_at: datetime
    rounds: Rounds
    flow: Flow  # of the current round
    totals: Flow  # of all rounds
    blinds: Mapping[Stage, Blinds]

    @property
    def ledger(self) -> Ledger:
        return self.status.ledger

    @property
    def stage(self) -> Stage:
        return self.status.stage

    @property
    def stages(self) -> tuple[Stage, ...]:
        """Those that the figure, the methods text and the supplement cover."""
        return self.stage.up_to

    @cached_property
    def statuses(self) -> dict[Stage, Status]:
        return {each.stage: each for each in self.status.up_to}

    @property
    def screening(self) -> Status:
        return self.statuses[TA]

    @property
    def full_text(self) -> Status | None:
        return self.statuses.get(FT)

    @cached_property
    def missing(self) -> Sequence[str]:
        """What keeps the numbers provisional."""
        hidden = len(self.unlabelled_pilot)
        unlabelled = [f"{counted(hidden, 'pilot record')} to label"] * bool(hidden)
        unsearched = self.rounds.is_update and not self.round_searches
        return [*["the update has no search yet"] * unsearched, *self.status.missing, *unlabelled]

    @cached_property
    def searches(self) -> list[SearchRun]:
        return read_searches(self.rounds)

    @property
    def round_searches(self) -> list[SearchRun]:
        return [each for each in self.searches if each.round == self.rounds.current.number]

    @cached_property
    def update(self) -> Update | None:
        """For an update, once the figure reaches full text."""
        if self.rounds.is_update and self.full_text:
            return read_update(self.ledger, self.rounds, self.full_text)
        return None

    @cached_property
    def unchecked(self) -> list[str]:
        """What is open at any of the stages, although the numbers are final."""
        return [line for each in self.status.up_to for line in each.unchecked]

    @property
    def open_checks(self) -> list[str]:
        """What a person should hear of before exporting. Unfinished screening is plain enough."""
        if not self.missing:
            return self.unchecked
        items = sum(len(each.checks) for each in self.status.up_to)
        return [f"{counted(items, 'item')} to check"] * bool(items)

    @cached_property
    def stage_fates(self) -> dict[Stage, Mapping[int, Fate]]:
        """By record, as files may show them: one whose votes are withheld is pending.

        It is at no later stage either, since being there would tell that it had advanced.
        """
        shown: dict[Stage, Mapping[int, Fate]] = {}
        for stage, each in self.statuses.items():
            fates: dict[int, Fate] = {
                **each.fates,
                **dict.fromkeys(self.withheld[stage] & each.fates.keys(), "pending"),
            }
            for record in self.withheld[stage.earlier] if stage.earlier else ():
                fates.pop(record, None)
            shown[stage] = fates
        return shown

    @property
    def fates(self) -> Mapping[int, Fate]:
        return self.stage_fates[self.stage]

    @property
    def studies(self) -> int | None:
        return len(self.full_text.studies) if self.full_text else None

    @cached_property
    def ongoing(self) -> frozenset[int]:
        """The eligible reports that are set aside, in every round."""
        return frozenset(self.totals.whole.ongoing)

    @property
    def agreement(self) -> Agreement:
        return self.status.agreement

    def also_by_ai(self, stage: Stage, tally: Tally) -> list[int]:
        """Of the exclusions that count as by people, those that a model's vote decided too."""
        return [record for record in tally.by_people if record in self._with_ai[stage]]

    @cached_property
    def _with_ai(self) -> dict[Stage, set[int]]:
        return {
            stage: {
                record
                for record in status.tally.by_people
                if (seats := self.ledger.outcome(record, stage).screened) and not seats.advances
                if any(vote.by_model for vote in seats.votes)
            }
            for stage, status in self.statuses.items()
        }

    @cached_property
    def withheld(self) -> dict[Stage, frozenset[int]]:
        """The records whose votes no file shows, since a person still owes their own."""
        return {
            stage: frozenset(
                record
                for record in {*self.statuses[stage].having("pending"), *blinds.pilot}
                if blinds.hides(record) and self.ledger.outcome(record, stage).counted_votes
            )
            for stage, blinds in self.blinds.items()
        }

    @cached_property
    def unlabelled_pilot(self) -> frozenset[int]:
        """Decided by the AI, and still to be labelled by someone who must not know how."""
        hidden = self.withheld[TA] & self.blinds[TA].pilot
        return frozenset(record for record in hidden if self.ledger.outcome(record, TA).decision)

    @property
    def prefix(self) -> str:
        return self.stage.prefix

    @property
    def protocol(self) -> Protocol | None:
        return self.ledger.protocol(self.stage)

    @property
    def tally(self) -> Tally:
        return self.status.tally

    @property
    def provisional_notice(self) -> str:
        return f"PROVISIONAL: {'; '.join(self.missing)}." if self.missing else ""

    @property
    def demo(self) -> DemoNotice | None:
        return self.ledger.log.latest(DemoNotice)

    @property
    def notice(self) -> str:
        """What a reader must know before any number."""
        return f"{self.demo.brief if self.demo else ''} {self.provisional_notice}".strip()

    def outcome(self, record: int) -> Outcome:
        hidden = record in self.withheld[self.stage]
        return PENDING if hidden else self.ledger.outcome(record, self.stage)

    def decision(self, record: int) -> Decision | None:
        """An exclusion that is held back is pending, but keeps its decision."""
        return self.outcome(record).decision

    def likelihood(self, record: int) -> int | None:
        """As given on its title and abstract, and hidden wherever votes are."""
        return None if record in self.withheld[self.stage] else self.blinds[TA].likelihood(record)

    def reason(self, code: str, stage: Stage | None = None) -> str:
        """An exclusion code in the protocol's words, also one that an amendment removed."""
        history = reversed(self.ledger.protocol_history(stage or self.stage))
        unlisted = "No reason given" if code == NO_REASON else code
        return next((c.label for p in history for c in p.codes if c.code == code), unlisted)

    def waiting_for(self, record: int) -> str:
        if self.fates[record] != "pending":
            return "its PDF" if self.fates[record] == "sought" else ""
        if record in self.withheld[self.stage]:
            return "a person's own vote"
        wait, outcome = self.status.waits_for(record), self.outcome(record)
        if wait == "check":
            return f"a person. {self.status.to_check[record].why}"
        if (
            wait == "votes"
            and (outcome.a or outcome.b)
            and not (self.protocol and self.protocol.team)
        ):
            return "reviewer B" if outcome.a else "reviewer A"
        return _WAITS[wait or "votes"]


def read_results(review: Review, ledger: Ledger, stage: Stage | None) -> Results:
    """With no stage, for the latest that has been begun."""
    status = read_status(review, ledger, stage or STAGES[-1])
    return results_of(review, status if stage else latest_begun(status))


def results_of(review: Review, status: Status) -> Results:
    protocol, rounds = status.ledger.protocol(TA), read_rounds(status.ledger)
    totals = read_flow(review, status)
    return Results(
        status=status,
        title=(protocol and protocol.config.review_title) or review.path.stem,
        made_at=datetime.now().astimezone().replace(microsecond=0),
        rounds=rounds,
        flow=read_flow(review, status, rounds) if rounds.is_update else totals,
        totals=totals,
        blinds={each: read_blinds(review, status.ledger, each) for each in status.stage.up_to},
    )


@contextmanager
def in_round(review: Review, number: int | None) -> Iterator[Review]:
    """The review as it was when this round was closed. The current round is the review itself."""
    rounds = read_rounds(review.ledger())
    chosen = rounds.current if number is None else rounds.numbered(number)
    if chosen.elsewhere:
        raise UserError(f"Round {number} was screened elsewhere, so it has no files here.")
    if chosen.closed is None:
        yield review
    else:
        with review.as_of(chosen.closed) as earlier:
            yield earlier


@dataclass(frozen=True)
class Exporting:
    """What a writer needs to go through the records' text, and to be stopped on the way."""

    review: Review
    results: Results
    progress: Progress

    @cached_property
    def studies(self) -> list[Study]:
        """Included and ongoing, by name."""
        full_text = self.results.full_text
        included = full_text.having("include") if full_text else ()
        return read_studies(self.review, self.results.ledger, included)

    @cached_property
    def study_of(self) -> dict[int, Study]:
        return {record: study for study in self.studies for record in study.reports}

    def records(self, step: str, ids: Sequence[int]) -> Iterator[Record]:
        records = read_records(self.review, self.results.ledger, ids)
        return self.progress.over(step, records, len(ids), _RECORDS_BETWEEN_CHECKPOINTS)
