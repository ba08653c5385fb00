import json
import shutil

import pytest

from srdesk.engine.ai import (
    Routing,
    ScreenJob,
    approve,
    connection_job,
    estimate,
    job_of,
    try_connection,
)
from srdesk.engine.ai.runs.run_entries import RunApproved
from srdesk.engine.model import FT, TA, Seat
from srdesk.engine.progress import Progress
from srdesk.engine.reports.deliverables import export
from srdesk.engine.store import Review, read_spending
from tests.support.model_server import CHAT_MODEL, KEY, Error, chat_models, run_approved
from tests.support.processes import ROOT
from tests.support.reviews import PROTOCOL_TEXT, person_votes, ready_to_screen, study


def tried(review, server, model=CHAT_MODEL, provider="openai", stage=TA):
    job = connection_job(review, stage, model, Seat(provider=provider, endpoint=server.url))
    estimated = estimate(review, job, Routing(), Progress())
    approval = approve(review, estimated, estimated.suggested_cap)
    return try_connection(review, job, approval, Progress(), KEY)


def test_it_works_before_there_is_a_protocol_and_is_booked(review, server):
    tested = tried(review, server, "", "claude-batch")
    assert (tested.answer.verdict.code, server.paths) == ("E2", ["/v1/messages"])
    assert read_spending(review).usd == tested.spent_usd == pytest.approx(server.billed)
    assert tried(review, server, "", "claude").answer
    assert len(server.requests) == 2


def test_an_own_server_gets_the_protocol_at_a_runs_length_and_no_record(review, server):
    citations = [study(n, abstract="A private finding. " * 15 * n) for n in range(1, 12)]
    ready_to_screen(review, citations=citations, models=chat_models(review))
    assert "read the start" in tried(review, server).message
    assert review.ledger().votes_by_source == {}
    run_approved(review, ScreenJob(), server, provider="openai")
    test, *run = server.requests
    assert PROTOCOL_TEXT.strip() in test.system
    assert "private" not in test.user
    assert 1 <= len(test.user) / max(len(each.user) for each in run) < 1.2
    tried(review, server, stage=FT)
    assert len(server.requests[-1].user) > 50_000


@pytest.mark.parametrize(
    ("habits", "cause"),
    [(["cuts"], "cut the prompt"), (["cuts", "counts nothing"], "start of"), ([], "too long")],
)
def test_a_short_context_is_found_whether_or_not_the_server_tells(review, server, habits, cause):
    chat_models(review, (0, 0))
    server.behave(*habits)
    server.context = 2048
    tested = tried(review, server)
    assert tested.answer is None
    assert cause in tested.message
    assert "context length to 16384" in tested.message


@pytest.mark.parametrize(
    ("fault", "cure"),
    [(Error(401), "valid key"), (Error(404), "misspelt"), ("refusal", "another model")],
)
def test_a_failure_names_its_cure(review, server, fault, cure):
    server.fault = lambda _: fault
    tested = tried(review, server, "opus", "claude")
    assert tested.answer is None
    assert cure in tested.message


def test_on_the_command_line(command, review, server):
    ready_to_screen(review, 3, models=chat_models(review), seats=server.seats("openai"))
    listed = command("models", "--provider", "openai", "--endpoint", server.url).out
    assert CHAT_MODEL in listed["models"]
    version = review.ledger().version
    usd = command("connection", review.path).out["usd"]
    assert (server.requests, review.ledger().version) == ([], version)
    ran = command("connection", review.path, "--role", "B", "--approve", usd)
    assert (ran.code, ran.out["works"], ran.out["answer"]["d"]) == (0, True, "exclude")
    server.answer = lambda _: json.dumps({"decisions": []})
    ran = command("connection", review.path, "--approve", 1)
    assert (ran.code, ran.out["works"]) == (1, False)


def test_a_saved_test_can_be_read(tmp_path):
    sample = ROOT / "tests" / "samples" / "format-2-connection.srdesk"
    with Review.open(shutil.copyfile(sample, tmp_path / "copy.srdesk")) as review:
        job = job_of(review.ledger().log.latest(RunApproved))
        assert job.answer(review.ledger()).verdict.code == "E2"


def test_the_methods_text_does_not_count_it_as_use(review, server, tmp_path):
    ready_to_screen(review, 1, seats={"A": {"person": "Kim"}, "B": None})
    person_votes(review, "A", {1: "INC"})
    assert tried(review, server, "", "claude").answer
    export(review, tmp_path / "out", stage=TA)
    text = (tmp_path / "out" / "TA_methods_selection.md").read_text("utf-8")
    assert "No large language model was used" in text
    assert "Claude API" not in text
