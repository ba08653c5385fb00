"""Ranking by criterion: a model drafts the questions, and answers them for every record."""

from collections.abc import Iterator, Mapping, Sequence
from string import Template
from typing import Any

from srdesk.engine.ai.answers import Fault, find_object, require_quote, text_in
from srdesk.engine.ai.jobs.known_studies import read_known
from srdesk.engine.ai.prompts import TEXT, list_of, object_of
from srdesk.engine.ai.runs.job import Job, Output, Reviewer
from srdesk.engine.errors import UserError
from srdesk.engine.folders import resource
from srdesk.engine.model import (
    TA,
    Batching,
    Call,
    CriteriaJudged,
    Item,
    Judgement,
    Ledger,
    Question,
    QuestionsConfirmed,
    QuestionsDrafted,
    Role,
    Seat,
    format_id,
)
from srdesk.engine.protocols import resolve_model
from srdesk.engine.ranking import (
    CUTOFFS,
    Questionnaire,
    checked_questions,
    confirmed_questions,
    numbered,
    read_grid,
    recall_of,
)
from srdesk.engine.store import Review

RECORDS_PER_CALL = 20
_POINT = {"type": "integer", "enum": [1, 0, -1]}
_NO_RECORD = 0  # the drafter is asked about the protocol
_SEATS: tuple[Role, ...] = ("A", "B", "ADJ", "QC")


def _first_model(ledger: Ledger) -> tuple[str, Seat]:
    """The records go where the protocol already sends them."""
    if protocol := ledger.protocol(TA):
        for role in filter(protocol.model_sits, _SEATS):
            return protocol.models[role], protocol.config.seat(TA, role) or Seat()
    return resolve_model(""), Seat()


class Judge(Reviewer[tuple[Judgement, ...]]):
    answer_key = "records"
    schema = object_of(
        records=list_of(
            object_of(id=TEXT, criteria=list_of(object_of(id=TEXT, quote=TEXT, verdict=_POINT)))
        )
    )

    def __init__(self, ledger: Ledger, asked: tuple[Question, ...]) -> None:
        confirmed, protocol = confirmed_questions(ledger), ledger.protocol(TA)
        self.asked = asked
        self.settled = {each.id for each in confirmed.questions if each not in asked}
        self.title = f"Judge of {_ids(asked)}" if self.settled else "Judge"
        self.model, self.seat = _first_model(ledger)
        listed = "\n".join(f"- {each.id}: {each.question}" for each in asked)
        self.system = Template(confirmed.prompt).safe_substitute(questions=listed)
        limits = protocol.config.batching if protocol else Batching()
        most = min(limits.max_records, RECORDS_PER_CALL)
        self.batching = limits.model_copy(update={"max_records": most})
        self.output = Output(15 + 35 * len(asked), 40 + 110 * len(asked))

    def checked(
        self, review: Review, entry: Mapping[str, Any], item: Item
    ) -> tuple[Judgement, ...]:
        given = entry.get("criteria")
        if not isinstance(given, list) or not all(isinstance(each, dict) for each in given):
            raise Fault("“criteria” is not a list of answers")
        named = [(text_in(each, "id").upper(), each) for each in given]
        # The first judgement of a question stands, so a second is of no interest.
        named = [pair for pair in named if pair[0] not in self.settled]
        if [name for name, _ in named] != [each.id for each in self.asked]:
            raise Fault(f"it did not answer {_ids(self.asked)} once each and in that order")
        return tuple(_judgement(name, answer, item.text) for name, answer in named)

    def keep(
        self,
        review: Review,
        found: Sequence[tuple[Item, tuple[Judgement, ...]]],
        model: str,
        call: Call,
    ) -> None:
        review.append(
            CriteriaJudged(
                revision=call.revision,
                call=call.id,
                model=model,
                questions=self.asked,
                by_source={item.source: judgements for item, judgements in found},
            )
        )


def _ids(questions: Sequence[Question]) -> str:
    return ", ".join(each.id for each in questions)


def _judgement(name: str, answer: Mapping[str, Any], text: str) -> Judgement:
    point, quote = answer.get("verdict"), text_in(answer, "quote")
    try:
        if isinstance(point, bool | float) or point not in (1, 0, -1):
            raise Fault("the verdict is not 1, 0 or -1")
        if point:
            require_quote(quote, text)
        elif quote:
            raise Fault("the verdict 0 takes no quote")
    except Fault as fault:
        raise Fault(f"for {name}, {fault}") from None
    return Judgement(point, quote)


def _role(asked: Sequence[Question], confirmed: QuestionsConfirmed) -> str:
    """After an edit, a judged record is asked only what is new."""
    return "-".join(("judge", *(each.id for each in asked if asked != confirmed.questions)))


