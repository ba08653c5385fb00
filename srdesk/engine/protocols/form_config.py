"""From the form to a draft that can be confirmed, and from a draft back to the form."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from srdesk.engine.model import (
    ADVANCE_CODES,
    CODE_PATTERN,
    FT,
    TA,
    BoundaryCase,
    Code,
    Config,
    Personas,
    Seed,
)
from srdesk.engine.protocols.draft import Draft, Remark, advice, blockers
from srdesk.engine.protocols.form import (
    CaseRow,
    CodeRow,
    Form,
    SeedRow,
    WordGroup,
    is_blank,
    lines_of,
    one_line,
)
from srdesk.engine.protocols.form_text import protocol_text
from srdesk.engine.protocols.near_miss import pattern_for, words_behind
from srdesk.engine.protocols.protocol_files import changed_config
from srdesk.engine.protocols.templates import full_text_codes

_LIST_SEPARATOR = re.compile(r"[,;\n，、；]")
_FULL_TEXT_NOTE = """

## At the full-text stage
The whole report is now at hand.
Every criterion above applies, including those that were left to the full text.
What the text above says about abstracts no longer does.
"""


class Checked(NamedTuple):
    draft: Draft  # without the rows that `blockers` complains of
    blockers: list[Remark]
    advice: list[Remark]


def check_form(form: Form) -> Checked:
    draft = Draft(protocol_text(form), _config(form), form.stage)
    found = [*_text_faults(form), *_row_faults(form), *blockers(draft)]
    tips = advice(draft)
    if form.stage is TA and form.models_screen:
        if not draft.config.qc.near_miss:
            said = "Give recheck words: exclusions that match them are rechecked."
            tips.append(Remark("groups", said))
        if not 4 <= len(draft.config.boundary_cases) <= 6:
            said = "Write 4 to 6 boundary cases: they show whether the rules say what you mean."
            tips.append(Remark("cases", said))
    # Core criteria are for a model's sake, and one remark on them is enough.
    if not form.models_screen or any(each.field == "core_criteria" for each in found):
        tips = [each for each in tips if each.field != "core_criteria"]
    return Checked(draft, found, tips)


def _text_faults(form: Form) -> Iterator[Remark]:
    if form.free_text is not None:
        return
    if not form.question.strip():
        yield Remark("question", "Write the review question.")
    written = [each for each in form.criteria if each.text.strip()]
    if not written:
        yield Remark("criteria", "Write the criteria.")
    elif form.stage is TA and all(each.full_text_only for each in written):
        said = "Mark at least one criterion as one to judge from the title and abstract."
        yield Remark("criteria", said)
    if form.models_screen and not lines_of(form.core_criteria):
        yield Remark("core_criteria", "Name the core criteria.")
    if any(not each.concept.strip() and not is_blank(each) for each in form.definitions):
        yield Remark("definitions", "Name the concept that each definition is about.")


def _code_fault(row: CodeRow, earlier: list[str]) -> str:
    code = row.code.strip()
    if not re.fullmatch(CODE_PATTERN, code):
        return (
            f"The code “{code}” must be a capital letter followed by up to 9 capitals, "
            "digits, _ or -, such as E1."
        )
    if code in ADVANCE_CODES.values():
        return f"{code} is kept for records that advance. Give the reason another code."
    if code in earlier:
        return f"Two reasons have the code {code}."
    return "" if row.label.strip() else f"Say what the reason {code} means."


def _judged_codes(form: Form) -> Iterator[tuple[CodeRow, str]]:
    rows = [row for row in form.codes if not is_blank(row)]
    for place, row in enumerate(rows):
        yield row, _code_fault(row, [each.code.strip() for each in rows[:place]])


def is_findable(seed: SeedRow) -> bool:
    return bool((seed.doi + seed.pmid + seed.title).strip())


def _row_faults(form: Form) -> Iterator[Remark]:
    codes = list(_judged_codes(form))
    yield from (Remark("codes", fault) for _, fault in codes if fault)
    if not codes:
        yield Remark("codes", "Give at least one reason for exclusion.")
    for number, seed in enumerate(form.seeds, 1):
        if not is_blank(seed) and not is_findable(seed):
            yield Remark("seeds", f"Give seed study {number} a DOI, a PMID or a title.")
    names = [one_line(group.name) for group in form.groups if group.name.strip()]
    if len(set(names)) < len(names):
        yield Remark("groups", "Give each group of recheck words a name of its own.")
    for number, case in enumerate(form.cases, 1):
        if not is_blank(case) and not (case.title.strip() and case.code):
            yield Remark(
                "cases", f"Give boundary case {number} a title and the decision that you expect."
            )


def listed(text: str) -> list[str]:
    return [one_line(part) for part in _LIST_SEPARATOR.split(text) if part.strip()]


def group_name(group: WordGroup, number: int) -> str:
    return one_line(group.name) or f"group {number}"


def near_miss_patterns(form: Form) -> dict[str, tuple[str, ...]]:
    groups = {
        group_name(group, number): (
            *filter(None, map(pattern_for, listed(group.words))),
            *lines_of(group.patterns),
        )
        for number, group in enumerate(form.groups, 1)
    }
    return {name: patterns for name, patterns in groups.items() if patterns}


def _config(form: Form) -> Config:
    rest = form.rest
    codes = tuple(Code(**dict(_trimmed(row))) for row, fault in _judged_codes(form) if not fault)
    personas = {"A": form.persona_a, "B": form.persona_b}
    cases = (case for case in form.cases if case.title.strip() and case.code)
    # What reads back as the same is kept as it was imported, down to empty groups and commas.
    as_imported = with_config(form, rest)
    changes = {
        "review_title": form.title,
        "core_criteria": lines_of(form.core_criteria),
        "personas": Personas(**{seat: text for seat, text in personas.items() if text.strip()}),
        "models": form.models,
        "abstracts_need_reason": form.abstracts_need_reason,
        "conflict_policy": form.conflict_policy,
        "qc": {
            **dict(rest.qc),
            "near_miss": rest.qc.near_miss
            if as_imported.groups == form.groups
            else near_miss_patterns(form),
            "random_exclusion_sample": form.qc_sample,
            "policy": form.qc_policy,
        },
        "seeds": [Seed(**dict(seed)) for seed in form.seeds if is_findable(seed)],
        "boundary_cases": [BoundaryCase(**dict(case)) for case in cases],
        "expected_unclear_percent": form.expected_unclear_percent,
    }
    if as_imported.language.text != form.language.text:
        changes["languages_allowed"] = listed(form.language.text)
    if codes and codes != rest.codes(form.stage):
        changes["ft_exclusion_codes" if form.stage is FT else "exclusion_codes"] = codes
    return changed_config(rest, **changes)


def _trimmed(row: CodeRow) -> CodeRow:
    return row.model_copy(update={"code": row.code.strip()})


def _word_group(name: str, patterns: tuple[str, ...]) -> WordGroup:
    words = [words_behind(pattern) for pattern in patterns]
    if all(word and listed(word) == [word] for word in words):
        return WordGroup(name=name, words=", ".join(words))
    return WordGroup(name=name, patterns="\n".join(patterns))


def with_config(form: Form, config: Config) -> Form:
    languages = form.language.text
    if tuple(listed(languages)) != config.languages_allowed:
        languages = ", ".join(config.languages_allowed)
    groups = form.groups
    if near_miss_patterns(form) != config.qc.near_miss:
        groups = tuple(_word_group(*group) for group in config.qc.near_miss.items())
    return form.changed(
        title=config.review_title,
        core_criteria="\n".join(map(one_line, config.core_criteria)),
        codes=tuple(CodeRow(**dict(code)) for code in config.codes(form.stage)),
        seeds=tuple(SeedRow(**dict(seed)) for seed in config.seeds),
        groups=groups,
        language=form.language.model_copy(update={"text": languages}),
        persona_a=config.personas.A,
        persona_b=config.personas.B,
        cases=tuple(CaseRow(**dict(case)) for case in config.boundary_cases),
        models=config.models,
        abstracts_need_reason=config.abstracts_need_reason,
        conflict_policy=config.conflict_policy,
        qc_policy=config.qc.policy,
        qc_sample=config.qc.random_exclusion_sample,
        expected_unclear_percent=config.expected_unclear_percent,
        rest=config,
    )


def free_text_form(draft: Draft) -> Form:
    return with_config(Form(stage=draft.stage, free_text=draft.text), draft.config)


def full_text_copy(form: Form) -> Form:
    """Where the full-text protocol starts: the same rules, with none left for later."""
    return form.changed(
        stage=FT,
        free_text=None if form.free_text is None else form.free_text.rstrip() + _FULL_TEXT_NOTE,
        criteria=tuple(each.model_copy(update={"full_text_only": False}) for each in form.criteria),
        codes=tuple(CodeRow(**dict(code)) for code in form.rest.ft_exclusion_codes or ())
        or full_text_codes(form),
        unclear_situations="",
        no_abstract_rule="",
        cases=(),
        restatement="",
        open_questions=(),
    )
