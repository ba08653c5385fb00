"""A protocol as the editor holds it: exactly what was typed, whether or not it is valid yet."""

from typing import Literal

from pydantic import Field

from srdesk.engine.model import PAIR, TA, Config, SeatName, Stage, Value

LimitUse = Literal["ta", "ft", "flag"]


class Criterion(Value):
    element: str = ""  # "Population"
    text: str = ""
    full_text_only: bool = False
    quote: str = ""  # the words of the proposal that support it
    proposed: bool = False


class Definition(Value):
    concept: str = ""
    counts: str = ""
    not_alone: str = ""
    unclear: str = ""


class CodeRow(Value):
    code: str = ""
    short: str = ""
    label: str = ""


class Limit(Value):
    text: str = ""
    use: LimitUse = "flag"


class SeedRow(Value):
    label: str = ""
    doi: str = ""
    pmid: str = ""
    title: str = ""
    found_in: str = ""


class WordGroup(Value):
    name: str = ""
    words: str = ""  # separated by commas
    patterns: str = ""  # regular expressions, one a line


class CaseRow(Value):
    title: str = ""
    abstract: str = ""
    code: str = ""


class Form(Value):
    stage: Stage = TA
    title: str = ""

    # Free Markdown takes the place of the parts that the text is otherwise written from.
    free_text: str | None = None
    review_type: str = ""
    question: str = ""
    criteria: tuple[Criterion, ...] = ()
    definitions: tuple[Definition, ...] = ()
    unclear_situations: str = ""  # one a line
    no_abstract_rule: str = ""
    language: Limit = Limit()
    date: Limit = Limit()
    status: Limit = Limit()
    other_instructions: str = ""

    core_criteria: str = ""  # one a line
    codes: tuple[CodeRow, ...] = ()
    abstracts_need_reason: bool = True
    seeds: tuple[SeedRow, ...] = ()
    groups: tuple[WordGroup, ...] = ()
    persona_a: str = ""
    persona_b: str = ""
    models: dict[SeatName, str] = Field(default_factory=dict)
    cases: tuple[CaseRow, ...] = ()
    conflict_policy: Literal["adjudicate", "liberal"] = "adjudicate"
    qc_policy: Literal["advance", "flag"] = "advance"
    qc_sample: int = 100
    expected_unclear_percent: int | None = None
    # Holds the settings that the form has no field for, such as the seats.
    rest: Config = Config()

    # From the model that drafted it, for the person who confirms. Reviewers never see them.
    restatement: str = ""
    open_questions: tuple[str, ...] = ()

    @property
    def models_screen(self) -> bool:
        # Full text has the reviewers of the abstracts, until it is given its own.
        stage = self.stage if self.stage.seats["A"] in self.rest.seats else TA
        return any(self.rest.model_sits(stage, role) for role in PAIR)

    def changed(self, **fields: object) -> "Form":
        return self.model_copy(update=fields)


def lines_of(text: str) -> list[str]:
    return [line.strip() for line in text.splitlines() if line.strip()]


def one_line(text: str) -> str:
    return " ".join(text.split())


def is_blank(row: Value) -> bool:
    return not any(isinstance(value, str) and value.strip() for _, value in row)


def rebased(form: Form, old: Form, new: Form) -> Form:
    """Carry a draft's own edits of `old` over to `new`, which was confirmed meanwhile."""
    return new.changed(**{name: value for name, value in form if value != getattr(old, name)})
