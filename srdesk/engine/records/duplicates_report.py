"""Every merged group, with why each of its sources matched."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from srdesk.engine.files import write_csv
from srdesk.engine.model import Ledger, Source, format_id, read_rounds
from srdesk.engine.store import Review, match_reasons, read_records

_HEADER = (
    "record", "role", "why", "database", "file", "position",
    "title", "authors", "year", "journal", "volume", "issue", "pages", "doi", "pmid",
)  # fmt: skip


class Member(NamedTuple):
    source: Source
    database: str
    file: str
    why: str  # empty for the source that the others matched


def merged_records(ledger: Ledger) -> list[int]:
    sources_of = ledger.catalogue.sources_of
    return [record for record in ledger.catalogue.records if len(sources_of[record]) > 1]


def read_groups(
    review: Review, ledger: Ledger, records: Iterable[int]
) -> Iterator[tuple[int, list[Member]]]:
    """Each record with its sources, the one that holds its ID first."""
    for record in read_records(review, ledger, records):
        reasons = match_reasons(review, (source.id for source in record.sources))
        founder = ledger.catalogue.founder[record.id]
        members = [
            Member(source, database, ledger.imports[source.import_id].file.file, reasons[source.id])
            for source, database in zip(record.sources, record.databases, strict=True)
        ]
        first, *rest = sorted(members, key=lambda member: member.source.id != founder)
        yield record.id, [first._replace(why=""), *rest]


def write_duplicates_csv(review: Review, ledger: Ledger, path: Path) -> None:
    """A row per source. The rows marked "duplicate" are those that PRISMA counts as removed."""
    rounds = read_rounds(ledger)

    def when(record: int, member: Member) -> tuple[int, ...]:
        """An update counts a row apart if an earlier round had found its record."""
        if not rounds.is_update:
            return ()
        return rounds.of_import(member.source.import_id), rounds.of_record(record)

    rows = (
        (*_row(record, "duplicate" if place else "kept", member), *when(record, member))
        for record, members in read_groups(review, ledger, merged_records(ledger))
        for place, member in enumerate(members)
    )
    write_csv(path, _HEADER + ("round", "first_found_in_round") * rounds.is_update, rows)


def _row(record: int, role: str, member: Member) -> tuple[object, ...]:
    cited = member.source.citation
    return (
        format_id(record), role, member.why, member.database, member.file, member.source.position,
        cited.title, "; ".join(cited.authors), cited.year, cited.journal,
        cited.volume, cited.issue, cited.pages, cited.doi, cited.pmid,
    )  # fmt: skip
