"""Which database a file is counted under or, if it spans several, each of its rows."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from srdesk.engine.model import Row
from srdesk.engine.records.importing.databases import (
    CLEAR_MAJORITY,
    database_of,
    database_of_file,
    hosted_database,
    kind_of,
)
from srdesk.engine.records.importing.raw_record import RawRecord
from srdesk.engine.records.searches import Search

_MOST_DATABASES = 100  # beyond that, the field holds something else


class Share(NamedTuple):
    """The rows of a file that are from one database."""

    search: Search
    records: int
    without_abstract: int


class Tally:
    def __init__(self) -> None:
        self._hosted: list[str] = []  # for each row
        self._without_abstract: Counter[str] = Counter()
        self._sampled: Counter[str] = Counter()

    def note(
        self, drafts: Sequence[RawRecord], rows: Sequence[Row], sampled: Sequence[RawRecord]
    ) -> None:
        hosted = [hosted_database(each.parts) for each in drafts]
        self._hosted += hosted
        self._without_abstract.update(
            name for name, row in zip(hosted, rows, strict=True) if not row.citation.abstract
        )
        self._sampled.update(
            hosted_database(each.parts) or database_of(each.parts.get("origin", ()))
            for each in sampled
        )

    def database(self, file: str) -> str:
        return database_of_file(file, self._sampled)

    def split(self, file: str, search_string: str) -> tuple[tuple[Share, ...], bytes]:
        """The shares and each row's place among them, or nothing if the file counts as one.

        Only a platform's own export is split. In a library that was gathered from many
        searches, a row's marks do not tell which search found it.
        """
        counts = Counter(self._hosted)
        named = len(self._hosted) - counts[""]
        if not 1 < len(counts.keys() - {""}) <= _MOST_DATABASES:
            return (), b""
        if named < CLEAR_MAJORITY * len(self._hosted):
            return (), b""
        rest = database_of_file(file, Counter([""]))
        shares = tuple(
            Share(
                Search(name or rest, kind_of(name), search_string=search_string),
                count,
                self._without_abstract[name],
            )
            for name, count in counts.items()
        )
        places = {name: place for place, name in enumerate(counts)}
        return shares, bytes(places[name] for name in self._hosted)
