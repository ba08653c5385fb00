"""The protocol's made-up boundary cases, put before reviewers A and B. They make no votes."""

from collections.abc import Iterator, Mapping, Sequence

from srdesk.engine.ai.jobs.seated_model import Judged, SeatedModel
from srdesk.engine.ai.prompts import citation_text
from srdesk.engine.ai.runs.job import Job
from srdesk.engine.errors import UserError
from srdesk.engine.model import (
    PAIR,
    TA,
    BoundaryCase,
    Call,
    Citation,
    Fact,
    Item,
    Ledger,
    Role,
    Verdict,
)
from srdesk.engine.store import Review


class BoundaryJudged(Fact):
    KIND = "boundary_judged"

    revision: int
    role: Role
    model: str
    verdicts: dict[str, Verdict]  # by the text that was shown


def _shown(case: BoundaryCase) -> str:
    return citation_text(Citation(case.title, case.abstract))


class _CaseReader(SeatedModel):
    def items(self, review: Review, ledger: Ledger, records: Sequence[int]) -> Iterator[Item]:
        cases = self.protocol.config.boundary_cases
        return (Item(at, _shown(case)) for at, case in enumerate(cases, 1) if at in records)

    def keep(
        self, review: Review, found: Sequence[tuple[Item, Judged]], model: str, call: Call
    ) -> None:
        verdicts = {item.text: each.verdict for item, each in found}
        review.append(
            BoundaryJudged(revision=call.revision, role=self.role, model=model, verdicts=verdicts)
        )


def boundary_verdicts(ledger: Ledger) -> list[tuple[BoundaryCase, dict[Role, Verdict]]]:
    protocol = ledger.confirmed_protocol(TA)
    judged = [f for f in ledger.log.facts(BoundaryJudged) if f.revision == protocol.revision]
    return [
        (case, {f.role: f.verdicts[text] for f in reversed(judged) if text in f.verdicts})
        for case in protocol.config.boundary_cases
        for text in [_shown(case)]
    ]


class BoundaryJob(Job):
    NAME = "boundary"
    STAGE = TA
    PURPOSE = "trying the protocol on made-up records"

    def require_gates(self, review: Review, ledger: Ledger) -> None:
        protocol = ledger.confirmed_protocol(TA)
        if not protocol.config.boundary_cases:
            raise UserError("The confirmed protocol has no boundary cases. Add some and confirm.")
        if not protocol.models_screen:
            raise UserError("Neither reviewer A nor B is a model, so there is none to try.")

    def reviewers(self, review: Review, ledger: Ledger) -> Mapping[str, SeatedModel]:
        protocol = ledger.confirmed_protocol(TA)
        return {role: _CaseReader(protocol, role) for role in PAIR if protocol.model_sits(role)}

    def missing(self, review: Review, ledger: Ledger) -> Mapping[str, Sequence[int]]:
        judged = boundary_verdicts(ledger)
        return {
            role: [at for at, (_, verdicts) in enumerate(judged, 1) if role not in verdicts]
            for role in filter(ledger.confirmed_protocol(TA).model_sits, PAIR)
        }
