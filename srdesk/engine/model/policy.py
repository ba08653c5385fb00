"""What a stage's protocol history means for its votes: which still count, and how they decide."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from srdesk.engine.model.entries import Logged
from srdesk.engine.model.protocol import Protocol, Rescreen, SentBackLate
from srdesk.engine.model.stage import Stage
from srdesk.engine.model.vote import PAIR, Role, Vote

STILL = 2**62  # the entry at which something ends that has not ended


class Amendment(NamedTuple):
    rescreen: Rescreen | None  # None in format 1, which listed the records that carried over
    sent_back: frozenset[int] = frozenset()  # sources
    carried: frozenset[int] = frozenset()
    rules_changed: bool = True

    @classmethod
    def of(cls, protocol: Protocol) -> "Amendment":
        changed = protocol.change == "rules"
        return cls(protocol.rescreen, protocol.sent_back, protocol.carried, changed)

    def voids(self, vote: Vote) -> bool:
        """Of a vote from before it."""
        if vote.survives_amendments:
            return False
        if self.rescreen is None:
            return vote.record not in self.carried and bool(self.rules_changed or vote.by_model)
        if self.rescreen.keep_peoples_votes and not vote.by_model:
            return False
        return self.rescreen.everything or vote.source in self.sent_back


class Tenure(NamedTuple):
    """A person's time in a reviewer's seat, in ledger entries."""

    seat: Role
    person: str
    since: int
    until: int = STILL


@dataclass(frozen=True)
class Policy:
    stage: Stage
    revision: int
    code_order: tuple[str, ...]
    liberal: bool = False
    qc_only_flags: bool = False
    alone_until: int = 0  # a person's vote from before this entry decides without a second one
    model_alone_until: int = 0  # and so does a model's from before this one
    # Each time of single screening: its first entry, its end, and whether a model screened.
    alone: tuple[tuple[int, int, bool], ...] = ()
    tenures: tuple[Tenure, ...] = ()
    person_in_b: str = ""
    amendments: Mapping[int, Amendment] = field(default_factory=dict)  # by the revision it starts

    @classmethod
    def of(cls, history: Sequence[Logged[Protocol]], late: Sequence[SentBackLate]) -> "Policy":
        now = history[-1].fact
        ends = [*(each.entry.id for each in history[1:]), STILL]
        periods = list(zip(history, ends, strict=True))
        amendments = {
            each.fact.revision: Amendment.of(each.fact) for each in history if each.fact.amends
        }
        for fact in late:
            if fact.stage is now.stage and (held := amendments.get(fact.revision)):
                amendments[fact.revision] = held._replace(sent_back=held.sent_back | fact.sources)
        return cls(
            stage=now.stage,
            revision=now.revision,
            code_order=tuple(code.code for code in now.codes),
            liberal=now.stage.may_be_liberal and now.config.conflict_policy == "liberal",
            qc_only_flags=now.config.qc.policy == "flag",
            alone=tuple(
                (each.entry.id, end, each.fact.model_alone)
                for each, end in periods
                if each.fact.single_screening
            ),
            tenures=_tenures(periods),
            person_in_b=now.person_in("B"),
            amendments=amendments,
        ).as_of(STILL)

    def as_of(self, entry: int) -> "Policy":
        """With lone votes deciding only as far as they did at this entry."""
        begun = [(end, by_model) for since, end, by_model in self.alone if since < entry]
        return replace(
            self,
            alone_until=max((end for end, _ in begun), default=0),
            model_alone_until=max((end for end, by_model in begun if by_model), default=0),
        )

    def before(self, revision: int) -> "Policy":
        """As if the amendment that started this revision, and those after it, had not been made."""
        earlier = {key: each for key, each in self.amendments.items() if key < revision}
        return replace(self, revision=revision - 1, amendments=earlier)

    def is_current(self, vote: Vote) -> bool:
        """Whether a vote was cast under this revision, or carried through every one since."""
        return vote.revision == self.revision or not any(
            revision > vote.revision and each.voids(vote)
            for revision, each in self.amendments.items()
        )

    def code_rank(self, code: str) -> int:
        return self.code_order.index(code) if code in self.code_order else len(self.code_order)


def _tenures(periods: Sequence[tuple[Logged[Protocol], int]]) -> tuple[Tenure, ...]:
    tenures: list[Tenure] = []
    for seat in PAIR:
        for logged, end in periods:
            person, since = logged.fact.person_in(seat), logged.entry.id
            last = tenures[-1] if tenures else None
            if last and (last.seat, last.person, last.until) == (seat, person, since):
                tenures[-1] = last._replace(until=end)
            elif person:
                tenures.append(Tenure(seat, person, since, end))
    return tuple(sorted(tenures, key=lambda each: each.since))
