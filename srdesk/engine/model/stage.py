"""The stages of screening, and all that differs between them."""

from collections.abc import Mapping, Sequence
from enum import StrEnum
from typing import TYPE_CHECKING, Literal, NamedTuple

if TYPE_CHECKING:
    from srdesk.engine.model.ledger import Ledger
    from srdesk.engine.model.vote import Label, Role

SeatName = Literal["A", "B", "ADJ", "QC", "FTA", "FTB", "FTADJ"]


class _Rules(NamedTuple):
    noun: str
    unit: str
    verb: str
    protocol_name: str
    seats: Mapping["Role", SeatName]
    kept: tuple["Label", ...]
    reads_reports: bool


class Stage(StrEnum):
    """In order. A value is the stage's key in review files and on the command line."""

    TA = "ta"
    FT = "ft"

    @property
    def noun(self) -> str:
        """As in "title/abstract screening"."""
        return _RULES[self].noun

    @property
    def unit(self) -> str:
        """What is judged and counted."""
        return _RULES[self].unit

    @property
    def verb(self) -> str:
        return _RULES[self].verb

    @property
    def protocol_name(self) -> str:
        return _RULES[self].protocol_name

    @property
    def prefix(self) -> str:
        """Of exported files and keywords."""
        return self.upper()

    @property
    def seats(self) -> Mapping["Role", SeatName]:
        """Each role that has a seat, and the seat's name in the config."""
        return _RULES[self].seats

    @property
    def reads_reports(self) -> bool:
        """Then a vote is bound to the PDF, and an exclusion must say where it fails."""
        return _RULES[self].reads_reports

    @property
    def samples_exclusions(self) -> bool:
        """Whether it has a pilot, a recheck and a verification sample. Else people check all."""
        return "QC" in self.seats

    @property
    def up_to(self) -> tuple["Stage", ...]:
        """The stages before it, and itself."""
        return STAGES[: STAGES.index(self) + 1]

    @property
    def earlier(self) -> "Stage | None":
        return next(reversed(self.up_to[:-1]), None)

    @property
    def later(self) -> "Stage | None":
        return next(iter(STAGES[len(self.up_to) :]), None)

    @property
    def kept(self) -> tuple["Label", ...]:
        """The labels that take a record on from this stage."""
        return _RULES[self].kept

    @property
    def may_be_liberal(self) -> bool:
        """One reviewer's advance can be enough only where a later stage looks again."""
        return self.later is not None

    def in_conflict(self, one: "Label", other: "Label") -> bool:
        kept = _RULES[self].kept
        return one != other and not (one in kept and other in kept)

    def candidates(self, ledger: "Ledger") -> Sequence[int]:
        """The records to be decided here, by ID."""
        if (earlier := self.earlier) is None:
            return ledger.catalogue.records
        outcomes = ledger.outcomes[earlier].items()
        return sorted(record for record, outcome in outcomes if outcome.advances)

    def is_candidate(self, ledger: "Ledger", record: int) -> bool:
        if (earlier := self.earlier) is None:
            return record in ledger.catalogue.sources_of
        return ledger.outcome(record, earlier).advances


STAGES = tuple(Stage)
TA, FT = Stage.TA, Stage.FT

_RULES = {
    TA: _Rules(
        noun="title/abstract",
        unit="record",
        verb="screen",
        protocol_name="protocol",
        seats={"A": "A", "B": "B", "ADJ": "ADJ", "QC": "QC"},
        kept=("include", "unclear"),
        reads_reports=False,
    ),
    FT: _Rules(
        noun="full-text",
        unit="report",
        verb="assess",
        protocol_name="full-text protocol",
        seats={"A": "FTA", "B": "FTB", "ADJ": "FTADJ"},
        kept=("include",),
        reads_reports=True,
    ),
}
