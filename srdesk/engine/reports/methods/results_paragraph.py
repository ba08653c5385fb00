"""The numbers of the selection, as the results section of a paper gives them."""

from srdesk.engine.model import FT, TA, counted, percent
from srdesk.engine.quality import between_reviewers, later_changes
from srdesk.engine.reports.flow import SEARCHED_KINDS, Column
from srdesk.engine.reports.methods import lookups_text, selection_text, slots
from srdesk.engine.reports.methods.method_facts import Evidence, Sentences, was
from srdesk.engine.reports.wording import grouped, listed
from srdesk.engine.screening import ADVANCED, JUDGED, Fate, Tally

_PRISMA = (
    "Page MJ, McKenzie JE, Bossuyt PM, et al. The PRISMA 2020 statement: an updated guideline for "
    "reporting systematic reviews. BMJ. 2021;372:n71. doi:10.1136/bmj.n71"
)
_STOPPING_TEST = (
    "Callaghan MW, Müller-Hansen F. Statistical stopping criteria for automated screening in "
    "systematic reviews. Syst Rev. 2020;9:273. doi:10.1186/s13643-020-01521-4"
)
_NOT_INCLUDED: dict[Fate, str] = {
    "exclude": "excluded",
    "not retrieved": "not retrieved",
    "unclear": "awaiting classification",
}


def sources(evidence: Evidence) -> Sentences:
    """PRISMA item 6."""
    runs = evidence.results.round_searches
    searched, others = list[str](), list[str]()
    for (name, kind), own in grouped(runs, lambda each: (each.source, each.kind)).items():
        last = max(each.date for each in own)
        details = [kind] * (kind != "database") + [f"last on {last}"] * bool(last)
        named = name + f" ({'; '.join(details)})" * bool(details)
        (searched if kind in SEARCHED_KINDS else others).append(named)
    if searched:
        yield f"We searched {listed(searched)}."
    if others:
        yield f"We {'also ' * bool(searched)}took records from {listed(others)}."
    yield "Table 1 gives each search as it was recorded."
    yield slots.SOURCES
    yield from [slots.OTHER_METHODS] * bool(others)


def flow(evidence: Evidence) -> Sentences:
    results = evidence.results
    whole, screening = results.flow.whole, results.flow.whole.screening
    yield from selection_text.searches(evidence)
    yield from lookups_text.searches(evidence)
    earlier = (each for each in results.searches if each.round < results.rounds.current.number)
    if last := max((each.date for each in earlier), default=""):
        yield f"The last search for the previous version was on {last}."
    yield "Figure 1 shows the flow of records."
    for run in results.round_searches:
        if run.reported and run.reported > run.identified + run.known and not run.by_lookup:
            yield f"Of {run.reported:,} hits in {run.source}, we imported {run.identified:,}."
    removed = [counted(whole.duplicates, "duplicate")] * bool(whole.duplicates)
    before = f"{counted(whole.found_before, 'record')} already found for a previous version"
    removed += [before] * bool(whole.found_before)
    yield f"We removed {listed(removed)}." if removed else "There were no duplicates."
    if unread := screening.count("unread"):
        yield f"The early stop left {counted(unread, 'record')} unscreened."
        yield slots.READING_ORDER
    excluded, sought = screening.count("exclude"), screening.count(*ADVANCED)
    yield (
        f"Of {counted(screening.count(*JUDGED), 'record')} screened, {excluded:,} {was(excluded)} "
        f"excluded{_by_automation(screening)} and {sought:,} went on to full-text assessment."
    )
    if again := evidence.reassessed:
        alone = _by_ai_alone(sum(each.by_automation for each in again.values()), len(again))
        yield f"We also reassessed {counted(len(again), 'record')} from earlier searches{alone}."
    if whole.full_text:
        yield from _full_text(evidence, whole.full_text)


def _by_automation(tally: Tally) -> str:
    return _by_ai_alone(len(tally.by_automation), tally.count("exclude"))


def _by_ai_alone(alone: int, of: int) -> str:
    return f" ({'all' if alone == of else f'{alone:,}'} by AI alone)" * bool(alone)


