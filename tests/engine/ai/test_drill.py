import random
import threading

import pytest

from srdesk.engine.ai import ScreenJob
from srdesk.engine.model import TA
from srdesk.engine.store import read_spending
from tests.support.model_server import (
    FILTERED,
    Dropped,
    Error,
    by_keywords,
    chat_models,
    deciding,
    run_approved,
)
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


def test_a_chat_server_with_every_habit_loses_nothing_and_keeps_to_the_cap(review, server):
    def fault(asked):
        if "R00011" in asked.records:
            return FILTERED
        return faults.pop() if faults and chance.random() < 0.3 else None

    def answer(asked):
        """Without its instructions, a model excludes everything."""
        whole = asked.system.startswith("You are screening")
        return deciding(by_keywords if whole else lambda *_: "E1")(asked)

    ready_to_screen(review, 100, models=chat_models(review))
    chance, stops = random.Random(3), set()
    faults = ["max_tokens", "refusal", "tool_calls", *ERRORS, Dropped]
    chance.shuffle(faults)
    always = ("cuts", "ollama", "new parameters", "thinks unlisted")
    server.fault, server.answer, server.thinking_tokens = fault, answer, 1500
    for turn in range(60):
        sometimes = ("errors in a 200", "answers as reasoning")
        server.behave(*always, *(each for each in sometimes if chance.random() < 0.5))
        before, server.context = server.billed, 1024 if turn % 4 == 1 else 16_384
        ended = run_approved(review, ScreenJob(), server, 0.2, "openai")
        stops.add("cut" if "cut the prompt" in ended.message else ended.stop)
        assert server.billed - before <= 0.2
        assert decisions(review).items() <= expected_codes(100).items()
        if ended.pending == 1:
            break

    spending = read_spending(review)
    assert (expected_codes(100).keys() - decisions(review).keys(), faults) == ({11}, [])
    assert {"cut", "cap", "blocked"} <= stops
    assert spending.usd - 1e-9 <= server.billed <= spending.usd + spending.unconfirmed_usd


def test_batches_that_go_missing_are_never_bought_twice_or_past_the_cap(review, server):
    ready_to_screen(review, 120)
    chance, stops = random.Random(4), set()
    server.submission_fault = lambda: Dropped if chance.random() < 0.5 else None
    for _ in range(40):
        server.behave("needs a workspace", *["withholds results"] * (chance.random() < 0.3))
        before, server.listings_behind = server.billed, chance.randint(0, 2)
        ended = run_approved(
            review, ScreenJob(), server, 0.15, "claude-batch", typed_workspace="wrkspc_one"
        )
        stops.add(ended.stop)
        spending = read_spending(review)
        assert server.billed - before <= 0.15
        assert server.billed <= spending.usd + spending.unconfirmed_usd + 1e-9
        if not ended.pending:
            break

    asked = [(each.role, name) for each in server.requests for name in each.records]
    assert (decisions(review), len(asked)) == (expected_codes(120), len(set(asked)))
    assert "batch not found" in stops
    assert read_spending(review)[1:] == (pytest.approx(server.billed), 0)
