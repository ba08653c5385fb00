"""A reply is checked and stored, with what it cost, as one action."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from srdesk.engine.ai.answers import Fault
from srdesk.engine.ai.prices import price_of
from srdesk.engine.ai.runs.job import Job, Reviewer
from srdesk.engine.model import FAULTS, Call, Ending, Item, Reply, format_id, parse_id
from srdesk.engine.store import Review, add_reply

_LONGEST_STRAY_ID = 40


class Settled(NamedTuple):
    ending: Ending
    accepted: int
    faults: Mapping[int, str]  # by record
    usd: float | None


def settle_call(
    review: Review,
    job: Job,
    reviewer: Reviewer[Any] | None,
    call: Call,
    items: Sequence[Item],
    reply: Reply,
) -> Settled:
    """`reviewer` is None if an amendment has taken its seat away."""
    found: list[tuple[Item, Any]] = []
    faults: dict[int, str] = {}
    strays: dict[str, str] = {}
    if reply.ending == "answered" and reviewer:
        found, faults, strays = _check(review, reviewer, items, reply.text)
    elif reply.ending in FAULTS and len(items) == 1:
        faults = {items[0].record: FAULTS[reply.ending]}
    with review.writing():
        ledger = review.ledger()
        if reply.ending == "answered" and (not reviewer or job.revision(ledger) != call.revision):
            reply, found, faults, strays = reply._replace(ending="outdated"), [], {}, {}
        usd = None if call.reserved_usd else 0.0
        if reply.usage and call.provider != "paste":
            by_batch = call.provider == "claude-batch"
            usd = price_of(ledger, call.model).of(reply.usage, by_batch=by_batch)
        named = {format_id(record): fault for record, fault in faults.items()}
        add_reply(review, call.id, reply, usd, {**strays, **named})
        if found and reviewer:
            reviewer.keep(review, found, reply.model or call.model, call)
    return Settled(reply.ending, len(found), faults, usd)


def _check(
    review: Review, reviewer: Reviewer[Any], items: Sequence[Item], answer: str
) -> tuple[list[tuple[Item, Any]], dict[int, str], dict[str, str]]:
    entries = reviewer.entries(answer)
    if entries is None:
        return [], {item.record: "it was not the JSON that was asked for" for item in items}, {}
    by_record: dict[int | None, list[Mapping[str, Any]]] = {item.record: [] for item in items}
    strays = {}
    for entry in entries:
        name = str(entry.get("id")) if isinstance(entry, dict) else ""
        if (own := by_record.get(parse_id(name))) is None:
            strays[f"not asked for: {name[:_LONGEST_STRAY_ID]}"] = "its ID was not asked for"
        elif entry not in own:
            own.append(entry)
    found, faults = [], {}
    for item in items:
        own = by_record[item.record]
        try:
            if len(own) != 1:
                raise Fault("it was answered twice, differently" if own else "it was left out")
            found.append((item, reviewer.checked(review, own[0], item)))
        except Fault as fault:
            faults[item.record] = str(fault)
    return found, faults, strays
