"""Reaching another computer as the system does: by its proxy, bypass list and certificates."""

import ssl
import urllib.request
from typing import Any
from urllib.parse import urlsplit

import httpx2

from srdesk.engine.errors import UserError

# After these, nothing has left the computer.
NEVER_SENT = (httpx2.ConnectError, httpx2.ConnectTimeout, httpx2.PoolTimeout, httpx2.ProxyError)


def on_this_computer(address: str) -> bool:
    return urlsplit(address).hostname in ("localhost", "127.0.0.1", "::1")


def http_client(
    address: str,
    kind: type[httpx2.Client] = httpx2.Client,
    **options: Any,  # noqa: ANN401
) -> httpx2.Client:
    """A client for the host of `address`. The options are those of httpx2."""
    # httpx2 takes the proxy from the settings of Windows and macOS, but not their exceptions.
    direct = on_this_computer(address) or urllib.request.proxy_bypass(urlsplit(address).netloc)
    try:
        return kind(trust_env=not direct, verify=httpx2.create_ssl_context(), **options)
    except (ImportError, ValueError, httpx2.InvalidURL) as error:
        raise UserError(
            "srdesk cannot use this computer's proxy. Name an HTTP proxy, not a SOCKS one, in the "
            "system's network settings."
        ) from error


def what_to_check(error: BaseException | None, address: str) -> str:
    """For a connection that could not be made, the words that follow "Check"."""
    while error:
        # Each system words this error in its own way and language, but its type is the same.
        if isinstance(error, ssl.SSLCertVerificationError):
            return "that this computer trusts the certificate of the server, or of your network"
        error = error.__cause__ or error.__context__
    return "that the server is running" if on_this_computer(address) else "your network or proxy"
