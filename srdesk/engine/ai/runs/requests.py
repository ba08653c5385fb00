"""Missing answers, packed into calls."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from srdesk.engine.ai.prompts import user_message
from srdesk.engine.ai.runs.job import Reviewer
from srdesk.engine.model import Batching, Item, Ledger, Request
from srdesk.engine.progress import Progress
from srdesk.engine.store import Review

# Small models lose their place in a long batch, and often have a short context.
_SMALL_SERVER = Batching(max_records=5, max_chars=12_000)
_TOKENS_AROUND_PROMPT = 1000  # what a provider adds for the roles and the answer format
_MOST_TOKENS_PER_SCAN_PAGE = 8000
_MOST_OUTPUT = 64_000


class RecordGroup(NamedTuple):
    """The records of one call."""

    role: str
    records: tuple[int, ...]
    faults: Mapping[int, str] = {}  # of each record that is on its second try
    probe: bool = False

    def halves(self) -> list["RecordGroup"]:
        middle = len(self.records) // 2
        parts = (self.records[:middle], self.records[middle:])
        return [self._replace(records=part) for part in parts]


def batches(
    review: Review,
    ledger: Ledger,
    reviewer: Reviewer[Any],
    records: Sequence[int],
    progress: Progress,
    *,
    small_server: bool = False,
) -> Iterator[list[Item]]:
    """A record that is longer than a batch may be goes alone, and whole."""
    limits = reviewer.batching
    most_records, most_characters = limits.max_records, limits.max_chars
    if small_server and most_records == Batching().max_records:
        most_records = _SMALL_SERVER.max_records
        most_characters = min(most_characters, _SMALL_SERVER.max_chars)
    batch: list[Item] = []
    characters = 0
    for done, item in enumerate(reviewer.items(review, ledger, records)):
        if batch and (len(batch) == most_records or characters + len(item.text) > most_characters):
            progress.checkpoint("Counting the work", done, len(records))
            yield batch
            batch, characters = [], 0
        batch.append(item)
        characters += len(item.text)
    if batch:
        yield batch


def build_request(
    reviewer: Reviewer[Any], items: Iterable[Item], faults: Mapping[int, str]
) -> Request:
    shown, output = tuple(items), reviewer.output
    room = output.most_thinking + output.most_per_record * len(shown)
    second_try = any(item.record in faults for item in shown)
    return Request(
        model=reviewer.model,
        system=reviewer.system,
        user=user_message(shown, faults),
        schema=reviewer.schema,
        max_tokens=min(room + output.most_thinking * second_try, _MOST_OUTPUT),
        effort=output.effort,
        items=shown,
    )


def most_prompt_tokens(request: Request) -> int:
    """No token is shorter than a byte, so this holds in any language and for any model."""
    text = request.system + request.user + str(request.schema)
    pages = sum(item.scan_pages for item in request.items)
    return len(text.encode()) + pages * _MOST_TOKENS_PER_SCAN_PAGE + _TOKENS_AROUND_PROMPT


def most_output_tokens(request: Request, past_limit: int) -> int:
    """A server that once wrote `past_limit` tokens in spite of its limit may write more yet."""
    return request.max_tokens + 2 * past_limit
