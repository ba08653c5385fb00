"""Citation searching: what the included reports cite, and what cites them."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from srdesk.engine.lookup import openalex
from srdesk.engine.lookup.client import Client
from srdesk.engine.lookup.identify import Located, ledger_for_lookup, locate, source_with
from srdesk.engine.lookup.searching import today
from srdesk.engine.lookup.services import OPENALEX
from srdesk.engine.lookup.summary import COMMON_RESULTS, UNKNOWN, Result, Summary
from srdesk.engine.lookup.transport import Failed
from srdesk.engine.model import FT, Fact, Ledger, Row, counted, format_id
from srdesk.engine.progress import Progress
from srdesk.engine.records import Search
from srdesk.engine.records.importing import commit_files
from srdesk.engine.records.importing.preview import preview_of_hits
from srdesk.engine.store import Review, read_records, read_sources, source_ranges

Direction = Literal["backward", "forward"]
DIRECTIONS: tuple[Direction, ...] = ("backward", "forward")
_FILTERS: dict[Direction, str] = {"backward": "cited_by", "forward": "cites"}
_NOUNS: dict[Direction, str] = {"backward": "reference", "forward": "citing work"}
_RESULTS = {"chased": "searched", "before": "searched before", **COMMON_RESULTS}


class Chase(NamedTuple):
    """One report, in one direction."""

    source: int
    work: str  # its ID at OpenAlex
    direction: Direction
    announced: int
    received: int

    @property
    def complete(self) -> bool:
        return self.received >= self.announced


class CitationsChased(Fact):
    KIND = "citations_chased"

    chases: tuple[Chase, ...]
    import_id: int | None  # None if it brought nothing new


def chases_by_record(ledger: Ledger, since: int = 0) -> dict[int, list[tuple[str, Chase]]]:
    """Each with its date, oldest first. An undone import takes its chases along."""
    found: dict[int, list[tuple[str, Chase]]] = {}
    for logged in ledger.log.logged(CitationsChased):
        stands = logged.entry.id > since and logged.fact.import_id in (None, *ledger.imports)
        for chase in logged.fact.chases if stands else ():
            if record := ledger.catalogue.record_of.get(chase.source):
                found.setdefault(record, []).append((logged.entry.at[:10], chase))
    return found


def included_reports(ledger: Ledger) -> list[int]:
    return [record for record in FT.candidates(ledger) if ledger.outcome(record, FT).kept]


def unchased(
    ledger: Ledger, directions: Sequence[Direction] = DIRECTIONS
) -> dict[int, list[Direction]]:
    """By included report, the directions that have not been searched to their end."""
    chases, left = chases_by_record(ledger), {}
    for record in included_reports(ledger):
        latest = {chase.direction: chase.complete for _, chase in chases.get(record, ())}
        if own := [each for each in directions if not latest.get(each)]:
            left[record] = own
    return left


def chase_citations(
    review: Review,
    progress: Progress,
    directions: Sequence[Direction] = DIRECTIONS,
    *,
    again: bool = False,
) -> Summary:
    """The hits are one import. With `again`, reports searched before are, for what is new."""
    ledger = ledger_for_lookup(review)
    included = included_reports(ledger)
    left = {each: [*directions] for each in included} if again else unchased(ledger, directions)
    results = {record: Result(record, "before") for record in included}
    earlier, known = chases_by_record(ledger), _known_works(review, ledger)
    chases: list[Chase] = []
    rows: list[Row] = []
    with Client(progress) as client:
        records = list(read_records(review, ledger, left))
        for done, report in enumerate(locate(client, records, openalex.FOR_IDENTITY, keep=True)):
            record = report.record.id
            client.checkpoint("Following citations", done, len(records))
            own = list(_chase(client, report, left[record]))
            repeated = {chase.direction for _, chase in earlier.get(record, ())}
            for chase, hits in own:
                chases.append(chase)
                skipped = known if chase.direction in repeated else ()
                rows += (row for row in hits if row.citation.url not in skipped)
            results[record] = _result(report, [chase for chase, _ in own], len(left[record]))
        added = _store(review, chases, rows, progress) if chases else []
        client.kept.forget()
    searched = sum(each.key == "chased" for each in results.values())
    headline = (
        f"Searched the citations of {searched:,} of {counted(len(included), 'included report')}, "
        f"and imported {counted(len(rows), 'hit')}: {counted(len(added), 'new record')} to screen."
    )
    if not included:
        headline = "No report is included at full text yet, so there is none to start from."
    return Summary(headline, _RESULTS, list(results.values()), client.troubles, ["chased"], added)


def _known_works(review: Review, ledger: Ledger) -> set[str]:
    """The addresses at OpenAlex of the hits that earlier chases brought in."""
    imports = ledger.imports.keys() & {each.import_id for each in ledger.log.facts(CitationsChased)}
    ranges = source_ranges(review)
    sources = read_sources(review, (source for key in imports for source in ranges[key]))
    return {each.citation.url for each in sources}


def _chase(
    client: Client, report: Located, directions: Sequence[Direction]
) -> Iterator[tuple[Chase, list[Row]]]:
    if not (work := report.in_openalex):
        return
    cited = report.record.citation
    source = source_with(report.record, cited.doi or cited.pmid)
    for direction in directions:
        try:
            with client.kept.spared_on_failure():
                hits = openalex.linked_works(client, f"{_FILTERS[direction]}:{work.openalex_id}")
        except Failed as error:
            client.note(error)
            continue
        chase = Chase(source, work.openalex_id, direction, hits.announced, len(hits.works))
        if not chase.complete:
            client.note("OpenAlex sent fewer works than it announced.")
        yield chase, [each.row for each in hits.works]


def _result(report: Located, chases: Sequence[Chase], wanted: int) -> Result:
    if not report.in_openalex:
        return report.why_nothing()
    counts = (counted(each.received, _NOUNS[each.direction]) for each in chases)
    complete = sum(each.complete for each in chases) == wanted
    return Result(report.record.id, "chased" if complete else UNKNOWN, " and ".join(counts))


def _store(
    review: Review, chases: Sequence[Chase], rows: Sequence[Row], progress: Progress
) -> list[int]:
    """Returns the new records."""
    with review.writing():
        catalogue = review.ledger().catalogue
        named = {source: format_id(record) for source, record in catalogue.record_of.items()}
        lines = (
            f"{_FILTERS[each.direction]}:{each.work} "
            f"({each.direction} from {named.get(each.source, 'a removed record')}: "
            f"{counted(each.announced, 'hit')})"
            for each in chases
        )
        unsent = sum(max(0, each.announced - each.received) for each in chases)
        day = today()
        search = Search(OPENALEX.name, "citation search", day, "\n".join(lines), len(rows) + unsent)
        file = preview_of_hits(f"Citation search of {day}", "openalex", rows, search)
        (planned,) = commit_files(review, [file], progress)
        review.append(CitationsChased(chases=tuple(chases), import_id=planned.import_id))
        return [each for each in review.ledger().catalogue.records if each >= catalogue.next_id]
