"""People's pilot labels against what the models alone decided."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, NamedTuple

from srdesk.engine.model import (
    TA,
    Decision,
    DisagreementAnswered,
    GateOverridden,
    Ledger,
    Likelihoods,
    Outcome,
    PilotCompleted,
    PilotDrawn,
    PilotPassedOnCondition,
    PilotShown,
    Policy,
    Protocol,
    Vote,
    counted,
    seats_decide,
    settle,
)
from srdesk.engine.quality.agreement import Agreement, between_reviewers
from srdesk.engine.quality.bounds import sensitivity_lower_limit
from srdesk.engine.quality.pilot_draw import pilot_records
from srdesk.engine.quality.sampling import shuffled
from srdesk.engine.quality.seeds import FoundSeed, find_seeds
from srdesk.engine.store import Review

# "random" records are the only ones that say anything about sensitivity on the rest.
Origin = Literal["seed", "chosen", "random", "tuning"]
SeedState = Literal["not found", "pending", "excluded", "advanced"]
EXCLUSIONS_TO_READ = 10


class PilotRow(NamedTuple):
    record: int
    origin: Origin
    label: Vote | None
    models: Outcome  # their votes under this revision, with no person's among them
    ai: Decision | None
    likelihood: int | None = None
    close_call: bool = False  # unlabelled, it would have been put before a person
    answer: DisagreementAnswered | None = None

    @property
    def disagrees(self) -> bool:
        return bool(self.label and self.ai and self.label.advances != self.ai.advances)

    @property
    def conceded(self) -> bool:
        """They differed, until the person changed the label to the AI's."""
        gave_in = self.answer is not None and self.answer.answer == "ai is right"
        return gave_in and bool(self.label and self.ai) and not self.disagrees

    @property
    def missed(self) -> bool:
        return bool(self.label and self.label.advances and self.ai and not self.ai.advances)


class Sensitivity(NamedTuple):
    """Of the records that people advanced, how many the models advanced too."""

    found: int
    of: int

    @property
    def lower_limit(self) -> float | None:
        return sensitivity_lower_limit(self.found, self.of) if self.of else None


@dataclass(frozen=True)
class Pilot:
    protocol: Protocol
    rows: tuple[PilotRow, ...]  # none until it is drawn
    seeds: tuple[FoundSeed, ...]
    override: GateOverridden | None
    was_shown: bool
    first_result: PilotCompleted | PilotShown | None
    condition: frozenset[int] = frozenset()  # the misses that a person accepted as close calls

    @cached_property
    def compared(self) -> list[PilotRow]:
        return [row for row in self.rows if row.label and row.ai]

    @property
    def unlabelled(self) -> list[int]:
        return [row.record for row in self.rows if not row.label]

    @property
    def undecided(self) -> list[int]:
        return [row.record for row in self.rows if not row.ai]

    @property
    def to_look_at_again(self) -> list[int]:
        """Labelled before the latest amendment."""
        revision = self.protocol.revision
        return [row.record for row in self.rows if row.label and row.label.revision < revision]

    @property
    def missed(self) -> list[PilotRow]:
        return [row for row in self.rows if row.missed]

    @property
    def disagreements(self) -> list[PilotRow]:
        """The misses first, since only they keep the gate shut."""
        return [*self.missed, *(row for row in self.rows if row.disagrees and not row.missed)]

    @property
    def to_go_through(self) -> list[PilotRow]:
        """With the disagreements that a changed label ended, since that can be taken back."""
        return [*self.disagreements, *(row for row in self.rows if row.conceded)]

    @property
    def clarifications(self) -> list[str]:
        answers = (row.answer for row in self.disagreements)
        return [*dict.fromkeys(a.note for a in answers if a and a.answer == "unclear rules")]

    @property
    def on_condition(self) -> bool:
        """There are misses, and a person has accepted each of them as a close call."""
        missed = self.missed
        return bool(missed) and all(r.close_call and r.record in self.condition for r in missed)

    @property
    def may_pass_on_condition(self) -> bool:
        accepted = replace(self, condition=frozenset(row.record for row in self.missed))
        return not self.passed and accepted.passed

    @property
    def conflicts(self) -> list[PilotRow]:
        return [row for row in self.compared if row.models.conflict]

    @property
    def advanced(self) -> list[PilotRow]:
        return [row for row in self.compared if row.ai and row.ai.advances]

    @property
    def exclusions_to_read(self) -> list[PilotRow]:
        excluded = {row.record: row for row in self.compared if row.ai and not row.ai.advances}
        order = shuffled(excluded, f"read/{self.protocol.config.qc.random_seed}")
        return [excluded[record] for record in order[:EXCLUSIONS_TO_READ]]

    @property
    def codes(self) -> Counter[str]:
        return Counter(row.ai.code for row in self.compared if row.ai)

    @property
    def reviewers_agreement(self) -> Agreement:
        return between_reviewers(row.models for row in self.compared)

    @property
    def people_agreement(self) -> Agreement:
        """With the people as A and the models as B."""
        return Agreement.of(
            (row.label.advances, row.ai.advances) for row in self.rows if row.label and row.ai
        )

    def sensitivity(self, *origins: Origin) -> Sensitivity:
        eligible = [
            row
            for row in self.compared
            if row.label and row.label.advances and (not origins or row.origin in origins)
        ]
        return Sensitivity(sum(not row.missed for row in eligible), len(eligible))

    def seed_state(self, seed: FoundSeed) -> SeedState:
        if not seed.records:
            return "not found"
        rows = [row for row in self.compared if row.record in seed.records]
        if any(row.label and row.label.advances and not row.missed for row in rows):
            return "advanced"
        return "excluded" if len(rows) == len(seed.records) else "pending"

    @cached_property
    def obstacles(self) -> list[str]:
        """Why it has not passed, each with what to do."""
        if not self.rows:
            return ["The pilot has not been drawn. Draw it and label its records."]
        found = []
        for seed in self.seeds:
            if self.seed_state(seed) == "not found":
                found.append(
                    f"The seed study “{seed.seed.name}” is not among the records. "
                    "Check its DOI, PMID or title; if they are right, the search missed it."
                )
            elif self.seed_state(seed) == "excluded":
                found.append(
                    f"The seed study “{seed.seed.name}” was excluded. "
                    "Amend the protocol so that it advances."
                )
        if self.missed and not self.on_condition:
            found.append(
                f"The AI excluded {counted(len(self.missed), 'record')} that people advanced. "
                "Read its reasons, and correct your labels or clarify the protocol."
            )
        if self.unlabelled:
            found.append(f"Label the {counted(len(self.unlabelled), 'pilot record')} left.")
        elif not any(row.label and row.label.advances for row in self.rows):
            found.append(
                "People advanced no pilot record, so the pilot cannot show that the AI keeps "
                "eligible studies. Add seed studies or widen the pilot."
            )
        if self.undecided:
            found.append(
                f"Run the AI reviewers on the {counted(len(self.undecided), 'pilot record')} "
                "without an AI decision."
            )
        return found

    @property
    def passed(self) -> bool:
        return not self.obstacles

    @property
    def gate_open(self) -> bool:
        return not self.protocol.models_screen or self.passed or self.override is not None

    @property
    def may_be_shown(self) -> bool:
        return bool(self.compared) and not (self.unlabelled and self.override is None)

    @property
    def votes_were_shown(self) -> bool:
        """Once every record is labelled, the models' votes are on view everywhere."""
        return bool(self.was_shown or (self.compared and not self.unlabelled))


