"""What the runner needs to know of a kind of work."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar

from srdesk.engine.ai.answers import find_object
from srdesk.engine.ai.prompts import record_item
from srdesk.engine.model import Batching, Call, Item, Ledger, Seat, Stage, Value
from srdesk.engine.store import Review, read_records

T = TypeVar("T")


class Output(NamedTuple):
    """The tokens that an answer is expected to take, and those that it is allowed."""

    per_record: int
    most_per_record: int
    thinking: int = 400  # per call
    most_thinking: int = 4000
    effort: str = "low"


class Reviewer(ABC, Generic[T]):
    """A model in one role: what it is told, and what becomes of its answers."""

    title: str
    model: str
    seat: Seat
    system: str
    schema: dict[str, Any]
    batching: Batching
    output: Output
    answer_key = "decisions"

    def items(self, review: Review, ledger: Ledger, records: Sequence[int]) -> Iterator[Item]:
        """Records that are no longer in the review are left out."""
        present = (record for record in records if record in ledger.catalogue.sources_of)
        return map(record_item, read_records(review, ledger, present))

    def pdfs(self, review: Review, item: Item) -> Sequence[bytes]:
        """For an item that is a scan."""
        return ()

    def entries(self, answer: str) -> list[Any] | None:
        """One for each item, with its "id". None if the text holds no answer at all."""
        found = find_object(answer, self.answer_key)
        entries = found[self.answer_key] if found else None
        return entries if isinstance(entries, list) else None

    @abstractmethod
    def checked(self, review: Review, entry: Mapping[str, Any], item: Item) -> T:
        """Raises Fault."""

    @abstractmethod
    def keep(self, review: Review, found: Sequence[tuple[Item, T]], model: str, call: Call) -> None:
        """Store what passed the checks, credited to the model that answered."""


class Job(Value):
    """Its fields are stored with its approval, so that a late answer can still be read."""

    NAME: ClassVar[str]
    STAGE: ClassVar[Stage]
    IS_COMMAND: ClassVar[bool] = False  # whether `srdesk run` offers it
    # For the statement on AI use. Empty if its answers are votes, which speak for themselves.
    PURPOSE: ClassVar[str] = ""
    # Jobs whose measured usage says what this one will use.
    ALIKE: ClassVar[tuple[str, ...]] = ()

    def revision(self, ledger: Ledger) -> int:
        """An answer asked for under another revision is rejected."""
        return ledger.confirmed_protocol(self.STAGE).revision

    def require_gates(self, review: Review, ledger: Ledger) -> None:
        """Refuse, with the reason, unless a model may do this now."""

    def go_on_unpiloted(self, review: Review, reason: str) -> None:
        """Put a person's reason on record, if this job waits for a passed pilot."""

    def prepare(self, review: Review) -> None:
        """Draw the sample that the job is about, if it has one."""

    @abstractmethod
    def reviewers(self, review: Review, ledger: Ledger) -> Mapping[str, Reviewer[Any]]:
        """By role."""

    @abstractmethod
    def missing(self, review: Review, ledger: Ledger) -> Mapping[str, Sequence[int]]:
        """By role, the records that can be asked about now."""

    def likely_later(self, review: Review, ledger: Ledger) -> Mapping[str, float]:
        """By role, the share of the records that will turn out to need it."""
        return {}

    def advice(self, review: Review, ledger: Ledger) -> Mapping[str, object]:
        """What a job that decides nothing has found, for the command line to print."""
        return {}

    def waiting_for_people(self, review: Review, ledger: Ledger) -> int:
        """The job's records that no model can settle."""
        return 0
