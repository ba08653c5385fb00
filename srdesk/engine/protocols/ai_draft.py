"""From a model's draft to the editor's form. What the proposal does not say is marked."""

from pydantic import BaseModel

from srdesk.engine.model import ADVANCE_CODES, letters
from srdesk.engine.protocols.form import CaseRow, CodeRow, Criterion, Definition, Form, WordGroup
from srdesk.engine.protocols.templates import REVIEW_TYPES, with_template

MOST_QUESTIONS = 5
_FEWEST_QUOTED_LETTERS = 6


class _Criterion(BaseModel):
    element: str
    text: str
    quote: str
    full_text_only: bool


class _Definition(BaseModel):
    concept: str
    counts: str
    not_alone: str
    unclear: str


class _Code(BaseModel):
    label: str
    short: str


class _Words(BaseModel):
    words: list[str]
    name: str


class _Case(BaseModel):
    title: str
    abstract: str
    expected: str


class Drafted(BaseModel):
    """The answer that the model is asked for."""

    title: str
    question: str
    criteria: list[_Criterion]
    definitions: list[_Definition]
    core_criteria: list[str]
    codes: list[_Code]
    unclear_situations: list[str]
    near_miss: list[_Words]
    boundary_cases: list[_Case]
    restatement: str
    questions: list[str]
    review_type: str


def is_quoted(quote: str, text: str) -> bool:
    """By letters and digits alone, since a PDF breaks words across lines."""
    wanted = letters(quote)
    return len(wanted) >= _FEWEST_QUOTED_LETTERS and wanted in letters(text)


def drafted_form(drafted: Drafted, proposal: str) -> Form:
    def criterion(given: _Criterion) -> Criterion:
        supported = is_quoted(given.quote, proposal)
        fields = {**dict(given), "quote": given.quote if supported else ""}
        return Criterion(**fields, proposed=not supported)

    codes = [CodeRow(code=f"E{at}", **dict(each)) for at, each in enumerate(drafted.codes, 1)]
    meant: dict[str, str] = {
        **{row.short.casefold(): row.code for row in codes},
        **{str(label): code for label, code in ADVANCE_CODES.items()},
    }
    form = Form(
        title=drafted.title,
        question=drafted.question,
        criteria=tuple(map(criterion, drafted.criteria)),
        definitions=tuple(Definition(**dict(each)) for each in drafted.definitions),
        core_criteria="\n".join(drafted.core_criteria),
        codes=tuple(codes),
        unclear_situations="\n".join(drafted.unclear_situations),
        groups=tuple(WordGroup(name=g.name, words=", ".join(g.words)) for g in drafted.near_miss),
        cases=tuple(
            CaseRow(title=c.title, abstract=c.abstract, code=meant.get(c.expected.casefold(), ""))
            for c in drafted.boundary_cases
        ),
        restatement=drafted.restatement,
        open_questions=tuple(drafted.questions[:MOST_QUESTIONS]),
    )
    kind = drafted.review_type.casefold()
    filled = with_template(form, kind if kind in REVIEW_TYPES else REVIEW_TYPES[0])
    return filled.changed(criteria=form.criteria)


def with_draft(form: Form, draft: Form) -> Form:
    """What only the team knows stays as they typed it."""
    own = ("seeds", "models", "rest", "language", "date", "status", "conflict_policy", "qc_policy")
    settings = ("qc_sample", "abstracts_need_reason")
    return draft.changed(**{name: getattr(form, name) for name in (*own, *settings)})


def with_clarification(form: Form, sentence: str) -> Form:
    if sentence in (form.other_instructions if form.free_text is None else form.free_text):
        return form
    if form.free_text is None:
        return form.changed(other_instructions=f"{form.other_instructions}\n{sentence}".strip())
    # A top heading of its own, so that it cannot fall under the amendment log.
    return form.changed(free_text=f"{form.free_text.rstrip()}\n\n# Clarification\n{sentence}\n")
