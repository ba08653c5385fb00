"""How studies were selected, in the voice of a paper: who read what, and what limits trust."""

from collections.abc import Iterable, Iterator, Sequence
from enum import IntEnum
from typing import NamedTuple

from srdesk.engine.model import (
    FT,
    SCREENING,
    TA,
    Logged,
    Outcome,
    Protocol,
    Stage,
    counted,
    p_value_text,
    stop_in_round,
)
from srdesk.engine.records import current_answers
from srdesk.engine.reports.methods import checks_text, trust_text
from srdesk.engine.reports.methods.method_facts import (
    TOOL,
    Evidence,
    Seats,
    in_words,
    names,
    or_none,
    quoted,
    was,
)
from srdesk.engine.reports.methods.reviewers_text import late_votes
from srdesk.engine.reports.methods.selection_text import changed_criteria
from srdesk.engine.reports.wording import CHANGED_VOTE, grouped, listed, settlement
from srdesk.engine.screening import calibrations

_SCREENED = "screened titles and abstracts against the eligibility criteria"
_ASSESSED = "assessed the full texts"
_WORDS_FOR_A_CHANGE = 30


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
        again = " (the same model)" * ("same model" not in each.text)
        yield each._replace(text=each.text.replace(name, again)) if named else each
        named |= len(models) == 1 and name in each.text


def _statements(evidence: Evidence) -> Iterator[Statement]:
    def weighed(weight: Weight, *parts: Iterable[str]) -> Iterator[Statement]:
        return (Statement(text, weight) for part in parts for text in part)

    on_abstracts = [*_reviewers(evidence, TA), *_conflicts(evidence, TA)]
    yield from weighed(Weight.REVIEWERS, _opening(evidence))
    yield from weighed(Weight.DETAIL, _duplicates(evidence), _calibration(evidence))
    yield from weighed(Weight.REVIEWERS, on_abstracts)
    between = [
        *weighed(Weight.TRUST, late_votes(evidence, TA), _rescreening(evidence, TA)),
        *weighed(Weight.TRUST, _early_stop(evidence), trust_text.pilot(evidence)),
        *weighed(Weight.DETAIL, trust_text.recheck(evidence)),
        *weighed(Weight.TRUST, trust_text.abstract_checks(evidence)),
    ]
    yield from between
    if evidence.results.full_text:
        # "In the same way" must not seem to take in an early stop, a pilot or a check.
        yield from weighed(Weight.REVIEWERS, _full_text(evidence, () if between else on_abstracts))
        yield from weighed(Weight.TRUST, late_votes(evidence, FT), _rescreening(evidence, FT))
        yield from weighed(Weight.TRUST, checks_text.full_text_verification(evidence))
        yield from weighed(Weight.DETAIL, _grouping(evidence))
    yield from weighed(Weight.DETAIL, _overrides(evidence))
    yield from weighed(Weight.TRUST, _amendments(evidence), trust_text.still_open(evidence))


def _opening(evidence: Evidence) -> Iterator[str]:
    tool = f"We imported the search results into {TOOL}, which removed duplicates"
    if not evidence.results.rounds.is_update:
        yield f"{tool}."
    elif evidence.results.rounds.previous_lists:
        lists = evidence.results.rounds.previous_lists
        known = "included" if all(each.included for each in lists) else "included or excluded"
        yield f"{tool} and records that the previous version of this review had {known}."
    else:
        yield f"{tool} and records found for a previous version of this review."


def _duplicates(evidence: Evidence) -> Iterator[str]:
    own = [each for each in current_answers(evidence.ledger) if each.entry.id > evidence.since]
    if own:
        yield f"A person decided {counted(len(own), 'pair')} of possible duplicates."


def _grouping(evidence: Evidence) -> Iterator[str]:
    full_text = evidence.results.full_text
    if full_text and any(len(study) > 1 for study in full_text.studies):
        yield "A person linked reports of the same study."


def _calibration(evidence: Evidence) -> Iterator[str]:
    own = (each for each in calibrations(evidence.ledger) if each.entry > evidence.since)
    if compared := sum(len(votes) > 1 for each in own for votes in each.votes.values()):
        yield f"The reviewers calibrated their decisions on {counted(compared, 'record')}."


