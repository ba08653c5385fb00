"""From a record's votes to its decision: a pure function of the votes and the policy."""

from collections.abc import Iterable, Sequence

from srdesk.engine.model.catalogue import Lineage
from srdesk.engine.model.outcome import PLACES, ROLES, Outcome, disagree, in_conflict
from srdesk.engine.model.policy import Policy
from srdesk.engine.model.text import same_person
from srdesk.engine.model.vote import PAIR, SCREENING, SEATS, Decision, Vote, is_by


def unwithdrawn(votes: Sequence[Vote]) -> list[Vote]:
    withdrawn = {vote.withdraws for vote in votes}
    return [vote for vote in votes if vote.withdraws is None and vote.id not in withdrawn]


def _decides_alone(vote: Vote, policy: Policy) -> bool:
    return vote.entry < (policy.model_alone_until if vote.by_model else policy.alone_until)


def seats_decide(
    a: Vote | None,
    b: Vote | None,
    adjudicator: Vote | None,
    policy: Policy,
    further: Sequence[Vote] = (),
) -> Decision | None:
    if a and not b and _decides_alone(a, policy):
        return Decision("AI" if a.by_model else a.voter, (a,))
    if not a or not b:
        return None
    if (further or a.label != b.label) and in_conflict(a, b, further):
        if policy.liberal:
            return Decision("LIBERAL", (next(v for v in (a, b, *further) if v.advances),))
        return Decision(adjudicator.role, (adjudicator,)) if adjudicator else None
    if further:
        ranked = sorted(
            (a, b, *further), key=lambda v: (v.label == "unclear", policy.code_rank(v.code))
        )
        return Decision("A+B", tuple(ranked))
    if a.advances:
        b_leads = a.label == "unclear" and b.label == "include"
    else:
        b_leads = a.code != b.code and policy.code_rank(b.code) < policy.code_rank(a.code)
    return Decision("A+B", (b, a) if b_leads else (a, b))


def settle(
    votes: Sequence[Vote],
    policy: Policy,
    lineage: Lineage | None = None,
    corrections: Sequence[int] = (),
) -> Outcome:
    """`corrections` are the ledger entries at which the record's title or abstract was changed."""
    if len(votes) == 2 and not lineage:
        a, b = votes if votes[0].role == "A" else reversed(votes)
        current = a.revision == b.revision == policy.revision and not (a.withdraws or b.withdraws)
        if current and a.role == "A" and b.role == "B":
            # Most records of a large review, and nothing below has anything to do for them.
            both, people = seats_decide(a, b, None, policy), not (a.by_model and b.by_model)
            conflict = a.label != b.label and disagree(a, b)
            return Outcome(a, b, None, None, None, None, None, conflict, both, None, both, people)
    current_votes = _current(votes, policy)
    if lineage is None:
        return _settle(current_votes, policy, corrections)
    counted, clash = _merged(current_votes, policy, lineage, corrections)
    on_parts = tuple(v for v in current_votes if v.by_model and v.entry < lineage.merged_at)
    outcome = _settle(counted, policy, corrections)._replace(merged_in=on_parts)
    return outcome.held("merge") if clash else outcome


def _current(votes: Sequence[Vote], policy: Policy) -> list[Vote]:
    current = sorted(filter(policy.is_current, unwithdrawn(votes)), key=lambda vote: vote.id)
    # After an amendment in format 1, models that screened a carried record again started it afresh.
    restarts = [key for key, each in policy.amendments.items() if each.rescreen is None]
    if not restarts:
        return current
    newest = max(
        (v.revision for v in current if v.by_model and v.role in PAIR and v.revision in restarts),
        default=0,
    )
    return [vote for vote in current if not vote.by_model or vote.revision >= newest]


