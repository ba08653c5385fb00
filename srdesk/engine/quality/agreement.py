"""How often two reviewers agree. Agreement is not accuracy."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from itertools import combinations

from srdesk.engine.model import Outcome, Vote, counted


@dataclass(frozen=True)
class Agreement:
    both_advance: int = 0
    only_a_advances: int = 0
    only_b_advances: int = 0
    both_exclude: int = 0

    @classmethod
    def of(cls, pairs: Iterable[tuple[bool, bool]]) -> "Agreement":
        seen = Counter(pairs)
        return cls(seen[True, True], seen[True, False], seen[False, True], seen[False, False])

    @property
    def n(self) -> int:
        return self.both_advance + self.only_a_advances + self.only_b_advances + self.both_exclude

    @property
    def observed(self) -> float | None:
        return (self.both_advance + self.both_exclude) / self.n if self.n else None

    @property
    def kappa(self) -> float | None:
        """Undefined, not 0, where chance alone would give full agreement."""
        n = self.n
        a, b = self.both_advance + self.only_a_advances, self.both_advance + self.only_b_advances
        by_chance = a * b + (n - a) * (n - b)  # pe times n squared, kept whole so the test is exact
        if by_chance == n * n:
            return None
        return ((self.both_advance + self.both_exclude) * n - by_chance) / (n * n - by_chance)

    @property
    def pabak(self) -> float | None:
        return None if self.observed is None else 2 * self.observed - 1

    def figures(self) -> dict[str, float | None]:
        rates = {"observed": self.observed, "kappa": self.kappa, "pabak": self.pabak}
        return {"n": self.n, **asdict(self), **rates}


def _positive(vote: Vote) -> bool:
    return vote.label in vote.stage.kept


def by_one_model(outcomes: Iterable[Outcome]) -> bool:
    """Whether one model cast both votes on some record, which makes agreement cheap."""
    pairs = ((each.a, each.b) for each in outcomes if each.a and each.b)
    return any(a.by_model and b.by_model and a.voter == b.voter for a, b in pairs)


def between_reviewers(outcomes: Iterable[Outcome]) -> Agreement:
    """Of the votes from before either could see the other's."""
    pairs = [each.before_changes or (each.a, each.b) for each in outcomes if each.a and each.b]
    kept = pairs[0][0].stage.kept if pairs else ()
    return Agreement.of((votes[0].label in kept, votes[1].label in kept) for votes in pairs)


def later_changes(outcomes: Iterable[Outcome]) -> str:
    """What must be said beside that agreement, if votes have changed since."""
    changed = [each for each in outcomes if each.before_changes]
    if not changed:
        return ""
    said = (
        "These are the votes as first cast; reviewers later changed theirs on "
        f"{counted(len(changed), changed[0].before_changes[0].stage.unit)}"
    )
    if settled := sum(each.settled_by_change for each in changed):
        said += f", which settled {counted(settled, 'disagreement')}"
    return f"{said}."


def between_pairs(records: Iterable[Sequence[Vote]]) -> dict[tuple[str, str], Agreement]:
    """For each two people, over the records on which both have a vote. In order of name."""
    seen: dict[tuple[str, str], list[tuple[bool, bool]]] = {}
    for votes in records:
        people = sorted((vote.voter, _positive(vote)) for vote in votes if not vote.by_model)
        for (one, first), (other, second) in combinations(people, 2):
            seen.setdefault((one, other), []).append((first, second))
    return {pair: Agreement.of(seen[pair]) for pair in sorted(seen)}
