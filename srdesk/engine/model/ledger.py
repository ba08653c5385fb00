"""A review at one moment: everything but the records' text, safe to hand to another thread."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from srdesk.engine.errors import UserError
from srdesk.engine.model.attachments import Attachment, Attachments
from srdesk.engine.model.catalogue import Catalogue, Placement
from srdesk.engine.model.decision import PENDING, Outcome, held_for_a_person, settle
from srdesk.engine.model.entries import Entry, Log
from srdesk.engine.model.notes import RecordCorrected
from srdesk.engine.model.protocol import Policy, Protocol
from srdesk.engine.model.record import FileImported, ImportUndone, SearchDetails
from srdesk.engine.model.stage import FT, STAGES, TA, Stage
from srdesk.engine.model.vote import Vote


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
    attachments: Attachments = field(default_factory=Attachments)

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

    def protocol_history(self, stage: Stage) -> list[Protocol]:
        return [protocol for protocol in self.log.facts(Protocol) if protocol.stage == stage]

    def protocol(self, stage: Stage) -> Protocol | None:
        history = self.protocol_history(stage)
        return history[-1] if history else None

    def confirmed_protocol(self, stage: Stage) -> Protocol:
        if protocol := self.protocol(stage):
            return protocol
        which = "full-text protocol" if stage is FT else "protocol"
        raise UserError(f"Nothing is screened before the {which} is confirmed. Confirm it first.")

    def policy(self, stage: Stage) -> Policy | None:
        history = self.protocol_history(stage)
        return Policy.of(history) if history else None

    def outcome(self, record: int, stage: Stage) -> Outcome:
        return self.outcomes[stage].get(record, PENDING)

    def votes(self, record: int, stage: Stage) -> list[Vote]:
        """A record's whole history of votes, withdrawn and outdated ones too."""
        return [
            vote
            for source in self.catalogue.sources_of.get(record, ())
            for vote in self.votes_by_source.get(source, ())
            if vote.stage == stage
        ]

    def pdfs(self, record: int) -> tuple[Attachment, ...]:
        """The report, then its supplements."""
        return self.attachments.files(self.catalogue.sources_of.get(record, ()))

    def _settled(self, record: int, votes: Sequence[Vote], policy: Policy) -> Outcome:
        merged_at = self.catalogue.merged_at.get(record, 0)
        if policy.stage is TA:
            return settle(votes, policy, merged_at)
        attachments, sources = self.attachments, self.catalogue.sources_of[record]
        standing = [
            vote for vote in votes if vote.withdraws or attachments.still_stands(vote, sources)
        ]
        outcome = settle(standing, policy, merged_at)
        deciding = outcome.decision.votes if outcome.decision else ()
        if all(attachments.checkable(vote, sources) for vote in deciding):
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
        attachments, refiled = self.attachments.extended(entries)
        touched.update(catalogue.record_of.get(source, 0) for source in refiled)

        log, outcomes = self.log.extended(entries), dict(self.outcomes)
        after = Ledger(self.review_uid, version, log, catalogue, by_source, outcomes, attachments)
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
