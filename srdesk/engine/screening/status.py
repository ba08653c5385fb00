"""Where title/abstract screening stands: the one source of every count that is shown."""

from collections import Counter
from dataclasses import dataclass

from srdesk.engine.model import TA, Ledger, Protocol, counted, unread_records
from srdesk.engine.quality import Agreement, Recheck, between_reviewers, read_recheck
from srdesk.engine.store import Review


@dataclass(frozen=True)
class Standing:
    """Every record is exactly one of included, unclear, excluded, pending and unread."""

    ledger: Ledger
    protocol: Protocol | None
    included: int
    unclear: int
    excluded_by_code: dict[str, int]  # in protocol order
    excluded_by_automation: int
    undecided: int
    conflicts: int
    open_conflicts: tuple[int, ...]  # these two are among the undecided
    merge_clashes: tuple[int, ...]
    flagged: tuple[int, ...]
    recheck: Recheck
    agreement: Agreement
    unread: frozenset[int]  # not screened, by a recorded early stop

    @property
    def records(self) -> int:
        return len(self.ledger.catalogue.sources_of)

    @property
    def advanced(self) -> int:
        return self.included + self.unclear

    @property
    def excluded(self) -> int:
        return sum(self.excluded_by_code.values())

    @property
    def held_back(self) -> frozenset[int]:
        """Exclusions that keep their decision, but count as pending until QC is done with them."""
        return frozenset((*self.recheck.awaiting, *self.flagged))

    @property
    def pending(self) -> int:
        return self.undecided + len(self.recheck.awaiting) + len(self.flagged)

    @property
    def complete(self) -> bool:
        return not self.missing

    @property
    def missing(self) -> list[str]:
        """What keeps the counts provisional."""
        if not self.records:
            return ["no records are imported"]
        if self.protocol is None:
            return ["the protocol is not confirmed"]
        unscreened = self.undecided - len(self.open_conflicts) - len(self.merge_clashes)
        waiting = (
            (unscreened, "record", "to screen"),
            (len(self.open_conflicts), "conflict", "to settle"),
            (len(self.merge_clashes), "merged record", "to decide again"),
            (len(self.recheck.awaiting), "exclusion", "to recheck"),
            (len(self.flagged), "QC flag", "to look at"),
        )
        return [f"{counted(number, noun)} {task}" for number, noun, task in waiting if number]


def read_standing(review: Review, ledger: Ledger) -> Standing:
    protocol, outcomes = ledger.protocol(TA), ledger.outcomes[TA]
    recheck = read_recheck(review, ledger)
    awaiting, unread = set(recheck.awaiting), unread_records(ledger)
    codes = Counter({code.code: 0 for code in protocol.codes} if protocol else {})
    included = unclear = by_automation = conflicts = decided = 0
    open_conflicts, clashes, flagged = [], [], []
    for record, outcome in outcomes.items():
        conflicts += outcome.conflict
        decision = outcome.decision
        if decision is None:
            if outcome.merge_clash:
                clashes.append(record)
            elif outcome.conflict:
                open_conflicts.append(record)
            continue
        decided += 1
        lead = decision.votes[0]
        if lead.label == "include":
            included += 1
        elif lead.label == "unclear":
            unclear += 1
        elif outcome.qc_flagged:
            flagged.append(record)
        elif record not in awaiting:
            codes[lead.code] += 1
            by_automation += decision.by_automation
    return Standing(
        ledger=ledger,
        protocol=protocol,
        included=included,
        unclear=unclear,
        excluded_by_code=dict(codes),
        excluded_by_automation=by_automation,
        undecided=len(ledger.catalogue.sources_of) - decided - len(unread),
        conflicts=conflicts,
        open_conflicts=tuple(sorted(open_conflicts)),
        merge_clashes=tuple(sorted(clashes)),
        flagged=tuple(sorted(flagged)),
        recheck=recheck,
        agreement=between_reviewers(outcomes.values()),
        unread=unread,
    )
