"""Asking a service: its pace, its key, trying again, and saying why it failed."""

import json
import math
import re
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Self, TypeVar

from srdesk.engine.ai.providers.keys import without_key
from srdesk.engine.errors import Cancelled
from srdesk.engine.lookup.kept_replies import KeptReplies
from srdesk.engine.lookup.services import (
    OPENALEX,
    PUBMED,
    Service,
    contact_address,
    service_key,
    site,
)
from srdesk.engine.lookup.transport import (
    Failed,
    Refused,
    Response,
    Transport,
    Unreachable,
    web_host,
)
from srdesk.engine.model import Throttle, counted
from srdesk.engine.progress import Progress
from srdesk.engine.records import plain

T = TypeVar("T")

MOST_REDIRECTS = 10
REPLY_MB = 100
PACE = 1.0  # times each service's pause
# A person is watching, and can resume at no cost, so this gives up far sooner than a model's run.
_TRIES, _TRIES_AT_A_SITE, _TRIES_WHEN_TOO_FAST = 4, 2, 7
_FAILURES_IN_A_ROW = 3  # requests, each with all its tries: then the service is left alone
_LONGEST_WAIT = 60
_LONGEST_MESSAGE = 200

# Limits count per computer, so look-ups that run side by side take turns.
_next_turn: dict[str, float] = {}
_turns = threading.Lock()


class _TooFast(Failed):
    def __init__(self, text: str, wait: float) -> None:
        super().__init__(text)
        self.wait = wait


class _Closed(Failed):
    """The service will answer nothing more in this run."""


