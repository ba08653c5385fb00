"""Each search of a round, with its own date and count."""

from typing import NamedTuple

from srdesk.engine.lookup import PubmedSearched, pubmed_runs
from srdesk.engine.model import Import, ImportKind, Rounds
from srdesk.engine.records import batches, search_of
from srdesk.engine.reports.wording import grouped


class SearchRun(NamedTuple):
    round: int
    source: str
    kind: ImportKind
    date: str
    string: str
    identified: int
    reported: int | None  # the hits that the source announced
    known: int = 0  # of those, what earlier runs of it had brought in
    by_lookup: bool = False  # srdesk ran it


def read_searches(rounds: Rounds) -> list[SearchRun]:
    """Files with one source, date and search string are one search, and so are its batches."""
    ledger = rounds.ledger
    lists = {each.import_id for each in rounds.previous_lists}
    run_of = {run.import_id: run for _, run in pubmed_runs(ledger)}

    imports = [each for key, each in ledger.imports.items() if key not in lists]
    described = {each.entry.id: search_of(each.search) for each in imports}
    from_files = (each for each in imports if each.entry.id not in run_of)
    for files in grouped(from_files, lambda each: rounds.of_import(each.entry.id)).values():
        for whole, places in batches([(search_of(each.search), each.file.rows) for each in files]):
            described.update((files[place].entry.id, whole) for place in places)

    def search(each: Import) -> tuple[int, str, ImportKind, str, str]:
        own = described[each.entry.id]
        number = rounds.of_import(each.entry.id)
        return number, own.database, own.kind, own.search_date, own.search_string

    found = []
    for key, files in grouped(imports, search).items():
        rows = sum(each.file.rows for each in files)
        if run := run_of.get(files[-1].entry.id):
            known = run_of.get(files[0].entry.id, run).known
            found.append(SearchRun(*key, rows, run.announced, known, True))
        else:
            hits = [each.search.reported_hits for each in files if each.search.reported_hits]
            # Each batch may carry the whole search's count, or its own.
            reported = rows if sum(hits) == rows else max(hits, default=None)
            found.append(SearchRun(*key, rows, reported))
    dated = {(each.round, each.date, each.string) for each in found}
    for logged in ledger.log.logged(PubmedSearched):
        run, day, number = logged.fact, logged.entry.at[:10], rounds.of_import(logged.entry.id)
        if run.import_id is None and (number, day, run.query) not in dated:
            dated.add((number, day, run.query))
            counts = (0, run.announced, run.known, True)
            found.append(SearchRun(number, "PubMed", "database", day, run.query, *counts))
    return sorted(found, key=lambda each: each.round)
