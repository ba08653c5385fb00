"""How studies were selected, in the voice of a paper: who read what, and what limits trust."""

from collections.abc import Iterable, Iterator, Sequence
from enum import IntEnum
from typing import NamedTuple

from srdesk import __version__
from srdesk.engine.model import (
    FT,
    TA,
    Outcome,
    Protocol,
    Stage,
    Vote,
    counted,
    p_value_text,
    stop_in_round,
)
from srdesk.engine.reports.methods import trust_text
from srdesk.engine.reports.methods.method_facts import Evidence, in_words, names, quoted, was
from srdesk.engine.reports.wording import grouped, listed, settlement
from srdesk.engine.screening import calibrations

_SCREENED = "screened titles and abstracts against the eligibility criteria"
_ASSESSED = "assessed the full texts"


class Weight(IntEnum):
    """What comes first when the paragraph has no room for everything."""

    REVIEWERS = 0
    TRUST = 1
    DETAIL = 2


class Statement(NamedTuple):
    text: str
    weight: Weight


def statements(evidence: Evidence) -> Iterator[Statement]:
    """Where one model did everything, it is named once."""
    models, named = {vote.voter for vote in evidence.votes if vote.by_model}, False
    name = f" ({listed([*models])})"
    for each in _statements(evidence):
        yield each._replace(text=each.text.replace(name, "")) if named else each
        named |= len(models) == 1 and name in each.text


def _statements(evidence: Evidence) -> Iterator[Statement]:
    def weighed(weight: Weight, *parts: Iterable[str]) -> Iterator[Statement]:
        return (Statement(text, weight) for part in parts for text in part)

    on_abstracts = [*_reviewers(evidence, TA), *_conflicts(evidence, TA)]
    yield from weighed(Weight.REVIEWERS, _opening(evidence))
    yield from weighed(Weight.DETAIL, _calibration(evidence))
    yield from weighed(Weight.REVIEWERS, on_abstracts)
    between = [
        *weighed(Weight.TRUST, _early_stop(evidence), trust_text.pilot(evidence)),
        *weighed(Weight.DETAIL, trust_text.recheck(evidence)),
        *weighed(Weight.TRUST, trust_text.abstract_checks(evidence)),
    ]
    yield from between
    if evidence.results.full_text:
        # "In the same way" must not seem to take in an early stop, a pilot or a check.
        yield from weighed(Weight.REVIEWERS, _full_text(evidence, () if between else on_abstracts))
        yield from weighed(Weight.TRUST, trust_text.full_text(evidence))
    yield from weighed(Weight.DETAIL, _overrides(evidence))
    yield from weighed(Weight.TRUST, _amendments(evidence), trust_text.still_open(evidence))


def _opening(evidence: Evidence) -> Iterator[str]:
    tool = f"We imported the search results into srdesk {__version__}, which removed duplicates"
    if not evidence.results.rounds.is_update:
        yield f"{tool}."
    elif evidence.results.rounds.previous_lists:
        lists = evidence.results.rounds.previous_lists
        known = "included" if all(each.included for each in lists) else "included or excluded"
        yield f"{tool} and records that the previous version of this review had {known}."
    else:
        yield f"{tool} and records found for a previous version of this review."


def _calibration(evidence: Evidence) -> Iterator[str]:
    own = (each for each in calibrations(evidence.ledger) if each.entry > evidence.since)
    if compared := sum(len(votes) > 1 for each in own for votes in each.votes.values()):
        yield f"The reviewers calibrated their decisions on {counted(compared, 'record')}."


def _seated(outcome: Outcome) -> list[Vote]:
    return [vote for vote in (outcome.a, outcome.b) if vote]


def _reviewers(evidence: Evidence, stage: Stage) -> Iterator[str]:
    def seats(outcome: Outcome) -> tuple[int, int]:
        votes = _seated(outcome)
        models = sum(vote.by_model for vote in votes)
        return len(votes) - models, models

    teams = grouped(evidence.outcomes(stage), seats)
    for team, group in sorted(teams.items(), key=lambda pair: -len(pair[1])):
        what = counted(len(group), "record" if stage is TA else "full text")
        done = f"screened {what} on title and abstract" if stage is TA else f"assessed {what}"
        if len(teams) == 1:
            done = _SCREENED if stage is TA else _ASSESSED
        votes = [vote for each in group for vote in _seated(each)]
        cast = votes or [vote for each in group if each.decision for vote in each.decision.votes]
        tools = {evidence.imported_from.get(vote.entry, "") for vote in cast}
        elsewhere = listed(sorted(tools - {""}))
        where = f" {'partly ' * ('' in tools)}in {elsewhere}" * bool(elsewhere)
        if votes:
            # Whether votes from another tool were cast blind is not on record here.
            yield _team(team, group, done + where, "independently " * (not where) + done + where)
        else:
            yield (
                f"At the {stage.noun} stage, {what} {was(len(group))} decided"
                f"{where or ' directly'} by {names(cast)}, with no reviewers’ votes on record."
            )