class Client:
    """For one run. Failures raise `Failed`, and those of the services are listed in `troubles`."""

    def __init__(self, progress: Progress) -> None:
        self.troubles: list[str] = []
        self._progress = progress
        self._transport = Transport(progress.stop_requested)
        self.kept = KeptReplies()
        self._keys = {each: service_key(each) for each in (PUBMED, OPENALEX)}
        self._email = contact_address()
        self._failures: Counter[Service] = Counter()
        self._closed: dict[Service, Failed] = {}
        self._place = (0, 0)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._transport.close()

    def checkpoint(self, step: str, done: int = 0, total: int = 0) -> None:
        self._place = (done, total)
        self._progress.checkpoint(step, done, total)

    def note(self, trouble: object) -> None:
        if (text := str(trouble)) not in self.troubles:
            self.troubles.append(text)

    def ask(
        self,
        service: Service,
        path: str,
        read: Callable[[bytes], T],
        form: Mapping[str, str] | None = None,
        *,
        keep: bool = False,
    ) -> T:
        """`read` raises ValueError for what is no answer, or `Failed` for an error inside it.

        With `keep`, a run that is broken off before it stores anything finds the reply again.
        """
        link = f"https://{service.host}/{path}"
        request = (self._transport.address(link), form)
        if keep and (kept := self.kept.find(request)):
            with suppress(ValueError, Failed):
                return read(kept)

        def attempt() -> T:
            body = self._fetch(service, link, REPLY_MB, form, leaves_host=False)
            try:
                answer = read(body)
            except (ValueError, RecursionError):
                raise Failed(
                    f"{service.name} sent a web page or a damaged reply in place of an answer. "
                    "Check whether your network wants you to sign in."
                ) from None
            except Failed as error:
                raise Failed(self._quotable(service, str(error))) from None
            if keep:
                self.kept.add(request, body)
            return answer

        return self._persist(service, attempt, _TRIES)

    def download(self, link: str, limit_mb: int) -> bytes:
        """With no key, wherever the link leads."""
        if not (host := web_host(link)):
            raise Refused("The link does not lead to the public web, so it was not followed.")
        server = site(host)
        return self._persist(
            server, lambda: self._fetch(server, link, limit_mb, leaves_host=True), _TRIES_AT_A_SITE
        )

    def _persist(self, service: Service, attempt: Callable[[], T], most: int) -> T:
        if service in self._closed:
            raise self._closed[service]
        throttle, tries = Throttle(1), 0
        while True:
            tries, sent_at = tries + 1, time.monotonic()
            try:
                result = attempt()
            except Refused:
                raise
            except Failed as error:
                wait = error.wait if isinstance(error, _TooFast) else 0
                allowed = _TRIES_WHEN_TOO_FAST if isinstance(error, _TooFast) else most
                connected = not isinstance(error, Unreachable)
                hopeful = throttle.failed(sent_at, wait, connected=connected)
                if isinstance(error, _Closed) or not hopeful or tries >= allowed:
                    self.count_failure(service, error)
                    raise
                self._back_off(service, throttle)
            else:
                self._failures[service] = 0
                return result

    def count_failure(self, service: Service, error: Failed) -> None:
        self._failures[service] += 1
        lasting = isinstance(error, _Closed | _TooFast | Unreachable)
        if lasting or self._failures[service] >= _FAILURES_IN_A_ROW:
            self._closed[service] = _Closed(str(error))

    def _back_off(self, service: Service, throttle: Throttle) -> None:
        while seconds := throttle.seconds_to_wait:
            step = f"{service.name} is not answering; trying again in {math.ceil(seconds)} s"
            self._progress.tell(step, *self._place)
            self._sleep(min(seconds, 1))

    def _sleep(self, seconds: float) -> None:
        if self._progress.stop_requested.wait(seconds):
            raise Cancelled

    @contextmanager
    def _turn(self, service: Service) -> Iterator[None]:
        pause = (service.pause_with_key if self._keys.get(service) else service.pause) * PACE
        with _turns:
            now = time.monotonic()
            turn = max(now, _next_turn.get(service.host, now))
            _next_turn[service.host] = turn + pause
        self._sleep(turn - now)
        yield
        # Counted from the reply, since requests can catch up with each other on the way.
        with _turns:
            _next_turn[service.host] = max(_next_turn[service.host], time.monotonic() + pause)

    def _fetch(
        self,
        service: Service,
        link: str,
        limit_mb: int,
        form: Mapping[str, str] | None = None,
        *,
        leaves_host: bool,
    ) -> bytes:
        key = self._keys.get(service, "")
        headers = {"Authorization": f"Bearer {key}"} if key and service is OPENALEX else {}
        if service is PUBMED:
            # In the body, since addresses end up in logs.
            own = {"tool": "srdesk", "email": self._email, "api_key": key}
            form = {**(form or {}), **{name: value for name, value in own.items() if value}}
        for _ in range(MOST_REDIRECTS + 1):
            with self._turn(service):
                response = self._transport.send(service.name, link, limit_mb, headers, form)
            if response.status == 200:
                return response.body
            if not (link := response.redirect):
                raise self._failure(service, response)
            if not (leaves_host or link.startswith(f"https://{service.host}/")):
                raise _Closed(
                    f"The request to {service.name} was sent on to another site, and not followed. "
                    "Check whether your network wants you to sign in."
                )
            if not web_host(link):
                raise Refused(f"{service.name} led away from the public web, and was not followed.")
        raise Refused(f"{service.name} redirected more than {MOST_REDIRECTS} times, the limit.")

    def _failure(self, service: Service, response: Response) -> Failed:
        name, status = service.name, response.status
        said = self._quotable(service, _message(response.body))
        error = f"error {status}: {said}" if said else f"error {status}"
        if status == 429:
            return self._rate_limit(service, response.headers)
        if self._keys.get(service) and (status == 401 or "api key" in said.casefold()):
            return _Closed(f"{name} did not accept your key. Correct it, or remove it.")
        if status == 408 or status >= 500:
            return Failed(f"{name} is busy or failing ({error}).")
        return Refused(f"{name} refused the request ({error}).", status)

    def _rate_limit(self, service: Service, headers: Mapping[str, str]) -> Failed:
        """OpenAlex says 429 both for "slower" and for "no more today"."""
        names = ("x-ratelimit-remaining", "x-ratelimit-reset", "retry-after")
        remaining, reset, asked = (_number(headers.get(name, "")) for name in names)
        wait = asked or 0
        if service is OPENALEX and remaining == 0:
            wait = reset or asked or math.inf
        elif remaining and wait > _LONGEST_WAIT:
            wait = 0  # that is the time until the allowance is renewed, and some is left
        if wait <= _LONGEST_WAIT:
            return _TooFast(f"{service.name} is getting too many requests from here.", wait)
        if service is not OPENALEX:
            return _Closed(f"{service.name} asks for no more requests for {_duration(wait)}.")
        renewed = "at midnight UTC" if wait == math.inf else f"in {_duration(wait)}"
        more = "" if self._keys[service] else " A free OpenAlex key gives ten times as much."
        return _Closed(f"OpenAlex's daily allowance is used up. It is renewed {renewed}.{more}")

    def _quotable(self, service: Service, text: str) -> str:
        return plain(without_key(text, self._keys.get(service, "")))[:_LONGEST_MESSAGE]


def _number(text: str) -> float | None:
    return float(text) if re.fullmatch(r"[0-9]{1,12}(\.[0-9]*)?", text) else None


def _duration(seconds: float) -> str:
    minutes = math.ceil(seconds / 60)
    return counted(minutes, "minute") if minutes < 90 else f"about {round(minutes / 60):,} hours"


def _message(body: bytes) -> str:
    """Error bodies are often web pages, which are not worth quoting."""
    with suppress(ValueError, AttributeError, RecursionError):
        error = json.loads(body)
        return str(error.get("message") or error.get("error") or "")
    return ""
