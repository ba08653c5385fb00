"""Which record a PDF belongs to. Where that is in doubt, a person is asked."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple
from urllib.parse import unquote

from rapidfuzz import fuzz, process

from srdesk.engine.fulltext.first_pages import Front
from srdesk.engine.model import Ledger, Matched, letters
from srdesk.engine.store import Review, identifiers, read_records

_ID = re.compile(r"(?<![a-z0-9])r(\d{5,12})(?![a-z0-9])")
_DOI_START = re.compile(r"(?<!\d)10\.\d{4}")
# Where a DOI in a name may end: not before what reads as more of its numbering.
_DOI_END = re.compile(r"(?<=[a-z0-9)])(?![a-z0-9]|[.\-]\d|\.pub\d)")
_PMID = re.compile(r"pmid[ _-]?(\d{1,9})(?!\d)|(?<![^ _-])(\d{6,9})(?![^ _-])|^(\d{5})$")
_NUMBERING = re.compile(r"\d+|(?<=part)[ivx]+|(?<=phase)[iv]+|(?<=type)i+")
_SHORTEST_TITLE = 15  # in letters: "Editorial" names nothing
_SAME_TITLE, _LIKE_TITLE = 96, 85


class Match(NamedTuple):
    records: tuple[int, ...] = ()
    how: Matched | None = None  # None unless it is sure


def _bare(doi: str) -> str:
    """As it survives in a file's name."""
    return re.sub(r"[/\\_\-:<>@\s]", "", doi)


class PdfMatcher:
    def __init__(self, review: Review, ledger: Ledger) -> None:
        self._catalogue = ledger.catalogue
        self._by_doi: dict[str, set[int]] = {}
        self._by_pmid: dict[str, set[int]] = {}
        self._by_title: dict[str, set[int]] = {}
        self._dois: dict[int, set[str]] = {}
        self._titles: dict[int, set[str]] = {}
        record_of = ledger.catalogue.record_of
        known = [
            (record_of[row[0]], *row[1:]) for row in identifiers(review) if row[0] in record_of
        ]
        for each in read_records(review, ledger, ledger.corrected_records):
            known.append((each.id, each.citation.doi, each.citation.pmid, each.citation.title))
        for record, doi, pmid, title in known:
            key = letters(title)
            self._titles.setdefault(record, set()).update(filter(None, [key]))
            self._dois.setdefault(record, set()).update(filter(None, [_bare(doi)]))
            self._by_doi.setdefault(_bare(doi), set()).add(record)
            self._by_pmid.setdefault(pmid, set()).add(record)
            if len(key) >= _SHORTEST_TITLE:
                self._by_title.setdefault(key, set()).add(record)

    def match(self, stem: str, fronts: Sequence[Front]) -> Match:
        """`stem` is the file's name without its extension."""
        name = unquote(stem).casefold()
        ids = self._catalogue.resolve_all([int(each) for each in _ID.findall(name)])
        ways: tuple[tuple[Matched, set[int]], ...] = (
            ("ID in name", set(ids)),
            ("DOI in name", self._doi_in_name(name)),
            ("PMID in name", set() if _DOI_START.search(name) else self._pmid_in_name(name)),
        )
        inside = self._inside(fronts)
        for how, found in ways:
            # One DOI can cover all the abstracts of a meeting.
            if how == "DOI in name" and inside.how and set(inside.records) <= found:
                return Match(inside.records, how)
            if found:
                return Match(tuple(sorted(found)), how if len(found) == 1 else None)
        return inside

    def shows_title(self, record: int, fronts: Sequence[Front]) -> bool:
        return any(
            fuzz.partial_ratio(title, front.text) >= _LIKE_TITLE
            for title in self._titles.get(record, ())
            for front in fronts
            # Else the page is looked for in the title, and a lone page number may be found.
            if len(front.text) * 100 >= len(title) * _LIKE_TITLE
        )

    def doubt(self, record: int, fronts: Sequence[Front]) -> str:
        """Why the file does not look like this record's report, if it does not."""
        if not any(front.text for front in fronts):
            return ""
        titles, dois = self._titles.get(record, ()), self._dois.get(record, set())
        readings = {_bare(each) for front in fronts for found in front.dois for each in found}
        if titles and not self.shows_title(record, fronts):
            return "The record's title is not on its first pages. Check that it is the right file."
        if dois and readings and dois.isdisjoint(readings):
            return "It shows another DOI than the record's. Check that it is the right version."
        return ""

    def _doi_in_name(self, name: str) -> set[int]:
        found: set[int] = set()
        for start in (each.start() for each in _DOI_START.finditer(name)):
            ends = reversed([each.start() for each in _DOI_END.finditer(name, start + 7)])
            found |= self._first_known(name[start:end] for end in ends)
        return found

    def _first_known(self, readings: Iterable[str]) -> set[int]:
        return next(filter(None, (self._by_doi.get(_bare(each)) for each in readings)), set())

    def _pmid_in_name(self, name: str) -> set[int]:
        numbers = ("".join(groups) for groups in _PMID.findall(name))
        return {record for number in numbers for record in self._by_pmid.get(number, ())}

    def _inside(self, fronts: Sequence[Front]) -> Match:
        for place, front in enumerate(fronts):
            by_doi = {record for each in front.dois for record in self._first_known(each)}
            exact = {record for title in front.titles for record in self._by_title.get(title, ())}
            by_title = exact or self._nearly_titled(front)
            titled = {record for record in by_doi if not self.doubt(record, [front])}
            if sure := (by_doi & by_title) or (set() if by_title else titled):
                return Match(tuple(sorted(sure)), "DOI inside" if len(sure) == 1 else None)
            # A translated title differs, but then the file's very first DOI is the record's.
            own = self._first_known(front.dois[0]) if front.dois and not place else set()
            if len(own) == 1 and own == by_doi and not by_title:
                return Match(tuple(own), "DOI inside")
            if len(by_title) == 1 and not own:
                return Match(tuple(by_title), "title inside")
            if by_title or by_doi:
                return Match((*sorted(by_title), *sorted(by_doi - by_title)))
        return Match()

    def _nearly_titled(self, front: Front) -> set[int]:
        """Allows for a typo, but not for another part number or year."""
        found: set[int] = set()
        for title in filter(lambda each: 40 <= len(each) <= 400, front.titles[:40]):
            near = process.extract(
                title, self._by_title.keys(), scorer=fuzz.ratio, score_cutoff=_SAME_TITLE
            )
            for other, *_ in near:
                if _NUMBERING.findall(other) == _NUMBERING.findall(title):
                    found |= self._by_title[other]
        return found
