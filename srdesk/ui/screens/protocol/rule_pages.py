"""The pages of the form that the reviewers' text is written from."""

from collections.abc import Callable, Sequence

from PySide6.QtWidgets import QWidget

from srdesk.engine.model import TA
from srdesk.engine.protocols import (
    REVIEW_TYPES,
    Criterion,
    Definition,
    Form,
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
    ("Exclude by abstract", "ta"),
    ("Exclude at full text", "ft"),
)


def page(name: str, *items: kit.Item) -> QWidget:
    layout = kit.column(*items, kit.STRETCH, gap=12)
    layout.setContentsMargins(0, 0, 6, 0)
    return kit.scrolling(layout, name)


def type_choices() -> list[tuple[str, str]]:
    return [(f"{template(key).name} ({template(key).framework})", key) for key in REVIEW_TYPES]


def criteria_page(form: Binding[Form], replace: Callable[[Form], object]) -> QWidget:
    title = kit.field("Title of the review", form.line("title", "Title of the review"))
    if form.value.free_text is not None:
        text = form.text("free_text", "Protocol text", lines=0)
        hint = "Imported as free text, which reviewers get word for word."
        return kit.holder(kit.column(title, (kit.field("Protocol text", text, hint), 1)))

    kind = without_wheel(kit.combo("Type of review", type_choices()))
    kind.setCurrentIndex(max(0, kind.findData(form.value.review_type)))
    kind.activated.connect(lambda: replace(with_template(form.value, kind.currentData())))
    chosen = template(kind.currentData())
    hints = {element.name: element.hint for element in chosen.elements}
    criteria = Rows(
        "criterion",
        form.value.criteria,
        Criterion(),
        lambda row, remove: _criterion(row, remove, hints, form.value.stage is TA),
        lambda rows: form.set(criteria=rows),
    )
    return page(
        "Criteria",
        *_from_the_model(form.value),
        kit.row((title, 3), (kit.field("Type of review", kind), 2)),
        kit.field("Question", form.text("question", "Question", chosen.question_hint, 2)),
        kit.field("Criteria", criteria, "What a study must be. One left empty is left out."),
    )


def _from_the_model(form: Form) -> list[QWidget]:
    cards: list[QWidget] = []
    if form.restatement:
        cards.append(Card("The draft in plain words", kit.label(form.restatement)))
    if form.open_questions:
        numbered = (f"{at}. {question}" for at, question in enumerate(form.open_questions, 1))
        advice = kit.label("Answer them by editing the form.", "muted")
        cards.append(Card("Questions for you", *map(kit.label, numbered), advice))
    return cards


def _criterion(
    row: Binding[Criterion], remove: QWidget, hints: dict[str, str], by_stage: bool
) -> Sequence[kit.Item]:
    element = row.value.element
    name = row.line("element", "What the criterion is about", "What it is about")
    later = [row.check("full_text_only", "Only at full text")] if by_stage else []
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


def definitions_page(form: Binding[Form]) -> QWidget:
    value = form.value
    hint = template(value.review_type).core_hint if value.review_type else ""
    core = kit.field(
        "Core criteria",
        form.text("core_criteria", "Core criteria", hint, 2),
        "Two, rarely three, one a line: what makes a record topical. "
        "Only a record that could fit them all may be unclear.",
    )
    if value.free_text is not None:
        languages = form.part("language").line("text", "Languages", _LIMITS[0][2])
        flagged = "Records in any other language are flagged, not excluded."
        return page("Definitions", core, kit.field("Languages", languages, flagged))

    definitions = Rows(
        "definition",
        value.definitions,
        Definition(),
        _definition,
        lambda rows: form.set(definitions=rows),
    )
    unclear = form.text("unclear_situations", "Treat as unclear", lines=2)
    no_abstract = kit.field(
        "Records without an abstract",
        form.text("no_abstract_rule", "Records without an abstract"),
        "Left empty, such a record advances only if its title suggests the core criteria.",
    ) if value.stage is TA else 0  # fmt: skip
    return page(
        "Definitions",
        core,
        kit.field("Definitions", definitions, "For each idea that people could read differently."),
        kit.field("Treat as unclear", unclear, "Typical cases for this topic, one a line."),
        no_abstract,
        *(_limit(form, *limit) for limit in _LIMITS),
        kit.field(
            "Further instructions",
            form.text("other_instructions", "Further instructions", "Give reasons in Spanish."),
        ),
    )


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
