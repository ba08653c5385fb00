"""A review at one moment: everything but the records' text, safe to hand to another thread."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from srdesk.engine.errors import UserError
from srdesk.engine.model.attachments import Attachment, Attachments
from srdesk.engine.model.catalogue import Catalogue, Lineage, Placement
from srdesk.engine.model.decision import settle
from srdesk.engine.model.entries import ENTRY_KINDS, Entry, Log
from srdesk.engine.model.first_votes import with_first_votes
from srdesk.engine.model.guard import guarded
from srdesk.engine.model.lookups import AbstractsLookedUp
from srdesk.engine.model.notes import RecordCorrected
from srdesk.engine.model.outcome import PENDING, Outcome
from srdesk.engine.model.outside_votes import PacketOrigin
from srdesk.engine.model.policy import Policy
from srdesk.engine.model.protocol import Protocol, SentBackLate
from srdesk.engine.model.record import FileImported, ImportUndone, SearchDetails
from srdesk.engine.model.record_events import RecordEvents
from srdesk.engine.model.stage import FT, STAGES, Stage
from srdesk.engine.model.vote import Decision, Vote

ONLY_SCREENING = "This is a screening packet. All else is done in the review that it came from."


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
    events: RecordEvents = field(default_factory=RecordEvents)
    policies: Mapping[Stage, Policy] = field(default_factory=dict)  # once a protocol is confirmed

    @property
    def packet(self) -> PacketOrigin | None:
        """Where this file came from, if it is a packet and not a review."""
        return self.log.latest(PacketOrigin)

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
        return self.catalogue.records_of(fact.source for fact in self.log.facts(RecordCorrected))

    @property
    def text_version(self) -> object:
        """Equal for two ledgers whose records read the same."""
        kinds = (RecordCorrected, AbstractsLookedUp)
        return self.catalogue, *(self.log.by_kind.get(each.KIND) for each in kinds)

    def protocol_history(self, stage: Stage) -> list[Protocol]:
        return [protocol for protocol in self.log.facts(Protocol) if protocol.stage == stage]

    def protocol(self, stage: Stage) -> Protocol | None:
        history = self.protocol_history(stage)
        return history[-1] if history else None

    def confirmed_protocol(self, stage: Stage) -> Protocol:
        if protocol := self.protocol(stage):
            return protocol
        which = stage.protocol_name
        raise UserError(f"Nothing is screened before the {which} is confirmed. Confirm it first.")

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

    def settled(self, record: int, votes: Sequence[Vote], policy: Policy) -> Outcome:
        """What these votes would give for the record, with all else that is known of it."""
        stage, events, sources = policy.stage, self.events, self.catalogue.sources_of[record]
        lineage = self.catalogue.lineage(record)
        if stage is FT:
            outcome = self._on_its_files(votes, policy, sources, lineage)
        else:
            corrected = (
                [each.id for each in events.corrected(sources)] if events.corrections else ()
            )
            outcome = settle(votes, policy, lineage, corrected)
        if len(votes) > 2 and outcome.a and outcome.b:
            on_this_text = self._on_present_files(votes, sources) if stage is FT else votes
            outcome = with_first_votes(outcome, on_this_text, policy, lineage)
        since, cause = events.guard(stage, sources) if events.guards else (0, "")
        has_report = stage is FT or record in self.outcomes[FT]
        if has_report and (kept := self._kept_report(record, stage, outcome)):
            # Also in files from before there were guards.
            assessed = max(vote.entry for vote in kept.votes)
            if assessed >= since:
                since, cause = assessed, "pdf" if stage is FT else "full text"
        return guarded(outcome, votes, since, cause, events.brought_in) if since else outcome

    def _kept_report(self, record: int, stage: Stage, outcome: Outcome) -> Decision | None:
        """A decision to keep the record's report, which this outcome may not quietly undo."""
        if stage is FT:
            overturned = outcome.by_automation and not outcome.advances
            included = self._last_inclusion(record) if overturned else None
            return included if included and not included.by_automation else None
        if (report := self.outcomes[FT][record]).decision:
            return report.decision if report.advances else None
        return self._last_inclusion(record)

    def _last_inclusion(self, record: int) -> Decision | None:
        """By its full-text votes, whatever has been amended or replaced since the last of them."""
        votes = self.votes(record, FT)
        policy = self.policies[FT].before(max((vote.revision for vote in votes), default=0) + 1)
        outcome = settle(votes, policy, self.catalogue.lineage(record))
        return outcome.decision if outcome.kept else None

    def _on_present_files(self, votes: Sequence[Vote], sources: Sequence[int]) -> list[Vote]:
        return [v for v in votes if v.withdraws or self.attachments.still_stands(v, sources)]

    def _on_its_files(
        self, votes: Sequence[Vote], policy: Policy, sources: Sequence[int], lineage: Lineage | None
    ) -> Outcome:
        """Models alone cannot exclude on a file that has no text, or that may be another's."""
        files = self.attachments
        outcome = settle(self._on_present_files(votes, sources), policy, lineage)
        if outcome.decision and not outcome.advances and outcome.by_automation:
            if not all(files.checkable(vote, sources) for vote in outcome.decision.votes):
                return outcome.held("scan")
            if any(files.doubted(vote, sources) for vote in outcome.decision.votes):
                return outcome.held("wrong pdf")
        return outcome

    def extended(
        self,
        version: int,
        entries: Sequence[Entry],
        placements: Sequence[Placement],
        votes: Sequence[Vote],
    ) -> tuple["Ledger", set[int]]:
        """The ledger after more was appended, and the records that had to be settled again."""
        catalogue, touched = self.catalogue.placed(placements)
        by_source = self.votes_by_source
        if votes:
            by_source = dict(by_source)
            for vote in votes:
                by_source[vote.source] = (*by_source.get(vote.source, ()), vote)
        attachments, refiled = self.attachments.extended(entries)
        events, named = self.events.extended(entries)
        touched |= catalogue.records_of({vote.source for vote in votes} | refiled | named)
        log, outcomes, policies = self.log.extended(entries), dict(self.outcomes), self.policies
        if any(entry.kind in (Protocol.KIND, SentBackLate.KIND) for entry in entries):
            policies = _policies(log)
        after = Ledger(
            self.review_uid,
            version,
            log,
            catalogue,
            by_source,
            outcomes,
            attachments,
            events,
            policies,
        )
        # The later stage first, since a report that it keeps guards the record at the earlier one.
        for stage in reversed([*policies]):
            policy = policies[stage]
            if policy != self.policies.get(stage):
                touched |= outcomes[stage].keys()
            if not touched:
                continue
            settled = outcomes[stage] = dict(outcomes[stage])
            for record in sorted(touched):
                if cast := after.votes(record, stage):
                    settled[record] = after.settled(record, cast, policy)
                else:
                    settled.pop(record, None)
        return after, touched


def _policies(log: Log) -> dict[Stage, Policy]:
    confirmed, late = log.logged(Protocol), log.facts(SentBackLate)
    histories = {
        stage: [each for each in confirmed if each.fact.stage is stage] for stage in STAGES
    }
    return {stage: Policy.of(history, late) for stage, history in histories.items() if history}


def require_packet_work(before: Ledger, after: Ledger) -> None:
    """A packet takes only what can go back to its review."""
    for kind, entries in after.log.by_kind.items():
        if entries[-1].id > before.version and not ENTRY_KINDS[kind].IN_PACKETS:
            raise UserError(ONLY_SCREENING)
