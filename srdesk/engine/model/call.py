"""A question put to a model, and what came of it, whatever the route."""

from typing import Any, Literal, NamedTuple

from srdesk.engine.model.stage import Stage

Ending = Literal[
    "answered",
    # The fault may lie with one record, so the batch is split.
    "truncated", "refused", "malformed", "too long", "rejected",
    # The same request is tried again after a wait.
    "busy", "unreachable", "lost",
    # Nothing will work until a person acts.
    "blocked", "cut",
    # It arrived after an amendment.
    "outdated",
]  # fmt: skip
SPLIT_AFTER: dict[Ending, str] = {
    "truncated": "the answer was cut off",
    "refused": "the model refused to answer",
    "malformed": "the model could not keep to the answer format",
    "too long": "it is too long for the model",
    "rejected": "the server rejected the request",
}
FAULTS: dict[Ending, str] = {**SPLIT_AFTER, "cut": "it is too long for the server's context"}
WAIT_AFTER: tuple[Ending, ...] = ("busy", "unreachable", "lost")


class Usage(NamedTuple):
    input: int = 0
    output: int = 0  # thinking included
    cache_write: int = 0
    cache_read: int = 0

    @property
    def prompt(self) -> int:
        return self.input + self.cache_write + self.cache_read


class Item(NamedTuple):
    """One record as a model is shown it."""

    record: int
    text: str  # all that a quote may come from
    source: int = 0  # whose text it is; 0 for one that is not in the review
    saw_abstract: bool = False
    note: str = ""  # shown below the text
    document: str = ""  # the fingerprint of the PDFs behind the text
    scan_pages: int = 0  # if it has no text, and goes as a PDF


class Request(NamedTuple):
    model: str
    system: str  # the same for every batch, so that it can be cached
    user: str
    schema: dict[str, Any]
    max_tokens: int
    effort: str
    items: tuple[Item, ...]
    pdfs: tuple[bytes, ...] = ()


class Reply(NamedTuple):
    ending: Ending
    text: str = ""  # the answer; or, without one, what went wrong and what to do
    model: str = ""  # as the provider reported it
    usage: Usage | None = Usage()  # None: it may have been billed, for an unknown sum
    raw: str = ""
    wait: float = 0  # seconds that the provider asked for
    seconds: float = 0
    context: int = 0  # the tokens that the model can hold, if its server tells


class Call(NamedTuple):
    """Written down before its request leaves."""

    approval: int
    name: str
    job: str
    stage: Stage
    revision: int
    role: str
    provider: str
    model: str
    records: tuple[int, ...]
    characters: int
    reserved_usd: float
    id: int = 0
