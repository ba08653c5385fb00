"""Each service's habits, as the scripted server has learnt them."""

from itertools import count

import pytest

from srdesk.engine.ai import (
    Routing,
    ScreenJob,
    find_key,
    forget_key,
    give_price,
    keep_key,
    keep_workspace,
    list_models,
    model_family,
    why_pending,
)
from srdesk.engine.errors import UserError
from srdesk.engine.model import Seat
from srdesk.engine.store import read_spending
from tests.support.model_server import (
    CHAT_MODEL,
    FILTERED,
    KEY,
    RATES,
    Error,
    chat_models,
    deciding,
    run_approved,
)
from tests.support.reviews import PROTOCOL_TEXT, decisions, expected_codes, ready_to_screen, study


def by_chat(review, server, cap=5, **options):
    return run_approved(review, ScreenJob(), server, cap, "openai", **options)


def route_to(address, provider="openai"):
    return Routing().route(Seat(provider=provider, endpoint=address))


@pytest.mark.parametrize(
    ("habits", "path"),
    [
        (["new parameters"], ""),
        (["answers as reasoning"], "/v1"),
        (["thinks unlisted"], "/v1/chat/completions"),
        (["azure", "new parameters"], "?api-version=preview"),
        (["azure"], "/openai/deployments/d/chat/completions?api-version=2025-04-01-preview"),
    ],
)
def test_each_dialect_screens_everything_and_books_its_bill(review, server, habits, path):
    ready_to_screen(review, 10, models=chat_models(review))
    server.behave(*habits)
    server.url += path
    ended = by_chat(review, server)
    assert (ended.stop, decisions(review)) == ("done", expected_codes(10))
    assert read_spending(review)[1:] == (pytest.approx(server.billed), 0)
    assert len(server.requests) <= 5


@pytest.mark.parametrize(
    ("pasted", "service", "called"),
    [
        ("http://localhost:11434", "ollama", "http://localhost:11434/v1/X"),
        ("http://lab-pc:1234/v1/", "lmstudio", "http://lab-pc:1234/v1/X"),
        ("https://api.openai.com", "openai", "https://api.openai.com/v1/X"),
        ("https://u.openai.azure.com/", "azure", "https://u.openai.azure.com/openai/v1/X"),
        (
            "https://u.cognitiveservices.azure.com/openai/responses?api-version=2025-04-01",
            "azure",
            "https://u.cognitiveservices.azure.com/openai/v1/X",
        ),
        ("https://openrouter.ai", "openrouter", "https://openrouter.ai/api/v1/X"),
        ("https://api.openai.com.example.org", "other", "https://api.openai.com.example.org/v1/X"),
    ],
)
def test_an_address_as_people_paste_it_finds_its_service(pasted, service, called):
    assert (route_to(pasted).service.id, route_to(pasted).url("X")) == (service, called)


@pytest.mark.parametrize("address", ["https://h/v1?key=secret", "https://me:secret@h", "h:1234"])
def test_an_address_has_no_room_for_a_secret(address):
    with pytest.raises(UserError, match="no password or key"):
        route_to(address)


def test_a_claude_key_that_needs_a_workspace_says_so_and_then_works(review, server, monkeypatch):
    ready_to_screen(review, 3)
    server.behave("needs a workspace")
    ended = run_approved(review, ScreenJob(), server)
    assert (ended.stop, len(server.paths)) == ("blocked", 1)
    assert "SRDESK_WORKSPACE" in ended.message
    route = route_to(server.url, "claude")
    keep_workspace(route, " wrkspc_kept\n")
    assert list_models(route, KEY) == sorted(RATES)
    monkeypatch.setenv("SRDESK_WORKSPACE", "wrkspc_given")
    assert run_approved(review, ScreenJob(), server).stop == "done"
    assert server.requests[0].headers["anthropic-workspace-id"] == "wrkspc_given"


def test_a_claude_model_outside_the_price_list_is_told_its_effort(review, server):
    ready_to_screen(review, 1, models={"A": "claude-unlisted-9"})
    give_price(review, "claude-unlisted-9", 3, 15)
    run_approved(review, ScreenJob(), server)
    assert [each.body["output_config"]["effort"] for each in server.requests] == ["low"] * 2


@pytest.mark.parametrize("habits", [["cuts"], ["cuts", "ollama"]])
def test_no_answer_counts_if_the_server_cut_the_prompt(review, server, habits):
    text = PROTOCOL_TEXT + "- Only programmes on foot count.\n" * 400
    ready_to_screen(review, 20, text=text, models=chat_models(review))
    server.behave(*habits)
    server.context, server.answer = 4096, deciding(lambda *_: "E2")
    ended = by_chat(review, server)
    assert (ended.stop, len(server.requests), review.ledger().votes_by_source) == ("blocked", 1, {})
    assert "OLLAMA_CONTEXT_LENGTH" in ended.message
    assert ended.spent_usd == pytest.approx(server.billed)
    server.context = 16_384
    assert by_chat(review, server).pending == 0
    assert server.requests[-1].body["temperature"] < 1


