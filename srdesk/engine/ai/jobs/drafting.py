"""A model helps to word the protocol: a first draft, and clarifications after the pilot."""

import json
from abc import abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from string import Template
from typing import Any, TypeVar

from pydantic import ValidationError

from srdesk.engine.ai.answers import Fault, find_object, text_in
from srdesk.engine.ai.prompts import TEXT, citation_text, list_of, object_of
from srdesk.engine.ai.runs.job import Job, Output, Reviewer
from srdesk.engine.errors import UserError
from srdesk.engine.folders import resource
from srdesk.engine.model import (
    ROLE_NAMES,
    TA,
    Batching,
    Call,
    Fact,
    Item,
    Ledger,
    Role,
    Seat,
    Value,
    format_id,
)
from srdesk.engine.protocols import (
    REVIEW_TYPES,
    Drafted,
    Form,
    checked_proposal,
    drafted_form,
    is_quoted,
    resolve_model,
)
from srdesk.engine.quality import PilotRow, read_pilot
from srdesk.engine.store import Review, read_records

T = TypeVar("T")

_ROLE, _ONLY_ITEM = "WRITER", 1
_MOST_EXAMPLES, _MOST_SUGGESTIONS = 20, 5


class ProtocolDrafted(Fact):
    KIND = "protocol_drafted"

    proposal: str
    language: str
    model: str
    form: Form


class Suggestion(Value):
    quote: str
    sentence: str
    why: str


class WordingSuggested(Fact):
    KIND = "wording_suggested"

    revision: int
    model: str
    suggestions: tuple[Suggestion, ...]


class _Writer(Reviewer[T]):
    """Reads one text, and answers with one object."""

    batching = Batching(max_records=1)

    @abstractmethod
    def material(self, review: Review, ledger: Ledger) -> str: ...

    def items(self, review: Review, ledger: Ledger, records: Sequence[int]) -> Iterator[Item]:
        yield Item(_ONLY_ITEM, self.material(review, ledger))

    def entries(self, answer: str) -> list[Any] | None:
        found = find_object(answer, self.answer_key)
        return [{**found, "id": format_id(_ONLY_ITEM)}] if found else None


def _prompt(name: str, **slots: str) -> str:
    text = resource("prompts", "drafting", f"{name}.md").read_text("utf-8")
    return Template(text).safe_substitute(slots)


class _Drafter(_Writer[Form]):
    title, answer_key = "Drafter", "criteria"
    output = Output(3000, 8000, thinking=2000, most_thinking=8000, effort="medium")
    schema = object_of(
        title=TEXT,
        question=TEXT,
        criteria=list_of(
            object_of(element=TEXT, text=TEXT, quote=TEXT, full_text_only={"type": "boolean"})
        ),
        definitions=list_of(object_of(counts=TEXT, not_alone=TEXT, unclear=TEXT, concept=TEXT)),
        core_criteria=list_of(TEXT),
        codes=list_of(object_of(label=TEXT, short=TEXT)),
        unclear_situations=list_of(TEXT),
        near_miss=list_of(object_of(words=list_of(TEXT), name=TEXT)),
        boundary_cases=list_of(object_of(title=TEXT, abstract=TEXT, expected=TEXT)),
        restatement=TEXT,
        questions=list_of(TEXT),
        review_type={"type": "string", "enum": list(REVIEW_TYPES)},
    )

    def __init__(self, job: "DraftJob") -> None:
        self._job, self.model, self.seat = job, resolve_model(job.model), job.seat
        self.system = _prompt("protocol", language=job.language)

    def material(self, review: Review, ledger: Ledger) -> str:
        return self._job.proposal

    def checked(self, review: Review, entry: Mapping[str, Any], item: Item) -> Form:
        try:
            drafted = Drafted.model_validate_json(json.dumps(entry))
        except ValidationError as error:
            key = ".".join(map(str, error.errors()[0]["loc"]))
            raise Fault(f"“{key}” is missing or of the wrong kind") from None
        if not drafted.criteria:
            raise Fault("it has no criteria")
        return drafted_form(drafted, item.text)

    def keep(
        self, review: Review, found: Sequence[tuple[Item, Form]], model: str, call: Call
    ) -> None:
        asked = {"proposal": self._job.proposal, "language": self._job.language}
        review.append(ProtocolDrafted(model=model, form=found[0][1], **asked))


