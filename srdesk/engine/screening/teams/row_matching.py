"""Which record a row from another tool is. A doubtful row is listed, never guessed."""

import re
from collections.abc import Callable

from srdesk.engine.model import Citation, Ledger, letters
from srdesk.engine.records.dedup.compare import Rules, compare
from srdesk.engine.records.dedup.normalise import Profile
from srdesk.engine.screening.teams.other_tools import VotedRow
from srdesk.engine.store import Review, identifiers, read_sources, source_ranges

_FIRST_PAGE = re.compile(r"\d+")
_TELLING: tuple[Callable[[Citation], object], ...] = (
    lambda each: letters(each.title),
    lambda each: each.doi,
    lambda each: each.pmid,
    lambda each: each.year,
    lambda each: letters(each.abstract)[:300],
    lambda each: letters(each.journal),
    lambda each: letters(each.pages),
)


class Matcher:
    def __init__(self, review: Review, ledger: Ledger) -> None:
        self._review, self._record_of = review, ledger.catalogue.record_of
        ranges = source_ranges(review)
        self._files = {
            each.file.sha256: ranges[key] for key, each in ledger.imports.items() if key in ranges
        }
        self._by_key: dict[str, list[int]] = {}
        for source, doi, pmid, title in identifiers(review):
            if source in self._record_of:
                for key in _keys(doi, pmid, title):
                    self._by_key.setdefault(key, []).append(source)

    def sources_for(self, row: VotedRow) -> list[int]:
        """If it is sure, they all belong to one record."""
        wanted = row.citation
        # The very file may have been imported, and then even a row with nothing in it is known.
        in_place = self._files.get(row.sha256, range(0))[row.position - 1 : row.position]
        for source in read_sources(self._review, in_place):
            if source.citation == wanted:
                return [source.id]
        keys = _keys(wanted.doi, wanted.pmid, wanted.title)
        sharing = dict.fromkeys(source for key in keys for source in self._by_key.get(key, ()))
        found = [s for s in read_sources(self._review, sharing) if _agrees(s.citation, wanted)]
        for field in _TELLING:
            same = [
                each for each in found if field(wanted) and field(each.citation) == field(wanted)
            ]
            found = same or found
        return [source.id for source in found]


def _keys(doi: str, pmid: str, title: str) -> list[str]:
    named = (("doi", doi), ("pmid", pmid), ("title", letters(title)))
    return [f"{name} {value}" for name, value in named if value]


def _agrees(first: Citation, second: Citation) -> bool:
    if (first.doi and second.doi and first.doi != second.doi) or (
        first.pmid and second.pmid and first.pmid != second.pmid
    ):
        return False
    if first.pmid and first.pmid == second.pmid:
        return True
    if first.doi and first.doi == second.doi:
        # One DOI can cover all the abstracts of a meeting, so another title must be a duplicate's.
        titles = letters(first.title), letters(second.title)
        if not all(titles) or titles[0] == titles[1]:
            return True
        return compare(Profile(first), Profile(second), Rules()).sure
    # Only the title is shared, as it is by a meeting's abstract and its article.
    pages = [_FIRST_PAGE.findall(each.pages)[:1] for each in (first, second)]
    names = [{letters(name.partition(",")[0]) for name in each.authors} for each in (first, second)]
    return not (
        (first.year and second.year and abs(first.year - second.year) > 1)
        or (all(pages) and pages[0] != pages[1])
        or (all(names) and not any(a in b or b in a for a in names[0] for b in names[1]))
    )
