"""A text in sections, before it takes the form of a file; and the supplement's full audit."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import chain
from typing import Literal, NamedTuple

from srdesk.engine.files import printable_line
from srdesk.engine.model import FT, TA
from srdesk.engine.reports.methods import (
    ai_use,
    checks_text,
    close_calls_text,
    lookups_text,
    pilot_text,
    reviewers_text,
    selection_text,
    slots,
)
from srdesk.engine.reports.methods.method_facts import Evidence
from srdesk.engine.reports.methods.slots import MARK, Slot, filled_slots


class Block(NamedTuple):
    kind: Literal["title", "heading", "paragraph", "item"]
    parts: tuple[str | Slot, ...]


class Run(NamedTuple):
    text: str
    open_slot: bool


class Methods(NamedTuple):
    blocks: tuple[Block, ...]
    filled: Mapping[str, str]

    @property
    def slots(self) -> list[Slot]:
        parts = (part for block in self.blocks for part in block.parts)
        return list(dict.fromkeys(part for part in parts if isinstance(part, Slot)))

    @property
    def open_slots(self) -> list[Slot]:
        return [slot for slot in self.slots if not self.filled.get(slot.key)]

    def runs(self, block: Block) -> Iterator[Run]:
        """Its sentences, to be joined by spaces."""
        for part in block.parts:
            text = self.filled.get(part.key) if isinstance(part, Slot) else part
            if isinstance(part, Slot) and not text:
                yield Run(f"{MARK} ({part.wanted})", True)
            elif text:
                yield Run(printable_line(text), False)


def written(evidence: Evidence, blocks: Iterable[Block]) -> Methods | None:
    """None while anything is pending: a provisional text would end up in a manuscript."""
    if evidence.results.missing:
        return None
    return Methods(tuple(block for block in blocks if block.parts), filled_slots(evidence.ledger))


def audit(evidence: Evidence) -> Methods | None:
    return written(evidence, _blocks(evidence))


def paragraph(*sentences: Iterable[str | Slot]) -> Block:
    return Block("paragraph", tuple(chain(*sentences)))


def demo_notice(evidence: Evidence) -> Iterator[str]:
    if demo := evidence.results.demo:
        yield demo.in_full or demo.brief


def _blocks(evidence: Evidence) -> Iterator[Block]:
    results = evidence.results
    yield Block("title", (results.title,))
    yield paragraph(demo_notice(evidence))
    yield Block("heading", ("Full account of the study selection",))
    yield paragraph(selection_text.scope(evidence))
    yield paragraph(
        selection_text.identification(evidence),
        lookups_text.searches(evidence),
        lookups_text.abstracts(evidence),
    )
    yield paragraph(selection_text.protocol(evidence, TA))
    yield paragraph(pilot_text.pilot(evidence))
    yield paragraph(
        reviewers_text.reviewers(evidence, TA),
        reviewers_text.elsewhere(evidence),
        reviewers_text.agreement(evidence, TA),
        reviewers_text.late_votes(evidence, TA),
    )
    yield paragraph(selection_text.early_stop(evidence))
    yield paragraph(close_calls_text.close_calls(evidence))
    yield paragraph(
        checks_text.recheck(evidence),
        checks_text.to_check(evidence, TA),
        checks_text.verification(evidence),
        checks_text.earlier_verification(evidence),
    )
    yield paragraph(
        selection_text.screening_result(evidence),
        reviewers_text.credit(evidence, TA),
        pilot_text.seeds(evidence),
    )
    if tally := results.flow.whole.full_text:
        yield paragraph(
            selection_text.protocol(evidence, FT),
            selection_text.retrieval(evidence, tally),
            lookups_text.open_pdfs(evidence),
        )
        yield paragraph(
            reviewers_text.reviewers(evidence, FT),
            reviewers_text.agreement(evidence, FT),
            reviewers_text.late_votes(evidence, FT),
            checks_text.full_text_verification(evidence),
            checks_text.to_check(evidence, FT),
            reviewers_text.credit(evidence, FT),
        )
        yield paragraph(selection_text.full_text_result(evidence, tally))
    yield paragraph(lookups_text.retractions(evidence))
    if any(not vote.by_model for vote in evidence.votes):
        yield Block("paragraph", (slots.PEOPLE,))

    yield Block("heading", ("Use of artificial intelligence",))
    uses = [Block("item", (line,)) for line in ai_use.uses(evidence)]
    yield paragraph(ai_use.opening(bool(uses)))
    if uses:
        yield from uses
        yield paragraph(ai_use.routes(evidence))
        yield paragraph(ai_use.safeguards(evidence))
