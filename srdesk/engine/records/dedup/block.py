"""Which pairs of rows are worth comparing. Their number grows in step with the rows."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from itertools import combinations

from srdesk.engine.progress import Progress
from srdesk.engine.records.dedup.normalise import Profile

_TITLE_END = 20  # letters: a slip spoils one end of a title, and a cut the other
_LARGEST_WHOLE_BLOCK = 12
_NEIGHBOURS = 3
_MOST_TITLES_OF_ONE_DOI = 3


def _first_page(row: Profile) -> str:
    return row.pages.first if row.pages else ""


# Each gives the values that a row's duplicates are likely to share.
_KEYS: tuple[Callable[[Profile], Sequence[Hashable]], ...] = (
    lambda row: [name for name in (*row.identifiers, row.cochrane_number) if name],
    lambda row: row.titles,
    lambda row: [title[:_TITLE_END] for title in row.titles],
    lambda row: [title[-_TITLE_END:] for title in row.titles],
    lambda row: [(row.first_author, _first_page(row))] if row.first_author and row.pages else [],
    lambda row: [(row.first_author, row.title[:8], row.year)] if row.first_author else [],
    lambda row: [(row.first_author, row.second_author, row.year)] if row.first_author else [],
)

# In a block too large to compare whole, one of these orders puts duplicates next to each other.
_ORDERS: tuple[Callable[[Profile], tuple[str | int, ...]], ...] = (
    lambda row: (row.title, row.first_author, row.year or 0, row.volume or 0, _first_page(row)),
    lambda row: (
        row.volume or 0,
        _first_page(row),
        (row.journal[:1] and row.journal[0][0]) or "",
        row.title,
    ),
)


def candidates(rows: Sequence[Profile], progress: Progress) -> list[tuple[int, int]]:
    """Places in `rows`, the lower first."""
    pairs: set[tuple[int, int]] = set()
    for done, keys in enumerate(_KEYS):
        progress.checkpoint("Looking for similar records", done, len(_KEYS))
        blocks: defaultdict[Hashable, list[int]] = defaultdict(list)
        for place, row in enumerate(rows):
            for key in set(keys(row)):
                blocks[key].append(place)
        for block in blocks.values():
            if len(block) > _LARGEST_WHOLE_BLOCK:
                pairs.update(_neighbours(rows, block))
            elif len(block) > 1:
                pairs.update(combinations(block, 2))
    return sorted(pairs)


def _neighbours(rows: Sequence[Profile], block: list[int]) -> Iterator[tuple[int, int]]:
    for order in _ORDERS:
        ordered = [place for _, place in sorted((order(rows[place]), place) for place in block)]
        for at, place in enumerate(ordered, 1):
            for other in ordered[at : at + _NEIGHBOURS]:
                yield min(place, other), max(place, other)


def collective_dois(rows: Sequence[Profile]) -> set[str]:
    """DOIs under which so many titles appear that they cannot identify one publication."""
    titles: defaultdict[str, set[str]] = defaultdict(set)
    for row in rows:
        if row.doi and row.title:
            titles[row.doi].add(row.title[:_TITLE_END])
    return {doi for doi, found in titles.items() if len(found) > _MOST_TITLES_OF_ONE_DOI}
