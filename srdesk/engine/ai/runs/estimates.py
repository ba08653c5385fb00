"""What a job will cost and take. It sends nothing."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from srdesk.engine.ai.prices import Price, price_of
from srdesk.engine.ai.providers.routes import Route, Routing
from srdesk.engine.ai.runs.job import Job, Reviewer
from srdesk.engine.ai.runs.open_batches import unasked
from srdesk.engine.ai.runs.requests import (
    batches,
    build_request,
    most_output_tokens,
    most_prompt_tokens,
)
from srdesk.engine.ai.runs.watch import CALLS_COMPARED
from srdesk.engine.errors import UserError
from srdesk.engine.model import Ledger, Request, Usage
from srdesk.engine.progress import Progress
from srdesk.engine.protocols import is_retired, resolve_model
from srdesk.engine.store import Review, latest_answered, read_request

CONCURRENCY = 4
_TOKENS_PER_CHARACTER = 0.4
_TOKENS_PER_SCAN_PAGE = 4000
_OUTPUT_TOKENS_PER_SECOND = 60
_CALLS_MEASURED = 200
_FEWEST_MEASURED = 2
# The likely range, as multiples of the expected sum.
_RANGE_ASSUMED, _RANGE_MEASURED = (0.75, 1.5), (0.9, 1.25)


class Line(NamedTuple):
    """One reviewer's share."""

    role: str
    title: str
    model: str
    route: Route
    price: Price
    records: int
    calls: int
    usd: float
    reserved_usd: float  # all of its calls at their worst
    dearest_call: float
    seconds: float
    measured: bool

    @property
    def default_model(self) -> bool:
        return self.model == resolve_model("")

    @property
    def destination(self) -> str:
        return f"{self.model} by {self.route.provider} at {self.route.address}"


@dataclass(frozen=True)
class Estimate:
    job: Job
    revision: int
    routing: Routing
    records: frozenset[int]
    lines: tuple[Line, ...]
    in_open_batches: frozenset[int]  # asked about already, but their conflicts are yet to come

    @property
    def calls(self) -> int:
        return sum(line.calls for line in self.lines)

    @property
    def expected_usd(self) -> float:
        return sum(line.usd for line in self.lines)

    @property
    def measured(self) -> bool:
        return bool(self.lines) and all(line.measured for line in self.lines)

    @property
    def likely_usd(self) -> tuple[float, float]:
        low, high = _RANGE_MEASURED if self.measured else _RANGE_ASSUMED
        return self.expected_usd * low, self.expected_usd * high

    @property
    def suggested_cap(self) -> float:
        """The top of the range, and room to reserve the last call's worst case."""
        dearest = max((line.dearest_call for line in self.lines), default=0)
        return _whole_cents(self.likely_usd[1] + dearest)

    @property
    def one_wave_cap(self) -> float:
        """With this much, no Message Batch has to wait for an earlier one's bill."""
        return max(self.suggested_cap, _whole_cents(sum(line.reserved_usd for line in self.lines)))

    @property
    def routes(self) -> list[Route]:
        return list(dict.fromkeys(line.route for line in self.lines))

    def seconds(self, concurrency: int = CONCURRENCY) -> float:
        return sum(line.seconds for line in self.lines) / min(concurrency, max(self.calls, 1))


class _Rates(NamedTuple):
    tokens_per_character: float = _TOKENS_PER_CHARACTER
    output_factor: float = 1  # of what the reviewer assumes
    output_per_second: float = _OUTPUT_TOKENS_PER_SECOND
    measured: bool = False


class ModelRetired(UserError):
    pass


