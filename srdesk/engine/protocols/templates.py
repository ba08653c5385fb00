"""Starting points for the six kinds of review."""

import tomllib
from functools import cache

from srdesk.engine.folders import resource
from srdesk.engine.model import Value
from srdesk.engine.protocols.form import CodeRow, Criterion, Form

REVIEW_TYPES = ("intervention", "diagnostic", "prognosis", "exposure", "qualitative", "scoping")


class Element(Value):
    name: str
    hint: str
    full_text_only: bool = False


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
    return {
        "codes": chosen.codes,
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
