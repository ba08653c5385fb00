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


def batches(files: Sequence[tuple[Search, int]]) -> list[tuple[Search, list[int]]]:
    """Each search, and the places of its files. A file is given with its number of records.

    A search is often exported in batches, and described on only one of them. So one that has fewer
    records than hits takes in the files of its database that say nothing to the contrary.
    """
    found, taken = [], set[int]()
    for place, (search, records) in enumerate(files):
        if place in taken or not search.reported_hits or records >= search.reported_hits:
            continue
        own = [place]
        # Those that give its count come first, and then those that follow it.
        others = [*range(place + 1, len(files)), *range(place - 1, -1, -1)]
        for other in sorted(others, key=lambda each: files[each][0].reported_hits is None):
            given, count = files[other]
            lacking = sum(files[each][1] for each in own) < (search.reported_hits or 0)
            if other not in taken and count and _is_batch(given, count, search, lacking):
                own.append(other)
                search = search._replace(
                    search_date=search.search_date or given.search_date,
                    search_string=search.search_string or given.search_string,
                )
        taken.update(own)
        found.append((search, sorted(own)))
    found += [(search, [place]) for place, (search, _) in enumerate(files) if place not in taken]
    return sorted(found, key=lambda each: each[1])


def _is_batch(file: Search, records: int, search: Search, lacking: bool) -> bool:
    def differ(one: str, other: str) -> bool:
        return bool(one and other) and one.casefold().split() != other.casefold().split()

    if differ(file.database, search.database) or differ(file.search_string, search.search_string):
        return False
    if file.reported_hits is not None:
        return file.reported_hits == search.reported_hits != records
    return lacking and not differ(file.search_date, search.search_date)


def hit_warnings(files: Sequence[tuple[Search, int]]) -> list[str]:
    """For each file that gives a hit count, how its search's records differ from it, or ""."""
    warnings = [""] * len(files)
    for search, places in batches(files):
        for place in places:
            if files[place][0].reported_hits is not None:
                warnings[place] = _hit_warning(search, [files[each][1] for each in places])
    return warnings


def _hit_warning(search: Search, counts: Sequence[int]) -> str:
    hits, total, files = search.reported_hits, sum(counts), sum(map(bool, counts))
    if hits is None or hits == total:
        return ""
    held = f"{files} files from {search.database} hold" if files > 1 else "It holds"
    advice = (
        "Databases export in batches: check that you have them all."
        if total < hits
        else "Check the count, and that no batch was exported twice."
    )
    return f"{held} {counted(total, 'record')}, but the database reported {hits:,}. {advice}"
