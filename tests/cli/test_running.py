import json
import re

import pytest

from srdesk.engine.model import TA
from srdesk.engine.store import Review
from tests.support.model_server import KEY, Asked, by_keywords, deciding
from tests.support.reviews import (
    PROTOCOL_TEXT,
    add_records,
    confirm_protocol,
    decisions,
    expected_codes,
    mixed_studies,
    ready_to_screen,
)


@pytest.fixture
def run(command, review, server, monkeypatch):
    monkeypatch.setenv("SRDESK_API_KEY", KEY)
    return lambda *words: command("run", review.path, *words, "--endpoint", server.url)


def test_without_approval_there_is_an_estimate_and_no_request(run, review, server):
    add_records(review, mixed_studies(30))
    confirm_protocol(review)
    version = review.ledger().version
    code, estimate, _ = run("screen", "--pilot-override", "A look")
    assert (code, estimate["records"], server.paths) == (0, 30, [])
    assert review.ledger().version == version
    refused = run("screen", "--approve", 5)
    assert (refused.code, "--pilot-override" in refused.err, server.paths) == (1, True, [])
    assert run("screen", "--approve", estimate["usd"], "--pilot-override", "Go on").code == 0


def test_from_pilot_to_complete(run, command, review, tmp_path):
    add_records(review, mixed_studies(260))
    confirm_protocol(review)
    command("pilot", review.path)
    drawn = [each for each in command("records", review.path).out if each["pilot"]]
    rows = (
        f"{r['id']},{'include,INC' if 'Walking' in r['title'] else 'exclude,E2'},x" for r in drawn
    )
    (tmp_path / "labels.csv").write_text("\n".join(["id,d,code,why", *rows]))
    assert command("labels", review.path, tmp_path / "labels.csv", "--as", "pilot").code == 0
    assert run("pilot", "--approve", 5).code == 0
    assert command("pilot", review.path).out["passed"]
    assert run("screen", "--approve", 0.001).code == 3
    assert run("screen", "--approve", 5).code == 0
    assert command("status", review.path).out["ta"]["pending"] == 100
    assert run("qc", "--approve", 5).code == 0
    status = command("status", review.path).out
    assert (status["ta"]["complete"], status["ta"]["included"], status["ft"]["pending"]) == (
        True,
        78,
        78,
    )
    assert command("records", review.path).out[2]["decision"]["by"] == "ADJ"


def test_the_machines_anthropic_variables_are_never_used(command, review, server, monkeypatch):
    ready_to_screen(review, 3)
    monkeypatch.setenv("ANTHROPIC_API_KEY", KEY)
    ran = command("run", review.path, "screen", "--approve", 1, "--endpoint", server.url)
    assert (ran.code, server.paths) == (1, [])
    assert "key" in ran.err


def test_advice_is_printed_and_decides_nothing(run, command, review, tmp_path):
    ready_to_screen(review, 10)
    advice = run("triage", "--ids", "R00001,R00005", "--approve", 1).out["advice"]
    assert ([each["d"] for each in advice], decisions(review)) == (["include", "exclude"], {})
    assert run("triage", "--ids", "R00099").code == run("screen", "--ids", "R00001").code == 1
    run("screen", "--approve", 1)
    assert len(run("audit", "--approve", 1).out["advice"]) == 7
    command("export", review.path, tmp_path / "out")
    report = (tmp_path / "out" / "TA_audit_report.csv").read_text("utf-8-sig").splitlines()
    assert (report[0].replace('"', ""), len(report)) == (
        "id,qc_decision,code,why,year,title,doi,pmid",
        8,
    )


def answer_prompts(folder):
    for path in folder.glob("*.txt"):
        system, _, user = path.read_text("utf-8").partition("\n## R0")
        answer = deciding(by_keywords)(Asked({}, system, f"## R0{user}"))
        chatter = f"Sure {{here}} it is:\n```json\n{json.dumps(answer)}\n```\nAnything else?"
        path.with_suffix(".json").write_text(chatter)


def test_prompts_and_answers_screen_with_no_key(command, review, tmp_path):
    ready_to_screen(review, 30)
    for folder, exit_code in ((tmp_path / "first", 3), (tmp_path / "conflicts", 0)):
        command("prompts", review.path, "screen", folder)
        answer_prompts(folder)
        assert command("answers", review.path, folder, "--model", "A chat model").code == exit_code
    assert decisions(review) == expected_codes(30)
    assert review.ledger().outcome(1, TA).a.voter == "A chat model"
    assert command("answers", review.path, folder).out["accepted"] == 0


def test_an_answer_for_another_revision_or_review_is_refused(command, review, tmp_path):
    ready_to_screen(review, 3)
    command("prompts", review.path, "screen", tmp_path / "p")
    answer_prompts(tmp_path / "p")
    with Review.create(tmp_path / "other.srdesk") as other:
        ready_to_screen(other, 3)
    confirm_protocol(review, PROTOCOL_TEXT + "- Any age.\n", reason="Wider")
    for path, cause in ((other.path, "review"), (review.path, "revision|amend")):
        ran = command("answers", path, tmp_path / "p")
        assert (ran.code, ran.out["accepted"]) == (1, 0)
        assert re.search(cause, ran.err)
