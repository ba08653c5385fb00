"""A server that speaks the OpenAI chat protocol: Ollama, LM Studio, llama.cpp or a gateway."""

import httpx2

from srdesk.engine.ai.providers import failures
from srdesk.engine.ai.providers.routes import Route
from srdesk.engine.model import Ending, Reply, Request, Usage
from srdesk.engine.network import http_client

_TIMEOUT = httpx2.Timeout(1800, connect=10)  # a laptop's own model can be very slow
_ENDINGS: dict[str | None, Ending] = {
    "stop": "answered",
    "length": "truncated",
    "content_filter": "refused",
}


class OpenAiStyle:
    def __init__(self, route: Route, key: str) -> None:
        self._route, self._key = route, key
        self._client = http_client(
            route.address,
            headers={"Authorization": f"Bearer {key}"} if key else {},
            timeout=_TIMEOUT,
        )

    def close(self) -> None:
        self._client.close()

    def ask(self, request: Request) -> Reply:
        schema = {"name": "answer", "strict": True, "schema": request.schema}
        body = {
            "model": request.model,
            "max_tokens": request.max_tokens,
            "messages": [
                {"role": "system", "content": request.system},
                {"role": "user", "content": request.user},
            ],
            "response_format": {"type": "json_schema", "json_schema": schema},
        }
        try:
            response = self._client.post(f"{self._route.address}/chat/completions", json=body)
        except httpx2.HTTPError as error:
            return failures.broken_connection(error, self._route)
        if not response.is_success:
            wait = response.headers.get("retry-after", "")
            return failures.refusal(
                response.status_code, response.text, self._route, request.model, self._key, wait
            )
        try:
            return _reply(response)
        except (ValueError, LookupError, TypeError, AttributeError):
            return failures.not_a_model(response.text, self._route, self._key)


def _reply(response: httpx2.Response) -> Reply:
    completion = response.json()
    choice, used = completion["choices"][0], completion.get("usage")
    message = choice["message"]
    ending = _ENDINGS.get(choice["finish_reason"], "malformed")
    return Reply(
        "refused" if message.get("refusal") else ending,
        str(message.get("content") or ""),
        str(completion.get("model") or ""),
        Usage(int(used["prompt_tokens"]), int(used["completion_tokens"])) if used else None,
        response.text,
    )
