"""Who screened, how they agreed, and who made each final decision."""

from collections import Counter
from collections.abc import Iterator, Sequence

from srdesk.engine.model import (
    TA,
    Decision,
    Outcome,
    PacketMerged,
    PacketSent,
    ShareTakenBack,
    Stage,
    Vote,
    VotesImported,
    counted,
    percent,
)
from srdesk.engine.quality import Agreement, between_pairs, between_reviewers, later_changes
from srdesk.engine.reports.methods import slots
from srdesk.engine.reports.methods.method_facts import (
    Evidence,
    Reviewed,
    Seats,
    Sentences,
    in_words,
    names,
    voters,
    was,
)
from srdesk.engine.reports.wording import confirming, grouped, listed, settlement
from srdesk.engine.screening import calibrations

_TEAMS = {
    Seats(people=0, models=2): "two AI reviewers",
    Seats(people=1, models=1): "a person and an AI reviewer",
    Seats(people=2, models=0): "two people",
}


def reviewers(evidence: Evidence, stage: Stage) -> Sentences:
    outcomes = evidence.screened(stage)
    yield from (_team(evidence, stage, each) for each in evidence.reviewed(stage))
    yield from (_team(evidence, stage, each, again=True) for each in evidence.rescreened(stage))
    yield from _sharing(stage, outcomes)
    yield from calibration(evidence) if stage is TA else _packets(evidence, stage)
    pairs = [(each.a, each.b) for each in outcomes if each.a and each.b]
    if any(a.by_model or b.by_model for a, b in pairs):
        yield "No AI reviewer was shown the other reviewer’s vote."
    if alike := sum(a.by_model and b.by_model and a.voter == b.voter for a, b in pairs):
        where = "" if alike == len(pairs) else f" for {counted(alike, stage.unit)}"
        yield (
            f"Reviewers A and B were the same model{where}, so their errors are not independent "
            "and their agreement overstates reliability."
        )


def elsewhere(evidence: Evidence) -> Sentences:
    imported = evidence.in_round(VotesImported)
    for each in imported:
        fact = each.fact
        lost = f"; {counted(fact.unmatched, 'row')} matched no record" * bool(fact.unmatched)
        yield (
            f"On {each.entry.at[:10]}, {counted(fact.votes, 'vote')} {was(fact.votes)} imported "
            f"from {fact.tool}{lost}."
        )
    if imported:
        yield slots.OTHER_TOOL
    yield from _packets(evidence, TA)


def _packets(evidence: Evidence, stage: Stage) -> Sentences:
    merges = (each.fact for each in evidence.in_round(PacketMerged))
    if people := [*dict.fromkeys(each.person for each in merges if each.stage is stage)]:
        done = "screened" if stage is TA else "assessed reports"
        yield (
            f"{listed(people)} {done} in a separate file that held nobody else’s votes; those "
            "votes are dated by their return."
        )
    sent = {each.entry.id: each.fact for each in evidence.ledger.log.logged(PacketSent)}
    back = (sent[each.fact.sent] for each in evidence.in_round(ShareTakenBack))
    if people := [*dict.fromkeys(each.person for each in back if each.stage is stage)]:
        yield f"The unfinished share of {listed(people)} was taken back and opened to the others."


def calibration(evidence: Evidence) -> Iterator[str]:
    for each in calibrations(evidence.ledger):
        compared = [votes for votes in each.votes.values() if len(votes) > 1]
        if each.entry < evidence.since or not compared:
            continue
        everybody = sum(len(votes) == len(each.people) for votes in compared)
        partly = f" ({everybody:,} of them by everybody)" * (everybody < len(compared))
        yield (
            f"In a calibration, {voters(vote for votes in compared for vote in votes)} labelled "
            f"the same {counted(len(compared), 'record')}{partly} without seeing each other’s "
            f"votes, and disagreed on {len(each.disagreements):,}."
        )


