"""The whole text, in sections, before it takes the form of a file."""

from collections.abc import Iterator, Mapping
from itertools import chain
from typing import Literal, NamedTuple

from srdesk.engine.reports.methods import ai_use, checking, deciding, piloting, selection, slots
from srdesk.engine.reports.methods.evidence import Evidence, Sentences
from srdesk.engine.reports.methods.slots import MARK, Slot, filled_slots
from srdesk.engine.reports.results import Results
from srdesk.engine.reports.wording import one_line
from srdesk.engine.store.review import Review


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
                yield Run(one_line(text), False)


def read_methods(review: Review, results: Results) -> Methods | None:
    """None while anything is pending: a provisional text would end up in a manuscript."""
    if results.missing:
        return None
    blocks = (block for block in _blocks(Evidence(review, results)) if block.parts)
    return Methods(tuple(blocks), filled_slots(results.ledger))


def _paragraph(*sentences: Sentences) -> Block:
    return Block("paragraph", tuple(chain(*sentences)))


def _blocks(evidence: Evidence) -> Iterator[Block]:
    results = evidence.results
    yield Block("title", (results.title,))
    yield Block("heading", ("Study selection",))
    yield _paragraph(selection.identification(evidence))
    yield _paragraph(selection.protocol(evidence, "ta"))
    yield _paragraph(piloting.pilot(evidence))
    yield _paragraph(
        deciding.reviewers(evidence, "ta"),
        deciding.elsewhere(evidence),
        deciding.agreement(evidence, "ta"),
    )
    yield _paragraph(selection.early_stop(evidence))
    yield _paragraph(checking.recheck(evidence), checking.verification(evidence))
    yield _paragraph(
        selection.screening_result(evidence),
        deciding.credit(evidence, "ta"),
        piloting.seeds(evidence),
    )
    if (full_text := results.full_text) and (tally := results.flow.whole.full_text):
        yield _paragraph(selection.protocol(evidence, "ft"), selection.retrieval(evidence, tally))
        yield _paragraph(
            deciding.reviewers(evidence, "ft"),
            deciding.agreement(evidence, "ft"),
            checking.full_text_verification(evidence, full_text),
            deciding.credit(evidence, "ft"),
        )
        yield _paragraph(selection.full_text_result(evidence, tally))
    if any(not vote.by_model for vote in evidence.votes):
        yield Block("paragraph", (slots.PEOPLE,))

    yield Block("heading", ("Use of artificial intelligence",))
    uses = [Block("item", (line,)) for line in ai_use.uses(evidence)]
    yield _paragraph(ai_use.opening(bool(uses)))
    if uses:
        yield from uses
        yield _paragraph(ai_use.routes(evidence))
        yield _paragraph(ai_use.safeguards(evidence))
