"""Against a real OpenAI-style server. docs/building.md says how to start one."""

import os

import pytest

from srdesk.engine.ai import ScreenJob, give_price, why_pending
from srdesk.engine.model import TA, locate
from srdesk.engine.store import all_exchanges
from tests.support.model_server import run_approved
from tests.support.reviews import mixed_studies, ready_to_screen

PORT = os.environ.get("LOCAL_MODEL_PORT")


@pytest.mark.skipif(not PORT, reason="set LOCAL_MODEL_PORT to a llama.cpp server on this computer")
def test_a_real_servers_answers_become_valid_votes_or_stay_pending(review, server):
    ids = ready_to_screen(review, 2, models=dict.fromkeys(("A", "B", "ADJ"), "local"))
    give_price(review, "local", 0, 0)
    server.url = f"http://127.0.0.1:{PORT}/v1"
    ended = run_approved(review, ScreenJob(), server, 0, "openai", "dummy", concurrency=1)
    ledger = review.ledger()
    reasons = why_pending(review, ledger, ScreenJob())
    print(ended, reasons, [each.ending for each in all_exchanges(review)])
    assert ended.stop == "done"
    assert all(each.usage.output for each in all_exchanges(review))
    for record, citation in zip(ids, mixed_studies(2), strict=True):
        assert ledger.outcome(record, TA).decision or record in reasons
        for vote in ledger.votes(record, TA):
            assert vote.advances == (vote.code in ("INC", "UNC"))
            assert vote.advances or locate(" ".join(map(str, citation)), vote.quote)