def _counted(votes: Sequence[Vote], corrections: Sequence[int]) -> Vote | None:
    """Of one role's votes, oldest first: a person's latest, or else a model's earliest."""
    if len(votes) < 2:
        return votes[0] if votes else None
    if by_people := [vote for vote in votes if not vote.by_model]:
        latest = by_people[-1]
        if latest.advances or latest.role not in PAIR:
            return latest
        # Several people can have voted in one seat, and none may silence another's advance.
        return next((vote for vote in _last_words(by_people) if vote.advances), latest)
    counted = votes[0]
    for vote in votes[1:]:
        text_changed = vote.saw_abstract > counted.saw_abstract or any(
            counted.asked_at < entry < vote.asked_at for entry in corrections
        )
        if text_changed and not counted.advances:
            counted = vote
    return counted


def _last_words(votes: Iterable[Vote]) -> list[Vote]:
    """Each person's latest."""
    latest: list[Vote] = []
    for vote in votes:
        latest = [*(each for each in latest if not same_person(each.voter, vote.voter)), vote]
    return latest


def _settle(votes: Sequence[Vote], policy: Policy, corrections: Sequence[int]) -> Outcome:
    by_role: list[list[Vote]] = [[] for _ in ROLES]
    by_team: list[Vote] = []
    for vote in votes:
        (by_team if vote.role == "TEAM" else by_role[PLACES[vote.role]]).append(vote)
    if policy.tenures:
        _seat_pilot_labels(by_role, by_team, policy)
    counted = [_counted(own, corrections) for own in by_role]
    further = _seat_team(counted, by_team, policy) if by_team else ()
    a, b, adjudicator, qc, pilot, verification, override = counted
    screened = decision = seats_decide(a, b, adjudicator, policy, further)
    replaced, flagged = None, False
    if screened and not screened.advances:
        if qc and qc.advances:
            flagged = policy.qc_only_flags and bool(qc.by_model)
            decision = screened if flagged else Decision("QC", (qc,))
        if person := next((vote for vote in (verification, pilot) if vote and vote.advances), None):
            decision = Decision(person.voter, (person,))
        if decision is not screened:
            replaced = screened
        flagged = flagged and not (replaced or verification or override)
    if override:
        replaced, decision = decision, Decision(override.voter, (override,))
    conflict = bool(a and b and in_conflict(a, b, further))
    read_by_person = bool(further) or any(vote and not vote.by_model for vote in counted)
    return Outcome(
        a, b, adjudicator, qc, pilot, verification, override,
        conflict, screened, replaced, decision, read_by_person, flagged, further=further,
    )  # fmt: skip


def _seat_team(
    counted: list[Vote | None], votes: Sequence[Vote], policy: Policy
) -> tuple[Vote, ...]:
    """Put each member's latest vote in a free seat of `counted`. Returns those beyond two."""
    reviewers = [vote for vote in counted[:2] if vote]
    for vote in votes:
        own = next((n for n, each in enumerate(reviewers) if is_by(each, vote.voter)), None)
        if own is None:
            reviewers.append(vote)
        elif vote.id > reviewers[own].id:
            reviewers[own] = vote
    first = reviewers[0]
    # If the team has given way to fixed seats, each seat must still be able to get its vote.
    in_b = not counted[0] and (
        counted[1] or (is_by(first, policy.person_in_b) and first.entry >= policy.alone_until)
    )
    counted[:2] = [*reviewers, None][:2][:: -1 if in_b else 1]
    return tuple(reviewers[2:])


def _seat_pilot_labels(by_role: list[list[Vote]], by_team: Sequence[Vote], policy: Policy) -> None:
    """A reviewer who labelled a record in the pilot need not screen it a second time.

    The label fills only a seat that was empty, and stays there when the seat is handed on.
    """
    for label in _last_words(by_role[PLACES["PILOT"]]):
        own = (each for each in policy.tenures if same_person(each.person, label.voter))
        tenure = next((each for each in own if each.until > label.entry), None)
        # It outlives an amendment as a label, but not as a seat's vote.
        if tenure is None or not policy.is_current(label._replace(role=tenure.seat)):
            continue
        seat, other = by_role[:2] if tenure.seat == "A" else reversed(by_role[:2])
        labelled_at = min(v.entry for v in by_role[PLACES["PILOT"]] if v.voter == label.voter)
        since = max(labelled_at, tenure.since)
        # Only a label given in the seat replaces their own vote. Taking the seat later does not.
        in_seat = label.entry > tenure.since
        earlier = (vote for vote in (*seat, *by_team) if vote.entry < since)
        taken = any(not (in_seat and is_by(vote, label.voter)) for vote in earlier)
        # Nor does it reopen what one reviewer had decided alone.
        if tenure.seat == "B" and not in_seat:
            taken = taken or any(_decides_alone(vote, policy) for vote in other)
        if not taken and not any(is_by(vote, label.voter) for vote in (*other, *by_team)):
            seat.append(label)
            seat.sort(key=lambda vote: vote.id)