def _reviewers(evidence: Evidence, stage: Stage) -> Iterator[str]:
    groups = evidence.reviewed(stage)
    for seats, group, votes, unanswered in groups:
        what = counted(len(group), "record" if stage is TA else "full text")
        done = f"screened {what} at title/abstract" if stage is TA else f"assessed {what}"
        if len(groups) == 1:
            done = _SCREENED if stage is TA else _ASSESSED
        tools = {evidence.imported_from.get(vote.entry, "") for vote in votes}
        elsewhere = listed(sorted(tools - {""}))
        where = f" {'partly ' * ('' in tools)}in {elsewhere}" * bool(elsewhere)
        if any(seats):
            # Whether votes from another tool were cast blind is not on record here.
            yield _team(seats, group, done + where, "independently " * (not where) + done + where)
        elif unanswered:
            yield f"The AI gave no valid answer for {what}, which {names(votes)} decided{where}."
        else:
            yield (
                f"At the {stage.noun} stage, {what} {was(len(group))} decided"
                f"{where or ' directly'} by {names(votes)}, with no reviewers’ votes on record."
            )


def _rescreening(evidence: Evidence, stage: Stage) -> Iterator[str]:
    for seats, group, _, _ in evidence.rescreened(stage):
        what = counted(len(group), "record" if stage is TA else "full text")
        done = f"{'screened' if stage is TA else 'assessed'} {what} from earlier searches again"
        yield _team(seats, group, done, done)


def _team(seats: Seats, group: Sequence[Outcome], done: str, done_apart: str) -> str:
    votes = [vote for each in group for vote in each.screening_votes]
    people = names(vote for vote in votes if not vote.by_model)
    models = names(vote for vote in votes if vote.by_model)
    number = len({vote.voter for vote in votes if not vote.by_model})
    one = f"One {'reviewer' if number < 2 else f'of {in_words(number)} reviewers'} ({people})"
    match seats:
        case (2, 0) if number > 2:
            several = f"{in_words(number).capitalize()} reviewers ({people})"
            least = "at least " * any(each.further for each in group)
            return f"{several}, {least}two for each record, {done_apart}."
        case (2, 0):
            return f"Two reviewers ({people}) {done_apart}."
        case (1, 1):
            return f"{one} and an AI reviewer ({models}) {done_apart}."
        case (0, 2) if same := sum(bool(e.a and e.b and e.a.voter == e.b.voter) for e in group):
            mixed = len({vote.voter for vote in votes}) > 1
            where = f"for {counted(same, votes[0].stage.unit)} " * mixed
            alike = f"{where}they were the same model, and so not independent"
            return f"Two AI reviewers ({models}) {done}; {alike}."
        case (0, 2):
            return f"Two AI reviewers ({models}) {done_apart}."
        case (0, 1) if any(each.screened for each in group):
            return f"In single screening, one AI reviewer alone ({models}) {done}."
        case (0, 1):
            return f"One AI reviewer ({models}) {done}, and a person then decided."
    return f"{one} {done}, with no second reviewer (single screening)."


def _conflicts(evidence: Evidence, stage: Stage) -> Iterator[str]:
    ways = grouped(filter(settlement, evidence.screened(stage)), settlement)
    parts = []
    for way, group in ways.items():
        last_words = [d.votes[0] for each in group if (d := each.screened or each.decision)]
        joint = way == CHANGED_VOTE or any(v.role in ("CONSENSUS", *SCREENING) for v in last_words)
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
            f"({p_value_text(stop.p_value)}). Figure 1 shows them on a line of their own, in "
            "PRISMA’s box for automation tools."
        )


def _overrides(evidence: Evidence) -> Iterator[str]:
    turned = [vote for stage in evidence.results.stages for vote in evidence.overturned(stage)]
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
        kept = evidence.on_earlier_criteria(stage, amended[-1].fact.revision)
        went_on = f"{or_none(sum(each.kept for each in kept))} to "
        went_on += "include" if stage is FT else "advance"
        carried = (
            f", and {counted(len(kept), 'decision')} made before ({went_on}) "
            f"{was(len(kept))} not reassessed"
        )
        when = listed([_amendment(evidence, each) for each in late])
        yield f"We amended the {stage.noun} criteria on {when}{carried * bool(kept)}."


def _amendment(evidence: Evidence, logged: Logged[Protocol]) -> str:
    amended = logged.fact
    history = evidence.ledger.protocol_history(amended.stage)
    before = [each for each in history if each.revision < amended.revision][-1]
    change = changed_criteria(before, amended)
    if len(change.split()) > _WORDS_FOR_A_CHANGE:
        change = "with changes that the supplement lists"
    return f"{logged.entry.at[:10]}{change and ', '}{change} (reason: {quoted(amended.reason)})"
