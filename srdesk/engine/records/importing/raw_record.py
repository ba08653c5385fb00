"""What a reader makes of one record before its values are cleaned, and of the file as a whole."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from srdesk.engine.errors import UserError

Part = Literal[
    "title",
    "abstract",
    "authors",
    "year",
    "doi",
    "pmid",
    "journal",
    "volume",
    "issue",
    "pages",
    "last_page",
    "article_number",
    "types",
    "kind",  # a format's own coarse type, such as JOUR or inproceedings
    "language",
    "keywords",
    "url",
    "origin",  # whatever betrays the database
    "database",  # its name, as a platform that hosts several gives it
]
# For each part, the tags or columns that may hold it, best first.
Layout = Mapping[Part, Sequence[str]]
Fields = list[tuple[str, str]]
# The parts whose column a person can choose, by what the window calls them.
CHOOSABLE: dict[Part, str] = {
    "title": "Title",
    "abstract": "Abstract",
    "authors": "Authors",
    "year": "Year",
    "doi": "DOI",
    "pmid": "PMID",
    "journal": "Journal",
    "volume": "Volume",
    "issue": "Issue",
    "pages": "Pages",
    "types": "Publication type",
    "language": "Language",
    "keywords": "Keywords",
    "url": "Link",
}

# These gather the values of all their tags. The others take those of the first tag that has any.
_GATHERING: frozenset[Part] = frozenset({"year", "doi", "types", "keywords", "url", "origin"})
_PLACEHOLDERS = frozenset(
    {"", "-", ".", "na", "n/a", "n.a.", "nan", "none", "null", "undefined", "unknown", "#n/a", "[]"}
)
_PLACES_NAMED = 5
_MOST_SKIPPED = 3000  # characters at a stretch


class RawRecord(NamedTuple):
    parts: dict[Part, list[str]]
    original: Fields
    layout: Layout


def draft(original: Fields, layout: Layout) -> RawRecord:
    by_name: dict[str, list[str]] = {}
    for name, value in original:
        if len(value) > 9 or value.casefold() not in _PLACEHOLDERS:
            by_name.setdefault(name, []).append(value)
    parts: dict[Part, list[str]] = {}
    for part, names in layout.items():
        for name in names:
            if name in by_name:
                parts.setdefault(part, []).extend(by_name[name])
                if part not in _GATHERING:
                    break
    return RawRecord(parts, original, layout)


def values_of(original: Fields, *names: str) -> list[str]:
    return [value for name, value in original if name in names]


class Columns(NamedTuple):
    """A file's columns or tags and how they were understood, for a person to correct."""

    names: tuple[str, ...]
    sample: tuple[tuple[str, ...], ...]
    layout: Layout


class NotAnExport(UserError):
    """The file is of no format that srdesk reads, as against a damaged one of a known format."""


def unknown_format(name: str) -> NotAnExport:
    return NotAnExport(
        f"{name} is not in a format that srdesk reads. "
        "Export the search again as RIS, which every database offers."
    )


@dataclass
class Reading:
    """One file being read: what a person chose for it, and what its reader noticed."""

    name: str
    chosen_layout: Layout | None = None
    remapped: frozenset[Part] = frozenset()  # the parts of it that the person changed
    columns: Columns | None = None
    search_string: str = ""
    other_formats: str = ""  # a sentence on those that the file also holds
    _places: dict[str, list[str]] = field(default_factory=dict)

    def warn(self, cause: str, place: str = "") -> None:
        self._places.setdefault(cause, []).append(place)

    @property
    def warnings(self) -> tuple[str, ...]:
        """One sentence for each cause, however often it occurred."""
        sentences = (_sentence(cause, places) for cause, places in self._places.items())
        return tuple(filter(None, (self.other_formats, *sentences)))

    def skipped(self, characters: int, line: int) -> None:
        """Text from that line on was no record. A little is a heading, a link or a strategy."""
        if characters > _MOST_SKIPPED:
            self.warn("Text outside the records was not read; check it for more", f"line {line}")


def _sentence(cause: str, places: Sequence[str]) -> str:
    named = ", ".join(filter(None, places[:_PLACES_NAMED]))
    more = f" and {len(places) - _PLACES_NAMED:,} more" if len(places) > _PLACES_NAMED else ""
    return f"{cause}: {named}{more}." if named else f"{cause}."
