"""What a person says about the search behind a file, and whether the counts bear it out."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from typing import NamedTuple

from srdesk.engine.errors import UserError
from srdesk.engine.model import ImportKind, SearchDetails, counted
from srdesk.engine.records.values import storable

# None in which day and month can be taken for each other.
_DATE_SPELLINGS = (
    "%Y-%m-%d",
    "%Y/%m/%d",
    "%d.%m.%Y",
    "%d %B %Y",
    "%d %b %Y",
    "%B %d %Y",
    "%b %d %Y",
)


class Search(NamedTuple):
    database: str = ""
    kind: ImportKind = "database"
    search_date: str = ""
    search_string: str = ""
    reported_hits: int | None = None


def search_of(details: SearchDetails) -> Search:
    return Search(*(getattr(details, name) for name in Search._fields))


def checked(search: Search, name: str) -> Search:
    """As it is stored. `name` is its file's."""
    database = " ".join(storable(search.database).split())
    if not database:
        raise UserError(f"{name} has no database name. Give it the name that PRISMA should show.")
    return search._replace(
        database=database,
        search_date=_iso_date(search.search_date, name),
        search_string=storable(search.search_string).strip(),
    )


def _iso_date(text: str, name: str) -> str:
    if not (day := " ".join(text.replace(",", " ").split())):
        return ""
    for spelling in _DATE_SPELLINGS:
        with suppress(ValueError):
            return datetime.strptime(day, spelling).date().isoformat()
    raise UserError(
        f"The search date of {name} is not a clear date. Write it as 2026-03-31 or 31 March 2026."
    )


def hit_warnings(files: Sequence[tuple[Search, int]]) -> list[str]:
    """For each file's search and number of records, how they differ from the hit count, or "".

    A search is often exported in batches, so files from one database are also counted together.
    """
    return [_hit_warning(search, records, files) for search, records in files]


def _hit_warning(search: Search, records: int, files: Sequence[tuple[Search, int]]) -> str:
    hits = search.reported_hits
    if hits is None or hits == records:
        return ""
    alike = [
        (other.reported_hits, count)
        for other, count in files
        if count and other.database.casefold() == search.database.casefold()
    ]
    batches = [count for reported, count in alike if reported in (hits, None)]
    total = sum(batches)
    if hits in (total, sum(count for reported, count in alike if reported == hits)):
        return ""
    held = f"{len(batches)} files from {search.database} hold" if len(batches) > 1 else "It holds"
    advice = (
        "Databases export in batches: check that you have them all."
        if total < hits
        else "Check the count, and that no batch was exported twice."
    )
    return f"{held} {counted(total, 'record')}, but the database reported {hits:,}. {advice}"
