"""Writing votes. They are read back through the ledger."""

import json
from collections.abc import Iterable, Sequence

from srdesk.engine.model import Vote, VotesBroughtIn
from srdesk.engine.store.review import Review

_WRITTEN = Vote._fields[: Vote._fields.index("id")]


def add_votes(review: Review, votes: Sequence[Vote], origin: VotesBroughtIn | None = None) -> int:
    """Returns the ledger entry that holds them, or 0 if there are none."""
    if not votes:
        return 0
    with review.writing() as db:
        entry = review.append(origin) if origin else review.add_entry("votes")
        db.conn.executemany(
            f"INSERT INTO votes (entry, {', '.join(_WRITTEN)}) VALUES (?{', ?' * len(_WRITTEN)})",
            ((entry, *vote[: len(_WRITTEN)]) for vote in votes),
        )
    return entry


def entry_times(review: Review, entries: Iterable[int]) -> dict[int, str]:
    with review.reading() as db:
        found = db.execute(
            "SELECT id, at FROM entries WHERE id IN (SELECT value FROM json_each(?))",
            (json.dumps(list(entries)),),
        )
        return dict(found.fetchall())