def _sharing(stage: Stage, outcomes: Sequence[Outcome]) -> Sentences:
    """For a team, where seats A and B say nothing of who read what."""
    votes = [vote for each in outcomes for vote in each.screening_votes if not vote.by_model]
    if not any(vote.role == "TEAM" for vote in votes):
        return
    counts = sorted(Counter(vote.voter for vote in votes).items())
    yield f"The votes were shared among {listed([f'{name} ({n:,})' for name, n in counts])}."
    if more := sum(bool(each.further) for each in outcomes):
        yield (
            f"{counted(more, stage.unit)} had more than two reviewers, and any disagreement among "
            "them was treated as a conflict."
        )


def _pairs(outcomes: Sequence[Outcome]) -> Sentences:
    def figures(found: Agreement) -> str:
        kappa = "undefined" if found.kappa is None else f"{found.kappa:.2f}"
        return f"{percent(found.observed or 0)} of {found.n:,}, kappa {kappa}"

    pairs = between_pairs(each.first_votes for each in outcomes)
    if len(pairs) > 1:
        parts = (f"{one} and {other}, {figures(each)}" for (one, other), each in pairs.items())
        yield f"Agreement by pair was as follows: {'; '.join(parts)}."


def _team(evidence: Evidence, stage: Stage, reviewed: Reviewed, *, again: bool = False) -> str:
    seats, group, votes, unanswered = reviewed
    earlier = " from earlier searches" * again
    subject = f"{counted(len(group), stage.unit)}{earlier} {was(len(group))}"
    opening = "At title/abstract" if stage is TA else "At full text"
    done = ("screened" if stage is TA else "assessed") + " again" * again
    when = evidence.when(votes)
    if not any(seats):
        why = "with no separate reviewers’ votes on record"
        if unanswered:
            why = "since the AI gave no valid answer"
        return f"{opening}, {subject} decided {when} by {voters(votes)}, {why}."
    if seats.people == 2 and any(vote.role == "TEAM" for vote in votes):
        members = {vote.voter for each in group for vote in each.screening_votes}
        least = "at least " * any(each.further for each in group)
        who = f"{in_words(len(members))} reviewers, {least}two for each {stage.unit}"
    elif seats in _TEAMS:
        first = voters(each.a for each in group if each.a)
        second = voters(each.b for each in group if each.b)
        who = f"{_TEAMS[seats]} (reviewer A: {first}; reviewer B: {second})"
    elif seats.models:
        who = f"one AI reviewer ({voters(votes)}) and then decided by a person"
        if any(each.screened for each in group):
            who = f"one AI reviewer alone ({voters(votes)}), with no second reviewer"
    else:
        who = f"one person ({voters(votes)}), with no second reviewer (single screening)"
    return f"{opening}, {subject} {done} {when} by {who}."


def agreement(evidence: Evidence, stage: Stage) -> Sentences:
    outcomes = evidence.outcomes(stage)
    found = between_reviewers(outcomes)
    if found.observed is None or found.pabak is None:
        return
    yes, no = ("advanced", "both excluded") if stage is TA else ("found eligible", "neither")
    kappa = "undefined" if found.kappa is None else f"{found.kappa:.2f}"
    split = f"only A {found.only_a_advances:,}, only B {found.only_b_advances:,}"
    if any(vote.role == "TEAM" for each in outcomes for vote in each.screening_votes):
        split = f"only one {found.only_a_advances + found.only_b_advances:,}"
    first_two = " (the first two, where there were more)" * any(each.further for each in outcomes)
    yield (
        f"Of {counted(found.n, stage.unit)} with two votes{first_two}, both reviewers {yes} "
        f"{found.both_advance:,}, {split}, and {no} {found.both_exclude:,} (observed agreement "
        f"{percent(found.observed)}, Cohen’s kappa {kappa}, PABAK {found.pabak:.2f})."
    )
    yield from filter(None, [later_changes(outcomes)])
    yield from _pairs(outcomes)
    conflicts = [each for each in outcomes if each.conflict or each.settled_by_change]
    ways = grouped(conflicts, settlement).items()
    if parts := [f"{len(group):,} by {way} ({settlers(group)})" for way, group in ways]:
        yield f"Conflicts (n = {len(conflicts):,}) were settled as follows: {'; '.join(parts)}."