class DraftJob(Job):
    """It comes before any protocol, and confirms nothing."""

    NAME = "draft"
    STAGE = TA
    PURPOSE = "drafting the protocol for a person to edit"

    proposal: str
    language: str = "English"
    model: str = ""
    seat: Seat = Seat()

    def revision(self, ledger: Ledger) -> int:
        return 0

    def require_gates(self, review: Review, ledger: Ledger) -> None:
        checked_proposal(self.proposal)

    def reviewers(self, review: Review, ledger: Ledger) -> Mapping[str, _Drafter]:
        return {_ROLE: _Drafter(self)}

    def missing(self, review: Review, ledger: Ledger) -> Mapping[str, Sequence[int]]:
        return {} if self.result(ledger) else {_ROLE: [_ONLY_ITEM]}

    def result(self, ledger: Ledger) -> Form | None:
        asked = (self.proposal, self.language)
        drafts = ledger.log.facts(ProtocolDrafted)
        return next((each.form for each in drafts if (each.proposal, each.language) == asked), None)


class _Clarifier(_Writer[tuple[Suggestion, ...]]):
    title, answer_key = "Adviser", "suggestions"
    output = Output(500, 2000, thinking=1500, most_thinking=8000, effort="medium")
    schema = object_of(suggestions=list_of(object_of(quote=TEXT, sentence=TEXT, why=TEXT)))

    def __init__(self, ledger: Ledger) -> None:
        self._protocol = protocol = ledger.confirmed_protocol(TA)
        roles: tuple[Role, ...] = ("ADJ", "A", "B")
        role = next(filter(protocol.model_sits, roles), roles[0])
        self.model, self.seat = protocol.models[role], protocol.config.seat(TA, role) or Seat()
        self.system = _prompt("clarify", protocol=protocol.reviewer_text)

    def material(self, review: Review, ledger: Ledger) -> str:
        rows = _instructive_rows(review, ledger)
        blocks = []
        for row, record in zip(
            rows, read_records(review, ledger, (r.record for r in rows)), strict=True
        ):
            votes = [("The team", row.label)]
            votes += [(ROLE_NAMES[role], vote) for role, vote in row.models.counted_votes]
            said = (
                f"{who}: {v.label} ({v.code}) {' '.join(v.why.split())}" for who, v in votes if v
            )
            blocks.append("\n".join([citation_text(record.citation), *said]))
        return "\n\n".join(blocks)

    def checked(
        self, review: Review, entry: Mapping[str, Any], item: Item
    ) -> tuple[Suggestion, ...]:
        given = entry["suggestions"]
        if not isinstance(given, list) or not all(isinstance(each, dict) for each in given):
            raise Fault("“suggestions” is not a list of objects")
        found = [
            Suggestion(
                **{key: " ".join(text_in(each, key).split()) for key in Suggestion.model_fields}
            )
            for each in given[:_MOST_SUGGESTIONS]
        ]
        text = self._protocol.reviewer_text
        anchored = tuple(each for each in found if each.sentence and is_quoted(each.quote, text))
        if found and not anchored:
            raise Fault("no quote is in the protocol")
        return anchored

    def keep(
        self,
        review: Review,
        found: Sequence[tuple[Item, tuple[Suggestion, ...]]],
        model: str,
        call: Call,
    ) -> None:
        review.append(
            WordingSuggested(revision=call.revision, model=model, suggestions=found[0][1])
        )


def _instructive_rows(review: Review, ledger: Ledger) -> list[PilotRow]:
    pilot = read_pilot(review, ledger)
    lenient = [row for row in pilot.advanced if row.label and not row.label.advances]
    rows = {row.record: row for row in (*pilot.missed, *pilot.conflicts, *lenient)}
    return list(rows.values())[:_MOST_EXAMPLES]


class ClarifyJob(Job):
    NAME = "clarify"
    STAGE = TA
    PURPOSE = "suggesting clearer wording for the protocol"

    def require_gates(self, review: Review, ledger: Ledger) -> None:
        if read_pilot(review, ledger).unlabelled:
            raise UserError("Label the whole pilot first: suggestions would reveal the AI's votes.")
        if not _instructive_rows(review, ledger):
            raise UserError("The pilot shows no disagreement from which to learn.")

    def reviewers(self, review: Review, ledger: Ledger) -> Mapping[str, _Clarifier]:
        return {_ROLE: _Clarifier(ledger)}

    def missing(self, review: Review, ledger: Ledger) -> Mapping[str, Sequence[int]]:
        return {} if self.result(ledger) else {_ROLE: [_ONLY_ITEM]}

    def result(self, ledger: Ledger) -> WordingSuggested | None:
        given = ledger.log.latest(WordingSuggested)
        return given if given and given.revision == self.revision(ledger) else None
