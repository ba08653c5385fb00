"""Ledger entries of ranking by criterion."""

from typing import Literal, NamedTuple

from srdesk.engine.model.entries import Fact, Value

Point = Literal[1, 0, -1]  # in favour, not stated, against


class Question(Value):
    id: str  # I1.. for inclusion, E1.. for exclusion
    question: str

    @property
    def excludes(self) -> bool:
        return self.id.startswith("E")

    @property
    def key(self) -> str:
        """What a judgement is bound to: an edit changes it, and a new number does not."""
        return f"{self.id[0]} {self.question}"


class QuestionsDrafted(Fact):
    """A model's suggestion. It has no effect until a person confirms it."""

    KIND = "ranking_questions_drafted"

    protocol_revision: int
    model: str
    questions: tuple[Question, ...]
    for_people: tuple[str, ...] = ()


class QuestionsConfirmed(Fact):
    KIND = "ranking_questions_confirmed"

    revision: int
    questions: tuple[Question, ...]
    for_people: tuple[str, ...] = ()  # points that a person must decide; no judge sees them
    prompt: str


class Judgement(NamedTuple):
    point: Point
    quote: str


class CriteriaJudged(Fact):
    """The valid part of one answer."""

    KIND = "ranking_judged"

    revision: int
    call: int
    model: str
    questions: tuple[Question, ...]
    by_source: dict[int, tuple[Judgement, ...]]  # one for each question


class CriteriaLeftOut(Fact):
    """The questions that the score leaves out. The latest stands."""

    KIND = "ranking_left_out"

    keys: frozenset[str]


class KnownStudiesListed(Fact):
    """Studies known to be included, each by record ID, DOI, PMID or title. The latest stands."""

    KIND = "ranking_known_studies"

    lines: tuple[str, ...]
