import json
import threading
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from srdesk.engine.errors import Cancelled, UserError
from srdesk.engine.lookup import (
    Account,
    count_hits,
    fetch_pdfs,
    fill_abstracts,
    openalex,
    pmc,
    pubmed,
    save_account,
    saved_account,
)
from srdesk.engine.lookup.client import Client
from srdesk.engine.lookup.transport import Failed, web_host
from srdesk.engine.progress import Progress
from tests.support.reports import advanced, article
from tests.support.reviews import add_records
from tests.support.services_server import (
    OPENALEX,
    OVERLOADED,
    PMC,
    PUBLISHER,
    PUBMED,
    TOO_FAST,
    USED_UP,
    Article,
    Reply,
    redirect,
)

ACCOUNT = Account("dummy-openalex-key", "dummy-ncbi-key", "me@example.org")


@pytest.fixture
def waits(monkeypatch):
    """The seconds that the client would have slept."""
    asked = []
    monkeypatch.setattr(Client, "_sleep", lambda _, seconds: asked.append(seconds))
    return asked


@pytest.mark.parametrize("reply", [TOO_FAST, OVERLOADED, Reply(429, "Slow down")])
def test_a_passing_refusal_is_waited_out(review, services, reply):
    add_records(review, [services.add().cited("doi")])
    services.script(OPENALEX, reply, times=3)
    summary = fill_abstracts(review, Progress())
    assert summary.counts["filled"] == 1 and not summary.troubles


def test_a_used_up_allowance_ends_the_asking_at_once(review, services, waits):
    add_records(review, [services.add().cited("doi") for _ in range(250)])
    services.script(OPENALEX, USED_UP, after=1)
    summary = fill_abstracts(review, Progress())
    assert (summary.counts["filled"], summary.counts["unknown"]) == (100, 150)
    assert len(services.requests) == 2 and not any(waits)
    assert "allowance is used up. It is renewed in about 8 hours" in summary.troubles[0]


@pytest.mark.parametrize(("account", "a_second"), [(Account(), 3), (ACCOUNT, 10)])
def test_pubmed_is_asked_no_faster_than_it_allows(services, monkeypatch, waits, account, a_second):
    monkeypatch.setattr("srdesk.engine.lookup.client.PACE", 1)
    monkeypatch.setattr("srdesk.engine.lookup.client._next_turn", {})
    monkeypatch.setattr("srdesk.engine.lookup.client.time.monotonic", lambda: 100.0)
    save_account(account)
    with Client(Progress()) as client:
        for _ in range(a_second + 1):
            pubmed.list_hits(client, "walking", 0)
    assert 1 <= waits[-1] < 1.3


def test_a_key_goes_only_to_its_service_and_into_no_address_or_file(review, services):
    save_account(ACCOUNT)
    in_pmc, at_site = services.add(), services.add()
    in_pmc.deposits = [(article(in_pmc.title), False)]
    services.files[f"https://{OPENALEX}/moved.pdf"] = Reply(404)
    services.publish(at_site, redirect(f"https://{OPENALEX}/moved.pdf"))
    services.script("moved.pdf", Reply(200, article(at_site.title)))
    advanced(review, [in_pmc.cited("pmid"), at_site.cited("doi")])
    assert fetch_pdfs(review, Progress()).counts["found"] == 2
    assert {each.host for each in services.requests} == {PUBMED, OPENALEX, PMC, PUBLISHER}
    for request in services.requests:
        own = {PUBMED: set(ACCOUNT[1:]), OPENALEX: {ACCOUNT[0]}}.get(request.host, set())
        sent = {secret for secret in ACCOUNT if secret in repr(request)}
        assert sent == (set() if request.path.endswith(".pdf") else own)
        assert "dummy" not in request.address
    assert b"dummy-" not in review.path.read_bytes()


