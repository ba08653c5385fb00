"""Title/abstract screening against the studies that are known to have been included."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import ceil
from typing import Literal, NamedTuple

from srdesk.engine.errors import UserError
from srdesk.engine.model import TA, Ledger, Outcome, Vote, format_id, unread_records
from srdesk.engine.quality import Sensitivity, is_unread_exclusion, open_close_calls
from srdesk.engine.screening.blinding import read_blinds
from srdesk.engine.store import Review

Place = Literal["advanced", "for a person", "close call", "excluded", "left unread", "unscreened"]
_LEFT_OUT: tuple[Place, ...] = ("close call", "excluded", "left unread")
_RECALL = 0.95


class Compared(NamedTuple):
    record: int
    included: bool
    place: Place  # "for a person": a conflict, or a record that is held for a check
    likelihood: int | None
    reason: Vote | None  # the vote that decided it
    spared: bool  # no person has read it, and none is asked to
    rescued: bool  # it advances by a person's word, in place of an exclusion


@dataclass(frozen=True)
class Evaluation:
    rows: Sequence[Compared]  # likeliest first

    def _sensitivity(self, *places: Place) -> Sensitivity:
        included = [row for row in self.rows if row.included]
        return Sensitivity(sum(row.place in places for row in included), len(included))

    def count(self, *places: Place) -> int:
        return sum(row.place in places for row in self.rows)

    @property
    def sensitivity(self) -> Sensitivity:
        return self._sensitivity("advanced")

    @property
    def with_close_calls(self) -> Sensitivity:
        """Advanced, or put before a person, who may of course still exclude it."""
        return self._sensitivity("advanced", "close call", "for a person")

    @property
    def specificity(self) -> float | None:
        others = [row for row in self.rows if not row.included]
        return sum(row.place in _LEFT_OUT for row in others) / len(others) if others else None

    @property
    def other_exclusions(self) -> list[Compared]:
        return [row for row in self.rows if not row.included and row.place in _LEFT_OUT]

    @property
    def reading_saved(self) -> float:
        return sum(row.spared for row in self.rows) / len(self.rows)

    @property
    def missed(self) -> list[Compared]:
        return [row for row in self.rows if row.included and row.place in _LEFT_OUT]

    @property
    def rescued(self) -> int:
        """The included studies that the reviewers would have lost."""
        return sum(row.included and row.rescued for row in self.rows)

    @property
    def ranks(self) -> list[int]:
        return [rank for rank, row in enumerate(self.rows, 1) if row.included]

    @property
    def wss95(self) -> float:
        """Work saved over a random order by reading likeliest first until 95% are found."""
        ranks = self.ranks
        return _RECALL - ranks[ceil(_RECALL * len(ranks)) - 1] / len(self.rows)

    def figures(self) -> dict[str, object]:
        plain, helped = self.sensitivity, self.with_close_calls
        others = self.other_exclusions
        return {
            "records": len(self.rows),
            "included": plain.of,
            "sensitivity": plain.found / plain.of,
            "sensitivity_lower_limit": plain.lower_limit,
            "sensitivity_with_close_calls": helped.found / helped.of,
            "sensitivity_with_close_calls_lower_limit": helped.lower_limit,
            "specificity": self.specificity,
            "reading_saved": self.reading_saved,
            "wss95": self.wss95,
            "other_exclusions": len(others),
            "other_close_calls": sum(row.place == "close call" for row in others),
            "rescued_by_people": self.rescued,
            "for_a_person": self.count("for a person"),
            "unscreened": self.count("unscreened"),
            "missed": [format_id(row.record) for row in sorted(self.missed)],
            "misses": [
                {
                    "id": format_id(row.record),
                    "code": row.reason.code if row.reason else None,
                    "why": row.reason.why if row.reason else "An early stop left it unread.",
                    "quote": row.reason.quote if row.reason else "",
                    "likelihood": row.likelihood,
                    "close_call": row.place == "close call",
                }
                for row in self.missed
            ],
        }


def evaluate(review: Review, ledger: Ledger, truth: Mapping[int, bool]) -> Evaluation:
    """Of the records in `truth`. One whose votes are still hidden counts as unscreened."""
    if not any(truth.values()):
        raise UserError("None of these is an included study, so there is nothing to look for.")
    blinds, unread = read_blinds(review, ledger, TA), unread_records(ledger)
    close = {each.record for each in open_close_calls(ledger)}

    def compared(record: int) -> Compared:
        outcome = blinds.outcome(record)
        place = "left unread" if record in unread else _place(outcome, record in close)
        reason = outcome.decision.votes[0] if outcome.decision else None
        spared = place == "left unread" or (place == "excluded" and is_unread_exclusion(outcome))
        turned = outcome.advances and outcome.screened and not outcome.screened.advances
        rescued = bool(turned and reason and not reason.by_model)
        likelihood = blinds.likelihood(record)
        return Compared(record, truth[record], place, likelihood, reason, spared, rescued)

    evaluation = Evaluation(sorted(map(compared, truth), key=_likeliest_first))
    if evaluation.count("unscreened") == len(truth):
        raise UserError("None of these records is decided yet. Screen them first.")
    return evaluation


def _place(outcome: Outcome, close: bool) -> Place:
    if outcome.advances:
        return "advanced"
    if outcome.hold or outcome.qc_flagged or (outcome.conflict and not outcome.decision):
        return "for a person"
    if outcome.decision:
        return "close call" if close else "excluded"
    return "unscreened"


def _likeliest_first(row: Compared) -> tuple[int, bool, int]:
    goes_on = row.place in ("advanced", "for a person")
    unstated = 100 if goes_on else -1
    return -(unstated if row.likelihood is None else row.likelihood), not goes_on, row.record
