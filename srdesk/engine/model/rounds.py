"""Rounds: the sets of searches that are reported together. Each after the first is an update."""

from bisect import bisect_left
from dataclasses import dataclass
from typing import NamedTuple

from srdesk.engine.errors import UserError
from srdesk.engine.model.entries import Fact, Logged
from srdesk.engine.model.ledger import Ledger
from srdesk.engine.model.stage import TA

# The voter of what a previous version decided in another tool.
PREVIOUS_VERSION = "Previous version"


class UpdateStarted(Fact):
    """Closes a round, and holds what that round had included."""

    KIND = "update_started"

    name: str
    last_source: int
    # A source of each report, by study. None if full text had not been begun.
    studies: tuple[tuple[int, ...], ...] | None


class UpdateTakenBack(Fact):
    KIND = "update_taken_back"

    entry: int


class PreviousListImported(Fact):
    """That an import is no search, but a list from a version that was screened elsewhere."""

    KIND = "previous_list_imported"

    update: str  # the name of the round that is screened here
    import_id: int
    first_source: int
    last_source: int
    included: bool

    @property
    def sources(self) -> range:
        return range(self.first_source, self.last_source + 1)


class Round(NamedTuple):
    number: int
    name: str
    started: int = 0  # the ledger entry after which its searches were imported
    closed: int | None = None  # its last entry, once an update has followed it here
    elsewhere: bool = False  # it was screened in another tool

    @property
    def title(self) -> str:
        return f"Round {self.number}: {self.name}"


@dataclass(frozen=True)
class Rounds:
    ledger: Ledger
    every: tuple[Round, ...]
    updates: tuple[Logged[UpdateStarted], ...]
    previous_lists: tuple[PreviousListImported, ...]

    @property
    def current(self) -> Round:
        return self.every[-1]

    @property
    def is_update(self) -> bool:
        return len(self.every) > 1

    def numbered(self, number: int) -> Round:
        if not 1 <= number <= len(self.every):
            known = "; ".join(each.title for each in self.every)
            raise UserError(f"This review has no round {number}. It has {known}.")
        return self.every[number - 1]

    def of_import(self, import_id: int) -> int:
        if any(each.import_id == import_id for each in self.previous_lists):
            return 1
        return self._first_here + bisect_left(self.updates, import_id, key=lambda u: u.entry.id)

    def of_record(self, record: int) -> int:
        """The round that first found it."""
        if not self.is_update:
            return 1
        sources = self.ledger.catalogue.sources_of[record]
        if any(source in each.sources for each in self.previous_lists for source in sources):
            return 1
        earlier = bisect_left(self.updates, sources[0], key=lambda u: u.fact.last_source)
        return self._first_here + earlier

    def is_new(self, record: int) -> bool:
        """Whether the current round was the first to find it."""
        return self.of_record(record) == len(self.every)

    @property
    def current_counts(self) -> tuple[int, int, int]:
        """The current round's rows, those of them that repeat a record, and its new records."""
        imports = self.ledger.imports.items()
        rows = sum(own.file.rows for key, own in imports if self.of_import(key) == len(self.every))
        new = sum(map(self.is_new, self.ledger.catalogue.records))
        return rows, rows - new, new

    @property
    def decided_elsewhere(self) -> dict[int, bool]:
        """The records that stand as a previous version's lists had them, and whether included."""
        ledger, lists = self.ledger, self.previous_lists
        listed = ledger.catalogue.records_of(row for each in lists for row in each.sources)
        words = ((record, ledger.outcome(record, TA).override) for record in listed)
        return {r: vote.advances for r, vote in words if vote and vote.voter == PREVIOUS_VERSION}

    @property
    def _first_here(self) -> int:
        return 2 if self.previous_lists else 1


def read_rounds(ledger: Ledger) -> Rounds:
    log = ledger.log
    gone = {fact.entry for fact in log.facts(UpdateTakenBack)}
    updates = tuple(each for each in log.logged(UpdateStarted) if each.entry.id not in gone)
    lists = tuple(
        each for each in log.facts(PreviousListImported) if each.import_id in ledger.imports
    )
    every = [Round(1, "Original review")]
    if lists:
        every = [Round(1, PREVIOUS_VERSION, elsewhere=True), Round(2, lists[-1].update)]
    for update in updates:
        every[-1] = every[-1]._replace(closed=update.entry.id - 1)
        every.append(Round(len(every) + 1, update.fact.name, update.entry.id))
    return Rounds(ledger, tuple(every), updates, lists)
