"""Where the records came from, the rules that they were held to, and what became of them."""

from collections import Counter
from itertools import pairwise

from srdesk.engine.fulltext import not_retrieved
from srdesk.engine.model import (
    FT,
    TA,
    ImportKind,
    Protocol,
    Stage,
    counted,
    p_value_text,
    stop_in_round,
)
from srdesk.engine.protocols import LogEntry, amendment_log
from srdesk.engine.records import current_answers, doubtful_pairs
from srdesk.engine.reports.methods import slots
from srdesk.engine.reports.methods.method_facts import (
    Evidence,
    Sentences,
    or_none,
    person,
    quoted,
    was,
)
from srdesk.engine.reports.searches import SearchRun
from srdesk.engine.reports.wording import grouped, listed
from srdesk.engine.screening import ADVANCED, JUDGED, Tally

_REASONS_NAMED = 3


def scope(evidence: Evidence) -> Sentences:
    if (rounds := evidence.results.rounds).is_update:
        yield (
            f"The counts are those of “{rounds.current.name}”. Rulings on duplicates, the history "
            "of the criteria and any checks of screening cover the earlier versions too."
        )


def searches(evidence: Evidence) -> Sentences:
    """Each with its own date and count."""
    results = evidence.results
    runs, whole = results.round_searches, results.flow.whole

    def source(name: str, kind: ImportKind, own: list[SearchRun]) -> str:
        days = grouped(own, lambda each: each.date)
        dated = {day: sum(each.identified for each in same) for day, same in days.items()}
        kinds = [kind] * (kind != "database" and kind not in name.casefold())
        when = listed(
            [f"{n:,} on {day or 'a date that was not recorded'}" for day, n in dated.items()]
            if len(dated) > 1
            else [f"searched {day}" for day in dated if day]
        )
        details = (*kinds, f"n = {sum(dated.values()):,}", when)
        return f"{name} ({'; '.join(filter(None, details))})"

    sources = grouped(runs, lambda each: (each.source, each.kind))
    found = listed([source(*place, own) for place, own in sources.items()])
    who = "The searches for this update" if results.rounds.is_update else "We"
    yield f"{who} identified {counted(whole.identified, 'record')} from {found}."
    if not all(each.date for each in runs):
        yield slots.SEARCH_DATES


def identification(evidence: Evidence) -> Sentences:
    ledger, whole = evidence.ledger, evidence.results.flow.whole
    yield from searches(evidence)
    if before := whole.found_before:
        yield f"Of these, {before:,} had been found for a previous version."
    yield (
        f"In srdesk, {counted(whole.duplicates, 'duplicate')} "
        f"{was(whole.duplicates)} removed, leaving {counted(len(whole.records), 'record')}."
    )
    if answers := len(current_answers(ledger)):
        yield f"Matching was automatic, and a person decided {counted(answers, 'case')}."
        merged = sum(each.fact.answer == "merge" for each in current_answers(ledger))
        yield f"Of these, {or_none(merged)} led to a merge."
    if pairs := len(doubtful_pairs(ledger)):
        yield (
            f"No person decided {counted(pairs, 'pair')} of possible duplicates, whose records "
            "were counted separately."
        )


def protocol(evidence: Evidence, stage: Stage) -> Sentences:
    log = amendment_log(evidence.ledger, stage)
    first = log[0]
    yield f"The {stage.noun} criteria were confirmed by {person(first.by)} on {first.date}."
    if stage is TA:
        yield slots.REGISTRATION
    for before, entry in pairwise(log):
        yield from _amendment(before, entry, stage.unit)
        yield from _changed_policies(before, entry)
    if carried := len(evidence.on_earlier_criteria(stage, log[-1].protocol.revision)):
        yield (
            f"For {counted(carried, stage.unit)}, the final decision rests on votes that were "
            "carried over from an earlier revision."
        )