def test_a_request_with_a_key_is_not_followed_to_another_site(review, services):
    save_account(ACCOUNT)
    add_records(review, [services.add().cited("doi")])
    services.script(OPENALEX, redirect("https://login.example.org/"))
    assert "another site" in fill_abstracts(review, Progress()).troubles[0]
    assert len(services.requests) == 1


def test_a_bad_key_is_named_and_not_repeated(review, services):
    save_account(ACCOUNT)
    add_records(review, [services.add().cited("doi", "pmid")])
    services.script(OPENALEX, Reply(401, {"error": "Invalid"}))
    services.script(PUBMED, Reply(200, f"<r><ERROR>Bad {ACCOUNT.ncbi_key}</ERROR></r>"))
    assert list(fill_abstracts(review, Progress()).troubles) == [
        "PubMed reported an error: Bad [key]",
        "OpenAlex did not accept your key. Correct it, or remove it.",
    ]
    save_account(Account())
    assert saved_account() == Account()
    with pytest.raises(UserError, match="email"):
        save_account(Account(email="me"))


def test_without_a_network_it_says_so_and_soon(review, services):
    add_records(review, [services.add().cited("doi") for _ in range(3)])
    services.close()
    summary = fill_abstracts(review, Progress())
    assert summary.counts["unknown"] == 3 and "Could not connect to OpenAlex" in summary.troubles[0]


def test_a_silent_server_can_be_cancelled_and_has_a_time_limit(services, monkeypatch):
    progress, released = Progress(), threading.Event()
    services.before_reply = lambda _: (progress.stop_requested.set(), released.wait(30))
    with pytest.raises(Cancelled):
        count_hits("walking", progress)
    monkeypatch.setattr("srdesk.engine.lookup.transport.MOST_SECONDS", 0.01)
    with Client(Progress()) as client, pytest.raises(Failed, match="seconds, the limit"):
        client.download(f"https://{PUBLISHER}/slow.pdf", 1)
    released.set()


def test_downloads_have_limits_on_size_and_redirects(services):
    link = f"https://{PUBLISHER}/a.pdf"
    cases = {
        "more than 1 MB": Reply(200, bytes(2**20 + 1)),
        "more than 10 times": redirect("/a.pdf"),
        "away from the public web": redirect("ftp://files.example.org/a.pdf"),
    }
    for message, services.files[link] in cases.items():
        with Client(Progress()) as client, pytest.raises(Failed, match=message):
            client.download(link, 1)


def test_only_plain_links_to_the_public_web_count():
    """The function only reads the text. Nothing is connected to."""
    refused = (
        *("file:///report.pdf", "javascript:void(0)", "s3://bucket/a.pdf", "a.pdf", ""),
        *("http://localhost/a", "http://127.0.0.1/a", "http://[::1]/a", "http://0x7f.1/a"),
        *("http://intranet/a", "http://printer.local/a", "https://me:pw@example.org/a"),
    )
    assert [link for link in refused if web_host(link)] == []
    assert web_host("HTTP://Journals.Example.org/a b.pdf") == PUBLISHER


_VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(max_size=8),
    lambda inner: (
        st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=3), inner, max_size=2)
    ),
    max_leaves=4,
)
_WORK = Article(1, "Title", "Some words", "10.5555/a", "1", locations=[("x", "y")]).as_work()


@settings(max_examples=60)
@given(st.sampled_from([*_WORK, "count", "idlist", "errorlist", "pdf_url"]), _VALUES)
def test_any_value_in_any_field_is_read_or_refused(key, value):
    work = {**_WORK, "count": "1", "pmcid": "PMC1", key: value}
    reply = {**work, "meta": work, "results": [work], "esearchresult": work}
    body = json.dumps(reply | {"meta": {"count": 1}}).encode()
    for read in (openalex.read_page, pubmed.read_listing, pmc.read_deposit):
        with suppress(ValueError, Failed):
            read(body)
    if key != "id":
        cited = openalex.read_work(body).citation
        assert cited.doi == "10.5555/a" or key == "doi"