def models_alone(votes: Sequence[Vote], policy: Policy) -> Outcome:
    own = [vote for vote in votes if vote.by_model and vote.revision == policy.revision]
    return settle(own, policy)


def _ai_decision(models: Outcome, protocol: Protocol, policy: Policy) -> Decision | None:
    if not protocol.models_screen:
        return None
    if not (protocol.model_sits("A") and protocol.model_sits("B")):
        role = "A" if protocol.model_sits("A") else "B"
        vote = models.a if role == "A" else models.b
        return Decision(role, (vote,)) if vote else None
    if models.screened or protocol.model_sits("ADJ"):
        return models.screened
    # A conflict that goes to a person has not been excluded by the models.
    return seats_decide(models.a, models.b, None, replace(policy, liberal=True))


def read_pilot(review: Review, ledger: Ledger) -> Pilot:
    protocol = ledger.confirmed_protocol(TA)
    policy, revision = ledger.policies[TA], protocol.revision
    seeds = find_seeds(review, ledger, protocol.config.seeds)
    origins: dict[int, Origin] = {}
    for draw in ledger.log.facts(PilotDrawn):
        for record in ledger.catalogue.resolve_all(draw.random):
            seen_before_amending = draw.revision < revision and any(
                vote.revision < revision for vote in ledger.votes(record, TA)
            )
            origins[record] = "tuning" if seen_before_amending else "random"
    origins.update((record, "seed") for seed in seeds for record in seed.records)

    rows, likelihoods, catalogue = [], Likelihoods(ledger), ledger.catalogue
    answers = {
        catalogue.record_of.get(each.source): None if each.answer == "no answer" else each
        for each in ledger.log.facts(DisagreementAnswered)
        if each.revision == revision
    }
    for record in pilot_records(review, ledger):
        models = models_alone(ledger.votes(record, TA), policy)
        label, ai = ledger.outcome(record, TA).pilot, _ai_decision(models, protocol, policy)
        # The recheck reads only a sample, so its number says nothing of the other records.
        p = likelihoods.of_outcome(models._replace(qc=None))
        near = p is not None and p >= protocol.config.qc.close_calls_from
        close = near and ai is not None and not ai.advances
        origin = origins.get(record, "chosen")
        rows.append(PilotRow(record, origin, label, models, ai, p, close, answers.get(record)))
    conditions = (f for f in ledger.log.facts(PilotPassedOnCondition) if f.revision == revision)
    accepted = frozenset(catalogue.resolve_all([r for fact in conditions for r in fact.missed]))
    overrides = (fact for fact in ledger.log.facts(GateOverridden) if fact.revision == revision)
    shown = ledger.log.facts(PilotShown)
    first = next(iter(pilot_results(ledger)), None)
    return Pilot(
        protocol, tuple(rows), tuple(seeds), next(overrides, None), bool(shown), first, accepted
    )


def pilot_results(ledger: Ledger) -> list[PilotCompleted | PilotShown]:
    """Every pilot's first complete result; for one that has none, what was first shown."""
    complete = ledger.log.facts(PilotCompleted)
    revisions = {each.revision for each in complete}
    glances = [each for each in ledger.log.facts(PilotShown) if each.revision not in revisions]
    results: list[PilotCompleted | PilotShown] = [*complete, *glances]
    return sorted(results, key=lambda each: each.revision)
