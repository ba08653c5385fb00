"""The text that reviewers get, written from the form."""

from collections.abc import Sequence

from srdesk.engine.model import FT
from srdesk.engine.protocols.form import (
    Criterion,
    Definition,
    Form,
    LimitUse,
    is_blank,
    lines_of,
    one_line,
)
from srdesk.engine.protocols.templates import template


def protocol_text(form: Form) -> str:
    """The title and language flags stay out, so that editing them costs no vote."""
    if form.free_text is not None:
        return form.free_text
    at_full_text = form.stage is FT
    parts = [f"# Screening protocol: {'full text' if at_full_text else 'titles and abstracts'}"]
    if form.review_type:
        chosen = template(form.review_type)
        parts.append(f"Type of review: {chosen.name.lower()} ({chosen.framework}).")
    if form.question.strip():
        parts.append(f"Question: {one_line(form.question)}")

    written = [each for each in form.criteria if each.text.strip()]
    now = [_criterion(each) for each in written if not each.full_text_only] + _limits(form, "ta")
    later = [_criterion(each) for each in written if each.full_text_only] + _limits(form, "ft")
    if at_full_text:
        parts += _section("Criteria, all of which a report must meet", now + later)
    else:
        parts += _section("Criteria to judge from the title and abstract", now)
        parts += _section("Criteria left to the full text: never exclude for these here", later)
    parts += _section("Mention these if they are not met, but never exclude", _limits(form, "flag"))
    parts += _section("Definitions", [_definition(d) for d in form.definitions if not is_blank(d)])
    parts += _section("Core criteria", lines_of(form.core_criteria))
    parts += _section(
        "Exclusion codes: give the first that clearly applies",
        [f"{row.code.strip()}: {one_line(row.label)}" for row in form.codes if not is_blank(row)],
    )
    parts += _section("Treat as unclear", lines_of(form.unclear_situations))
    if form.no_abstract_rule.strip() and not at_full_text:
        parts += _section("Records without an abstract", lines_of(form.no_abstract_rule))
    parts += _section("Further instructions", lines_of(form.other_instructions))
    return "\n\n".join(parts) + "\n"


def _section(heading: str, items: Sequence[str]) -> list[str]:
    return ["\n".join([f"## {heading}", *(f"- {item}" for item in items)])] if items else []


def _criterion(criterion: Criterion) -> str:
    named = f"{one_line(criterion.element)}: " if criterion.element.strip() else ""
    return f"{'[proposed] ' * criterion.proposed}{named}{one_line(criterion.text)}"


def _limits(form: Form, use: LimitUse) -> list[str]:
    limits = {"Date": form.date, "Publication status": form.status}
    if use != "flag":
        limits = {"Language": form.language, **limits}
    return [
        f"{name}: {one_line(limit.text)}"
        for name, limit in limits.items()
        if limit.use == use and limit.text.strip()
    ]


def _definition(definition: Definition) -> str:
    said = (
        ("Counts", definition.counts),
        ("Does not count alone", definition.not_alone),
        ("Treat as unclear", definition.unclear),
    )
    points = (f"  - {name}: {one_line(text)}" for name, text in said if text.strip())
    return "\n".join([one_line(definition.concept), *points])
