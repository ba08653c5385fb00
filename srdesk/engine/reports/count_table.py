"""The PRISMA numbers as a table for people."""

from collections.abc import Iterator
from typing import NamedTuple

from srdesk.engine.model import FT, TA, Stage, counted
from srdesk.engine.reports.results import Results
from srdesk.engine.reports.update_counts import Update
from srdesk.engine.screening import ADVANCED, JUDGED, Tally


class Count(NamedTuple):
    label: str
    number: int
    depth: int = 0  # 1 for a part of the row above


def headline(results: Results) -> str:
    """The result in one sentence."""
    whole, update = results.flow.whole, results.update
    screened = counted(whole.screening.count(*JUDGED), f"{'new ' * results.rounds.is_update}record")
    so_far = " so far" * bool(results.missing)
    if results.studies is None:
        return f"Of {screened}, {whole.screening.count(*ADVANCED):,} advanced{so_far}."
    studies = counted(results.studies, "study", "studies")
    if update:
        new = counted(len(update.new), "new study", "new studies")
        return f"{new} from {screened}{so_far}: {studies} in all."
    return f"{studies} included from {screened}{so_far}."


def count_table(results: Results) -> Iterator[Count]:
    whole = results.flow.whole
    screening = whole.screening
    yield Count("Records identified", whole.identified)
    for origin in whole.origins:
        yield Count(f"{origin.name} ({origin.kind})", origin.identified, 1)
    yield Count("Duplicate records removed", whole.duplicates)
    if results.rounds.is_update:
        yield Count("Records already found for a previous version", whole.found_before)
    yield Count("Records marked as ineligible by automation tools", screening.count("unread"))
    if unread := screening.count("unread"):
        yield Count("Not screened, after an early stop", unread, 1)
    yield Count("Records screened", screening.count(*JUDGED))
    yield Count("Records excluded", screening.count("exclude"))
    yield from _reasons(results, TA, screening)
    yield from _by_whom(results, TA, screening)
    if pending := screening.count("pending"):
        yield Count("Records pending", pending)
        if held_back := len(set(results.screening.held_back).intersection(whole.records)):
            yield Count("Decided so far, but waiting for a check or a second vote", held_back, 1)
    yield Count("Reports sought for retrieval", screening.count(*ADVANCED))
    yield Count("Include on title and abstract", screening.count("include"), 1)
    yield Count("Unclear on title and abstract", screening.count("unclear"), 1)
    if reports := whole.full_text:
        if sought := reports.count("sought"):
            yield Count("Reports still sought", sought)
        yield Count("Reports not retrieved", reports.count("not retrieved"))
        yield Count("Reports assessed for eligibility", reports.count(*JUDGED))
        yield Count("Reports excluded", reports.count("exclude"))
        yield from _reasons(results, FT, reports)
        yield from _by_whom(results, FT, reports)
        yield Count("Reports awaiting classification", reports.count("unclear"))
        if pending := reports.count("pending"):
            yield Count("Reports pending", pending)
        if whole.ongoing:
            yield Count("Reports of ongoing studies", len(whole.ongoing))
        if update := results.update:
            yield from _update(update)
        else:
            yield Count("Reports of included studies", len(whole.included))
            yield Count("Studies included in review", results.studies or 0)


def _update(update: Update) -> Iterator[Count]:
    if update.published:
        studies, reports = update.published
        yield Count("Studies included in previous version of review", studies)
        yield Count("Reports of studies included in previous version", reports)
    if update.previous_changed:
        yield Count("Previous studies that are still included", len(update.previous))
        yield Count("Previous reports that are still included", len(update.kept_reports))
    yield Count("New studies included in review", len(update.new))
    yield Count("Reports of new included studies", len(update.new_study_reports))
    if update.added_reports:
        yield Count("New reports of previous studies", len(update.added_reports))
    if update.reconsidered:
        yield Count("New reports that earlier searches had found", len(update.reconsidered), 1)
    yield Count("Total studies included in review", len(update.previous) + len(update.new))
    reports = len(update.kept_reports) + len(update.new_reports)
    yield Count("Reports of total included studies", reports)


def _by_whom(results: Results, stage: Stage, tally: Tally) -> Iterator[Count]:
    units = f"{stage.unit.capitalize()}s"
    yield Count(f"{units} excluded by people", len(tally.by_people))
    if both := len(results.also_by_ai(stage, tally)):
        yield Count(f"{units} among these that AI reviewers also excluded", both, 1)
    yield Count(f"{units} excluded by automation", len(tally.by_automation))


def _reasons(results: Results, stage: Stage, tally: Tally) -> Iterator[Count]:
    for code, records in tally.by_code.items():
        yield Count(f"{code} {results.reason(code, stage)}", len(records), 1)
