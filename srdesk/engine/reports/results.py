"""One reading of a review. Every deliverable is written from it, so their numbers agree."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime

from srdesk.engine.model.ledger import Ledger
from srdesk.engine.model.progress import Progress
from srdesk.engine.model.protocol import Protocol
from srdesk.engine.model.record import Record
from srdesk.engine.model.settling import Outcome
from srdesk.engine.model.vote import Decision, Stage
from srdesk.engine.quality.standing import Standing, read_standing
from srdesk.engine.reports.flow import Fate, Flow, Tally, read_flow
from srdesk.engine.store.review import Review
from srdesk.engine.store.sources import read_records

STAGE_NAMES: dict[Stage, str] = {"ta": "title/abstract", "ft": "full-text"}
_RECORDS_BETWEEN_CHECKPOINTS = 200


@dataclass(frozen=True)
class Results:
    ledger: Ledger
    stage: Stage
    title: str
    made_at: datetime
    standing: Standing
    fates: Mapping[int, Fate]  # of this stage's records, by ID
    flow: Flow
    missing: Sequence[str]  # what keeps the numbers provisional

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
        return self.ledger.outcome(record, self.stage)

    def decision(self, record: int) -> Decision | None:
        """An exclusion that is held back is pending, but keeps its decision."""
        return self.outcome(record).decision

    def reason(self, code: str, stage: Stage | None = None) -> str:
        """An exclusion code in the protocol's words, also one that an amendment removed."""
        history = reversed(self.ledger.protocol_history(stage or self.stage))
        return next((each.label for p in history for each in p.codes if each.code == code), code)

    def waiting_for(self, record: int) -> str:
        if self.fates[record] != "pending":
            return ""
        outcome = self.outcome(record)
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


def read_results(review: Review, ledger: Ledger, stage: Stage = "ta") -> Results:
    standing = read_standing(review, ledger)
    fates = {stage: _screening_fates(standing)}
    protocol = ledger.protocol()
    return Results(
        ledger=ledger,
        stage=stage,
        title=(protocol and protocol.config.review_title) or review.path.stem,
        made_at=datetime.now().astimezone().replace(microsecond=0),
        standing=standing,
        fates=fates[stage],
        flow=read_flow(review, ledger, fates),
        missing=standing.missing,
    )


def _screening_fates(standing: Standing) -> dict[int, Fate]:
    ledger, held_back = standing.ledger, standing.held_back
    fates: dict[int, Fate] = {}
    for record in ledger.catalogue.records:
        decision = ledger.outcome(record).decision
        fates[record] = decision.label if decision and record not in held_back else "pending"
    return fates


@dataclass(frozen=True)
class Exporting:
    """What a writer needs to go through the records' text, and to be stopped on the way."""

    review: Review
    results: Results
    progress: Progress

    def records(self, step: str, ids: Sequence[int]) -> Iterator[Record]:
        for done, record in enumerate(read_records(self.review, self.results.ledger, ids)):
            if done % _RECORDS_BETWEEN_CHECKPOINTS == 0:
                self.progress.checkpoint(step, done, len(ids))
            yield record
