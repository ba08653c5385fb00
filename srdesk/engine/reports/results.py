"""One reading of a review. Every deliverable is written from it, so their numbers agree."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import cast

from srdesk.engine.model import FT, PENDING, TA, Decision, Ledger, Outcome, Protocol, Record, Stage
from srdesk.engine.progress import Progress
from srdesk.engine.quality import Agreement
from srdesk.engine.reports.flow import Fate, Flow, Tally, read_flow
from srdesk.engine.screening import (
    Blinds,
    FullText,
    Standing,
    read_blinds,
    read_full_text,
    read_standing,
)
from srdesk.engine.store import Review, read_records

_RECORDS_BETWEEN_CHECKPOINTS = 200


@dataclass(frozen=True)
class Results:
    ledger: Ledger
    stage: Stage
    title: str
    made_at: datetime
    standing: Standing
    stage_fates: Mapping[Stage, Mapping[int, Fate]]  # up to this stage, by record ID
    flow: Flow
    full_text: FullText | None  # only at that stage
    blinds: Mapping[Stage, Blinds]

    @cached_property
    def missing(self) -> Sequence[str]:
        """What keeps the numbers provisional."""
        return (self.full_text or self.standing).missing

    @property
    def stages(self) -> tuple[Stage, ...]:
        """Those that the figure, the methods text and the supplement cover."""
        return tuple(self.stage_fates)

    @property
    def fates(self) -> Mapping[int, Fate]:
        return self.stage_fates[self.stage]

    @property
    def studies(self) -> int | None:
        return len(self.full_text.studies) if self.full_text else None

    @property
    def agreement(self) -> Agreement:
        return (self.full_text or self.standing).agreement

    @cached_property
    def withheld(self) -> dict[Stage, frozenset[int]]:
        """Undecided records whose votes no file shows, since a person still owes their own."""
        return {
            stage: frozenset(
                record
                for record, each in self.ledger.outcomes[stage].items()
                if not each.decision and each.counted_votes and blinds.hides(record)
            )
            for stage, blinds in self.blinds.items()
        }

    @property
    def unlabelled_pilot(self) -> frozenset[int]:
        """Decided by the AI, and still to be labelled by someone who must not know how."""
        blinds = self.blinds[TA]
        hidden = filter(blinds.hides, blinds.pilot)
        return frozenset(record for record in hidden if self.ledger.outcome(record, TA).decision)

    @property
    def prefix(self) -> str:
        return self.stage.upper()

    @property
    def protocol(self) -> Protocol | None:
        return self.ledger.protocol(self.stage)

    @property
    def tally(self) -> Tally:
        return self.flow.whole.full_text or self.flow.whole.screening

    @property
    def provisional_notice(self) -> str:
        return f"PROVISIONAL: {'; '.join(self.missing)}." if self.missing else ""

    def outcome(self, record: int) -> Outcome:
        hidden = record in self.withheld[self.stage]
        return PENDING if hidden else self.ledger.outcome(record, self.stage)

    def decision(self, record: int) -> Decision | None:
        """An exclusion that is held back is pending, but keeps its decision."""
        return self.outcome(record).decision

    def reason(self, code: str, stage: Stage | None = None) -> str:
        """An exclusion code in the protocol's words, also one that an amendment removed."""
        history = reversed(self.ledger.protocol_history(stage or self.stage))
        return next((each.label for p in history for each in p.codes if each.code == code), code)

    def waiting_for(self, record: int) -> str:
        if self.fates[record] != "pending":
            return "its PDF" if self.fates[record] == "sought" else ""
        if self.full_text:
            return f"a decision ({self.full_text.waiting_for(record)})"
        outcome = self.ledger.outcome(record, TA)
        if outcome.merge_clash:
            return "a person, because the merged records were decided differently"
        if outcome.qc_flagged:
            return "a person, because the QC reviewer would advance it"
        if outcome.decision:
            return "the QC recheck"
        if outcome.conflict:
            return "the adjudicator"
        if outcome.a or outcome.b:
            return "reviewer B" if outcome.a else "reviewer A"
        return "screening"


def read_results(review: Review, ledger: Ledger, stage: Stage) -> Results:
    standing = read_standing(review, ledger)
    fates: dict[Stage, Mapping[int, Fate]] = {TA: _screening_fates(standing)}
    full_text = read_full_text(review, ledger) if stage is FT else None
    if full_text:
        fates[FT] = cast("Mapping[int, Fate]", full_text.fates)
    protocol = ledger.protocol(TA)
    return Results(
        ledger=ledger,
        stage=stage,
        title=(protocol and protocol.config.review_title) or review.path.stem,
        made_at=datetime.now().astimezone().replace(microsecond=0),
        standing=standing,
        stage_fates=fates,
        flow=read_flow(review, ledger, fates),
        full_text=full_text,
        blinds={each: read_blinds(review, ledger, each) for each in fates},
    )


def latest_stage(review: Review, ledger: Ledger) -> Stage:
    return FT if read_full_text(review, ledger).begun else TA


def _screening_fates(standing: Standing) -> dict[int, Fate]:
    ledger, held_back = standing.ledger, standing.held_back
    fates: dict[int, Fate] = {}
    for record in ledger.catalogue.records:
        decision = ledger.outcome(record, TA).decision
        fates[record] = decision.label if decision and record not in held_back else "pending"
    fates.update(dict.fromkeys(standing.unread, "unread"))
    return fates


@dataclass(frozen=True)
class Exporting:
    """What a writer needs to go through the records' text, and to be stopped on the way."""

    review: Review
    results: Results
    progress: Progress

    def records(self, step: str, ids: Sequence[int]) -> Iterator[Record]:
        records = read_records(self.review, self.results.ledger, ids)
        return self.progress.over(step, records, len(ids), _RECORDS_BETWEEN_CHECKPOINTS)
