"""The pilot and the checks, as briefly as a paper can give them. The audit has the rest."""

from collections.abc import Iterator
from math import floor

from srdesk.engine.model import (
    TA,
    GateOverridden,
    PilotCompleted,
    PilotPassedOnCondition,
    PilotRelabelled,
    counted,
)
from srdesk.engine.quality import (
    Pilot,
    answered_close_calls,
    close_calls_from,
    find_seeds,
    pilot_results,
    read_pilot,
    read_verification,
    untested_models,
)
from srdesk.engine.records import doubtful_pairs
from srdesk.engine.reports.methods import checks_text
from srdesk.engine.reports.methods.method_facts import Evidence, names, person, quoted
from srdesk.engine.reports.wording import listed
from srdesk.engine.screening import ADVANCED

_ON_CONDITION = "; it passed only on condition that a person read the AI’s close calls"


def pilot(evidence: Evidence) -> Iterator[str]:
    ledger = evidence.ledger
    if not (evidence.models_screened(TA) or evidence.in_round(PilotCompleted)):
        return
    piloted = read_pilot(evidence.review, ledger)
    found, advanced = piloted.sensitivity()
    now = (piloted.protocol.revision, len(piloted.compared), advanced, advanced - found)
    used = {
        v.revision for each in evidence.screened(TA) for _, v in each.counted_votes if v.by_model
    }
    results = pilot_results(ledger)
    tested = {each.revision for each in results}
    conditions = {(f.revision, len(f.missed)) for f in ledger.log.facts(PilotPassedOnCondition)}
    for first in results:
        if (first.revision, first.compared, first.people_advanced, first.missed) == now:
            continue
        failed = not first.passed if isinstance(first, PilotCompleted) else first.missed
        # One that passed still speaks for the votes that were kept from its revision.
        if failed or (first.revision in used and first.revision < piloted.protocol.revision):
            conditional = (first.revision, first.missed) in conditions
            verdict = _ON_CONDITION if conditional else "; it did not pass" * bool(failed)
            yield (
                f"In an earlier pilot, the AI excluded {first.missed or 'none'} of the "
                f"{first.people_advanced:,} that people advanced{verdict}."
            )
    # Screening some of its records again after an amendment is no new pilot.
    is_leftover = tested and piloted.undecided and piloted.protocol.revision not in tested
    if not is_leftover and (labels := [row.label for row in piloted.compared if row.label]):
        earlier = all(label.entry < evidence.since for label in labels)
        random, limit = piloted.sensitivity("random"), ""
        if random.lower_limit is not None:
            # Rounded down, so that a lower limit never claims too much.
            limit = (
                f" ({random.of:,} of these had been drawn at random: sensitivity "
                f"{random.found:,}/{random.of:,}, one-sided 95% lower limit "
                f"{floor(random.lower_limit * 1000) / 10:.1f}%)"
            )
        yield (
            f"In {'the previous version’s' if earlier else 'a'} pilot on "
            f"{counted(len(labels), 'record')}, the AI excluded "
            f"{advanced - found or 'none'} of the {advanced:,} that {names(labels)} advanced{limit}"
            f"{_verdict(piloted)}."
        )
    elif any(
        vote.by_model and vote.revision not in tested
        for each in evidence.screened(TA)
        for vote in each.screening_votes
    ):
        yield "The AI reviewers as finally used were not tested in a pilot against people’s labels."
    if untested := untested_models(evidence.review, evidence.ledger, evidence.since):
        yield untested.sentence
    if changed := len({r for each in ledger.log.facts(PilotRelabelled) for r in each.records}):
        yield f"We changed {counted(changed, 'pilot label')} after seeing the AI’s votes."
    overrides = (
        each.fact
        for each in ledger.log.logged(GateOverridden)
        if each.fact.revision in used or each.entry.id > evidence.since
    )
    if reasons := [*dict.fromkeys(quoted(each.reason) for each in overrides)]:
        yield (
            "We overrode the pilot requirement, and let the AI screen without a successful pilot "
            f"(reason: {'; '.join(reasons)})."
        )


def _verdict(piloted: Pilot) -> str:
    if not piloted.passed:
        return "; the pilot did not pass"
    return _ON_CONDITION * piloted.on_condition


