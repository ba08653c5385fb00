"""The reviewers' votes as they stood when they could first be compared.

From then on each reviewer can see the other's, so a later change says nothing of their agreement.
"""

from collections.abc import Sequence

from srdesk.engine.model.catalogue import Lineage
from srdesk.engine.model.decision import unwithdrawn
from srdesk.engine.model.outcome import Outcome
from srdesk.engine.model.policy import STILL, Policy
from srdesk.engine.model.vote import SCREENING, Vote, is_by


def first_compared(histories: Sequence[Sequence[Vote]], needed: int) -> list[Vote]:
    """For each reviewer, what stood once `needed` of them had voted, they among them.

    A history has a reviewer's votes and undos, oldest first, and one vote that still stands.
    """
    undone = {vote.withdraws: vote.entry for own in histories for vote in own if vote.withdraws}

    def standing(own: Sequence[Vote], at: int) -> Vote | None:
        cast = (vote for vote in reversed(own) if not vote.withdraws and vote.entry <= at)
        # One that was undone by the very next action was a slip of the hand.
        return next((v for v in cast if undone.get(v.id, STILL) > max(at, v.entry + 1)), None)

    first: list[Vote | None] = [None] * len(histories)
    for moment in sorted({vote.entry for own in histories for vote in own}):
        now = [standing(own, moment) for own in histories]
        if len(now) - now.count(None) >= needed:
            first = [held or vote for held, vote in zip(first, now, strict=True)]
    return [vote for vote in first if vote]


def with_first_votes(
    outcome: Outcome, votes: Sequence[Vote], policy: Policy, lineage: Lineage | None
) -> Outcome:
    """Call for a record that has two reviewers and more than two votes."""
    if not outcome.read_by_person:
        return outcome
    standing = outcome.screening_votes
    histories = [_history(vote, votes, policy, lineage) for vote in standing]
    if all(len(own) == 1 for own in histories):
        return outcome
    first = tuple(
        vote if then is unwithdrawn(own)[-1] else then
        for vote, own, then in zip(standing, histories, first_compared(histories, 2), strict=True)
    )
    changed = any(then.label != now.label for then, now in zip(first, standing, strict=True))
    return outcome._replace(before_changes=first) if changed else outcome


def _history(
    standing: Vote, votes: Sequence[Vote], policy: Policy, lineage: Lineage | None
) -> list[Vote]:
    """What its voter has said of this record, under rules that still count."""
    if standing.by_model:
        return [standing]
    # A pilot label can stand in for the vote of a fixed seat.
    roles = SCREENING if standing.role == "TEAM" else (*SCREENING, "PILOT")
    # Two votes on two records that were merged afterwards are no change of mind.
    on_one_part = lineage is not None and standing.entry < lineage.merged_at
    own = (
        vote
        for vote in votes
        if vote.role in roles and is_by(vote, standing.voter)
        if vote.source == standing.source or not on_one_part
        if vote is standing or policy.is_current(vote._replace(role="A"))
    )
    return sorted(own, key=lambda vote: vote.id)