def late_votes(evidence: Evidence, stage: Stage) -> Iterator[str]:
    """For the manuscript and the supplement alike. Whoever settled could not weigh these."""
    by_record = (
        [vote for vote in each.screening_votes if vote.advances and vote.entry > word.asked_at]
        for each in evidence.screened(stage)
        if each.conflict and (word := each.adjudicator) and not (each.advances or each.override)
    )
    if late := [votes for votes in by_record if votes]:
        yield (
            f"For {counted(len(late), stage.unit)}, a vote against exclusion "
            f"({names(vote for votes in late for vote in votes)}) came only after the "
            "disagreement had been settled, and the exclusion stood."
        )


def settlers(conflicts: Sequence[Outcome]) -> str:
    """Who settled them. A consensus is the word of the reviewers who had voted by then."""
    votes: list[Vote] = []
    for each in conflicts:
        decision = each.screened or each.decision
        if each.settled_by_change:
            pairs = zip(each.first_votes, each.screening_votes, strict=True)
            votes += (now for first, now in pairs if first.label != now.label)
        elif decision and (word := decision.votes[0]).role == "CONSENSUS":
            votes += (v for v in each.screening_votes if v not in each.further or v.id < word.id)
        elif decision:
            votes += decision.votes
    return voters(votes)


def _way(decision: Decision) -> tuple[str, bool]:
    """How a decision came about, and whether by AI alone. Roles, as a name could be anything."""
    role, alone = decision.votes[0].role, decision.by_automation
    if len(decision.votes) == 2:
        return "agreement of their two reviewers", alone
    if len(decision.votes) > 2:
        return "three or more reviewers who agreed", alone
    if decision.by == "LIBERAL" and decision.votes[0].voter != decision.by:
        return "the liberal policy, under which one reviewer’s advance is enough", False
    named = {
        "ADJ": "adjudication",
        "CONSENSUS": "consensus",
        "QC": "the recheck",
        "VERIFY": "verification",
        "CHECK": "a person’s check",
        "OVERRIDE": "a person’s override or direct decision",
        "PILOT": "a pilot label",
    }
    return named.get(role, "their only reviewer"), alone


def _named(way: tuple[str, bool], decisions: Sequence[Decision]) -> str:
    recorded = "recorded by " * (way[0] == "consensus")
    return f"{way[0]} ({recorded}{voters(vote for each in decisions for vote in each.votes)})"


def credit(evidence: Evidence, stage: Stage) -> Sentences:
    outcomes = evidence.outcomes(stage)
    ways = grouped(filter(None, (each.decision for each in outcomes)), _way)
    by_size = sorted(ways.items(), key=lambda pair: -len(pair[1]))
    if parts := [f"{len(group):,} by {_named(way, group)}" for way, group in by_size]:
        yield f"The final decisions were made as follows: {'; '.join(parts)}."
    outlasted = sum(
        bool(each.screened and each.override and each.override.label == each.screened.label)
        for each in outcomes
    )
    if outlasted:
        yield (
            f"Of those credited to a person’s check or override, {outlasted:,} upheld what the "
            "reviewers or the adjudicator had decided."
        )
    agreed = [votes[0] for each in outcomes if (votes := confirming(each)) and not each.advances]
    if agreed:
        yield (
            f"Of the exclusions that are credited to AI here, {voters(agreed)} also excluded "
            f"{len(agreed):,}, which therefore count as by people."
        )
    turned = [vote.label for vote in evidence.overturned(stage)]
    if changes := [f"{len(n):,} to {label}" for label, n in grouped(turned, str).items()]:
        yield f"Overrides changed {counted(len(turned), 'decision')} ({listed(changes)})."
