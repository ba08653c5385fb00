"""The votes that count on a record, and what follows from them."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from srdesk.engine.model.vote import ROLE_NAMES, Decision, Role, Vote, is_by

# Why a record has no decision although its votes would give one. Each waits for a person.
Hold = Literal["merge", "reversal", "scan", "wrong pdf"]


class Outcome(NamedTuple):
    """The vote that counts in each role, and what follows from them."""

    a: Vote | None = None
    b: Vote | None = None
    adjudicator: Vote | None = None
    qc: Vote | None = None
    pilot: Vote | None = None
    verification: Vote | None = None
    override: Vote | None = None  # a person's last word: an override, or the answer to a check
    conflict: bool = False  # its reviewers disagree
    screened: Decision | None = None  # what the seats decided, before QC and people
    replaced: Decision | None = None  # what the final decision took the place of
    decision: Decision | None = None
    read_by_person: bool = False  # one of the votes above is a person's
    qc_flagged: bool = False  # QC would advance it, and no person has looked yet
    hold: Hold | None = None
    lost_by: str = ""  # what took its advance away, while only a person may exclude it
    further: tuple[Vote, ...] = ()  # of team members beyond the first two
    # The screening votes as they were first compared, if a reviewer has changed theirs since.
    before_changes: tuple[Vote, ...] = ()
    merged_in: tuple[Vote, ...] = ()  # the models' votes on its parts, whether they count or not

    @property
    def advances(self) -> bool:
        return self.decision is not None and self.decision.advances

    @property
    def kept(self) -> bool:
        """Whether it goes on from its stage: advanced on its abstract, or included in full."""
        decision = self.decision
        return decision is not None and decision.label in decision.votes[0].stage.kept

    @property
    def joint_exclusion(self) -> bool:
        return self.screened is not None and not self.screened.advances and not self.conflict

    @property
    def by_automation(self) -> bool:
        """Decided by models, and no person cast, confirmed or checked the same."""
        if (decision := self.decision) is None:
            return False
        return not self.read_by_person or not any(
            not vote.by_model and not disagree(vote, decision.votes[0])
            for _, vote in self.counted_votes
        )

    @property
    def counted_votes(self) -> list[tuple[Role, Vote]]:
        counted = [
            (vote.role if role in ("ADJ", "OVERRIDE") else role, vote)
            for role, vote in zip(ROLES, self, strict=False)
            if isinstance(vote, Vote)
        ]
        counted[2:2] = ((vote.role, vote) for vote in self.further)
        return counted

    @property
    def screening_votes(self) -> list[Vote]:
        """One for each reviewer."""
        return [vote for vote in (self.a, self.b, *self.further) if vote]

    @property
    def overruled(self) -> list[Vote]:
        """People's advances that an adjudicator's exclusion went against."""
        if not self.conflict or self.decision is None or self.advances or self.override:
            return []
        return [vote for vote in self.screening_votes if vote.advances and not vote.by_model]

    @property
    def first_votes(self) -> Sequence[Vote]:
        """One for each reviewer, from before they could see another's."""
        return self.before_changes or self.screening_votes

    @property
    def settled_by_change(self) -> bool:
        """Its reviewers disagreed, until one of them voted again."""
        first = self.before_changes
        return bool(first) and not self.conflict and in_conflict(first[0], first[1], first[2:])

    def vote_by(self, person: str) -> Vote | None:
        """Their vote as one of its reviewers."""
        return next((vote for vote in self.screening_votes if is_by(vote, person)), None)

    def vote(self, role: Role) -> Vote | None:
        if role == "TEAM":
            return next(iter(self.further), None)
        vote = self[PLACES[role]]
        return vote if isinstance(vote, Vote) else None

    def role_name(self, role: Role) -> str:
        """Where the reviewers decided nothing, a person's last word overrides nothing."""
        return "Direct decision" if role == "OVERRIDE" and not self.screened else ROLE_NAMES[role]

    def decided_by_others(self, person: str) -> bool:
        """Whether this person's last word would take the place of somebody else's decision."""
        return bool(self.screened or (self.override and not is_by(self.override, person)))

    def held(self, hold: Hold) -> "Outcome":
        return self._replace(decision=None, replaced=None, qc_flagged=False, hold=hold)


ROLES: tuple[Role, ...] = ("A", "B", "ADJ", "QC", "PILOT", "VERIFY", "OVERRIDE")
PLACES: dict[Role, int] = {role: place for place, role in enumerate(ROLES)}
PLACES["CHECK"] = PLACES["OVERRIDE"]
PLACES["CONSENSUS"] = PLACES["ADJ"]
PENDING = Outcome()


def disagree(a: Vote, b: Vote) -> bool:
    return a.label != b.label and a.stage.in_conflict(a.label, b.label)


def in_conflict(a: Vote, b: Vote, further: Sequence[Vote]) -> bool:
    """No majority settles it: one reviewer's advance always gets a hearing."""
    return disagree(a, b) or (bool(further) and any(disagree(a, vote) for vote in further))