class RankJob(Job):
    NAME = "rank"
    STAGE = TA
    IS_COMMAND = True
    PURPOSE = "ranking records by criterion, which decides nothing"

    def revision(self, ledger: Ledger) -> int:
        return confirmed_questions(ledger).revision

    def require_gates(self, review: Review, ledger: Ledger) -> None:
        confirmed_questions(ledger)

    def reviewers(self, review: Review, ledger: Ledger) -> Mapping[str, Judge]:
        confirmed = confirmed_questions(ledger)
        sets = (confirmed.questions, *read_grid(review, ledger).unjudged)
        return {_role(asked, confirmed): Judge(ledger, asked) for asked in sets}

    def missing(self, review: Review, ledger: Ledger) -> Mapping[str, Sequence[int]]:
        confirmed, unjudged = confirmed_questions(ledger), read_grid(review, ledger).unjudged
        return {_role(asked, confirmed): records for asked, records in unjudged.items()}

    def advice(self, review: Review, ledger: Ledger) -> Mapping[str, object]:
        grid, known = read_grid(review, ledger), read_known(review, ledger)
        recall = recall_of(grid, known.records)
        marked = {each: grid.marked_down(each) for each in grid.questions}
        return {
            "ranked": recall.ranked,
            "criteria": [
                {
                    "id": question.id,
                    "question": question.question,
                    "counted": question in grid.counted,
                    "marked_down": len(records),
                    "known_marked_down": len(known.records.intersection(records)),
                }
                for question, records in marked.items()
            ],
            **{f"recall_at_{n}": recall.at(n) if recall.ranked else None for n in CUTOFFS},
            "post_hoc": recall.post_hoc,
            "provisional": recall.provisional,
            "known": [
                {
                    "id": format_id(each.record),
                    "rank": each.rank,
                    "against": [question.id for question in each.against],
                    "not_stated": [question.id for question in each.not_stated],
                }
                for each in recall.known
            ],
            "known_not_found": known.not_found,
        }


class Drafter(Reviewer[Questionnaire]):
    title = "Drafter"
    schema = object_of(inclusion=list_of(TEXT), exclusion=list_of(TEXT), for_people=list_of(TEXT))
    batching = Batching(max_records=1)
    output = Output(per_record=500, most_per_record=3000)

    def __init__(self, ledger: Ledger) -> None:
        self.model, self.seat = _first_model(ledger)
        self.system = resource("prompts", "ranking", "drafter.md").read_text("utf-8")

    def items(self, review: Review, ledger: Ledger, records: Sequence[int]) -> Iterator[Item]:
        yield Item(_NO_RECORD, ledger.confirmed_protocol(TA).reviewer_text)

    def entries(self, answer: str) -> list[Any] | None:
        found = find_object(answer, "inclusion")
        return [{**found, "id": format_id(_NO_RECORD)}] if found else None

    def checked(self, review: Review, entry: Mapping[str, Any], item: Item) -> Questionnaire:
        def texts(key: str) -> list[str]:
            listed = entry.get(key, [])
            if not isinstance(listed, list):
                raise Fault(f"“{key}” is not a list")
            return [text_in({key: each}, key) for each in listed]

        try:
            questions = checked_questions(numbered(texts("inclusion"), texts("exclusion")))
        except UserError as error:
            raise Fault(f"the questions cannot be used ({error})") from None
        return Questionnaire(questions, tuple(filter(None, texts("for_people"))))

    def keep(
        self, review: Review, found: Sequence[tuple[Item, Questionnaire]], model: str, call: Call
    ) -> None:
        ((_, draft),) = found
        review.append(
            QuestionsDrafted(protocol_revision=call.revision, model=model, **draft._asdict())
        )


def current_draft(ledger: Ledger) -> QuestionsDrafted | None:
    draft, protocol = ledger.log.latest(QuestionsDrafted), ledger.protocol(TA)
    return draft if draft and protocol and draft.protocol_revision == protocol.revision else None


class QuestionsJob(Job):
    NAME = "questions"
    STAGE = TA
    PURPOSE = "drafting the ranking questions"

    def require_gates(self, review: Review, ledger: Ledger) -> None:
        ledger.confirmed_protocol(TA)

    def reviewers(self, review: Review, ledger: Ledger) -> Mapping[str, Drafter]:
        return {"drafter": Drafter(ledger)}

    def missing(self, review: Review, ledger: Ledger) -> Mapping[str, Sequence[int]]:
        return {} if current_draft(ledger) else {"drafter": [_NO_RECORD]}
