"""Where full-text screening stands: the one source of its counts."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from srdesk.engine.fulltext import not_retrieved, studies_of
from srdesk.engine.model import FT, TA, Ledger, Outcome, counted
from srdesk.engine.quality import Agreement, between_reviewers
from srdesk.engine.screening.status import read_standing
from srdesk.engine.store import Review

PENDING, SOUGHT, NOT_RETRIEVED = "pending", "sought", "not retrieved"


@dataclass(frozen=True)
class FullText:
    ledger: Ledger
    # For each advanced record, by ID: include, unclear, exclude, or one of the three above.
    fates: Mapping[int, str]
    abstracts_complete: bool

    def having(self, *fates: str) -> list[int]:
        return [record for record, fate in self.fates.items() if fate in fates]

    @cached_property
    def counts(self) -> Counter[str]:
        return Counter(self.fates.values())

    @cached_property
    def outcomes(self) -> dict[int, Outcome]:
        return {record: self.ledger.outcome(record, FT) for record in self.fates}

    @property
    def begun(self) -> bool:
        return self.ledger.protocol(FT) is not None or self.counts[SOUGHT] < len(self.fates)

    @property
    def pending(self) -> int:
        return self.counts[PENDING] + self.counts[SOUGHT]

    @property
    def excluded_by_code(self) -> dict[str, int]:
        """In protocol order."""
        protocol = self.ledger.protocol(FT)
        codes = Counter({code.code: 0 for code in protocol.codes} if protocol else {})
        decisions = (outcome.decision for outcome in self.outcomes.values())
        codes.update(each.code for each in decisions if each and not each.advances)
        return dict(codes)

    @cached_property
    def studies(self) -> tuple[tuple[int, ...], ...]:
        """The included reports, grouped."""
        return studies_of(self.ledger, self.having("include"))

    @property
    def agreement(self) -> Agreement:
        return between_reviewers(self.outcomes.values())

    @cached_property
    def unverified(self) -> tuple[int, ...]:
        """Decided by models, and checked by no person."""
        return tuple(record for record, each in self.outcomes.items() if is_unverified(each))

    @cached_property
    def pdf_names(self) -> Mapping[int, str]:
        files = {record: self.ledger.pdfs(record) for record in self.fates}
        return {record: own[0].name for record, own in files.items() if own}

    @cached_property
    def surplus(self) -> tuple[int, ...]:
        """Records with a PDF, a vote or a statement, that have not advanced or no longer do."""
        ledger = self.ledger
        holders = (
            ledger.catalogue.record_of.get(source, 0) for source in ledger.attachments.history
        )
        touched = {
            *filter(ledger.pdfs, holders),
            *(record for record, each in ledger.outcomes[FT].items() if each.counted_votes),
            *not_retrieved(ledger),
        }
        return tuple(sorted(touched.difference(self.fates)))

    def waiting_for(self, record: int) -> str:
        """What a pending report needs next."""
        outcome, files = self.outcomes[record], self.ledger.pdfs(record)
        if outcome.merge_clash:
            return "merged, to decide again"
        if outcome.unchecked_exclusion:
            return "excluded on a scan, for a person to check"
        if files and self.ledger.attachments.stored[files[0].sha256].trouble:
            return "unreadable, for a person to replace or decide"
        return "in conflict, to settle" if outcome.conflict else "to assess"

    @property
    def complete(self) -> bool:
        return not self.missing

    @cached_property
    def missing(self) -> list[str]:
        """What keeps the counts provisional."""
        found = [] if self.abstracts_complete else ["title/abstract screening is not complete"]
        if self.ledger.protocol(FT) is None:
            found.append("the full-text protocol is not confirmed")
        tasks = Counter({"to find": self.counts[SOUGHT]})
        tasks.update(map(self.waiting_for, self.having(PENDING)))
        return found + [f"{counted(n, 'report')} {task}" for task, n in tasks.items() if n]


def is_unverified(outcome: Outcome) -> bool:
    decision, check = outcome.decision, outcome.verification
    if decision is None or not decision.by_automation:
        return False
    return check is None or check.label != decision.label


def read_fates(ledger: Ledger) -> dict[int, str]:
    given_up = not_retrieved(ledger)

    def fate(record: int) -> str:
        outcome = ledger.outcome(record, FT)
        if outcome.decision:
            return outcome.decision.label
        # A person may vote on a paper copy, which is a report retrieved as well.
        if ledger.pdfs(record) or outcome.counted_votes:
            return PENDING
        return NOT_RETRIEVED if record in given_up else SOUGHT

    outcomes = ledger.outcomes[TA].items()
    advanced = (record for record, each in outcomes if each.decision and each.decision.advances)
    return {record: fate(record) for record in sorted(advanced)}


def read_full_text(review: Review, ledger: Ledger) -> FullText:
    return FullText(ledger, read_fates(ledger), read_standing(review, ledger).complete)
