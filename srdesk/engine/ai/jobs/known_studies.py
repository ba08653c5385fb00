"""The studies known to be included, by which a ranking is judged."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from srdesk.engine.errors import UserError
from srdesk.engine.model import TA, KnownStudiesListed, Ledger, Seed, parse_id
from srdesk.engine.quality import find_seeds
from srdesk.engine.store import Review

MOST_LISTED = 500
_PMID = re.compile(r"(pmid:?\s*)?\d{1,9}", re.IGNORECASE)


class Known(NamedTuple):
    records: frozenset[int]
    not_found: tuple[str, ...]  # the search missed them, so no ranking can find them


def list_known(review: Review, lines: Iterable[str]) -> None:
    """Each line is a record ID, a DOI, a PMID or a title."""
    fact = KnownStudiesListed(lines=tuple(dict.fromkeys(filter(None, map(str.strip, lines)))))
    if len(fact.lines) > MOST_LISTED:
        raise UserError(f"The list has {len(fact.lines):,} studies. Give at most {MOST_LISTED}.")
    with review.writing():
        if fact.lines != listed_known(review.ledger()):
            review.append(fact)


def listed_known(ledger: Ledger) -> tuple[str, ...]:
    listed = ledger.log.latest(KnownStudiesListed)
    return listed.lines if listed else ()


def read_known(review: Review, ledger: Ledger) -> Known:
    """The protocol's seeds, and the studies that a person listed."""
    protocol, lines = ledger.protocol(TA), listed_known(ledger)
    seeds = protocol.config.seeds if protocol else ()

    def find() -> Known:
        ids = {line: number for line in lines if (number := parse_id(line)) is not None}
        others = [
            Seed(label=line, pmid=line) if _PMID.fullmatch(line) else Seed(doi=line, title=line)
            for line in lines
            if line not in ids
        ]
        found = [(f.seed.name, f.records) for f in find_seeds(review, ledger, [*seeds, *others])]
        found += [(line, ledger.catalogue.resolve_all([number])) for line, number in ids.items()]
        return Known(
            frozenset(record for _, records in found for record in records),
            tuple(name for name, records in found if not records),
        )

    return review.remembered("known studies", (seeds, lines, ledger.catalogue), find)
