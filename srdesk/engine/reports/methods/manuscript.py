"""The text for the manuscript. It is short, and leaves out nothing that bears on trust."""

from collections.abc import Iterable, Iterator

from srdesk.engine.reports.methods import (
    ai_use,
    lookups_text,
    results_paragraph,
    selection_paragraph,
    slots,
)
from srdesk.engine.reports.methods.method_facts import Evidence
from srdesk.engine.reports.methods.sections import Block, Methods, demo_notice, paragraph, written
from srdesk.engine.reports.methods.selection_paragraph import Statement
from srdesk.engine.reports.results import Results
from srdesk.engine.store import Review

MOST_WORDS = 250  # in the selection paragraph


def read_methods(review: Review, results: Results) -> Methods | None:
    return manuscript(Evidence(review, results))


def manuscript(evidence: Evidence) -> Methods | None:
    return written(evidence, _blocks(evidence))


def fitted(statements: Iterable[Statement]) -> tuple[list[str], list[str]]:
    """The weightiest that fit into the paragraph, and the rest. Both keep their order."""
    every, room, chosen = list(statements), MOST_WORDS, set[int]()
    for place, statement in sorted(enumerate(every), key=lambda pair: pair[1].weight):
        if (words := len(statement.text.split())) <= room:
            room -= words
            chosen.add(place)
    inside = [each.text for place, each in enumerate(every) if place in chosen]
    return inside, [each.text for place, each in enumerate(every) if place not in chosen]


def _blocks(evidence: Evidence) -> Iterator[Block]:
    selection, further = fitted(selection_paragraph.statements(evidence))
    yield Block("title", (evidence.results.title,))
    yield paragraph(demo_notice(evidence))
    yield Block("heading", ("Study selection",))
    yield paragraph(selection)
    if further:
        yield Block("heading", ("Further checks and limitations of the selection",))
        yield paragraph(further)
    yield Block("heading", ("Information sources",))
    yield paragraph(results_paragraph.sources(evidence))
    yield Block("heading", ("Results of the selection",))
    yield paragraph(
        results_paragraph.flow(evidence),
        results_paragraph.columns(evidence),
        results_paragraph.earlier_versions(evidence),
        lookups_text.retractions(evidence),
    )
    yield paragraph(results_paragraph.agreement(evidence))
    yield Block("heading", ("Use of artificial intelligence",))
    yield paragraph(ai_use.statement(evidence))
    yield Block("heading", ("Protocol and review team",))
    people = [slots.PEOPLE] * any(not vote.by_model for vote in evidence.votes)
    elsewhere = [slots.OTHER_TOOL] * bool(evidence.imported_from)
    supplement = "A full account of the selection, with the criteria, is in the supplement."
    yield paragraph((slots.REGISTRATION, *people, *elsewhere, supplement))
    yield Block("heading", ("Figure legend",))
    yield paragraph(results_paragraph.legend(evidence))
    yield Block("heading", ("References",))
    yield from (paragraph([each]) for each in results_paragraph.references(evidence))
