import ipaddress
import json
import os
import socket
from datetime import timedelta
from typing import NamedTuple

import keyring
import pytest
from hypothesis import HealthCheck, settings
from keyring.backend import KeyringBackend

from srdesk.cli import main
from srdesk.engine.store import Review
from tests.support.model_server import ModelServer
from tests.support.services_server import ServicesServer

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=100,
    suppress_health_check=[HealthCheck.too_slow, HealthCheck.function_scoped_fixture],
)
settings.load_profile("seeded")


class MemoryKeyring(KeyringBackend):
    priority = 1

    def __init__(self):
        super().__init__()
        self.secrets = {}

    def get_password(self, service, username):
        return self.secrets.get((service, username))

    def set_password(self, service, username, password):
        self.secrets[service, username] = password

    def delete_password(self, service, username):
        self.secrets.pop((service, username), None)


def is_loopback(host):
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


@pytest.fixture(autouse=True)
def loopback_only(monkeypatch):
    """Stop any look-up of, or connection to, another machine, and fail the test that tried."""
    attempts = []
    real_connect, real_lookup = socket.socket.connect, socket.getaddrinfo

    def check(host):
        if not is_loopback(host):
            attempts.append(host)
            raise OSError(f"tests may not reach {host}")

    def connect(self, address):
        if self.family in (socket.AF_INET, socket.AF_INET6):
            check(address[0])
        return real_connect(self, address)

    def lookup(host, *args, **kwargs):
        check(host)
        return real_lookup(host, *args, **kwargs)

    monkeypatch.setattr(socket.socket, "connect", connect)
    monkeypatch.setattr(socket, "getaddrinfo", lookup)
    yield
    assert not attempts


@pytest.fixture(autouse=True)
def keychain(monkeypatch, tmp_path_factory):
    """Keep tests away from the machine's keys, proxies and settings."""
    for name in list(os.environ):
        if name.upper().startswith(("ANTHROPIC_", "SRDESK_")) or name.upper().endswith("_PROXY"):
            monkeypatch.delenv(name)
    monkeypatch.setenv("SRDESK_HOME", str(tmp_path_factory.mktemp("home")))
    monkeypatch.setenv("PYTHON_KEYRING_BACKEND", "keyring.backends.null.Keyring")
    memory = MemoryKeyring()
    keyring.set_keyring(memory)
    return memory


@pytest.fixture
def review(tmp_path):
    with Review.create(tmp_path / "test.srdesk", "Tester") as created:
        yield created


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setattr("srdesk.engine.model.throttle.FIRST_WAIT", 0.002)
    monkeypatch.setattr("srdesk.engine.ai.runs.batched.FIRST_POLL", 0.01)
    monkeypatch.setattr("srdesk.engine.ai.runs.batched.TIME_TO_APPEAR", timedelta(0))
    scripted = ModelServer()
    yield scripted
    scripted.close()


@pytest.fixture
def services(monkeypatch):
    monkeypatch.setattr("srdesk.engine.model.throttle.FIRST_WAIT", 0.001)
    monkeypatch.setattr("srdesk.engine.lookup.client.PACE", 0)
    scripted = ServicesServer()
    monkeypatch.setenv("SRDESK_SERVICES", scripted.url)
    yield scripted
    scripted.close()


@pytest.fixture
def command(capsys):
    """Runs a command, and gives its exit code, its JSON and its standard error."""

    def run(*words):
        capsys.readouterr()
        code = main([str(word) for word in words])
        out, err = capsys.readouterr()
        listing = words[0] in ("sources", "records", "duplicates", "checks", "studies", "rounds")
        if words[0] == "simulate":
            return Ran(code, out.split(), err)
        lines = out.splitlines()
        return Ran(code, [*map(json.loads, lines)] if listing else json.loads(out or "null"), err)

    return run


class Ran(NamedTuple):
    code: int
    out: object
    err: str