def _team(team: tuple[int, int], group: Sequence[Outcome], done: str, done_apart: str) -> str:
    """`team` is how many people and how many models read each record."""
    votes = [vote for each in group for vote in each.screening_votes]
    people = names(vote for vote in votes if not vote.by_model)
    models = names(vote for vote in votes if vote.by_model)
    number = len({vote.voter for vote in votes if not vote.by_model})
    one = f"One {'reviewer' if number < 2 else f'of {in_words(number)} reviewers'} ({people})"
    match team:
        case (2, 0) if number > 2:
            several = f"{in_words(number).capitalize()} reviewers ({people})"
            least = "at least " * any(each.further for each in group)
            return f"{several}, {least}two for each record, {done_apart}."
        case (2, 0):
            return f"Two reviewers ({people}) {done_apart}."
        case (1, 1):
            return f"{one} and an AI reviewer ({models}) {done_apart}."
        case (0, 2) if any(e.a and e.b and e.a.voter == e.b.voter for e in group):
            alike = "both the same model, so not independent"
            return f"Two AI reviewers ({models}), {alike}, {done}."
        case (0, 2):
            return f"Two AI reviewers ({models}) {done_apart}."
        case (0, 1) if any(each.screened for each in group):
            return f"In single screening, one AI reviewer alone ({models}) {done}."
        case (0, 1):
            return f"One AI reviewer ({models}) {done}, and a person then decided."
    return f"{one} {done}, with no second reviewer (single screening)."


def _conflicts(evidence: Evidence, stage: Stage) -> Iterator[str]:
    ways = grouped((each for each in evidence.outcomes(stage) if each.conflict), settlement)
    parts = []
    for way, group in ways.items():
        last_words = [d.votes[0] for each in group if (d := each.screened or each.decision)]
        joint = any(vote.role in ("CONSENSUS", "A", "B", "TEAM") for vote in last_words)
        parts.append(f"by {way}" if joint else f"by {way} ({names(last_words)})")
    if parts:
        yield f"Disagreements were resolved {' or '.join(parts)}."


def _full_text(evidence: Evidence, on_abstracts: Sequence[str]) -> Iterator[str]:
    """What was said of titles and abstracts is not repeated word for word."""
    who, conflicts = [*_reviewers(evidence, FT)], [*_conflicts(evidence, FT)]
    if all(each.replace(_ASSESSED, _SCREENED) in on_abstracts for each in who) and who:
        yield "Full texts were assessed in the same way."
        conflicts = [each for each in conflicts if each not in on_abstracts]
    else:
        yield from who
    yield from (
        each.replace("Disagreements", "Disagreements at full text", 1) for each in conflicts
    )


def _early_stop(evidence: Evidence) -> Iterator[str]:
    logged = stop_in_round(evidence.ledger)
    if logged and (unread := evidence.results.flow.whole.screening.count("unread")):
        stop = logged.fact
        yield (
            f"We stopped screening early, and {counted(unread, 'record')} {was(unread)} not "
            f"screened; the stopping test of Callaghan and Müller-Hansen (2020) for "
            f"{stop.recall_percent}% recall was {'met' if stop.test_met else 'not met'} "
            f"({p_value_text(stop.p_value)}). The flow diagram counts these records as marked "
            "ineligible by automation tools."
        )


def _overrides(evidence: Evidence) -> Iterator[str]:
    turned = [
        each.override
        for stage in evidence.results.stages
        for each in evidence.outcomes(stage)
        if each.override and each.override.role == "OVERRIDE" and each.replaced
        if each.replaced.label != each.override.label
    ]
    if turned:
        yield f"Afterwards, {names(turned)} overrode {counted(len(turned), 'decision')}."


def _amendments(evidence: Evidence) -> Iterator[str]:
    """Those that some vote came before, if only in a packet that was still out."""
    for stage in evidence.results.stages:
        cast = (
            v.revision
            for own in evidence.ledger.votes_by_source.values()
            for v in own
            if v.stage is stage
        )
        amended = [
            each
            for each in evidence.in_round(Protocol)
            if each.fact.stage is stage and each.fact.change == "rules"
        ]
        first = min(cast, default=0) if amended else 0
        if not (late := [each for each in amended if each.fact.revision > first > 0]):
            continue
        revision = amended[-1].fact.revision
        decisions = (each.decision for each in evidence.outcomes(stage) if each.decision)
        kept = sum(any(vote.revision < revision for vote in each.votes) for each in decisions)
        carried = f", and {counted(kept, 'decision')} made before {was(kept)} not reassessed"
        when = listed(
            [f"{each.entry.at[:10]} (reason: {quoted(each.fact.reason)})" for each in late]
        )
        yield f"We amended the {stage.noun} criteria on {when}{carried * bool(kept)}."