def estimate(review: Review, job: Job, routing: Routing, progress: Progress) -> Estimate:
    job.require_gates(review, review.ledger())
    job.prepare(review)
    ledger = review.ledger()
    lacking = job.missing(review, ledger)
    missing, later = unasked(review, ledger, job, lacking), job.likely_later(review, ledger)
    records = frozenset(record for each in missing.values() for record in each)
    lines = []
    for role, reviewer in job.reviewers(review, ledger).items():
        wanted = list(missing.get(role, ()))
        # Which records will be disputed is not known yet, so an even spread stands in for them.
        others = sorted(records.difference(wanted))
        count = math.ceil(len(others) * later.get(role, 0))
        wanted += [others[place * len(others) // count] for place in range(count)]
        if wanted:
            route = routing.route(reviewer.seat)
            lines.append(_line(review, ledger, job, role, reviewer, route, wanted, progress))
    in_batches = frozenset(record for each in lacking.values() for record in each) - records
    return Estimate(job, job.revision(ledger), routing, records, tuple(lines), in_batches)


def _line(
    review: Review,
    ledger: Ledger,
    job: Job,
    role: str,
    reviewer: Reviewer[Any],
    route: Route,
    records: Sequence[int],
    progress: Progress,
) -> Line:
    if route.is_claude and is_retired(reviewer.model):
        raise ModelRetired(
            f"The model {reviewer.model} is retired. Amend the protocol to name a current one, "
            "such as “sonnet”. The votes so far carry over, and the pilot is run again."
        )
    price, rates = price_of(ledger, reviewer.model), _rates(review, job, reviewer)
    usd, output, past_limit = 0.0, 0, output_past_limit(review, job, reviewer)
    worst: list[float] = []
    small = route.service.own
    for batch in batches(review, ledger, reviewer, records, progress, small_server=small):
        request = build_request(reviewer, batch, {})
        # A Message Batch may miss the cache, and another server may have none.
        usage = _expected(
            request, reviewer, rates, cached=route.provider == "claude" and any(worst)
        )
        usd += price.of(usage, by_batch=route.by_batch)
        output += usage.output
        most = (most_prompt_tokens(request), most_output_tokens(request, past_limit))
        worst.append(price.at_worst(*most, by_batch=route.by_batch))
    return Line(
        role, reviewer.title, reviewer.model, route, price, len(records), len(worst), usd,
        sum(worst), max(worst, default=0), output / rates.output_per_second, rates.measured,
    )  # fmt: skip


def expected_cost(
    review: Review, job: Job, reviewer: Reviewer[Any], route: Route
) -> Callable[[Request], float]:
    """For one call, at no less than the latest calls' rates: a person who goes on knows them."""
    price = price_of(review.ledger(), reviewer.model)
    both = [_rates(review, job, reviewer, calls) for calls in (_CALLS_MEASURED, CALLS_COMPARED)]
    return lambda request: max(
        price.of(_expected(request, reviewer, rates, cached=False), by_batch=route.by_batch)
        for rates in both
    )


def output_past_limit(review: Review, job: Job, reviewer: Reviewer[Any]) -> int:
    """The longest recent output, if the server let it pass the limit that it was given."""
    seen = latest_answered(review, (job.NAME, *job.ALIKE), reviewer.model, _CALLS_MEASURED)
    output, call = max(((e.usage.output, e.call.id) for e in seen if e.usage), default=(0, 0))
    return output if call and output > read_request(review, call).max_tokens else 0


def _expected(request: Request, reviewer: Reviewer[Any], rates: _Rates, *, cached: bool) -> Usage:
    fixed = round(len(request.system) * rates.tokens_per_character)
    scans = sum(item.scan_pages for item in request.items) * _TOKENS_PER_SCAN_PAGE
    varying = round(len(request.user) * rates.tokens_per_character) + scans
    output = round(_assumed_output(reviewer, len(request.items)) * rates.output_factor)
    return Usage(varying, output, 0, fixed) if cached else Usage(varying, output, fixed)


def _assumed_output(reviewer: Reviewer[Any], records: int) -> int:
    return reviewer.output.thinking + reviewer.output.per_record * records


def _rates(
    review: Review, job: Job, reviewer: Reviewer[Any], calls: int = _CALLS_MEASURED
) -> _Rates:
    seen = latest_answered(review, (job.NAME, *job.ALIKE), reviewer.model, calls)
    # A scan's tokens say nothing about text; it is stored with no characters.
    used = [(each, each.usage) for each in seen if each.usage and each.call.characters]
    if len(used) < _FEWEST_MEASURED:
        return _Rates()
    output = sum(usage.output for _, usage in used)
    timed = [(usage.output, each.seconds) for each, usage in used if each.seconds and usage.output]
    return _Rates(
        sum(usage.prompt for _, usage in used) / sum(each.call.characters for each, _ in used),
        output / sum(_assumed_output(reviewer, len(each.call.records)) for each, _ in used),
        sum(t for t, _ in timed) / sum(s for _, s in timed) if timed else _OUTPUT_TOKENS_PER_SECOND,
        measured=True,
    )


def _whole_cents(usd: float) -> float:
    return math.ceil(usd * 100) / 100


def estimate_json(estimated: Estimate, concurrency: int) -> Mapping[str, object]:
    low, high = estimated.likely_usd
    return {
        "job": estimated.job.NAME,
        "records": len(estimated.records),
        "calls": estimated.calls,
        "usd": estimated.suggested_cap,
        "expected_usd": round(estimated.expected_usd, 4),
        "likely_usd": [round(low, 4), round(high, 4)],
        "measured": estimated.measured,
        "seconds": round(estimated.seconds(concurrency)),
        "reviewers": [
            {
                "role": line.role,
                "model": line.model,
                "default_model": line.default_model,
                "provider": line.route.provider,
                "endpoint": line.route.address,
                "records": line.records,
                "calls": line.calls,
            }
            for line in estimated.lines
        ],
    }