def changed_criteria(old: Protocol, new: Protocol) -> str:
    """'adding “Short trials” under “Exclude”'. Empty if only the settings differ."""
    before, after = _criteria(old), _criteria(new)
    return listed(
        [
            f"{verb} {quoted(line)}" + f" under {quoted(heading)}" * bool(heading)
            for verb, own, other in (("removing", before, after), ("adding", after, before))
            for heading, line in own
            if (heading, line) not in other
        ]
    )


def _criteria(protocol: Protocol) -> list[tuple[str, str]]:
    """Each line with the heading that it stands under, which tells an exclusion from the rest."""
    heading, found = "", []
    for line in filter(None, map(str.strip, protocol.text.splitlines())):
        if line.startswith("#"):
            heading = line.strip("# ") * line.startswith("##")
        else:
            found.append((heading, line.removeprefix("- ").removeprefix("* ")))
    return found


def _amendment(before: LogEntry, entry: LogEntry, unit: str) -> Sentences:
    amended, chosen = entry.protocol, entry.rescreen
    if amended.change == "settings":
        return
    what = "criteria" if amended.change == "rules" else "AI reviewers’ model, persona or prompt"
    change = changed_criteria(before.protocol, amended)
    yield (
        f"On {entry.date}, {person(entry.by)} amended the {what}{change and ', '}{change} "
        f"(revision {amended.revision}; reason: {quoted(amended.reason)})."
    )
    if chosen and chosen.again:
        named = ["those that had advanced"] * chosen.advanced
        named += [f"those excluded under {listed(list(chosen.codes))}"] * bool(chosen.codes)
        which = f" ({listed(named)})" if named and not chosen.everything else ""
        yield f"We reopened {counted(chosen.again, f'decided {unit}')} for screening{which}."
    if chosen and chosen.carried:
        yield f"We kept the votes on {counted(chosen.carried, f'decided {unit}')}."
    if chosen and chosen.carried_undecided:
        half_screened = counted(chosen.carried_undecided, f"half-screened {unit}")
        yield f"The votes on {half_screened} were kept."
    if chosen and chosen.voided:
        voided = [f"{counted(n, 'vote')} of {person(name)}" for name, n in chosen.voided.items()]
        yield f"It cancelled {listed(voided)}."


def _changed_policies(before: LogEntry, entry: LogEntry) -> Sentences:
    old, new = before.protocol.config, entry.protocol.config
    for name, was_set, is_set in (
        ("conflict policy", old.conflict_policy, new.conflict_policy),
        ("policy for the recheck’s findings", old.qc.policy, new.qc.policy),
    ):
        if was_set != is_set and entry.protocol.stage is TA:
            yield f"On {entry.date}, the {name} was changed from “{was_set}” to “{is_set}”."


def early_stop(evidence: Evidence) -> Sentences:
    logged = stop_in_round(evidence.ledger)
    unread = evidence.results.flow.whole.screening.count("unread")
    if not (logged and unread):
        return
    stop, entry = logged.fact, logged.entry
    reason = f" (reason: {quoted(stop.reason)})" if stop.reason else ""
    yield (
        f"On {entry.at[:10]}, {person(entry.actor)} stopped screening early{reason}, when "
        f"{counted(stop.screened, 'record')} had been screened and {stop.found:,} had advanced."
    )
    p = p_value_text(stop.p_value)
    yield (
        f"The stopping test of Callaghan and Müller-Hansen (2020), for a recall of "
        f"{stop.recall_percent}%, was {'met' if stop.test_met else 'not met'} ({p})."
    )
    yield (
        f"The remaining {counted(unread, 'record')} {was(unread)} not screened by any reviewer, "
        "person or AI. The flow diagram shows them on a line of their own, in PRISMA’s box for "
        "automation tools."
    )
    yield slots.READING_ORDER


def _split(evidence: Evidence, stage: Stage, tally: Tally) -> str:
    if not (evidence.models_voted(stage) and tally.count("exclude")):
        return ""
    both = len(evidence.results.also_by_ai(stage, tally))
    also = f", of which the AI also excluded {both:,}" * bool(both)
    return (
        f" ({len(tally.by_automation):,} by AI reviewers alone and "
        f"{len(tally.by_people):,} with a person’s vote{also})"
    )


