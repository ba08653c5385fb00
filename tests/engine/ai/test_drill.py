import random
import threading

import pytest

from srdesk.engine.ai import ScreenJob, read_spending
from srdesk.engine.model import TA
from tests.support.model_server import Dropped, Error, run_approved
from tests.support.processes import start
from tests.support.reviews import decisions, expected_codes, ready_to_screen

STOPS = (
    "max_tokens", "refusal", "schema_enforcement_failed", "model_context_window_exceeded",
    "stop_sequence", "tool_use", "pause_turn",
)  # fmt: skip
ERRORS = tuple(
    Error(status, wait="0") for status in (400, 401, 402, 403, 404, 413, 429, 500, 504, 529)
)
RECORDS, CAP = 300, 0.6


@pytest.mark.parametrize("seed", [1, 2])
def test_faults_kills_and_caps_lose_nothing_and_pay_for_nothing_twice(review, server, seed):
    ready_to_screen(review, RECORDS, batching={"max_records": 8})
    chance, paid_twice = random.Random(seed), []
    faults = [*STOPS, *ERRORS, Dropped]
    chance.shuffle(faults)
    process, calls_to_live = None, 0

    def fault(asked):
        nonlocal calls_to_live
        outcome = review.ledger().outcome
        paid_twice.extend(n for n in asked.records if outcome(int(n[1:]), TA).vote(asked.role))
        calls_to_live -= 1
        if calls_to_live == 0:
            threading.Timer(chance.random() / 50, process.kill).start()
        return faults.pop() if faults and chance.random() < 0.3 else None

    server.fault = fault
    for _ in range(4):
        before, calls_to_live = server.billed, chance.randint(3, 9)
        process = start("run", review.path, "screen", "--approve", CAP, "--endpoint", server.url)
        _, errors = process.communicate()
        assert "Traceback" not in errors
        assert server.billed - before <= CAP
        assert decisions(review).items() <= expected_codes(RECORDS).items()
    calls_to_live, stops = -1, set()
    for _ in range(40):
        before = server.billed
        ended = run_approved(review, ScreenJob(), server, cap=0.15)
        stops.add(ended.stop)
        assert server.billed - before <= 0.15
        if not ended.pending:
            break

    spending = read_spending(review)
    assert (decisions(review), paid_twice, faults) == (expected_codes(RECORDS), [], [])
    assert "cap" in stops
    assert spending.usd - 1e-9 <= server.billed <= spending.usd + spending.unconfirmed_usd
