"""Why records got no answer, and the whole log of calls."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from srdesk.engine.ai.runs.job import Job
from srdesk.engine.model import Call, Ledger, Stage, format_id, parse_id
from srdesk.engine.store import (
    Review,
    all_exchanges,
    read_answer,
    read_request,
    with_faults,
)


class Failure(NamedTuple):
    record: int
    call: Call
    why: str


def failures(review: Review, ledger: Ledger, job: Job) -> list[Failure]:
    """Every discarded answer to something that is still missing, oldest first."""
    faulty = with_faults(review)
    if not faulty:
        return []
    revision, alike = job.revision(ledger), (job.NAME, *job.ALIKE)
    missing = {role: set(records) for role, records in job.missing(review, ledger).items()}
    return [
        Failure(record, call, why)
        for call, faults in ((each.call, each.faults) for each in faulty)
        if call.job in alike and call.revision == revision
        for name, why in faults.items()
        if (record := parse_id(name)) and record in missing.get(call.role, ())
    ]


def why_pending(review: Review, ledger: Ledger, job: Job) -> dict[int, str]:
    reviewers = job.reviewers(review, ledger)
    return {
        record: f"{reviewers[call.role].title} gave no usable answer: {why}."
        for record, call, why in failures(review, ledger, job)
        if call.role in reviewers
    }


def write_calls(
    review: Review,
    path: Path,
    *,
    with_texts: bool = True,
    withheld: Mapping[Stage, frozenset[int]] = {},
) -> None:
    """A line of JSON for each call. Requests and raw answers hold the records' text.

    A call about a record whose votes are `withheld` is given without what was said.
    """
    catalogue = review.ledger().catalogue
    with path.open("w", encoding="utf-8", newline="\n") as file:
        for exchange in all_exchanges(review):
            call = exchange.call
            blind = not withheld.get(call.stage, frozenset()).isdisjoint(
                catalogue.resolve_all(call.records)
            )
            if blind and call.role == "ADJ":
                call = call._replace(records=())  # being there shows that the reviewers disagreed
            line = {
                "name": call.name,
                "at": exchange.at,
                "job": call.job,
                "revision": call.revision,
                "role": call.role,
                "provider": call.provider,
                "model": call.model,
                "reported_model": exchange.model or None,
                "records": [format_id(record) for record in call.records],
                "ending": exchange.ending,
                "usage": exchange.usage._asdict() if exchange.usage else None,
                "usd": exchange.usd,
                "reserved_usd": call.reserved_usd,
                "faults": {} if blind else exchange.faults,
            }
            if with_texts and not blind:
                request = read_request(review, call.id)._asdict()
                line["request"] = {k: v for k, v in request.items() if k not in ("items", "pdfs")}
                line["answer"] = read_answer(review, call.id)
            file.write(json.dumps(line) + "\n")
