"""Where a seat's calls go."""

from typing import NamedTuple
from urllib.parse import urlsplit

from srdesk.engine.errors import UserError
from srdesk.engine.model import Provider, Seat, Value
from srdesk.engine.network import on_this_computer

CLAUDE_ADDRESS = "https://api.anthropic.com"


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
            raise UserError(
                "An OpenAI-style server needs an address, such as http://localhost:11434."
            )
        address = _checked(address).removesuffix("/chat/completions")
        return Route(provider, address if urlsplit(address).path else f"{address}/v1")


def _checked(address: str) -> str:
    try:
        parts = urlsplit(address)
        usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        usable = False
    # The address is kept in the review, so it must have no room for a secret.
    if not usable or parts.username or parts.query or not address.isprintable():
        raise UserError(
            "A server's address looks like http://localhost:11434 or https://example.org/v1, "
            "with no password or key in it. Correct the address."
        )
    return address.rstrip("/")
