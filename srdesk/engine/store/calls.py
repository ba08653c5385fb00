"""Calls to models and their replies."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from srdesk.engine.model import Call, Ending, Item, Reply, Request, Stage, Usage
from srdesk.engine.store.compression import pack, unpack
from srdesk.engine.store.review import Review

_WRITTEN = Call._fields[:-1]
_READ = ", ".join(f"calls.{name}" for name in (*_WRITTEN, "entry"))
_WITH_REPLIES = "calls LEFT JOIN replies ON replies.call = calls.entry"


class Exchange(NamedTuple):
    """A call and how it ended, without the texts."""

    call: Call
    at: str
    ending: Ending | None  # None while there is no reply
    model: str
    usage: Usage | None
    usd: float | None
    seconds: float
    faults: dict[str, str]  # by record ID


class Charges(NamedTuple):
    job: str
    calls: int
    usd: float
    unconfirmed_usd: float  # the most that calls with no known usage can have cost


def _call(row: Sequence[Any]) -> Call:
    call = Call._make(row[: len(Call._fields)])
    records = tuple(json.loads(row[Call._fields.index("records")]))
    return call._replace(stage=Stage(call.stage), records=records)


def add_call(review: Review, call: Call, request: Request) -> Call:
    # An item's text is part of the message, so only its place there is stored.
    items = [
        (item._replace(text=""), request.user.index(item.text), len(item.text))
        for item in request.items
    ]
    stored = pack({**request._asdict(), "items": items, "pdfs": []})
    values = {**call._asdict(), "records": json.dumps(call.records)}
    with review.writing() as db:
        entry = review.add_entry("call")
        db.execute(
            f"INSERT INTO calls (entry, request, {', '.join(_WRITTEN)})"
            f" VALUES (?, ?{', ?' * len(_WRITTEN)})",
            (entry, stored, *(values[name] for name in _WRITTEN)),
        )
    return call._replace(id=entry)


def add_reply(
    review: Review, call: int, reply: Reply, usd: float | None, faults: Mapping[str, str]
) -> None:
    with review.writing() as db:
        db.execute(
            "INSERT INTO replies VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
            (
                review.add_entry("reply"), call, reply.ending, reply.model, json.dumps(reply.usage),
                usd, reply.seconds, json.dumps(faults), pack(reply.raw or reply.text),
            ),
        )  # fmt: skip


def read_request(review: Review, call: int) -> Request:
    with review.reading() as db:
        (stored,) = db.execute("SELECT request FROM calls WHERE entry = ?", (call,)).fetchone()
    fields = unpack(stored)
    fields["items"] = tuple(
        Item(*item)._replace(text=fields["user"][start : start + length])
        for item, start, length in fields["items"]
    )
    return Request(**{**fields, "pdfs": ()})


def read_answer(review: Review, call: int) -> str:
    with review.reading() as db:
        row = db.execute("SELECT answer FROM replies WHERE call = ?", (call,)).fetchone()
    return str(unpack(row[0])) if row else ""


def _exchanges(review: Review, where: str, values: Iterable[object] = ()) -> list[Exchange]:
    with review.reading() as db:
        rows = db.execute(
            f"SELECT {_READ}, at, ending, replies.model, usage, usd, seconds, faults"
            f" FROM {_WITH_REPLIES} JOIN entries ON entries.id = calls.entry WHERE {where}",
            tuple(values),
        ).fetchall()
    return list(_decoded(rows))


def _decoded(rows: Iterable[Sequence[Any]]) -> Iterator[Exchange]:
    for row in rows:
        at, ending, model, usage, usd, seconds, faults = row[len(Call._fields) :]
        tokens = json.loads(usage or "null")
        yield Exchange(
            _call(row), at, ending, model or "", Usage(*tokens) if tokens else None,
            usd, seconds or 0, json.loads(faults or "{}"),
        )  # fmt: skip


def all_exchanges(review: Review) -> list[Exchange]:
    return _exchanges(review, "1 ORDER BY calls.entry")


def exchange_named(review: Review, name: str) -> Exchange | None:
    return next(iter(_exchanges(review, "name = ?", [name])), None)


def unanswered_calls(review: Review, provider: str) -> list[Call]:
    where = "provider = ? AND ending IS NULL ORDER BY calls.entry"
    return [each.call for each in _exchanges(review, where, [provider])]


def with_faults(review: Review) -> list[Exchange]:
    return _exchanges(review, "faults != '{}' ORDER BY calls.entry")


def troubled_calls(review: Review) -> list[Call]:
    """Those that a record of their own may have spoilt."""
    where = "faults != '{}' OR ending IN ('cut', 'rejected')"
    return [each.call for each in _exchanges(review, where)]


def latest_answered(review: Review, jobs: Sequence[str], model: str, most: int) -> list[Exchange]:
    return _exchanges(
        review,
        "job IN (SELECT value FROM json_each(?)) AND calls.model = ? AND ending = 'answered'"
        " AND provider != 'paste' AND usage != 'null' ORDER BY calls.entry DESC LIMIT ?",
        [json.dumps(jobs), model, most],
    )


def charges(review: Review, approval: int | None = None) -> list[Charges]:
    with review.reading() as db:
        rows = db.execute(
            "SELECT job, count(*), total(usd), total(CASE WHEN usd IS NULL THEN reserved_usd END)"
            f" FROM {_WITH_REPLIES} WHERE approval = ifnull(?, approval) GROUP BY job",
            (approval,),
        )
        return list(map(Charges._make, rows))


class Spending(NamedTuple):
    calls: int = 0
    usd: float = 0
    unconfirmed_usd: float = 0  # at most, for calls that are out or whose answer was lost


def read_spending(review: Review) -> Spending:
    return Spending(*map(sum, zip(*(each[1:] for each in charges(review)), strict=True)))