def test_one_record_past_the_context_does_not_stop_a_resumed_run(review, server):
    citations = [study(0, abstract="So many words. " * 2000), *map(study, range(1, 9))]
    ready_to_screen(review, citations=citations, models=chat_models(review))
    server.behave("cuts")
    server.context = 4096
    assert [by_chat(review, server, concurrency=1).stop for _ in range(3)] == ["blocked"] * 3
    assert set(decisions(review)) == set(range(2, 10))


def test_a_model_in_ollamas_cloud_is_not_said_to_stay_here():
    route = route_to("http://localhost:11434")
    names = ("gpt-oss:120b-cloud", "kimi-k2:cloud", "cloud-llama:8b")
    assert [bool(route.destination(name)) for name in names] == [True, True, False]


@pytest.mark.parametrize("habits", [[], ["errors in a 200"]])
def test_a_filtered_abstract_holds_up_only_itself(review, server, habits):
    ready_to_screen(review, 30, models=chat_models(review))
    server.behave(*habits)
    server.fault = lambda asked: FILTERED if {"R00001", "R00017"} & asked.records.keys() else None
    assert by_chat(review, server).stop == "done"
    assert set(range(1, 31)) - set(decisions(review)) == {1, 17}
    assert set(why_pending(review, review.ledger(), ScreenJob())) == {1, 17}


def test_an_error_in_a_200_is_that_error_and_costs_nothing(review, server):
    ready_to_screen(review, 5, models=chat_models(review))
    server.behave("errors in a 200")
    calls = count()
    server.fault = lambda _: Error(429) if next(calls) < 2 else Error(402, "Insufficient credits")
    ended = by_chat(review, server)
    assert (ended.stop, read_spending(review)) == ("blocked", (3, 0, 0))
    assert "credit" in ended.message


@pytest.mark.parametrize(
    ("fault", "cure"),
    [
        ("refusal", "content filter"),
        (FILTERED, "content filter"),
        ("max_tokens", "context length"),
        (Error(400, "request exceeds the available context size"), "context length"),
        (None, "larger or newer"),
    ],
)
def test_a_run_that_goes_nowhere_stops_early(review, server, fault, cure):
    ready_to_screen(review, 200, models=chat_models(review))
    server.fault, server.answer = lambda _: fault, lambda _: "I would rather chat."
    ended = by_chat(review, server)
    assert (ended.stop, decisions(review)) == ("stalled", {})
    assert len(server.requests) <= 20
    assert cure in ended.message


@pytest.mark.parametrize("past_limit", [False, True])
def test_unlisted_thinking_is_counted_and_pauses_a_dear_run(review, server, past_limit):
    ready_to_screen(review, 100, models=chat_models(review))
    server.behave("thinks unlisted", *["thinks past the limit"] * past_limit)
    server.thinking_tokens = 9000
    ended = by_chat(review, server)
    assert (ended.stop, ended.spent_usd) == ("stalled", pytest.approx(server.billed))
    assert "times the estimate" in ended.message
    before = server.billed
    assert by_chat(review, server, cap=0.5, concurrency=8).stop == "cap"
    assert server.billed - before <= 0.5


def test_a_server_lists_its_models(server):
    assert list_models(route_to(server.url)) == [CHAT_MODEL, "other-model"]
    with pytest.raises(UserError, match="did not accept the API key"):
        list_models(route_to(server.url, "claude"), "wrong")


def test_a_keychain_with_errors_of_its_own_is_no_keychain(keychain, monkeypatch):
    def fail(*_):
        raise OSError(1312, "A specified logon session does not exist")

    for name in ("get_password", "set_password", "delete_password"):
        monkeypatch.setattr(keychain, name, fail)
    route = route_to("", "claude")
    assert (find_key(route), keep_key(route, KEY)) == ("", False)
    with pytest.raises(UserError, match="keychain"):
        forget_key(route)


def test_a_claude_key_goes_to_no_other_service(monkeypatch):
    monkeypatch.setenv("SRDESK_API_KEY", KEY)
    monkeypatch.setenv("SRDESK_OPENAI_KEY", "for-openai")
    addresses = ("https://api.openai.com", "https://openrouter.ai")
    assert [find_key(route_to(each)) for each in addresses] == ["for-openai", ""]


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("", "opus", True),
        ("sonnet", "anthropic/claude-haiku-5-5", True),
        ("gpt-5-mini", "o4-mini", True),
        ("qwen3:8b", "Qwen/Qwen2.5-72B", True),
        ("llama3.1:8b", "meta-llama/Meta-Llama-3-70B", True),
        ("sonnet", "openai/gpt-5", False),
        ("olmo2", "o3", False),
    ],
)
def test_related_models_are_known_by_name(one, other, same):
    assert (model_family(one) == model_family(other)) is same
