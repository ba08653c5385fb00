"""Starting points for the six kinds of review."""

import tomllib
from functools import cache
from itertools import chain, count

from srdesk.engine.folders import resource
from srdesk.engine.model import Config, Value
from srdesk.engine.protocols.form import CodeRow, Criterion, Form

REVIEW_TYPES = ("intervention", "diagnostic", "prognosis", "exposure", "qualitative", "scoping")


class Element(Value):
    name: str
    hint: str
    full_text_only: bool = False
    code: str = ""  # of one that is left to full text: the code that waits with it


class Template(Value):
    name: str
    framework: str
    question_hint: str
    core_hint: str
    unclear_situations: str
    persona_a: str
    persona_b: str
    elements: tuple[Element, ...]
    codes: tuple[CodeRow, ...]


@cache
def template(review_type: str) -> Template:
    text = resource("templates", f"{review_type}.toml").read_text("utf-8")
    return Template.model_validate(tomllib.loads(text))


def _offered(review_type: str) -> dict[str, object]:
    chosen = template(review_type)
    waiting = {element.code for element in chosen.elements}
    return {
        "codes": tuple(each for each in chosen.codes if each.code not in waiting),
        "unclear_situations": chosen.unclear_situations.strip(),
        "persona_a": chosen.persona_a,
        "persona_b": chosen.persona_b,
    }


def with_template(form: Form, review_type: str) -> Form:
    """Swap in what the template offers, except where a person has typed something."""
    earlier = _offered(form.review_type) if form.review_type else {}
    untouched = {
        name: offered
        for name, offered in _offered(review_type).items()
        if not getattr(form, name) or getattr(form, name) == earlier.get(name)
    }
    written = [each for each in form.criteria if each.text.strip()]
    named = {each.element for each in written}
    empty = [
        Criterion(element=element.name, full_text_only=element.full_text_only)
        for element in template(review_type).elements
        if element.name not in named
    ]
    return form.changed(review_type=review_type, criteria=(*written, *empty), **untouched)


def emptied(form: Form) -> Form:
    """To start again from. What the review's settings put there stays."""
    settings = Config(seats=form.rest.seats, team=form.rest.team)
    kept = Form(stage=form.stage, title=form.title, models=form.models, rest=settings)
    return with_template(kept, form.review_type or REVIEW_TYPES[0])


def with_code_for(form: Form, element: str) -> Form:
    """Offer the template's code for a criterion only while an abstract is judged by it."""
    if not form.review_type:
        return form
    chosen = template(form.review_type)
    code = next((each.code for each in chosen.elements if each.name == element), "")
    row = next((each for each in chosen.codes if each.code == code), None)
    if row is None:
        return form
    sharing = {each.name for each in chosen.elements if each.code == code}
    if any(each.element in sharing and not each.full_text_only for each in form.criteria):
        return form.changed(codes=_with_code(form.codes, row))
    return form.changed(codes=tuple(each for each in form.codes if each != row))


def full_text_codes(form: Form) -> tuple[CodeRow, ...]:
    """The abstracts' codes, and those that waited for the full text."""
    codes = form.codes
    if form.review_type and form.free_text is None:
        chosen = template(form.review_type)
        written = {each.element for each in form.criteria if each.text.strip()}
        waiting = {each.code for each in chosen.elements if each.name in written}
        for row in (each for each in chosen.codes if each.code in waiting):
            codes = _with_code(codes, row)
    return codes


def _with_code(codes: tuple[CodeRow, ...], row: CodeRow) -> tuple[CodeRow, ...]:
    """Above the last, which is the catch-all. A person's own code keeps its number."""
    if any(each.short == row.short or each.label == row.label for each in codes):
        return codes
    taken = {each.code for each in codes}
    free = next(
        code for code in chain([row.code], map("E{}".format, count(1))) if code not in taken
    )
    return (*codes[:-1], row.model_copy(update={"code": free}), *codes[-1:])