def _merged(
    votes: Sequence[Vote], policy: Policy, lineage: Lineage, corrections: Sequence[int]
) -> tuple[Sequence[Vote], bool]:
    """The votes that count after the record's merges, and whether its parts clash."""
    if not lineage.parts:
        return votes, False
    earlier = [vote for vote in votes if vote.entry < lineage.merged_at]
    parts = [
        _merged(
            [vote for vote in earlier if vote.source in part.sources], policy, part, corrections
        )
        for part in lineage.parts
    ]
    # A later change of seats does not decide a part that was undecided when it was merged.
    then = policy.as_of(lineage.merged_at)
    outcomes = [_settle(own, then, corrections) for own, _ in parts]
    decided = {place: each.decision for place, each in enumerate(outcomes) if each.decision}
    differed = len({decision.label for decision in decided.values()}) > 1
    overruled = [[] if differed else each.overruled for each in outcomes]
    # Seats are not mixed across decided parts: A of one and B of another never decided anything.
    leading = max(
        decided,
        key=lambda place: (decided[place].votes[0].saw_abstract, bool(overruled[place])),
        default=None,
    )
    counted = [
        vote
        for place, (own, _) in enumerate(parts)
        for vote in own
        if leading in (place, None) or vote.role not in (*SEATS, "CONSENSUS")
    ]
    counted = _without_own_exclusions(counted, outcomes)
    if any(each.qc_flagged for each in outcomes):
        counted = [vote for vote in counted if vote.role != "QC" or vote.advances]
    counted += (vote for vote in votes if vote.entry > lineage.merged_at)
    counted.sort(key=lambda vote: vote.id)
    whole = _settle(counted, policy, corrections)
    if whole.override and whole.override.entry > lineage.merged_at:
        return counted, False
    unheard_advance = (
        whole.decision is not None
        and not whole.advances
        and (
            any(
                vote.advances and not _heard(vote, whole, lineage.merged_at)
                for each in outcomes
                if not each.decision
                for _, vote in each.counted_votes
            )
            or any(_silenced(vote, whole, lineage.merged_at) for own in overruled for vote in own)
        )
    )
    return counted, differed or unheard_advance or any(clash for _, clash in parts)


def _silenced(vote: Vote, whole: Outcome, merged_at: int) -> bool:
    """Whether this person's advance has no place on the merged record, by no choice of theirs."""
    own = whole.vote_by(vote.voter)
    return not (own and (own.advances or own.entry > merged_at))


def _without_own_exclusions(votes: list[Vote], parts: Sequence[Outcome]) -> list[Vote]:
    """Where a team member judged the parts of a merged record differently, their advance stands."""
    advances = [
        vote for each in parts for vote in each.screening_votes if vote.advances and vote in votes
    ]
    return [
        vote
        for vote in votes
        if vote.advances
        or vote.role not in SCREENING
        or not any("TEAM" in (vote.role, v.role) and is_by(v, vote.voter) for v in advances)
    ]


def _heard(vote: Vote, whole: Outcome, merged_at: int) -> bool:
    """Whether the merged record's exclusion was made in the face of this vote, or by its voter."""
    assert whole.decision
    counted = whole.vote_by(vote.voter) if vote.role == "TEAM" else whole.vote(vote.role)
    if counted is vote:
        return any(each.entry > merged_at for each in whole.decision.votes)
    return counted is not None and counted.entry > merged_at and is_by(counted, vote.voter)
