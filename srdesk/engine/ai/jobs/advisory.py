"""Quick triage, a third opinion on conflicts, and an audit of exclusions. None decides anything."""

from abc import abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, ClassVar

from srdesk.engine.ai.answers import text_in
from srdesk.engine.ai.jobs.seated_model import SeatedModel
from srdesk.engine.ai.prompts import (
    TEXT,
    citation_text,
    decisions_schema,
    fixed_part,
)
from srdesk.engine.ai.runs.job import Job, Output, Reviewer
from srdesk.engine.ai.runs.run_entries import RunApproved
from srdesk.engine.errors import ReasonNeeded, UserError
from srdesk.engine.files import write_csv
from srdesk.engine.folders import resource
from srdesk.engine.model import (
    MODE_NAMES,
    TA,
    Advice,
    AdviceAllowed,
    AdviceGiven,
    Call,
    Citation,
    Item,
    Ledger,
    Mode,
    Protocol,
    Role,
    Verdict,
    Vote,
    current_advice,
    format_id,
)
from srdesk.engine.quality import read_pilot
from srdesk.engine.records.importing import add_pasted, pasted_id
from srdesk.engine.screening import cast_each, likely_intents
from srdesk.engine.store import Review, read_records

MOST_TRIAGED = 30
AUDIT_ORDER = ("include", "unclear", "pending", "exclude")
# As the commands print them, which scripts may compare.
_KINDS = {"triage": "single-reviewer triage", "adjudicate": "third opinion", "audit": "audit"}
_AUDIT_COLUMNS = ("id", "qc_decision", "code", "why", "year", "title", "doi", "pmid")


class _Adviser(Reviewer[tuple[Verdict, str]]):
    """It is asked as the model of a seat would be, whoever sits there, but casts no vote."""

    output = SeatedModel.output

    def __init__(self, protocol: Protocol, role: Role, mode: Mode) -> None:
        self._seated = seated = SeatedModel(protocol, role)
        self.mode: Mode = mode
        self.title, self.model, self.seat = MODE_NAMES[mode], seated.model, seated.seat
        self.batching, self.schema = seated.batching, seated.schema
        part = "" if mode == "audit" else _prompt(mode)
        self.system = fixed_part(protocol, role, part)

    def items(self, review: Review, ledger: Ledger, records: Sequence[int]) -> Iterator[Item]:
        return self._seated.items(review, ledger, records)

    def checked(self, review: Review, entry: Mapping[str, Any], item: Item) -> tuple[Verdict, str]:
        return self._seated.checked(review, entry, item).verdict, text_in(entry, "change")

    def keep(
        self,
        review: Review,
        found: Sequence[tuple[Item, tuple[Verdict, str]]],
        model: str,
        call: Call,
    ) -> None:
        advice = tuple(
            Advice(item.record, item.source, model, *verdict[:4], change)
            for item, (verdict, change) in found
        )
        review.append(
            AdviceGiven(mode=self.mode, revision=call.revision, call=call.id, advice=advice)
        )


class _Triager(_Adviser):
    output = Output(per_record=95, most_per_record=260)

    def __init__(self, protocol: Protocol, pasted: Mapping[int, Citation]) -> None:
        super().__init__(protocol, "A", "triage")
        self._pasted, self.schema = pasted, decisions_schema(protocol, change=TEXT)

    def items(self, review: Review, ledger: Ledger, records: Sequence[int]) -> Iterator[Item]:
        yield from super().items(review, ledger, records)
        for record in filter(self._pasted.__contains__, records):
            citation = self._pasted[record]
            yield Item(record, citation_text(citation), 0, bool(citation.abstract))


def _prompt(mode: Mode) -> str:
    return resource("prompts", "advice", f"{mode}.md").read_text("utf-8")


class Unpiloted(ReasonNeeded):
    pass


class AdviceJob(Job):
    NAME: ClassVar[Mode]
    STAGE = TA
    ROLE: ClassVar[Role]

    @abstractmethod
    def scope(self, ledger: Ledger) -> Sequence[int]:
        """The records that it is about, with or without advice so far."""

    def require_gates(self, review: Review, ledger: Ledger) -> None:
        if needs_reason(review, ledger):
            raise Unpiloted(
                "The AI has not passed a pilot on this protocol, so nothing shows how far its "
                "advice can be trusted. Run the pilot, or record a reason for going on without it."
            )

    def go_on_unpiloted(self, review: Review, reason: str) -> None:
        record_reason(review, reason)

    def reviewers(self, review: Review, ledger: Ledger) -> Mapping[str, Reviewer[Any]]:
        return {self.NAME: _Adviser(ledger.confirmed_protocol(TA), self.ROLE, self.NAME)}

    def missing(self, review: Review, ledger: Ledger) -> Mapping[str, Sequence[int]]:
        given = current_advice(ledger, self.NAME)
        return {self.NAME: [record for record in self.scope(ledger) if record not in given]}

    def advice(self, review: Review, ledger: Ledger) -> Mapping[str, object]:
        given = current_advice(ledger, self.NAME)
        listed = [
            {
                "id": format_id(record),
                "d": each.label,
                "code": each.code,
                "why": each.why,
                "quote": each.quote,
                **({"change": each.change} if self.NAME == "triage" else {}),
                "model": each.model,
            }
            for record in self.scope(ledger)
            if (each := given.get(record))
        ]
        kind = f"{_KINDS[self.NAME]}: advice only, no decision was changed"
        return {"kind": kind, "advice": listed}