def screening_result(evidence: Evidence) -> Sentences:
    tally = evidence.results.flow.whole.screening
    excluded = tally.count("exclude")
    yield (
        f"Of {counted(tally.count(*JUDGED), 'record')} screened, {excluded:,} {was(excluded)} "
        f"excluded{_split(evidence, TA, tally)}, and {tally.count(*ADVANCED):,} "
        f"advanced to full text ({tally.count('include'):,} as include and "
        f"{tally.count('unclear'):,} as unclear)."
    )


def retrieval(evidence: Evidence, tally: Tally) -> Sentences:
    sought = evidence.results.flow.whole.screening.count(*ADVANCED)
    missing, assessed = tally.count("not retrieved"), tally.count(*JUDGED)
    yield (
        f"Of {counted(sought, 'report')} sought, {assessed:,} {was(assessed)} assessed for "
        f"eligibility and {missing:,} {was(missing)} not retrieved."
    )
    yield from why_not_retrieved(evidence, tally)


def why_not_retrieved(evidence: Evidence, tally: Tally) -> Sentences:
    """The team is asked for more only where it has given no reason."""
    stated, missing = not_retrieved(evidence.ledger), tally.having("not retrieved")
    reasons = Counter(quoted(stated[record]) for record in missing if stated.get(record))
    if len(reasons) > _REASONS_NAMED:
        yield "The reasons are given in the table of reports not retrieved."
    elif list(reasons.values()) == [len(missing)]:
        yield f"The reason was {listed([*reasons])}."
    elif reasons:
        given = listed([f"{reason} for {n:,}" for reason, n in reasons.items()])
        yield f"The reason was {given}."
    typed = slots.filled_slots(evidence.ledger).get(slots.RETRIEVAL.key)
    if missing and (typed or reasons.total() < len(missing)):
        yield slots.RETRIEVAL


def full_text_result(evidence: Evidence, tally: Tally) -> Sentences:
    results = evidence.results
    excluded = tally.count("exclude")
    reasons = (f"{results.reason(code)} (n = {len(n):,})" for code, n in tally.by_code.items() if n)
    named = "; ".join(reasons)
    yield (
        f"At full text, {counted(excluded, 'report')} {was(excluded)} excluded"
        f"{_split(evidence, FT, tally)}{named and ': '}{named}."
    )
    yield from included(evidence, tally)


def _waiting(unclear: int, ongoing: int) -> list[str]:
    awaits = f"{counted(unclear, 'report')} await{'s' * (unclear == 1)} classification"
    study = "describes an ongoing study" if ongoing == 1 else "describe ongoing studies"
    return [awaits] * bool(unclear) + [f"{counted(ongoing, 'report')} {study}"] * bool(ongoing)


def _studies(studies: int, reports: int, new: str = "") -> str:
    return f"{counted(studies, f'{new}study', f'{new}studies')} ({counted(reports, 'report')})"


def included(evidence: Evidence, tally: Tally) -> Sentences:
    results = evidence.results
    total = _studies(results.studies or 0, len(results.totals.whole.included))
    if waiting := _waiting(tally.count("unclear"), len(results.flow.whole.ongoing)):
        yield f"Of those assessed, {listed(waiting)}."
    if (update := results.update) is None:
        yield f"The review includes {total}."
        return
    added = len(update.added_reports)
    further = f" and {counted(added, 'new report')} of studies included before" * bool(added)
    new = _studies(len(update.new), len(update.new_study_reports), "new ")
    yield f"The update adds {new}{further}."
    if earlier := len(update.reconsidered):
        yield f"Of these reports, {earlier:,} had been found by earlier searches."
    previous = _studies(len(update.previous), len(update.kept_reports))
    if update.published is None:
        yield (
            "No full-text assessment is on record for the previous version, so all count as new; "
            f"the review includes {total}."
        )
    elif update.previous_changed:
        published = _studies(*update.published)
        yield (
            f"Of the {published} in the previous version, {previous} remained after "
            f"reassessment and regrouping, so the review now includes {total}."
        )
    else:
        yield f"With the {previous} of the previous version, the review now includes {total}."
