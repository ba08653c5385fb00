"""The single-condition questions that a model answers about every record."""

import json
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from srdesk.engine.errors import UserError
from srdesk.engine.files import read_text
from srdesk.engine.folders import resource
from srdesk.engine.model import CriteriaLeftOut, Ledger, Question, QuestionsConfirmed
from srdesk.engine.ranking.protocol_query import statements
from srdesk.engine.store import Review

MOST_QUESTIONS = 20
LONGEST_QUESTION = 1000
COMPARATOR_WARNING = (
    "Abstracts describe comparison groups loosely, so such a question can push eligible studies "
    "down: in one published trial it demoted 4 of 7. You can leave it out of the score later, at "
    "no cost."
)
_ID = re.compile(r"[IE][1-9][0-9]?")
_COMPARATOR = re.compile(
    r"\b(compar(ators?|isons?|e[ds]?|ing)|controls|control (groups?|arms?|conditions?)"
    r"|(an?|active|inactive|as) control|placebo|sham|versus|vs|wait(ing)?[- ]?list"
    r"|(usual|standard|routine) (of )?care|(treatment|care) as usual)\b",
    re.IGNORECASE,
)
_FILE_SHAPE = '[{"id": "I1", "question": "..."}]'


class Questionnaire(NamedTuple):
    questions: tuple[Question, ...] = ()
    for_people: tuple[str, ...] = ()


def asks_about_comparator(question: str) -> bool:
    return _COMPARATOR.search(question) is not None


def comparator_warning(questions: Iterable[Question]) -> str:
    ids = [each.id for each in questions if asks_about_comparator(each.question)]
    verb = "asks" if len(ids) == 1 else "ask"
    return f"{', '.join(ids)} {verb} about the comparator. {COMPARATOR_WARNING}" if ids else ""


def numbered(inclusion: Iterable[str], exclusion: Iterable[str]) -> tuple[Question, ...]:
    return tuple(
        Question(id=f"{letter}{number}", question=text)
        for letter, texts in (("I", inclusion), ("E", exclusion))
        for number, text in enumerate(_lines(texts), 1)
    )


def _one_line(text: str) -> str:
    # JSON can spell half a character, which no file can hold.
    return " ".join(text.encode(errors="replace").decode().split())


def _lines(texts: Iterable[str]) -> tuple[str, ...]:
    return tuple(filter(None, map(_one_line, texts)))


def copied_from(protocol_text: str) -> Questionnaire:
    """Each listed criterion as a question. Splitting it into single conditions needs a reader."""
    found: dict[str, list[str]] = {"wanted": [], "unwanted": [], "full text": []}
    for each in statements(protocol_text):
        if each.criterion and each.part in found:
            said = f"{each.label}: {each.text}" if each.label else each.text
            question = f"Is this true of the study? {said}"
            found[each.part].append(said if each.part == "full text" else question)
    return Questionnaire(numbered(found["wanted"], found["unwanted"]), tuple(found["full text"]))


def checked_questions(given: Sequence[Question]) -> tuple[Question, ...]:
    if not given:
        raise UserError("There are no questions. Write at least one.")
    if len(given) > MOST_QUESTIONS:
        raise UserError(
            f"There are {len(given):,} questions, and the limit is {MOST_QUESTIONS}. "
            "Keep those that matter most."
        )
    questions: list[Question] = []
    for each in given:
        name, text = _one_line(each.id).upper(), _one_line(each.question)
        if not _ID.fullmatch(name):
            raise UserError(
                f"“{name[:40]}” is not a question ID. Number inclusion questions I1, I2 and so "
                "on, and exclusion questions E1, E2."
            )
        if not 0 < len(text) <= LONGEST_QUESTION:
            raise UserError(f"{name} needs a question of 1 to {LONGEST_QUESTION:,} characters.")
        for earlier in questions:
            if earlier.id == name:
                raise UserError(f"{name} is listed twice. Give each question its own ID.")
            if earlier.question.casefold() == text.casefold():
                raise UserError(f"{name} repeats {earlier.id}. Remove one of them.")
        questions.append(Question(id=name, question=text))
    return tuple(questions)


def read_questions(path: Path) -> tuple[Question, ...]:
    try:
        listed = json.loads(read_text(path, limit_mb=1))
    except (ValueError, RecursionError) as error:
        raise UserError(f"{path.name} is not JSON: {error}. It should be {_FILE_SHAPE}.") from None
    if not isinstance(listed, list) or not all(
        isinstance(each, dict) and all(isinstance(each.get(key), str) for key in ("id", "question"))
        for each in listed
    ):
        raise UserError(f"{path.name} is not a list of questions. It should be {_FILE_SHAPE}.")
    return checked_questions(
        [
            Question(id=_one_line(each["id"]), question=_one_line(each["question"]))
            for each in listed
        ]
    )


def confirm_questions(review: Review, given: Questionnaire, name: str) -> QuestionsConfirmed:
    """Confirming the same again changes nothing."""
    if not name.strip():
        raise UserError("A person confirms the questions. Give their name.")
    questions, for_people = checked_questions(given.questions), _lines(given.for_people)
    with review.writing():
        held = review.ledger().log.latest(QuestionsConfirmed)
        if held and held.questions == questions:
            fact = held.model_copy(update={"for_people": for_people})
        else:
            fact = QuestionsConfirmed(
                revision=held.revision + 1 if held else 1,
                questions=questions,
                for_people=for_people,
                prompt=resource("prompts", "ranking", "judge.md").read_text("utf-8"),
            )
        if fact != held:
            review.append(fact, name.strip())
    return fact


def confirmed_questions(ledger: Ledger) -> QuestionsConfirmed:
    if held := ledger.log.latest(QuestionsConfirmed):
        return held
    raise UserError("Nothing is ranked before a person confirms the questions. Confirm them first.")


def leave_out(review: Review, ids: Iterable[str]) -> None:
    """Count every question but these in the score. No model is asked anything."""
    with review.writing():
        ledger = review.ledger()
        key_of = {each.id: each.key for each in confirmed_questions(ledger).questions}
        names = {name.strip().upper() for name in ids}
        if unknown := sorted(names - key_of.keys()):
            raise UserError(f"There is no question {unknown[0]}. There are {', '.join(key_of)}.")
        if names == key_of.keys():
            raise UserError("The score needs at least one question. Leave fewer out.")
        fact = CriteriaLeftOut(keys=frozenset(key_of[name] for name in names))
        if fact != (ledger.log.latest(CriteriaLeftOut) or CriteriaLeftOut(keys=frozenset())):
            review.append(fact)