class TriageJob(AdviceJob):
    NAME = "triage"
    IS_COMMAND = True
    PURPOSE = "single-reviewer triage, as advice only"
    ROLE = "A"

    ids: tuple[int, ...] = ()
    pasted: tuple[Citation, ...] = ()

    @property
    def pasted_by_id(self) -> dict[int, Citation]:
        return {pasted_id(citation): citation for citation in self.pasted}

    def scope(self, ledger: Ledger) -> Sequence[int]:
        return [*ledger.catalogue.resolve_all(self.ids), *self.pasted_by_id]

    def require_gates(self, review: Review, ledger: Ledger) -> None:
        ledger.confirmed_protocol(TA)
        if unknown := [each for each in self.ids if ledger.catalogue.resolve(each) is None]:
            raise UserError(f"This review has no record {format_id(unknown[0])}. Check the IDs.")
        if not 0 < (count := len(self.scope(ledger))) <= MOST_TRIAGED:
            raise UserError(
                f"Quick triage reads 1 to {MOST_TRIAGED} records, not {count:,}. Name or select "
                "that many; for more, use screening."
            )

    def go_on_unpiloted(self, review: Review, reason: str) -> None:
        """Triage needs no pilot."""

    def reviewers(self, review: Review, ledger: Ledger) -> Mapping[str, Reviewer[Any]]:
        return {self.NAME: _Triager(ledger.confirmed_protocol(TA), self.pasted_by_id)}


class AdjudicateJob(AdviceJob):
    NAME = "adjudicate"
    IS_COMMAND = True
    PURPOSE = "advice on conflicts, which decides nothing"
    ROLE = "ADJ"

    def scope(self, ledger: Ledger) -> Sequence[int]:
        return sorted(
            record
            for record, outcome in ledger.outcomes[TA].items()
            if outcome.conflict and not (outcome.adjudicator or outcome.override)
        )


class AuditJob(AdviceJob):
    NAME = "audit"
    IS_COMMAND = True
    PURPOSE = "advice on exclusions, which decides nothing"
    ROLE = "QC"

    ids: tuple[int, ...] = ()  # by default, every exclusion

    def scope(self, ledger: Ledger) -> Sequence[int]:
        among = ledger.catalogue.resolve_all(self.ids) if self.ids else ledger.outcomes[TA]
        return sorted(
            record
            for record in among
            if (decision := ledger.outcome(record, TA).decision) and not decision.advances
        )


def needs_reason(review: Review, ledger: Ledger) -> bool:
    """Whether a third opinion or an audit must wait for a pilot or a recorded reason."""
    revision = ledger.confirmed_protocol(TA).revision
    if any(fact.revision == revision for fact in ledger.log.facts(AdviceAllowed)):
        return False
    pilot = read_pilot(review, ledger)
    return not (pilot.passed or pilot.override)


def record_reason(review: Review, reason: str) -> None:
    """Allow third opinions and audits for this revision. It opens no gate to screening."""
    if not reason.strip():
        raise ReasonNeeded("AI advice without a passed pilot needs a reason on record. Give one.")
    with review.writing():
        ledger = review.ledger()
        if needs_reason(review, ledger):
            revision = ledger.confirmed_protocol(TA).revision
            review.append(AdviceAllowed(revision=revision, reason=reason.strip()))


def accept_advice(
    review: Review, record: int, advice: Advice, pasted: Citation | None = None
) -> list[Vote]:
    """It becomes the person's own decision, whose reason says where it came from."""
    verdict = advice.verdict._replace(why=f"{advice.why} (accepted advice of {advice.model})")
    with review.writing():
        records = [add_pasted(review, pasted) if pasted else record]
        intents = likely_intents(review.ledger(), TA, review.actor, records, verdict)
        return cast_each(review, TA, review.actor, intents, verdict)


def audited(ledger: Ledger) -> list[tuple[int, Advice | None]] | None:
    """In the report's order. None if no audit was approved under the present revision."""
    protocol = ledger.protocol(TA)
    asked = {
        AuditJob.model_validate(fact.job_fields)
        for fact in ledger.log.facts(RunApproved)
        if protocol and (fact.job, fact.revision) == (AuditJob.NAME, protocol.revision)
    }
    if not asked:
        return None
    given = current_advice(ledger, "audit")
    records = {*given, *(record for job in asked for record in job.scope(ledger))}
    rows = [(record, given.get(record)) for record in sorted(records)]
    return sorted(rows, key=lambda row: AUDIT_ORDER.index(row[1].label if row[1] else "pending"))


def write_audit_csv(review: Review, ledger: Ledger, path: Path) -> bool:
    """False, with nothing written, if no audit ran."""
    rows = audited(ledger)
    if rows is None:
        return False

    def lines() -> Iterator[Sequence[object]]:
        records = read_records(review, ledger, [record for record, _ in rows])
        for record, (_, advice) in zip(records, rows, strict=True):
            said = (advice.label, advice.code, advice.why) if advice else ("pending", "", "")
            own = record.citation
            yield format_id(record.id), *said, own.year, own.title, own.doi, own.pmid

    write_csv(path, _AUDIT_COLUMNS, lines())
    return True
