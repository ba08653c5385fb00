"""Noticing that what a whole file lacks may stand in a column or tag that was not understood."""

from collections.abc import Callable, Iterable

from srdesk.engine.model import Citation
from srdesk.engine.records import values
from srdesk.engine.records.importing.raw_record import Columns, Part, RawRecord

_SAMPLE_CHARACTERS = 200
_MOST_FIELDS = 500
_FIELDS_NAMED = 2
_NAMED_ALIKE = 1000  # a name such as "abstract_text_en" says more than any value


def _is_text(value: str) -> bool:
    return "://" not in value and 2 * sum(map(str.isalpha, value)) > len(value)


def _as_prose(value: str) -> float:
    return len(value) * (_is_text(value) and (" " in value or not value.isascii()))


def _as_names(value: str) -> float:
    """The share of its words that do not start in lower case, and a little for a list."""
    words = value.split()
    share = sum(not word[0].islower() for word in words) / len(words)
    return (share + 0.1 * any(mark in value for mark in ",;|")) * (_is_text(value) and share > 0.5)


# What a warning calls each part, and how well a value would pass for it: 0 for not at all.
_LOOKED_FOR: dict[Part, tuple[str, Callable[[str], float]]] = {
    "title": ("titles", _as_prose),
    "abstract": ("abstracts", _as_prose),
    "authors": ("authors", _as_names),
    "year": ("years", lambda value: bool(values.year(value)) / len(value)),
}


class Survey:
    """The fields of one file: their names, a value of each, and which were understood."""

    def __init__(self) -> None:
        self.lacking = list(_LOOKED_FOR)  # in every row so far
        self._examples: dict[str, str] = {}
        self._layout: dict[Part, dict[str, None]] = {}

    def note_rows(self, citations: list[Citation]) -> None:
        self.lacking = [
            part for part in self.lacking if not any(getattr(each, part) for each in citations)
        ]

    def note_fields(self, drafts: Iterable[RawRecord]) -> None:
        for each in drafts:
            for name, value in each.original:
                is_new = name not in self._examples and len(self._examples) < _MOST_FIELDS
                if is_new and (example := values.plain(value[:_SAMPLE_CHARACTERS])):
                    self._examples[name] = example
            for part, names in each.layout.items():
                self._layout.setdefault(part, {}).update(dict.fromkeys(names))

    def doubt(self, parts: Iterable[Part]) -> str:
        """A warning, if fields that were not understood might hold any of these parts."""
        guesses = [
            f"{_LOOKED_FOR[part][0]} (perhaps in {' or '.join(f'“{name}”' for name in names)})"
            for part in parts
            if (names := self._likeliest(part))
        ]
        if not guesses:
            return ""
        return (
            "Some columns or tags were not understood, and the file gave "
            f"no {', no '.join(guesses)}. "
            "If they are there, choose the columns"
        )

    def _likeliest(self, part: Part) -> list[str]:
        understood = {name for names in self._layout.values() for name in names}
        fit = _LOOKED_FOR[part][1]
        fits = {
            name: fit(value) + _NAMED_ALIKE * (part.rstrip("s") in name.casefold())
            for name, value in self._examples.items()
            if name not in understood
        }
        return sorted(filter(fits.__getitem__, fits), key=lambda name: -fits[name])[:_FIELDS_NAMED]

    @property
    def columns(self) -> Columns:
        layout = {
            part: [name for name in names if name in self._examples]
            for part, names in self._layout.items()
        }
        return Columns(tuple(self._examples), (tuple(self._examples.values()),), layout)
