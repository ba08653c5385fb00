"""Sources, their placements in records, and records read back with their text."""

import json
from collections.abc import Iterable, Iterator, Sequence
from itertools import count, islice
from typing import Any, TypeVar

from srdesk.engine.model import (
    Citation,
    Ledger,
    Placement,
    Record,
    RecordCorrected,
    Row,
    Source,
    combine,
    fetched_abstracts,
    with_fetched_abstract,
)
from srdesk.engine.store.compression import pack, unpack
from srdesk.engine.store.review import Review

T = TypeVar("T")

_CHUNK = 500  # rows read under one lock, so that a long scan lets a vote through
_COLUMNS = ", ".join(Citation._fields)
_LISTS = [Citation._fields.index(name) for name in ("authors", "types", "keywords")]
_SEARCHED = "title, abstract, authors, keywords, journal, doi, pmid"
_AMONG = "IN (SELECT value FROM json_each(?))"


def _chunks(items: Iterable[T]) -> Iterator[list[T]]:
    remaining = iter(items)
    while chunk := list(islice(remaining, _CHUNK)):
        yield chunk


def _columns(citation: Citation) -> list[Any]:
    values = list(citation)
    for index in _LISTS:
        values[index] = json.dumps(values[index], ensure_ascii=False)
    return values


def _source(row: Sequence[Any]) -> Source:
    values = list(row[3:])
    for index in _LISTS:
        values[index] = () if values[index] == "[]" else tuple(json.loads(values[index]))
    return Source(row[0], row[1], row[2], Citation._make(values))


def add_sources(
    review: Review, import_id: int, rows: Iterable[Row], positions: Iterable[int] | None = None
) -> range:
    """Store a file's rows in order and return their IDs. They count once they are placed."""
    places = count(1) if positions is None else iter(positions)
    marks = ", ".join("?" * (len(Citation._fields) + 3))
    with review.writing() as db:
        last = before = db.execute("SELECT ifnull(max(id), 0) FROM sources").fetchone()[0]
        for chunk in _chunks(rows):
            numbered = list(enumerate(chunk, last + 1))
            db.conn.executemany(
                f"INSERT INTO sources (id, import_id, position, {_COLUMNS}) VALUES ({marks})",
                ((at, import_id, next(places), *_columns(row.citation)) for at, row in numbered),
            )
            db.conn.executemany(
                "INSERT INTO originals VALUES (?, ?)",
                ((at, pack(row.original)) for at, row in numbered),
            )
            db.execute(
                f"INSERT INTO source_words (rowid, {_SEARCHED})"
                f" SELECT id, {_SEARCHED} FROM sources WHERE id > ?",
                (last,),
            )
            last += len(chunk)
    return range(before + 1, last + 1)


def add_placements(review: Review, entry: int, placements: Iterable[Placement]) -> None:
    with review.writing() as db:
        db.conn.executemany(
            "INSERT INTO placements (entry, source, record, why) VALUES (?, ?, ?, ?)",
            ((entry, each.source, each.record, each.why) for each in placements),
        )


def match_reasons(review: Review, sources: Iterable[int]) -> dict[int, str]:
    """Why each source is in the record that it is in."""
    with review.reading() as db:
        query = f"SELECT source, why FROM placements WHERE source {_AMONG} ORDER BY id"
        return dict(db.execute(query, (json.dumps(list(sources)),)).fetchall())


def read_sources(review: Review, sources: Iterable[int]) -> Iterator[Source]:
    """In the order asked for."""
    query = f"SELECT id, import_id, position, {_COLUMNS} FROM sources WHERE id {_AMONG}"
    for chunk in _chunks(sources):
        with review.reading() as db:
            found = {row[0]: row for row in db.execute(query, (json.dumps(chunk),))}
        yield from (_source(found[source]) for source in chunk)


def read_records(
    review: Review, ledger: Ledger, records: Iterable[int] | None = None
) -> Iterator[Record]:
    """In the order asked for; by default all of them, by ID."""
    sources_of = ledger.catalogue.sources_of
    databases = {key: each.search.database for key, each in ledger.imports.items()}
    corrections: dict[int, list[tuple[int, RecordCorrected]]] = {}
    for order, fact in enumerate(ledger.log.facts(RecordCorrected)):
        corrections.setdefault(fact.source, []).append((order, fact))
    fetched = fetched_abstracts(ledger)
    for chunk in _chunks(ledger.catalogue.records if records is None else records):
        found = read_sources(review, (source for record in chunk for source in sources_of[record]))
        for record in chunk:
            sources = list(islice(found, len(sources_of[record])))
            whole = combine(record, sources, [databases[source.import_id] for source in sources])
            whole = with_fetched_abstract(whole, fetched) if fetched else whole
            yield _corrected(whole, corrections) if corrections else whole


def _corrected(record: Record, corrections: dict[int, list[tuple[int, RecordCorrected]]]) -> Record:
    made = sorted(each for source in record.sources for each in corrections.get(source.id, ()))
    changes: dict[str, Any] = {name: new for _, fact in made for name, new in fact.changes.items()}
    citation, fetched = record.citation._replace(**changes), record.fetched
    fetched = "" if "abstract" in changes else fetched
    return record._replace(citation=citation, corrected=tuple(changes), fetched=fetched)


def read_record(review: Review, ledger: Ledger, record: int) -> Record:
    return next(read_records(review, ledger, [record]))


def original_fields(review: Review, source: int) -> list[tuple[str, str]]:
    with review.reading() as db:
        (packed,) = db.execute(
            "SELECT fields FROM originals WHERE source = ?", (source,)
        ).fetchone()
    return [(name, value) for name, value in unpack(packed)]


def search_sources(review: Review, phrases: Sequence[str], most: int = -1) -> list[int]:
    """The first sources that hold every phrase. A final * is any ending; nothing else is syntax."""
    query = " ".join(
        '"' + phrase.replace('"', '""').replace("\0", " ") + '"' + "*" * phrase.endswith("*")
        for phrase in phrases
    )
    with review.reading() as db:
        found = db.execute(
            "SELECT rowid FROM source_words WHERE source_words MATCH ? ORDER BY rowid LIMIT ?",
            (query, most),
        )
        return [source for (source,) in found]


def identifiers(review: Review) -> list[tuple[int, str, str, str]]:
    """Every source's ID, DOI, PMID and title."""
    with review.reading() as db:
        return db.execute("SELECT id, doi, pmid, title FROM sources").fetchall()


def sources_without_abstract(review: Review) -> set[int]:
    with review.reading() as db:
        return {source for (source,) in db.execute("SELECT id FROM sources WHERE abstract = ''")}


def sources_with_identifier(review: Review) -> set[int]:
    with review.reading() as db:
        found = db.execute("SELECT id FROM sources WHERE doi != '' OR pmid != ''")
        return {source for (source,) in found}


def source_ranges(review: Review) -> dict[int, range]:
    """By import ID. A file's sources are stored together, so its first and last give them all."""
    with review.reading() as db:
        found = db.execute("SELECT import_id, min(id), max(id) FROM sources GROUP BY import_id")
        return {import_id: range(first, last + 1) for import_id, first, last in found}


def sources_mentioning(review: Review, sources: Iterable[int], words: Sequence[str]) -> list[int]:
    """Those whose title or publication types hold one of these plain words, in any case."""
    holds = " OR ".join("title || types LIKE ?" for _ in words)
    values = (json.dumps(list(sources)), *(f"%{word}%" for word in words))
    with review.reading() as db:
        found = db.execute(f"SELECT id FROM sources WHERE id {_AMONG} AND ({holds})", values)
        return [source for (source,) in found]
