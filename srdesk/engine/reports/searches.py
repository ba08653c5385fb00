"""Each search of a round, with its own date and count."""

from typing import NamedTuple

from srdesk.engine.lookup import PubmedSearched, pubmed_runs
from srdesk.engine.model import Import, ImportKind, Rounds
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
    """Files with one source, date and search string are the batches of one search."""
    ledger = rounds.ledger
    lists = {each.import_id for each in rounds.previous_lists}
    run_of = {run.import_id: run for _, run in pubmed_runs(ledger)}

    def search(each: Import) -> tuple[int, str, ImportKind, str, str]:
        own = each.search
        number = rounds.of_import(each.entry.id)
        return number, own.database, own.kind, own.search_date, own.search_string

    found = []
    imports = (each for key, each in ledger.imports.items() if key not in lists)
    for key, batches in grouped(imports, search).items():
        rows = sum(each.file.rows for each in batches)
        if run := run_of.get(batches[-1].entry.id):
            known = run_of.get(batches[0].entry.id, run).known
            found.append(SearchRun(*key, rows, run.announced, known, True))
        else:
            hits = [each.search.reported_hits for each in batches if each.search.reported_hits]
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