def recheck(evidence: Evidence) -> Iterator[str]:
    votes = evidence.own_votes(TA, "QC")
    if votes:
        by_models = all(vote.by_model for vote in votes)
        who = f"an AI reviewer ({names(votes)})" if by_models else names(votes)
        yield (
            f"In a recheck, {who} reread {len(votes):,} of the exclusions and voted to advance "
            f"{sum(vote.advances for vote in votes) or 'none'}."
        )


def abstract_checks(evidence: Evidence) -> Iterator[str]:
    screening = evidence.results.screening
    if screening.alarmed:
        yield "The recheck advanced so many records that other exclusions may be wrong too."
    yield from _close_calls(evidence)
    if evidence.models_screened(TA):
        yield from _verification(evidence)
        yield from checks_text.earlier_verification(evidence)
    seeds = evidence.ledger.confirmed_protocol(TA).config.seeds
    advanced = set(screening.having(*ADVANCED)) if seeds else set()
    matches = find_seeds(evidence.review, evidence.ledger, seeds)
    if lost := sum(advanced.isdisjoint(each.records) for each in matches):
        unfound = sum(not each.records for each in matches)
        parts = [f"the search missed {unfound:,}"] * bool(unfound)
        parts += [f"screening did not advance {lost - unfound:,}"] * (lost > unfound)
        yield f"Of {counted(len(seeds), 'study', 'studies')} known to be eligible, {listed(parts)}."


def _close_calls(evidence: Evidence) -> Iterator[str]:
    ledger, is_new, again = evidence.ledger, evidence.results.rounds.is_new, evidence.reassessed
    read = [e for e in answered_close_calls(ledger) if is_new(e.record) or e.record in again]
    left = len(evidence.results.screening.close_calls)
    if not (read or left):
        return
    first, now = ledger.protocol_history(TA)[0].config.qc.close_calls_from, close_calls_from(ledger)
    raised = f", raised from {first}%" * (now > first)
    said = (
        f"The AI marked {counted(len(read) + left, 'exclusion')} as close calls (likelihood of "
        f"inclusion at least {now}%{raised})"
    )
    who = listed([*dict.fromkeys(person(each.person) for each in read)])
    if read:
        rescued = sum(each.rescued for each in read) or "none"
        said += f"; {who} read {f'{len(read):,}' if left else 'them all'}, with its reasons,"
        said += f" and advanced {rescued}"
    yield f"{said}{f'; no person has read {left:,} of them' * bool(left)}."


def _verification(evidence: Evidence) -> Iterator[str]:
    checks = read_verification(evidence.review, evidence.ledger)
    if not checks_text.verification_begun(evidence, checks):
        if not evidence.results.screening.verified:
            yield (
                "No person has verified the result of title/abstract screening, so the number "
                "of eligible records among the exclusions is unknown."
            )
        return
    who = listed([*dict.fromkeys(map(person, checks.people))]) or "a person"
    advanced = counted(len(checks.advanced), "advanced record")
    share = (
        "all"
        if checks.advanced_checked == len(checks.advanced)
        else f"{checks.advanced_checked:,} of the"
    )
    over = " over all versions of this review" * evidence.results.rounds.is_update
    said = f"In human verification{over}, {who} checked {share} {advanced}"
    bound = checks.bound
    if bound is None:
        said += " but no complete random sample of the exclusions, so what was missed is unknown"
    elif bound.exclusions:
        pool = (
            counted(bound.exclusions, "exclusion") + " that no person had read" * checks.unread_only
        )
        whole = bound.sample == bound.exclusions
        said += f". Among {'all' if whole else f'a random {bound.sample:,} of the'} {pool}"
        said += f", they found {bound.found or 'none'} to advance"
        said += (
            f"; up to {counted(bound.still_hidden, 'eligible record')} may remain among the rest "
            "(one-sided 95% limit)"
        ) * (not whole)
    later = f" The sample says nothing of {counted(checks.uncovered, 'later exclusion')}."
    yield f"{said}.{later * bool(checks.uncovered)}"


def still_open(evidence: Evidence) -> Iterator[str]:
    for stage in evidence.results.stages:
        yield from checks_text.open_items(evidence, stage)
    if pairs := len(doubtful_pairs(evidence.ledger)):
        yield (
            f"We left {counted(pairs, 'pair')} of possible duplicates unresolved, and counted "
            "their records separately."
        )
