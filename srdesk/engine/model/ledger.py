"""A review at one moment: everything but the records' text, safe to hand to another thread."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from srdesk.engine.model.catalogue import Catalogue, Placement
from srdesk.engine.model.errors import UserError
from srdesk.engine.model.facts import Entry, Log
from srdesk.engine.model.marks import RecordCorrected
from srdesk.engine.model.protocol import Policy, Protocol
from srdesk.engine.model.record import FileImported, ImportUndone, SearchDetails
from srdesk.engine.model.settling import PENDING, Outcome, held_for_a_person, settle
from srdesk.engine.model.shelf import Attachment, Shelf
from srdesk.engine.model.vote import STAGES, Stage, Vote


class Import(NamedTuple):
    entry: Entry
    file: FileImported
    search: SearchDetails


@dataclass(frozen=True)
class Ledger:
    review_uid: str
    version: int = 0  # its latest entry
    log: Log = field(default_factory=Log)
    catalogue: Catalogue = field(default_factory=Catalogue)
    votes_by_source: Mapping[int, tuple[Vote, ...]] = field(default_factory=dict)
    # A cache of `settle`, for the records that have votes.
    outcomes: Mapping[Stage, Mapping[int, Outcome]] = field(
        default_factory=lambda: {stage: {} for stage in STAGES}
    )
    shelf: Shelf = field(default_factory=Shelf)

    @cached_property
    def imports(self) -> dict[int, Import]:
        """Those not undone, by ID, oldest first."""
        undone = {fact.import_id for fact in self.log.facts(ImportUndone)}
        searches = {fact.import_id: fact for fact in self.log.facts(SearchDetails)}
        return {
            logged.entry.id: Import(logged.entry, logged.fact, searches[logged.entry.id])
            for logged in self.log.logged(FileImported)
            if logged.entry.id not in undone
        }

    @property
    def corrected_records(self) -> set[int]:
        record_of = self.catalogue.record_of
        sources = (fact.source for fact in self.log.facts(RecordCorrected))
        return {record_of[source] for source in sources if source in record_of}

    @property
    def text_version(self) -> object:
        """Equal for two ledgers whose records read the same."""
        return self.catalogue, self.log.by_kind.get(RecordCorrected.KIND)

    def protocol_history(self, stage: Stage = "ta") -> list[Protocol]:
        return [protocol for protocol in self.log.facts(Protocol) if protocol.stage == stage]

    def protocol(self, stage: Stage = "ta") -> Protocol | None:
        history = self.protocol_history(stage)
        return history[-1] if history else None

    def confirmed_protocol(self, stage: Stage = "ta") -> Protocol:
        if protocol := self.protocol(stage):
            return protocol
        which = "full-text protocol" if stage == "ft" else "protocol"
        raise UserError(f"Nothing is screened before the {which} is confirmed. Confirm it first.")

    def policy(self, stage: Stage = "ta") -> Policy | None:
        history = self.protocol_history(stage)
        return Policy.of(history) if history else None

    def outcome(self, record: int, stage: Stage = "ta") -> Outcome:
        return self.outcomes[stage].get(record, PENDING)

    def votes(self, record: int, stage: Stage = "ta") -> list[Vote]:
        """A record's whole history of votes, withdrawn and outdated ones too."""
        return [
            vote
            for source in self.catalogue.sources_of.get(record, ())
            for vote in self.votes_by_source.get(source, ())
            if vote.stage == stage
        ]

    def pdfs(self, record: int) -> tuple[Attachment, ...]:
        """The report, then its supplements."""
        return self.shelf.files(self.catalogue.sources_of.get(record, ()))

    def _settled(self, record: int, votes: Sequence[Vote], policy: Policy) -> Outcome:
        merged_at = self.catalogue.merged_at.get(record, 0)
        if policy.stage == "ta":
            return settle(votes, policy, merged_at)
        shelf, sources = self.shelf, self.catalogue.sources_of[record]
        standing = [vote for vote in votes if vote.withdraws or shelf.still_stands(vote, sources)]
        outcome = settle(standing, policy, merged_at)
        deciding = outcome.decision.votes if outcome.decision else ()
        if all(shelf.checkable(vote, sources) for vote in deciding):
            return outcome
        return held_for_a_person(outcome)

    def extended(
        self,
        version: int,
        entries: Sequence[Entry],
        placements: Sequence[Placement],
        votes: Sequence[Vote],
    ) -> "Ledger":
        """The ledger after more was appended. Only records that it touches are settled again."""
        catalogue, touched = self.catalogue.placed(placements)
        by_source = dict(self.votes_by_source)
        for vote in votes:
            by_source[vote.source] = (*by_source.get(vote.source, ()), vote)
        touched.update(catalogue.record_of.get(vote.source, 0) for vote in votes)
        shelf, refiled = self.shelf.extended(entries)
        touched.update(catalogue.record_of.get(source, 0) for source in refiled)

        log, outcomes = self.log.extended(entries), dict(self.outcomes)
        after = Ledger(self.review_uid, version, log, catalogue, by_source, outcomes, shelf)
        for stage in STAGES:
            policy = after.policy(stage)
            if policy is None:
                continue
            same_policy = policy == self.policy(stage)
            settled = dict(outcomes[stage]) if same_policy else {}
            for record in touched if same_policy else catalogue.sources_of:
                if cast := after.votes(record, stage):
                    settled[record] = after._settled(record, cast, policy)
                else:
                    settled.pop(record, None)
            outcomes[stage] = settled
        return after
