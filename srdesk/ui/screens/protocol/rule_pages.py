"""The parts of the form that the reviewers' text is written from."""

from collections.abc import Callable, Sequence

from PySide6.QtWidgets import QWidget

from srdesk.engine.model import TA
from srdesk.engine.protocols import (
    REVIEW_TYPES,
    Criterion,
    Definition,
    Form,
    Template,
    template,
    with_template,
)
from srdesk.ui.screens.protocol.binding import Binding, Rows, without_wheel
from srdesk.ui.widgets import kit
from srdesk.ui.widgets.blocks import Card, Notice

_LIMITS = (
    ("language", "Languages", "English, German"),
    ("date", "Dates", "Published in 2010 or later"),
    ("status", "Publication status", "Peer-reviewed articles"),
)
_LIMIT_USES = (
    ("Only flag it", "flag"),
    ("Exclude at title/abstract", "ta"),
    ("Exclude at full text", "ft"),
)


def type_choices() -> list[tuple[str, str]]:
    return [(f"{template(key).name} ({template(key).framework})", key) for key in REVIEW_TYPES]


def title(form: Binding[Form], replace: Callable[[Form], object]) -> kit.Item:
    named = kit.field("Title of the review", form.line("title", "Title of the review"))
    if form.value.free_text is not None:
        return named
    kind = without_wheel(kit.combo("Type of review", type_choices()))
    kind.setCurrentIndex(max(0, kind.findData(form.value.review_type)))
    kind.activated.connect(lambda: replace(with_template(form.value, kind.currentData())))
    return kit.row((named, 3), (kit.field("Type of review", kind), 2))


def free_text(form: Binding[Form]) -> QWidget:
    text = form.text("free_text", "Protocol text", lines=0)
    text.setFixedHeight(text.fontMetrics().lineSpacing() * 18)
    hint = "Imported as free text, which reviewers get word for word."
    return kit.holder(kit.field("Protocol text", text, hint))


def _template(form: Binding[Form]) -> Template:
    return template(form.value.review_type or REVIEW_TYPES[0])


def question(form: Binding[Form]) -> QWidget:
    text = form.text("question", "Question", _template(form).question_hint, 2)
    return kit.holder(kit.field("Question", text))


def criteria(form: Binding[Form], moved: Callable[[str], object]) -> QWidget:
    """`moved` gets the element of a criterion that goes to full text, or comes back from it."""
    hints = {element.name: element.hint for element in _template(form).elements}
    rows = Rows(
        "criterion",
        form.value.criteria,
        Criterion(),
        lambda row, remove: _criterion(row, remove, hints, form.value.stage is TA, moved),
        lambda rows: form.set(criteria=rows),
    )
    hint = "What a study must be like to be included. Leave empty what does not matter."
    return kit.holder(kit.field("Criteria", rows, hint))


def from_the_model(form: Form) -> list[QWidget]:
    cards: list[QWidget] = []
    if form.restatement:
        cards.append(Card("The draft in plain words", kit.label(form.restatement)))
    if form.open_questions:
        numbered = (f"{at}. {question}" for at, question in enumerate(form.open_questions, 1))
        advice = kit.label("Answer them by editing the form.", "muted")
        cards.append(Card("Questions for you", *map(kit.label, numbered), advice))
    return cards


def _criterion(
    row: Binding[Criterion],
    remove: QWidget,
    hints: dict[str, str],
    by_stage: bool,
    moved: Callable[[str], object],
) -> Sequence[kit.Item]:
    element = row.value.element
    name = row.line("element", "What the criterion is about", "What it is about")
    later = [row.check("full_text_only", "Only at full text")] if by_stage else []
    for box in later:
        box.toggled.connect(lambda _: moved(row.value.element))
    name.setProperty("kind", "quiet")
    text = row.text("text", element or "New criterion", hints.get(element, ""))
    items: list[kit.Item] = [kit.row((name, 1), *later, remove), text]
    if row.value.quote:
        items.append(kit.label(f"Your proposal says: “{row.value.quote}”", "muted"))
    if row.value.proposed:

        def accept() -> None:
            row.set(proposed=False)
            text.setFocus()
            notice.hide()

        said = "Proposed: no words of your proposal were found to support this."
        notice = Notice(said, "warning", kit.button("Accept", accept))
        items.append(notice)
    return items


def core_criteria(form: Binding[Form]) -> QWidget:
    hint = template(form.value.review_type).core_hint if form.value.review_type else ""
    text = form.text("core_criteria", "Core criteria", hint, 2)
    about = (
        "The two things that put a record on your topic, one on each line. "
        "A record that could fit both may be called unclear."
    )
    named = [kit.label("Core criteria", "strong")] * form.value.models_screen
    return kit.holder(kit.column(*named, kit.label(about, "muted"), text, gap=4))


def definitions(form: Binding[Form]) -> list[kit.Item]:
    rows = Rows(
        "definition",
        form.value.definitions,
        Definition(),
        _definition,
        lambda rows: form.set(definitions=rows),
    )
    unclear = form.text("unclear_situations", "Treat as unclear", lines=2)
    no_abstract = kit.field(
        "Records without an abstract",
        form.text("no_abstract_rule", "Records without an abstract"),
        "If this is empty, such a record advances only if its title suggests the core criteria.",
    ) if form.value.stage is TA else 0  # fmt: skip
    return [
        kit.field("Definitions", rows, "For each idea that people could read differently."),
        kit.field("Treat as unclear", unclear, "Typical cases for this topic, one a line."),
        no_abstract,
        kit.field(
            "Further instructions",
            form.text("other_instructions", "Further instructions", "Give reasons in Spanish."),
        ),
    ]


def limits(form: Binding[Form]) -> list[kit.Item]:
    if form.value.free_text is None:
        return [_limit(form, *limit) for limit in _LIMITS]
    languages = form.part("language").line("text", "Languages", _LIMITS[0][2])
    flagged = "Records in any other language are flagged, not excluded."
    return [kit.field("Languages", languages, flagged)]


def _definition(row: Binding[Definition], remove: QWidget) -> Sequence[kit.Item]:
    parts = (("counts", "Counts"), ("not_alone", "Does not count alone"), ("unclear", "Unclear"))
    return [
        kit.row((row.line("concept", "Concept", "The concept"), 1), remove),
        *(kit.row((kit.label(name, "muted"), 1), (row.text(at, name), 4)) for at, name in parts),
    ]


def _limit(form: Binding[Form], field: str, name: str, example: str) -> kit.Item:
    limit = form.part(field)
    use = limit.choice("use", f"How {name.lower()} is used", _LIMIT_USES)
    line = limit.line("text", name, f"No limit. For example: {example}")
    return kit.column(kit.label(name, "strong"), kit.row((line, 1), use), gap=4)
