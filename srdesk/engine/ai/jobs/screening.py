"""Title/abstract screening by models: the pilot, the rest, and the recheck."""

from collections.abc import Iterator, Mapping, Sequence
from typing import ClassVar

from srdesk.engine.ai.jobs.seated_model import SeatedModel, conflict_share, votes_wanted
from srdesk.engine.ai.runs.job import Job
from srdesk.engine.errors import UserError
from srdesk.engine.model import PAIR, SEATS, TA, Ledger, Outcome, Role, unread_records
from srdesk.engine.quality import (
    draw_pilot,
    models_alone,
    not_rechecked,
    override_gate,
    read_pilot,
    read_recheck,
    require_open_gate,
    start_recheck,
)
from srdesk.engine.screening import changed_texts, is_outdated, read_status
from srdesk.engine.store import Review, read_records


class _PilotModel(SeatedModel):
    def disputed(self, ledger: Ledger, record: int) -> Outcome:
        return models_alone(ledger.votes(record, TA), ledger.policies[TA])


class _Screening(Job):
    STAGE = TA
    ALIKE = ("pilot", "screen", "qc", "qc-all")
    ROLES: ClassVar[tuple[Role, ...]] = SEATS
    MODEL: ClassVar[type[SeatedModel]] = SeatedModel

    def reviewers(self, review: Review, ledger: Ledger) -> Mapping[str, SeatedModel]:
        protocol = ledger.confirmed_protocol(TA)
        return {r: self.MODEL(protocol, r) for r in self.ROLES if protocol.model_sits(r)}

    def likely_later(self, review: Review, ledger: Ledger) -> Mapping[str, float]:
        return conflict_share(ledger, ledger.confirmed_protocol(TA))


class PilotJob(_Screening):
    NAME = "pilot"
    IS_COMMAND = True
    MODEL = _PilotModel

    def require_gates(self, review: Review, ledger: Ledger) -> None:
        if not ledger.confirmed_protocol(TA).models_screen:
            raise UserError("Neither reviewer A nor B is a model, so there is no AI to pilot.")

    def prepare(self, review: Review) -> None:
        draw_pilot(review)

    def missing(self, review: Review, ledger: Ledger) -> Mapping[str, Sequence[int]]:
        pilot = read_pilot(review, ledger)
        undecided = ((row.record, row.models) for row in pilot.rows if not row.ai)
        return votes_wanted(pilot.protocol, undecided)


def _to_be_read(ledger: Ledger) -> list[int]:
    unread = unread_records(ledger)
    return [record for record in ledger.catalogue.records if record not in unread]


def _to_read_again(review: Review, ledger: Ledger) -> Iterator[tuple[Role, int]]:
    """The models whose exclusions rest on a text that has since changed."""
    outcomes = ledger.outcomes[TA].items()
    by_seats = [r for r, each in outcomes if each.decision and not (each.advances or each.override)]
    for record in read_records(review, ledger, changed_texts(review, ledger, by_seats)):
        outcome = ledger.outcome(record.id, TA)
        for role in SEATS if outcome.conflict else PAIR:
            vote = outcome.vote(role)
            if vote and vote.by_model and not vote.advances and is_outdated(ledger, record, vote):
                yield role, record.id


class ScreenJob(_Screening):
    NAME = "screen"
    IS_COMMAND = True

    def require_gates(self, review: Review, ledger: Ledger) -> None:
        require_open_gate(review, ledger)

    def go_on_unpiloted(self, review: Review, reason: str) -> None:
        override_gate(review, reason)

    def missing(self, review: Review, ledger: Ledger) -> Mapping[str, Sequence[int]]:
        outcomes = ((record, ledger.outcome(record, TA)) for record in _to_be_read(ledger))
        wanted = votes_wanted(ledger.confirmed_protocol(TA), outcomes)
        for role, record in _to_read_again(review, ledger):
            if role in wanted and record not in wanted[role]:
                wanted[role].append(record)
        return wanted

    def waiting_for_people(self, review: Review, ledger: Ledger) -> int:
        asked = {record for each in self.missing(review, ledger).values() for record in each}
        status = read_status(review, ledger, TA)
        later = {each.record for each in status.checks if each.kind in ("qc_flag", "close_call")}
        return len(set(status.having("pending")) - asked - later - {*status.waiting["recheck"]})


class RecheckJob(_Screening):
    NAME = "qc"
    IS_COMMAND = True
    ROLES = ("QC",)

    def require_gates(self, review: Review, ledger: Ledger) -> None:
        if person := ledger.confirmed_protocol(TA).person_in("QC"):
            raise UserError(f"{person} does the recheck, so it is done in the window.")
        require_open_gate(review, ledger)

    def go_on_unpiloted(self, review: Review, reason: str) -> None:
        override_gate(review, reason)

    def prepare(self, review: Review) -> None:
        start_recheck(review)

    def missing(self, review: Review, ledger: Ledger) -> Mapping[str, Sequence[int]]:
        return {"QC": read_recheck(review, ledger).awaiting}

    def waiting_for_people(self, review: Review, ledger: Ledger) -> int:
        return sum(outcome.qc_flagged for outcome in ledger.outcomes[TA].values())


class RecheckAllJob(RecheckJob):
    """Offered when the sample is alarming. It holds up nothing, so it can be left half done."""

    NAME = "qc-all"

    def missing(self, review: Review, ledger: Ledger) -> Mapping[str, Sequence[int]]:
        return {"QC": sorted({*read_recheck(review, ledger).awaiting, *not_rechecked(ledger)})}
