"""From a record's votes to its decision: a pure function of the votes and the policy."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from srdesk.engine.model.protocol import Policy
from srdesk.engine.model.vote import SEATS, Decision, Role, Vote

# People's own word on a record outlives the rules it was given under.
_SURVIVE_AMENDMENTS = ("PILOT", "OVERRIDE")


class Outcome(NamedTuple):
    """The vote that stands in each role, and what follows from them."""

    a: Vote | None = None
    b: Vote | None = None
    adjudicator: Vote | None = None
    qc: Vote | None = None
    pilot: Vote | None = None
    verification: Vote | None = None
    override: Vote | None = None
    conflict: bool = False  # A and B disagree
    screened: Decision | None = None  # what the seats decided, before QC and people
    replaced: Decision | None = None  # what the final decision took the place of
    decision: Decision | None = None
    qc_flagged: bool = False  # QC would advance it, and no person has looked yet
    merge_clash: bool = False  # merged from records that were decided differently
    unchecked_exclusion: bool = False  # models exclude it on a scan, so it waits for a person

    @property
    def advances(self) -> bool:
        return self.decision is not None and self.decision.advances

    @property
    def joint_exclusion(self) -> bool:
        return self.screened is not None and not self.screened.advances and not self.conflict

    @property
    def counted_votes(self) -> list[tuple[Role, Vote]]:
        return [(role, vote) for role in _ROLE_FIELDS if (vote := self.vote(role))]

    def vote(self, role: Role) -> Vote | None:
        vote: Vote | None = getattr(self, _ROLE_FIELDS[role])
        return vote


_ROLE_FIELDS: dict[Role, str] = {
    "A": "a",
    "B": "b",
    "ADJ": "adjudicator",
    "QC": "qc",
    "PILOT": "pilot",
    "VERIFY": "verification",
    "OVERRIDE": "override",
}
PENDING = Outcome()


def unwithdrawn(votes: Sequence[Vote]) -> list[Vote]:
    withdrawn = {vote.withdraws for vote in votes}
    return [vote for vote in votes if vote.withdraws is None and vote.id not in withdrawn]


def counted_by_role(votes: Iterable[Vote]) -> dict[Role, Vote]:
    """A model's earliest vote and a person's latest stand; in one role, a person's comes first."""
    standing: dict[Role, Vote] = {}
    for vote in votes:
        held = standing.get(vote.role)
        if held is None or _precedence(vote) > _precedence(held):
            standing[vote.role] = vote
    return standing


def _precedence(vote: Vote) -> int:
    return -vote.id if vote.by_model else vote.id


def disagree(a: Vote, b: Vote) -> bool:
    return a.label != b.label and a.stage.in_conflict(a.label, b.label)


def seats_decide(
    a: Vote | None, b: Vote | None, adjudicator: Vote | None, policy: Policy
) -> Decision | None:
    if a and not b and policy.single_screening and not a.by_model:
        return Decision(a.voter, (a,))
    if not a or not b:
        return None
    if disagree(a, b):
        if policy.liberal:
            return Decision("LIBERAL", (a if a.advances else b,))
        return Decision("ADJ", (adjudicator,)) if adjudicator else None
    if a.advances:
        b_leads = a.label == "unclear" and b.label == "include"
    else:
        b_leads = a.code != b.code and policy.code_rank(b.code) < policy.code_rank(a.code)
    return Decision("A+B", (b, a) if b_leads else (a, b))