def _full_text(evidence: Evidence, tally: Tally) -> Sentences:
    results = evidence.results
    if missing := tally.count("not retrieved"):
        yield f"We could not retrieve {counted(missing, 'report')}."
        yield from selection_text.why_not_retrieved(evidence, tally)
    excluded = tally.count("exclude")
    reasons = "; ".join(
        f"{_in_sentence(results.reason(code))} (n = {len(own):,})"
        for code, own in tally.by_code.items()
        if own
    )
    said = f"Of {counted(tally.count(*JUDGED), 'report')} assessed in full, "
    if excluded:
        why = (
            "for this reason"
            if sum(map(bool, tally.by_code.values())) == 1
            else "for these reasons"
        )
        said += f"{excluded:,} {was(excluded)} excluded{_by_automation(tally)}"
        yield f"{said} {why}: {reasons}."
    else:
        yield f"{said}none was excluded."
    yield from selection_text.included(evidence, tally)
    if results.studies:
        yield "Table 2 lists the included studies."
    if excluded:
        yield "Table 3 lists the excluded reports with their reasons."


def _in_sentence(label: str) -> str:
    """An abbreviation keeps its capitals."""
    first = label.partition(" ")[0]
    return label[0].lower() + label[1:] if first[1:].islower() else label


def columns(evidence: Evidence) -> Sentences:
    """The figure has no totals where it has two columns."""
    flow = evidence.results.flow
    if flow.other:
        yield (
            f"Figure 1 divides the totals between databases and registers "
            f"({_steps(flow.searched)}) and other methods ({_steps(flow.other)})."
        )


def _steps(column: Column) -> str:
    steps = {
        "identified": column.identified,
        "screened": column.screening.count(*JUDGED),
        "sought": column.screening.count(*ADVANCED),
        **({"assessed": column.full_text.count(*JUDGED)} if column.full_text else {}),
    }
    return ", ".join(f"{number:,} {step}" for step, number in steps.items())


def earlier_versions(evidence: Evidence) -> Sentences:
    """An update's text counts its own records, and its tables those of every version."""
    own, every = evidence.results.flow.whole, evidence.results.totals.whole
    if not (own.full_text and every.full_text):
        return
    earlier = {
        name: every.full_text.count(fate) - own.full_text.count(fate)
        for fate, name in _NOT_INCLUDED.items()
    } | {"of ongoing studies": len(every.ongoing) - len(own.ongoing)}
    if parts := [f"{number:,} {name}" for name, number in earlier.items() if number]:
        yield f"The tables also list the reports from earlier searches: {listed(parts)}."
    if earlier["of ongoing studies"] or earlier[_NOT_INCLUDED["unclear"]]:
        yield slots.FOLLOW_UP


def agreement(evidence: Evidence) -> Sentences:
    for stage in evidence.results.stages:
        found = between_reviewers(evidence.outcomes(stage))
        if found.observed is None or found.pabak is None:
            continue
        kappa = "undefined" if found.kappa is None else f"{found.kappa:.2f}"
        pairs = ((each.a, each.b) for each in evidence.outcomes(stage) if each.a and each.b)
        alike = all(a.by_model and b.by_model and a.voter == b.voter for a, b in pairs)
        who = "the model’s two readings" if alike else "the reviewers"
        both = f"{found.both_advance:,}"
        what = f"advanced {both}" if stage is TA else f"found {both} eligible"
        ongoing = evidence.results.flow.whole.ongoing if stage is FT else ()
        also = ", counting ongoing studies" * bool(ongoing)
        yield (
            f"{'At title/abstract' if stage is TA else 'At full text'}, {who} agreed on "
            f"{found.both_advance + found.both_exclude:,} of {counted(found.n, stage.unit)} "
            f"({percent(found.observed)}; Cohen’s kappa {kappa}, prevalence- and bias-adjusted "
            f"kappa {found.pabak:.2f}); both {what}{also}."
        )
        yield from filter(None, [later_changes(evidence.outcomes(stage))])


def legend(evidence: Evidence) -> Sentences:
    results = evidence.results
    template = "updated" if results.rounds.is_update else "new"
    yield (
        f"Figure 1. Flow of records, after the PRISMA 2020 template for {template} reviews (Page "
        "et al., 2021; CC BY 4.0)."
    )
    if any(results.also_by_ai(stage, each.tally) for stage, each in results.statuses.items()):
        yield "An exclusion by AI that a person also cast or confirmed counts as by people."
    if results.flow.whole.screening.count("unread"):
        yield "No reviewer, person or AI, decided on the records left by the early stop."


def references(evidence: Evidence) -> list[str]:
    stopped = evidence.results.flow.whole.screening.count("unread")
    return [*[_STOPPING_TEST] * bool(stopped), _PRISMA]
