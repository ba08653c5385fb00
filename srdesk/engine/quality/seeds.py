"""Finding the studies known to be eligible among the records."""

import re
from collections.abc import Sequence
from typing import NamedTuple
from urllib.parse import unquote

from srdesk.engine.model import Ledger, Seed, letters
from srdesk.engine.store import Review, identifiers

# A title typed without its subtitle still names one study if it is at least this long.
_DISTINCTIVE_LETTERS = 40
_DOI = re.compile(r"10\.\d{4,9}/\S+")


class FoundSeed(NamedTuple):
    seed: Seed
    records: tuple[int, ...]  # none if the search missed it; several if only its title is known
    matched_by: str


def find_seeds(review: Review, ledger: Ledger, seeds: Sequence[Seed]) -> list[FoundSeed]:
    if not seeds:
        return []
    candidates = review.remembered(
        "seed sources", (tuple(ledger.imports), tuple(seeds)), lambda: _candidates(review, seeds)
    )
    record_of = ledger.catalogue.record_of
    found = []
    for seed, by_clue in zip(seeds, candidates, strict=True):
        matches = (
            FoundSeed(seed, tuple(sorted(records)), clue)
            for clue, sources in by_clue.items()
            if (records := {record_of[source] for source in sources if source in record_of})
        )
        found.append(next(matches, FoundSeed(seed, (), "")))
    return found


def _candidates(review: Review, seeds: Sequence[Seed]) -> list[dict[str, list[int]]]:
    """For each seed, the sources that each clue points to, surest clue first."""
    rows = identifiers(review)
    needs_titles = any(seed.title for seed in seeds)
    titles = [(source, letters(title)) for source, _, _, title in rows] if needs_titles else []
    candidates = []
    for seed in seeds:
        given = _DOI.search(unquote(seed.doi).lower())
        doi = given[0].rstrip(".,;") if given else None
        pmid, title = re.sub(r"\D", "", seed.pmid) or None, letters(seed.title)
        distinctive = len(title) >= _DISTINCTIVE_LETTERS
        candidates.append(
            {
                "DOI": [row[0] for row in rows if row[1] == doi],
                "PMID": [row[0] for row in rows if row[2] == pmid],
                "title": [source for source, own in titles if title and own == title],
                "start of title": [
                    source for source, own in titles if distinctive and own.startswith(title)
                ],
            }
        )
    return candidates