def settle(votes: Sequence[Vote], policy: Policy, merged_at: int = 0) -> Outcome:
    """`merged_at` is the ledger entry of the record's latest merge, if it had one."""
    if len(votes) == 2 and not merged_at:
        a, b = votes if votes[0].role == "A" else reversed(votes)
        current = a.revision == b.revision == policy.revision and not (a.withdraws or b.withdraws)
        if current and a.role == "A" and b.role == "B":
            # Most records of a large review, and nothing below has anything to do for them.
            both = seats_decide(a, b, None, policy)
            return Outcome(a, b, None, None, None, None, None, disagree(a, b), both, None, both)
    counted = [
        vote
        for vote in unwithdrawn(votes)
        if vote.role in _SURVIVE_AMENDMENTS or policy.is_current(vote)
    ]
    if policy.amendments:
        # Models that screen a carried record again, as a new pilot does, start it afresh.
        rescreened = (
            vote.revision for vote in counted if vote.by_model and vote.role in ("A", "B")
        )
        newest = max(rescreened, default=0)
        counted = [vote for vote in counted if not vote.by_model or vote.revision >= newest]
    return _settle_merged(counted, policy, merged_at) if merged_at else _settle(counted, policy)


def held_for_a_person(outcome: Outcome) -> Outcome:
    """For a report with no text to check a quote against: models alone cannot exclude it."""
    decision = outcome.decision
    if decision and not decision.advances and decision.by_automation and not outcome.verification:
        return outcome._replace(decision=None, unchecked_exclusion=True)
    return outcome


def _settle(votes: Sequence[Vote], policy: Policy) -> Outcome:
    standing = counted_by_role(votes)
    pilot, qc = standing.get("PILOT"), standing.get("QC")
    verification, override = standing.get("VERIFY"), standing.get("OVERRIDE")
    a = _seat_vote(standing.get("A"), policy.person_a, pilot, policy)
    b = _seat_vote(standing.get("B"), policy.person_b, pilot, policy)
    conflict = bool(a and b and disagree(a, b))
    adjudicator = standing.get("ADJ")
    screened = decision = seats_decide(a, b, adjudicator, policy)

    replaced, flagged = None, False
    if screened and not screened.advances:
        if qc and qc.advances:
            flagged = policy.qc_only_flags and qc.by_model
            decision = screened if flagged else Decision("QC", (qc,))
        if person := next((vote for vote in (verification, pilot) if vote and vote.advances), None):
            decision = Decision(person.voter, (person,))
        if decision is not screened:
            replaced = screened
        flagged = flagged and not (replaced or verification or override)
    if override:
        replaced, decision = decision, Decision(override.voter, (override,))
    return Outcome(
        a, b, adjudicator, qc, pilot, verification, override,
        conflict, screened, replaced, decision, flagged,
    )  # fmt: skip


def _seat_vote(own: Vote | None, person: str, pilot: Vote | None, policy: Policy) -> Vote | None:
    """A reviewer who labelled a record in the pilot need not screen it a second time."""
    if person and pilot and pilot.voter == person and policy.is_current(pilot):
        return own if own and not own.by_model and own.id > pilot.id else pilot
    return own


def _settle_merged(votes: Sequence[Vote], policy: Policy, merged_at: int) -> Outcome:
    parts: dict[int, list[Vote]] = {}
    for vote in votes:
        if vote.entry < merged_at:
            parts.setdefault(vote.record, []).append(vote)
    decided = {
        record: decision
        for record, part in parts.items()
        if (decision := _settle(part, policy).decision)
    }
    if len(parts) < 2 or not decided:
        return _settle(votes, policy)

    # Seats are not mixed across the parts: A of one and B of the other never decided anything.
    leading = min(decided)
    outcome = _settle(
        [
            vote
            for vote in votes
            if vote.record == leading or vote.entry >= merged_at or vote.role not in SEATS
        ],
        policy,
    )
    if outcome.override and outcome.override.entry > merged_at:
        return outcome
    labels = {decision.label for decision in decided.values()}
    unheard_advance = labels == {"exclude"} and any(
        vote.advances for record in parts.keys() - decided.keys() for vote in parts[record]
    )
    if len(labels) > 1 or unheard_advance:
        return outcome._replace(decision=None, replaced=None, qc_flagged=False, merge_clash=True)
    return outcome
