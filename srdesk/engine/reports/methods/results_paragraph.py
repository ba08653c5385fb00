"""The numbers of the selection, as the results section of a paper gives them."""

from srdesk.engine.model import FT, TA, counted, percent
from srdesk.engine.quality import between_reviewers
from srdesk.engine.reports.methods import lookups_text, selection_text, slots
from srdesk.engine.reports.methods.method_facts import Evidence, Sentences, was
from srdesk.engine.reports.wording import listed
from srdesk.engine.screening import ADVANCED, JUDGED, Tally


def flow(evidence: Evidence) -> Sentences:
    results = evidence.results
    whole, screening = results.flow.whole, results.flow.whole.screening
    yield from selection_text.searches(evidence)
    yield from lookups_text.searches(evidence)
    earlier = (each for each in results.searches if each.round < results.rounds.current.number)
    if last := max((each.date for each in earlier), default=""):
        yield f"The last search for the previous version was on {last}."
    yield "Table 1 gives the searches, and Figure 1 the flow of records."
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
    if other := results.flow.other:
        yield (
            f"Other methods than databases and registers gave {other.screening.count(*JUDGED):,} "
            f"of the records screened and {other.screening.count(*ADVANCED):,} of those sought."
        )
    if again := len(evidence.reassessed):
        yield f"We also reassessed {counted(again, 'record')} from earlier searches."
    if whole.full_text:
        yield from _full_text(evidence, whole.full_text)


def _by_automation(tally: Tally) -> str:
    alone = len(tally.by_automation)
    return f" ({'all' if alone == tally.count('exclude') else f'{alone:,}'} by AI alone)" * bool(
        alone
    )


def _full_text(evidence: Evidence, tally: Tally) -> Sentences:
    results = evidence.results
    if missing := tally.count("not retrieved"):
        yield f"We could not retrieve {counted(missing, 'report')}."
        yield slots.RETRIEVAL
    excluded, awaiting = tally.count("exclude"), tally.count("unclear")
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
        every = " of all versions" * results.rounds.is_update
        yield f"Table 3 lists the excluded reports{every}."
    else:
        yield f"{said}none was excluded."
    if awaiting:
        yield f"Classification is awaited for {counted(awaiting, 'report')}."
    yield from selection_text.included(evidence)


def _in_sentence(label: str) -> str:
    """An abbreviation keeps its capitals."""
    first = label.partition(" ")[0]
    return label[0].lower() + label[1:] if first[1:].islower() else label


def agreement(evidence: Evidence) -> Sentences:
    for stage in evidence.results.stages:
        found = between_reviewers(evidence.outcomes(stage))
        if found.observed is None or found.pabak is None:
            continue
        kappa = "undefined" if found.kappa is None else f"{found.kappa:.2f}"
        split = found.only_a_advances + found.only_b_advances
        verb = "found eligible" if stage is FT else "advanced"
        yield (
            f"{'On title and abstract' if stage is TA else 'At full text'}, the two votes agreed "
            f"for {percent(found.observed)} of {counted(found.n, stage.unit)} (Cohen’s kappa "
            f"{kappa}, prevalence- and bias-adjusted kappa [PABAK] {found.pabak:.2f}): "
            f"both {verb} {found.both_advance:,}, only one "
            f"{split:,}, and neither {found.both_exclude:,}."
        )
