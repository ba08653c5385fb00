"""The checks after screening. Nothing is claimed of a person that is not on record."""

from collections import Counter
from collections.abc import Iterator

from srdesk.engine.model import FT, LABELS, TA, Label, Stage, counted
from srdesk.engine.quality import (
    Group,
    Verification,
    answered_close_calls,
    earlier_samples,
    read_verification,
)
from srdesk.engine.reports.methods.method_facts import (
    Evidence,
    Sentences,
    names,
    or_none,
    person,
    voters,
    was,
)
from srdesk.engine.reports.wording import listed
from srdesk.engine.screening import CheckKind

_UNVERIFIED = "No person has verified the result"
_DECISIONS: dict[Label, str] = {
    "exclude": "exclusion",
    "include": "inclusion",
    "unclear": "unclear decision",
}


def recheck(evidence: Evidence) -> Sentences:
    ledger, drawn = evidence.ledger, evidence.results.screening.recheck

    def group(name: str, own: Group) -> Sentences:
        votes = [vote for record in own.records if (vote := ledger.outcome(record, TA).qc)]
        if votes:
            left = len(own.records) - len(votes)
            yield (
                f"In a recheck, {voters(votes)} read "
                f"{name.format(counted(len(votes), 'exclusion'))}"
                f" and voted to advance {len(own.advanced):,}."
            )
            if left:
                yield f"Another {left:,} drawn for it had been decided otherwise by then."

    yield from group("{} drawn at random from those without a conflict", drawn.random)
    yield from group("{} that matched every keyword group", drawn.near_miss)
    yield from group("{} beyond those", drawn.further)
    advanced = (*drawn.random.advanced, *drawn.near_miss.advanced, *drawn.further.advanced)
    outcomes = [ledger.outcome(record, TA) for record in advanced]
    if kept := sum(bool(each.decision and not each.decision.advances) for each in outcomes):
        yield f"A person looked at these, and {kept:,} stayed excluded."
    if alarm := drawn.earlier_alarm:
        yield (
            f"Before an amendment, the recheck had voted to advance {len(alarm.advanced):,} of a "
            f"random {alarm.rechecked:,}."
        )
    if evidence.results.screening.alarmed:
        yield "So many advances suggest that other exclusions may be wrong too."


def verification_begun(evidence: Evidence, checks: Verification) -> bool:
    """An override here and there is no verification."""
    voted = bool(evidence.own_votes(TA, "VERIFY"))
    return voted or (checks.planned and bool(checks.people))


def earlier_verification(evidence: Evidence) -> Iterator[str]:
    """For the manuscript and the supplement alike."""
    for each in earlier_samples(evidence.ledger):
        share = "all" if each.sample == each.exclusions else f"a random {each.sample:,} of"
        yield (
            f"Before an amendment, people read {share} {counted(each.exclusions, 'exclusion')} and "
            f"found {or_none(each.found)} to advance."
        )


