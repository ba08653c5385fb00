"""Where a seat's calls go."""

import re
from typing import NamedTuple
from urllib.parse import urlsplit

import httpx2

from srdesk.engine.ai.providers.services import AZURE, CLAUDE, Service, is_forwarded, service_of
from srdesk.engine.errors import UserError
from srdesk.engine.model import Provider, Seat, Value
from srdesk.engine.network import on_this_computer

CLAUDE_ADDRESS = CLAUDE.address
_ONLY_QUERY = re.compile(r"(api-version=[\w.-]{1,40})?")  # Azure's


class Route(NamedTuple):
    provider: Provider
    address: str

    @property
    def is_claude(self) -> bool:
        return self.provider != "openai"

    @property
    def by_batch(self) -> bool:
        return self.provider == "claude-batch"

    @property
    def host(self) -> str:
        return urlsplit(self.address).netloc

    @property
    def on_this_computer(self) -> bool:
        return on_this_computer(self.address)

    @property
    def service(self) -> Service:
        return service_of(self.provider, self.address)

    def url(self, path: str) -> str:
        base, mark, query = self.address.partition("?")
        return f"{base}/{path}{mark}{query}"

    def destination(self, model: str) -> str:
        """Where the text goes. Empty if it stays on this computer."""
        if not self.is_claude and is_forwarded(model):
            return "Ollama's cloud"
        return "" if self.on_this_computer else self.host


class Routing(Value):
    """What one run does differently from the seats' own settings."""

    provider: Provider | None = None
    endpoint: str = ""
    by_batch: bool | None = None  # for the seats that Claude fills

    def route(self, seat: Seat) -> Route:
        provider = self.provider or seat.provider
        same_kind = (provider == "openai") == (seat.provider == "openai")
        address = self.endpoint or (seat.endpoint if same_kind else "")
        if provider != "openai":
            if self.by_batch is not None:
                provider = "claude-batch" if self.by_batch else "claude"
            return Route(provider, _checked(address or CLAUDE_ADDRESS).removesuffix("/v1"))
        if not address:
            raise UserError("An OpenAI-style server needs an address, starting with http or https.")
        return Route(provider, _base(_checked(address)))


def _base(address: str) -> str:
    """People paste a bare host, a base address or the whole address of a call."""
    parts, service = urlsplit(address), service_of("openai", address)
    path = parts.path.rstrip("/").removesuffix("/chat/completions")
    # Azure's portal shows addresses of other protocols too. A gateway's address is taken as given.
    if service_of("openai", address.partition("?")[0]) is AZURE and "/deployments/" not in path:
        parts, path = parts._replace(query=""), ""
    return parts._replace(path=path or service.path).geturl()


def _checked(address: str) -> str:
    try:
        parts = urlsplit(address)
        usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        httpx2.URL(address)
    except (ValueError, httpx2.InvalidURL):
        usable = False
    # The address is kept in the review, so it must have no room for a secret.
    if not (
        usable
        and _ONLY_QUERY.fullmatch(parts.query)
        and address.isprintable()
        and not re.search(r"[ #]", address)
        and "@" not in parts.netloc
    ):
        raise UserError(
            "A server's address looks like http://localhost:11434 or https://example.org/v1, "
            "with no password or key in it. Correct the address."
        )
    return address.rstrip("/")
