"""Searching PubMed, importing the hits, and running a search again for what is new."""

from collections.abc import Iterator
from datetime import UTC, datetime
from typing import NamedTuple

from srdesk.engine.errors import UserError
from srdesk.engine.lookup import pubmed
from srdesk.engine.lookup.client import Client
from srdesk.engine.lookup.identify import ledger_for_lookup
from srdesk.engine.lookup.services import PUBMED
from srdesk.engine.lookup.transport import Failed, Refused
from srdesk.engine.model import Fact, Import, Ledger, Row, counted
from srdesk.engine.progress import Progress
from srdesk.engine.records import Search, storable
from srdesk.engine.records.importing import commit_files
from srdesk.engine.records.importing.preview import preview_of_hits
from srdesk.engine.store import Review, identifiers, source_ranges

MOST_HITS = 200_000
LONGEST_QUERY = 50_000


class ServiceFailed(UserError):
    """Nothing is wrong with what the person asked for, and trying later may work."""


class PubmedSearched(Fact):
    """One run of a search, also one that found nothing new."""

    KIND = "pubmed_searched"

    query: str
    translation: str  # how PubMed read it
    warnings: tuple[str, ...]
    announced: int
    known: int  # hits that earlier runs of it had brought in
    imported: int
    import_id: int | None

    @property
    def missing(self) -> int:
        """Hits that PubMed announced and did not send."""
        return max(0, self.announced - self.known - self.imported)


class SavedSearch(NamedTuple):
    query: str
    last_run: str  # its date; empty for an export whose date nobody gave


class Searched(NamedTuple):
    run: PubmedSearched
    new_records: int  # the hits that were no duplicates

    @property
    def message(self) -> str:
        run = self.run
        said = f"PubMed has {counted(run.announced, 'hit')}"
        said += f", of which this search had brought in {run.known:,} before." if run.known else "."
        if run.imported:
            merged = counted(run.imported - self.new_records, "duplicate")
            said += f" Imported {run.imported:,}: {self.new_records:,} new, and {merged} merged."
        elif not run.missing:
            said += " There is nothing new to import."
        if run.missing:
            said += f" PubMed did not send {run.missing:,}. Run the search again to get them."
        return said


def today() -> str:
    """In UTC, like every date in the ledger."""
    return datetime.now(UTC).date().isoformat()


def pubmed_runs(ledger: Ledger, since: int = 0) -> list[tuple[str, PubmedSearched]]:
    """Each with its date, oldest first. An undone import takes its run along."""
    logged = (each for each in ledger.log.logged(PubmedSearched) if each.entry.id > since)
    runs = ((each.entry.at[:10], each.fact) for each in logged)
    return [each for each in runs if each[1].import_id in (None, *ledger.imports)]


def _pubmed_imports(ledger: Ledger) -> Iterator[tuple[str, Import]]:
    """With their search strings. An export from PubMed counts if a person has given it one."""
    searched = {run.import_id: run.query for _, run in pubmed_runs(ledger)}
    for key, each in ledger.imports.items():
        typed = each.search.search_string if each.search.database == PUBMED.name else ""
        if query := searched.get(key, typed):
            yield query, each


def saved_searches(ledger: Ledger) -> list[SavedSearch]:
    """The latest first. `search_pubmed` runs one again."""
    dated = [(each.search.search_date, query) for query, each in _pubmed_imports(ledger)]
    dated += ((day, run.query) for day, run in pubmed_runs(ledger))
    latest: dict[str, SavedSearch] = {}
    for day, query in sorted(dated, reverse=True):
        latest.setdefault(_spaced(query), SavedSearch(query, day))
    return list(latest.values())


def checked_query(query: str) -> str:
    query = storable(query).strip()
    if not query:
        raise UserError("The search is empty. Type or paste it as you would at PubMed.")
    if len(query) > LONGEST_QUERY:
        raise UserError(f"The search is longer than {LONGEST_QUERY:,} characters, the limit.")
    return query


def count_hits(query: str, progress: Progress) -> pubmed.Listing:
    """It changes nothing."""
    with Client(progress) as client:
        try:
            return pubmed.list_hits(client, checked_query(query), 0)
        except Failed as error:
            raise _as_user_error(error, "") from None


def search_pubmed(review: Review, query: str, progress: Progress) -> Searched:
    """Imports the hits that the same search string has not brought in before.

    So running it again gives what is new. PMIDs are compared and not dates, since PubMed also
    makes old records match by indexing them late.
    """
    ledger, query = ledger_for_lookup(review), checked_query(query)
    saved = (each.query for each in saved_searches(ledger))
    query = next((each for each in saved if _spaced(each) == _spaced(query)), query)
    earlier = [each for own, each in _pubmed_imports(ledger) if _spaced(own) == _spaced(query)]
    with Client(progress) as client:
        try:
            client.checkpoint("Searching PubMed")
            listing = pubmed.list_hits(client, query, pubmed.MOST_LISTED)
            if listing.announced > MOST_HITS:
                raise UserError(
                    f"PubMed has {listing.announced:,} hits, and srdesk fetches up to "
                    f"{MOST_HITS:,}. Narrow the search."
                )
            hits = set(pubmed.all_hits(client, query, listing))
            # Oldest first, so that a hit that appears before resuming leaves the pages alike.
            new = sorted(hits - _pmids_of(review, earlier), key=int)
            known = len(hits) - len(new)
            reported = _reported(ledger, query, listing.announced, known)
            search = Search(PUBMED.name, "database", today(), query, reported)
            name = f"PubMed search of {search.search_date}"
            file = preview_of_hits(name, "pubmed-xml", _rows(client, new), search)
        except Failed as error:
            raise _as_user_error(error, " Nothing was imported.") from None
        with review.writing():
            before = len(review.ledger().catalogue.records)
            (planned,) = commit_files(review, [file], progress)
            run = PubmedSearched(
                query=query,
                translation=listing.translation,
                warnings=listing.warnings,
                announced=listing.announced,
                known=known + file.records - planned.adds,
                imported=planned.adds,
                import_id=planned.import_id,
            )
            if run.imported or not run.missing:
                review.append(run)
            added = max(0, len(review.ledger().catalogue.records) - before)
        client.kept.forget()
    return Searched(run, added)


def _spaced(query: str) -> str:
    """Line breaks and spacing do not make another search."""
    return " ".join(query.split())


def _pmids_of(review: Review, imports: list[Import]) -> set[str]:
    if not imports:
        return set()
    ranges = source_ranges(review)
    own = {source for each in imports for source in ranges[each.entry.id]}
    return {pmid for source, _, pmid, _ in identifiers(review) if source in own}


def _reported(ledger: Ledger, query: str, announced: int, known: int) -> int:
    """The count to hold the import against. One that makes up a shortfall is a further batch."""
    for _, run in pubmed_runs(ledger):
        if run.import_id and run.missing and (run.query, run.announced) == (query, announced):
            return announced - run.known
    return max(0, announced - known)


def _rows(client: Client, pmids: list[str]) -> Iterator[Row]:
    done = 0
    for batch in pubmed.pmid_batches(pmids):
        client.checkpoint("Fetching the records", done, len(pmids))
        for works in pubmed.works_by_pmid(client, batch, keep=True).values():
            yield from (work.row for work in works)
        done += len(batch)


def _as_user_error(error: Failed, more: str) -> UserError:
    return (UserError if isinstance(error, Refused) else ServiceFailed)(f"{error}{more}")