def verification(evidence: Evidence) -> Sentences:
    checks = read_verification(evidence.review, evidence.ledger)
    if not verification_begun(evidence, checks):
        if not evidence.results.screening.verified:
            yield (
                f"{_UNVERIFIED} of title/abstract screening, so the number of eligible records "
                "among the exclusions is unknown."
            )
        else:
            yield "No further human verification of these decisions is on record."
        return
    who = listed(list(dict.fromkeys(map(person, checks.people)))) or "a person"
    state = "" if checks.complete else ", which is unfinished"
    yield (
        f"In human verification{state}, {who} checked {checks.advanced_checked:,} of the "
        f"{counted(len(checks.advanced), 'record')} that had advanced."
    )
    if disputed := len(checks.disputed):
        yield f"They would have excluded {disputed:,}, which advanced nonetheless."
    if bound := checks.bound:
        pool = (
            counted(bound.exclusions, "exclusion") + " that no person had read" * checks.unread_only
        )
        if not bound.exclusions:
            yield "People had read every exclusion already, so none was sampled."
        elif bound.sample == bound.exclusions:
            yield f"They read all {pool} and advanced {bound.found:,}."
        else:
            looks = len(checks.sizes) - 1
            shared = f", adjusted for {looks} planned sample sizes" if looks > 1 else ""
            yield (
                f"They read a random sample of {bound.sample:,} of the "
                f"{pool} and advanced {bound.found:,}, so up to "
                f"{counted(bound.still_hidden, 'eligible record')} may remain among the others "
                f"(one-sided 95% hypergeometric limit{shared})."
            )
    if checks.sample_checked < len(checks.sample):
        yield (
            f"Of a {'larger ' * bool(bound)}sample of {counted(len(checks.sample), 'exclusion')}, "
            f"they read only {checks.sample_checked:,} and advanced {len(checks.found):,}, which "
            "gives no limit on what was missed."
        )
    elif not checks.planned:
        yield "No random sample of the exclusions was checked, so what was missed is unknown."
    if later := checks.uncovered:
        yield (
            f"The sample says nothing of {counted(later, 'exclusion')} that {was(later)} made "
            "after it was drawn."
        )


def full_text_verification(evidence: Evidence) -> Iterator[str]:
    """For the manuscript and the supplement alike."""
    made = [
        (each, each.screened)
        for each in evidence.screened(FT)
        if each.screened and each.screened.by_automation
    ]
    checks = [(vote, ai) for each, ai in made if (vote := each.override or each.verification)]
    if not checks:
        yield from [f"{_UNVERIFIED} of full-text assessment."] * bool(made)
        return
    share = "all" if len(checks) == len(made) else f"{len(checks):,} of the"
    differed = sum(FT.in_conflict(vote.label, ai.label) for vote, ai in checks)
    alone = Counter(each.decision.label for each, _ in made if each.decision and each.by_automation)
    left = [counted(alone[label], name) for label, name in _DECISIONS.items() if alone[label]]
    yield (
        f"At full text, {names(vote for vote, _ in checks)} checked {share} "
        f"{counted(len(made), 'decision')} of the AI and disagreed with "
        f"{or_none(differed)}{f'; no person has confirmed {listed(left)}' * bool(left)}."
    )


_OPEN: dict[CheckKind, str] = {
    "overruled": "that an AI adjudicator excluded against a person’s vote",
    "reasons_differ": "that two people excluded for different reasons",
    "retracted": "that went on although retracted or under an expression of concern",
}


def to_check(evidence: Evidence, stage: Stage) -> Sentences:
    """Close calls are told apart."""
    ledger, status = evidence.ledger, evidence.results.statuses[stage]
    close = {each.record for each in answered_close_calls(ledger)} if stage is TA else ()
    own = filter(evidence.results.rounds.is_new, status.having(*LABELS))
    outcomes = (ledger.outcome(each, stage) for each in own if each not in close)
    if answers := [v for each in outcomes if (v := each.override) and v.role == "CHECK"]:
        yield (
            f"Of {counted(len(answers), stage.unit)} put forward for a person to check, "
            f"{voters(answers)} excluded {sum(not v.advances for v in answers):,}."
        )
    yield from open_items(evidence, stage)


def open_items(evidence: Evidence, stage: Stage) -> Iterator[str]:
    status = evidence.results.statuses[stage]

    records: dict[str, set[int]] = {}
    for check in (each for each in status.checks if not each.close_call):
        by_people = not evidence.ledger.outcome(check.record, stage).by_automation
        late = check.kind == "overruled" and by_people
        said = "that stayed excluded against a later vote" if late else _OPEN[check.kind]
        records.setdefault(said, set()).add(check.record)
    if parts := [f"{counted(len(own), stage.unit)} {said}" for said, own in records.items()]:
        yield f"No person has yet checked {listed(parts)}."
