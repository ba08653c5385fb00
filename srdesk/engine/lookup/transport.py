"""One exchange with a web server, within limits on time and size, and open to being cancelled."""

import ipaddress
import os
import re
import threading
import time
from collections.abc import Mapping
from queue import Empty, SimpleQueue
from typing import NamedTuple

import httpx2

from srdesk import __version__
from srdesk.engine.errors import Cancelled
from srdesk.engine.network import NEVER_SENT, http_client, what_to_check

MOST_SECONDS = 180.0  # for one whole reply
_TIMEOUT = httpx2.Timeout(45, connect=10)
_LOOK_UP_EVERY = 0.1  # seconds, to notice a cancel
_ERROR_BYTES = 20_000  # enough for any message
_LOCAL_ENDINGS = (".localhost", ".local", ".internal", ".lan", ".home.arpa")
_NUMBERED_HOST = re.compile(r":|(?:^|\.)(?:[0-9]+|0x[0-9a-f]*)$")


class Failed(Exception):
    """No answer came. The text is a sentence for a person."""


class Unreachable(Failed):
    pass


class Refused(Failed):
    """Asking the same again would not help."""

    def __init__(self, text: str, status: int = 0) -> None:
        super().__init__(text)
        self.status = status


class Response(NamedTuple):
    status: int
    headers: Mapping[str, str]
    body: bytes
    redirect: str = ""


def web_host(link: str) -> str:
    """Empty unless it is a plain web link. Links come from strangers, so none may lead inwards."""
    try:
        url = httpx2.URL(link)
        host = url.raw_host.decode().lower().rstrip(".")
        if _NUMBERED_HOST.search(host):
            public = ipaddress.ip_address(host).is_global
        else:
            public = "." in host and not host.endswith(_LOCAL_ENDINGS)
    except (httpx2.InvalidURL, ValueError):
        return ""
    return host if public and url.scheme in ("http", "https") and not url.userinfo else ""


class Transport:
    def __init__(self, stop_requested: threading.Event) -> None:
        self._stop_requested = stop_requested
        self._stand_in = os.environ.get("SRDESK_SERVICES", "").strip().rstrip("/")
        self._clients: dict[bytes, httpx2.Client] = {}

    def close(self) -> None:
        for client in self._clients.values():
            client.close()

    def address(self, link: str) -> str:
        """Where a request for the link really goes."""
        if not self._stand_in:
            return link
        url = httpx2.URL(link)
        return f"{self._stand_in}/{url.netloc.decode()}{url.raw_path.decode()}"

    def _redirect(self, link: str, location: str) -> str:
        if self._stand_in and location.startswith(f"{self._stand_in}/"):
            return f"https://{location.removeprefix(f'{self._stand_in}/')}"
        return str(httpx2.URL(link).join(location))

    def send(
        self,
        name: str,
        link: str,
        limit_mb: int,
        headers: Mapping[str, str],
        form: Mapping[str, str] | None = None,
    ) -> Response:
        """`name` stands for the server in messages."""
        address = self.address(link)
        if (host := httpx2.URL(address).netloc) not in self._clients:
            agent = {"User-Agent": f"srdesk/{__version__}"}
            self._clients[host] = http_client(address, timeout=_TIMEOUT, headers=agent)
        client, abandoned = self._clients[host], threading.Event()
        arrival: SimpleQueue[Response | Exception] = SimpleQueue()

        def exchange() -> None:
            try:
                method = "POST" if form else "GET"
                with client.stream(method, address, headers=headers, data=form) as reply:
                    body = _body(name, reply, limit_mb, abandoned)
                location = reply.headers["location"] if reply.has_redirect_location else ""
                redirect = location and self._redirect(link, location)
                arrival.put(Response(reply.status_code, reply.headers, body, redirect))
            except NEVER_SENT as error:
                advice = what_to_check(error, address)
                arrival.put(Unreachable(f"Could not connect to {name}. Check {advice}."))
            except (httpx2.InvalidURL, UnicodeError):
                arrival.put(Refused(f"{name} led to something that is not a web link."))
            except httpx2.HTTPError:
                arrival.put(Failed(f"The connection to {name} broke or timed out."))
            except Exception as error:
                arrival.put(error)

        # A socket cannot be interrupted, so a thread of its own waits on it.
        threading.Thread(target=exchange, daemon=True).start()
        try:
            return self._awaited(name, arrival)
        finally:
            abandoned.set()

    def _awaited(self, name: str, arrival: SimpleQueue[Response | Exception]) -> Response:
        deadline = time.monotonic() + MOST_SECONDS
        while time.monotonic() < deadline:
            try:
                arrived = arrival.get(timeout=_LOOK_UP_EVERY)
            except Empty:
                if self._stop_requested.is_set():
                    raise Cancelled from None
                continue
            if isinstance(arrived, Exception):
                raise arrived
            return arrived
        raise Failed(f"{name} took over {MOST_SECONDS:.0f} seconds, the limit.")


def _body(name: str, reply: httpx2.Response, limit_mb: int, abandoned: threading.Event) -> bytes:
    too_large = Refused(f"{name} sent more than {limit_mb:,} MB, the limit.")
    announced, body = reply.headers.get("content-length", ""), bytearray()
    if reply.is_success and announced.isdecimal() and int(announced) > limit_mb * 2**20:
        raise too_large
    for chunk in reply.iter_bytes():
        body += chunk
        if len(body) > limit_mb * 2**20:
            raise too_large
        if abandoned.is_set() or (not reply.is_success and len(body) > _ERROR_BYTES):
            break
    return bytes(body)
