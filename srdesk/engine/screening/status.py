"""A stage's status: each record's one fate, and the source of every count that is shown."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import filterfalse
from typing import Literal, get_args

from srdesk.engine.fulltext import is_retrieved, not_retrieved, ongoing_reports, studies_of
from srdesk.engine.model import (
    PAIR,
    PENDING,
    Ledger,
    Outcome,
    Protocol,
    Stage,
    counted,
    unread_records,
)
from srdesk.engine.quality import (
    Agreement,
    CloseCall,
    Recheck,
    between_reviewers,
    is_verified,
    read_recheck,
    reading_is_required,
)
from srdesk.engine.screening.blinding import read_blinds
from srdesk.engine.screening.calibration import calibrating
from srdesk.engine.screening.checks import Check, read_checks
from srdesk.engine.store import Review

Fate = Literal["include", "unclear", "exclude", "pending", "unread", "sought", "not retrieved"]
JUDGED: tuple[Fate, ...] = ("include", "unclear", "exclude", "pending")
ADVANCED: tuple[Fate, ...] = ("include", "unclear")

# What a pending record waits for.
Wait = Literal["votes", "adjudication", "recheck", "check", "readable pdf"]


@dataclass(frozen=True)
class Tally:
    """Some records at one stage, each under exactly one fate, in order of ID."""

    by_fate: Mapping[Fate, Sequence[int]]
    by_code: Mapping[str, Sequence[int]]  # the exclusions, in protocol order
    by_people: Sequence[int]
    by_automation: Sequence[int]

    def having(self, *fates: Fate) -> list[int]:
        return sorted(record for fate in fates for record in self.by_fate.get(fate, ()))

    def count(self, *fates: Fate) -> int:
        return sum(len(self.by_fate.get(fate, ())) for fate in fates)

    def among(self, records: Iterable[int]) -> "Tally":
        wanted = set(records).__contains__
        return Tally(
            {fate: [*filter(wanted, own)] for fate, own in self.by_fate.items()},
            {code: [*filter(wanted, own)] for code, own in self.by_code.items()},
            [*filter(wanted, self.by_people)],
            [*filter(wanted, self.by_automation)],
        )


@dataclass(frozen=True)
class Status:
    ledger: Ledger
    stage: Stage
    earlier: "Status | None"
    fates: Mapping[int, Fate]  # of the stage's candidates, in order of ID
    tally: Tally
    waiting: Mapping[Wait, Sequence[int]]  # the pending records
    checks: Sequence[Check]
    recheck: Recheck
    agreement: Agreement
    conflicts: Sequence[int]  # settled or not
    unverified: Sequence[int]  # decided by models, with no person's word beside theirs
    verified: bool  # people have checked all that the method asks them to
    reading_order: Sequence[int] = ()  # of the reports: likeliest first, as far as blinding allows
    unlabelled: int = 0  # pilot records whose blinding may hide a close call that must be read

    @property
    def protocol(self) -> Protocol | None:
        return self.ledger.protocol(self.stage)

    @property
    def up_to(self) -> tuple["Status", ...]:
        return (*self.earlier.up_to, self) if self.earlier else (self,)

    def having(self, *fates: Fate) -> list[int]:
        return self.tally.having(*fates)

    def count(self, *fates: Fate) -> int:
        return self.tally.count(*fates)

    def likeliest_first(self, *fates: Fate) -> list[int]:
        """The reports with one of these fates, or else all of them."""
        return [each for each in self.reading_order if not fates or self.fates[each] in fates]

    @property
    def pending(self) -> int:
        return self.count("pending", "sought")

    @cached_property
    def votes_missing(self) -> int:
        """How many more screening votes the pending records need."""
        wanted = 1 if self.protocol and self.protocol.single_screening else 2
        waiting = (self.ledger.outcome(each, self.stage) for each in self.waiting["votes"])
        return sum(max(1, wanted - bool(each.a) - bool(each.b)) for each in waiting)

    @property
    def excluded_by_code(self) -> dict[str, int]:
        return {code: len(records) for code, records in self.tally.by_code.items()}

    @cached_property
    def held_back(self) -> list[int]:
        """Those that keep their decision, but count as pending."""
        outcomes = self.ledger.outcomes[self.stage]
        pending = self.tally.by_fate["pending"]
        return [each for each in pending if each in outcomes and outcomes[each].decision]

    @cached_property
    def _waits(self) -> dict[int, Wait]:
        return {record: wait for wait, records in self.waiting.items() for record in records}

    def waits_for(self, record: int) -> Wait | None:
        return self._waits.get(record)

    @cached_property
    def to_check(self) -> dict[int, Check]:
        """By record, its weightiest item."""
        first: dict[int, Check] = {}
        for check in self.checks:
            first.setdefault(check.record, check)
        return first

    @cached_property
    def close_calls(self) -> list[CloseCall]:
        """Those that are open, likeliest first."""
        return [each.close_call for each in self.checks if each.close_call]

    @property
    def begun(self) -> bool:
        return self.protocol is not None or self.count("sought") < len(self.fates)

    @cached_property
    def studies(self) -> tuple[tuple[int, ...], ...]:
        """The included reports, grouped, without the ongoing studies."""
        ongoing = set(self.ongoing)
        every = studies_of(self.ledger, self.having("include"))
        return tuple(study for study in every if study not in ongoing)

    @cached_property
    def ongoing(self) -> tuple[tuple[int, ...], ...]:
        """The eligible studies that have no results yet."""
        marked = ongoing_reports(self.ledger)
        every = studies_of(self.ledger, self.having("include")) if marked else ()
        return tuple(filter(marked.issuperset, every))

    @cached_property
    def missing(self) -> list[str]:
        """What keeps the counts provisional."""
        found, earlier, unit = [], self.earlier, self.stage.unit
        if earlier and not earlier.complete:
            found.append(f"{earlier.stage.noun} screening is not complete")
        if not (earlier or self.fates):
            return ["no records are imported"]
        if self.protocol is None:
            found.append(f"the {self.stage.protocol_name} is not confirmed")
            if not earlier:
                return found
        left = {wait: len(records) for wait, records in self.waiting.items()}
        required = sum(each.required for each in self.close_calls)
        on_paper = sum(not self.ledger.pdfs(each) for each in self.waiting["readable pdf"])
        unreadable = left["readable pdf"] - on_paper
        tasks = (
            (self.count("sought"), unit, "to find"),
            (left["votes"], unit, f"to {self.stage.verb}"),
            (on_paper, unit, "without a PDF for the AI to read"),
            (unreadable, unit, "unreadable, for a person to replace or decide"),
            (left["adjudication"], "conflict", "to settle"),
            (left["recheck"], "exclusion", "to recheck"),
            (left["check"] - required, unit, "to check"),
            (required, "close call", "to read"),
            (self.unlabelled, "pilot record", "to label"),
        )
        return found + [f"{counted(number, noun)} {task}" for number, noun, task in tasks if number]

    @property
    def complete(self) -> bool:
        return not self.missing

    @cached_property
    def alarmed(self) -> bool:
        """The recheck advanced many, and there are exclusions that it has not read."""
        if not self.recheck.many_advanced:
            return False
        outcomes = (self.ledger.outcome(each, self.stage) for each in self.tally.by_fate["exclude"])
        return any(not (each.qc or each.verification or each.override) for each in outcomes)

    @cached_property
    def unchecked(self) -> list[str]:
        """What is open although it blocks nothing."""
        noun, found = self.stage.noun, []
        if items := sum(not (each.blocks or each.close_call) for each in self.checks):
            found.append(f"{counted(items, f'{noun} item')} to check")
        if advised := sum(not each.required for each in self.close_calls):
            found.append(f"{counted(advised, 'close call')} to read")
        if self.alarmed:
            found.append("the recheck advanced so many that other exclusions may be wrong too")
        if not self.verified:
            decisions = counted(len(self.unverified), f"{noun} decision")
            sampled = f"people have not verified the AI's {noun} screening"
            found.append(
                sampled if self.stage.samples_exclusions else f"{decisions} of the AI to confirm"
            )
        return found

    @property
    def checked(self) -> bool:
        return self.complete and not self.unchecked


def read_status(review: Review, ledger: Ledger, stage: Stage) -> Status:
    earlier = read_status(review, ledger, stage.earlier) if stage.earlier else None
    candidates = earlier.having(*earlier.stage.kept) if earlier else stage.candidates(ledger)
    recheck = read_recheck(review, ledger) if stage.samples_exclusions else Recheck()
    checks = read_checks(review, ledger, stage, candidates if earlier else None)
    waits: dict[int, Wait] = dict.fromkeys(recheck.awaiting, "recheck")
    waits.update((record, "votes") for record in calibrating(ledger, stage))
    waits.update((each.record, "check") for each in checks if each.blocks)
    unjudged = _unjudged(ledger, stage, candidates)

    protocol, outcomes = ledger.protocol(stage), ledger.outcomes[stage]
    in_pairs = not (protocol and protocol.single_screening)
    fates: dict[int, Fate] = dict.fromkeys(candidates, "pending")
    by_fate: dict[Fate, list[int]] = {fate: [] for fate in get_args(Fate)}
    waiting: dict[Wait, list[int]] = {wait: [] for wait in get_args(Wait)}
    by_code: dict[str, list[int]] = {code.code: [] for code in protocol.codes} if protocol else {}
    by_people: list[int] = []
    by_automation: list[int] = []
    conflicts, unverified = [], []
    # Most of a large review at its start, and this runs after every vote.
    untouched = (
        set[int]() if stage.reads_reports else set(candidates).difference(outcomes, waits, unjudged)
    )
    for record in filterfalse(untouched.__contains__, candidates):
        outcome = outcomes.get(record, PENDING)
        decision = outcome.decision
        if outcome.conflict:
            conflicts.append(record)
        # What one person decided alone stands, but waits for a second reviewer who has joined.
        if decision and record not in waits and (outcome.b or outcome.override or not in_pairs):
            lead = decision.votes[0]
            fate: Fate = lead.label
            automatic = not outcome.read_by_person or outcome.by_automation
            if fate == "exclude":
                by_code.setdefault(lead.code, []).append(record)
                (by_automation if automatic else by_people).append(record)
            if automatic and (not outcome.read_by_person or stage.reads_reports):
                unverified.append(record)
        elif (fate := unjudged.get(record, "pending")) == "pending":
            waiting[waits.get(record) or _wait(ledger, stage, record, outcome)].append(record)
        fates[record] = fate
        by_fate[fate].append(record)
    for records in (by_fate["pending"], waiting["votes"]):
        records += untouched
        records.sort()

    paired = (outcomes.get(each, PENDING) for each in candidates) if earlier else outcomes.values()
    sampled = stage.samples_exclusions and unverified and is_verified(review, ledger)
    return Status(
        ledger=ledger,
        stage=stage,
        earlier=earlier,
        fates=fates,
        tally=Tally(by_fate, by_code, by_people, by_automation),
        waiting=waiting,
        checks=checks,
        recheck=recheck,
        agreement=between_reviewers(paired),
        conflicts=conflicts,
        unverified=unverified,
        verified=bool(sampled or not unverified),
        reading_order=(
            read_blinds(review, ledger, earlier.stage).likeliest_first(fates) if earlier else ()
        ),
        unlabelled=_unlabelled(review, ledger, stage),
    )


def _unlabelled(review: Review, ledger: Ledger, stage: Stage) -> int:
    """All of them are counted, since a count of the close calls alone would tell."""
    if not (stage.samples_exclusions and ledger.protocol(stage) and reading_is_required(ledger)):
        return 0
    blinds = read_blinds(review, ledger, stage)
    return sum(map(blinds.hides, blinds.pilot))


def _unjudged(ledger: Ledger, stage: Stage, candidates: Sequence[int]) -> dict[int, Fate]:
    """The records that have not come before a reviewer, for want of a PDF or by an early stop."""
    if not stage.reads_reports:
        return dict.fromkeys(unread_records(ledger), "unread")
    given_up = not_retrieved(ledger)
    lacking = (record for record in candidates if not is_retrieved(ledger, record))
    return {record: "not retrieved" if record in given_up else "sought" for record in lacking}


def _wait(ledger: Ledger, stage: Stage, record: int, outcome: Outcome) -> Wait:
    if outcome.conflict:
        return "adjudication"
    files = ledger.pdfs(record) if stage.reads_reports else ()
    unreadable = bool(files and ledger.attachments.stored[files[0].sha256].trouble)
    if stage.reads_reports and not files and (protocol := ledger.protocol(stage)):
        # A person can read it on paper, but a model cannot.
        unreadable = any(protocol.model_sits(seat) and not outcome.vote(seat) for seat in PAIR)
    return "readable pdf" if unreadable else "votes"


def latest_begun(status: Status) -> Status:
    """Of a stage and those before it, the last at which anything has been done."""
    return latest_begun(status.earlier) if status.earlier and not status.begun else status


def surplus_reports(status: Status) -> list[int]:
    """Records with a PDF, a vote or a statement, that have not advanced or no longer do."""
    ledger = status.ledger
    touched = {
        *filter(ledger.pdfs, ledger.catalogue.records_of(ledger.attachments.history)),
        *(record for record, each in ledger.outcomes[status.stage].items() if each.counted_votes),
        *not_retrieved(ledger),
    }
    return sorted(touched.difference(status.fates))
