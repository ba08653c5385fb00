"""A server that speaks OpenAI's chat protocol, in any of its dialects."""

import re
from contextlib import suppress
from typing import Any

import httpx2

from srdesk.engine.ai.providers import failures
from srdesk.engine.ai.providers.failures import Failed
from srdesk.engine.ai.providers.routes import Route
from srdesk.engine.model import Ending, Reply, Request, Usage
from srdesk.engine.network import http_client

_TIMEOUT = httpx2.Timeout(1800, connect=10)  # a laptop's own model can be very slow
_SECONDS_TO_LIST = 15
_ENDINGS: dict[str, Ending] = {
    "stop": "answered",
    "eos": "answered",
    "length": "truncated",
    "content_filter": "refused",
}
_OUTPUT_LIMITS = ("max_tokens", "max_completion_tokens")
_UNKNOWN = re.compile(r"unsupported|not supported|unrecognized|unknown|not permitted", re.I)
_MISSHAPEN = (ValueError, LookupError, TypeError, AttributeError, ArithmeticError, RecursionError)


class OpenAiStyle:
    def __init__(self, route: Route, key: str) -> None:
        self._route, self._key = route, key
        headers = {"Authorization": f"Bearer {key}"} if key else {}
        if key and route.service.key_header:
            headers[route.service.key_header] = key
        self._client = http_client(route.address, headers=headers, timeout=_TIMEOUT)
        self._unwanted: set[tuple[str, str]] = set()  # model and parameter

    def close(self) -> None:
        self._client.close()

    def models(self) -> list[str]:
        """Raises Failed."""
        response = self._send("GET", "models", "", timeout=_SECONDS_TO_LIST)
        try:
            return [each["id"].removeprefix("models/") for each in response.json()["data"] or ()]
        except _MISSHAPEN:
            raise Failed(failures.not_a_model(response.text, self._route, self._key)) from None

    def ask(self, request: Request) -> Reply:
        while True:
            body = self._body(request)
            try:
                response = self._send("POST", "chat/completions", request.model, json=body)
                break
            except Failed as failed:
                # Which parameters a model takes is known only by asking. Objections cost nothing.
                if not (parameter := self._objected_to(body, failed.reply)):
                    return failed.reply
                self._unwanted.add((request.model, parameter))
        try:
            return self._reply(response, request.model)
        except _MISSHAPEN:
            return failures.not_a_model(response.text, self._route, self._key)

    def _body(self, request: Request) -> dict[str, Any]:
        service = self._route.service
        schema = {"name": "answer", "strict": True, "schema": request.schema}
        optional = {
            # Without it the prompt still gives the format, and the same checks apply.
            "response_format": {"type": "json_schema", "json_schema": schema},
            **({"reasoning_effort": request.effort} if service.takes_effort else {}),
            **service.settings,
        }
        limit = service.output_limit
        if (request.model, limit) in self._unwanted:
            limit = next(name for name in _OUTPUT_LIMITS if name != limit)
        return {
            "model": request.model,
            limit: request.max_tokens,
            "messages": [
                {"role": "system", "content": request.system},
                {"role": "user", "content": request.user},
            ],
            **{n: v for n, v in optional.items() if (request.model, n) not in self._unwanted},
        }

    def _objected_to(self, body: dict[str, Any], reply: Reply) -> str:
        if reply.ending != "rejected":
            return ""
        service = self._route.service
        names = [*service.settings, "reasoning_effort", "response_format"]
        # The cap rests on the limit, so it may change its name but is never left out.
        if _UNKNOWN.search(reply.raw):
            names.insert(0, service.output_limit)
        return next((name for name in names if name in body and name in reply.raw), "")

    def _send(self, method: str, path: str, model: str, **options: Any) -> httpx2.Response:  # noqa: ANN401
        try:
            response = self._client.request(method, self._route.url(path), **options)
        except httpx2.HTTPError as error:
            raise Failed(failures.broken_connection(error, self._route)) from None
        status = _hidden_status(response) if response.is_success else response.status_code
        if not status:
            return response
        wait = response.headers.get("retry-after", "")
        reply = failures.refusal(status, response.text, self._route, model, self._key, wait)
        with suppress(*_MISSHAPEN):
            reply = reply._replace(usage=_usage(response.json()["usage"]) or reply.usage)
        raise Failed(reply, status)

    def _reply(self, response: httpx2.Response, model: str) -> Reply:
        completion = response.json()
        choice = completion["choices"][0]
        message = choice.get("message") or {}
        # Gemini adds its reason, as in "content_filter: SAFETY".
        reason = str(choice["finish_reason"]).partition(":")[0].casefold()
        by_ollama = completion.get("system_fingerprint") == "fp_ollama"
        return Reply(
            "refused" if message.get("refusal") else _ENDINGS.get(reason, "malformed"),
            _answer(message),
            str(completion.get("model") or ""),
            _usage(completion.get("usage") or {}),
            response.text,
            context=self._ollamas_context(model) if by_ollama else 0,
        )

    def _ollamas_context(self, model: str) -> int:
        """It tells this only of a model that is loaded, and only in a protocol of its own."""
        url = f"{self._route.address.removesuffix('/v1')}/api/ps"
        names = (model.casefold(), f"{model.casefold()}:latest")
        with suppress(httpx2.HTTPError, *_MISSHAPEN):
            for loaded in self._client.get(url, timeout=_SECONDS_TO_LIST).json()["models"]:
                if loaded["name"].casefold() in names:
                    return int(loaded["context_length"])
        return 0


def _hidden_status(response: httpx2.Response) -> int:
    """OpenRouter sends its 200 before it knows, and then puts the error into the body."""
    with suppress(*_MISSHAPEN):
        body = response.json()
        if error := body.get("error") or body["choices"][0]["error"]:
            code = str(error.get("code")) if isinstance(error, dict) else ""
            return int(code) if re.fullmatch(r"[45]\d\d", code) else 502
    return 0


def _answer(message: dict[str, Any]) -> str:
    content = message.get("content") or ""
    if isinstance(content, list):
        content = "".join(part["text"] for part in content if part["type"] == "text")
    if str(content).strip():
        return str(content)
    # LM Studio files some models' answers as reasoning. One that thinks on after it is a draft.
    reasoning = str(message.get("reasoning_content") or message.get("reasoning") or "")
    return reasoning if reasoning.rstrip("` \r\n").endswith("}") else ""


def _usage(used: dict[str, Any]) -> Usage | None:
    prompt, written, total = (
        max(0, int(used.get(f"{name}_tokens") or 0)) for name in ("prompt", "completion", "total")
    )
    if not prompt:  # a server that does not count
        return None
    # Gemini's thinking is in the total alone.
    return Usage(prompt, max(written, total - prompt))
