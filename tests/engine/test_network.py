import socket
import ssl

import httpx2
import pytest

from srdesk.engine.errors import UserError
from srdesk.engine.network import http_client, what_to_check


@pytest.fixture
def dead_proxy(monkeypatch):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        monkeypatch.setenv("http_proxy", f"http://127.0.0.1:{closed.getsockname()[1]}")
        yield


def test_only_hosts_on_the_systems_bypass_list_go_round_the_proxy(server, dead_proxy, monkeypatch):
    monkeypatch.setattr("urllib.request.proxy_bypass", lambda host: host == "lab.example:8080")
    for address in ("http://lab.example:8080", server.url):
        with http_client(address) as client:
            assert client.get(server.url).is_client_error
    with http_client("http://other.example") as client, pytest.raises(httpx2.ConnectError):
        client.get(server.url)
    assert len(server.paths) == 2


def test_a_proxy_that_cannot_be_used_is_named(monkeypatch):
    monkeypatch.setenv("all_proxy", "socks4://127.0.0.1:9")
    with pytest.raises(UserError, match="proxy"):
        http_client("https://other.example")


@pytest.mark.parametrize(
    "words", ["[SSL: CERTIFICATE_VERIFY_FAILED]", "Die Zertifikatkette ist nicht vertrauenswürdig"]
)
def test_a_certificate_error_is_known_in_any_wording(words):
    error, inner = httpx2.ConnectError(words), OSError(words)
    error.__cause__, inner.__context__ = inner, ssl.SSLCertVerificationError(words)
    assert "certificate" in what_to_check(error, "https://other.example")
    assert "certificate" not in what_to_check(httpx2.ConnectError("no"), "https://other.example")
