"""Claude, through its SDK: single messages and Message Batches."""

import base64
import json
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import datetime
from typing import Any, NamedTuple

import httpx2

from srdesk.engine.ai.providers import failures
from srdesk.engine.ai.providers.failures import Failed
from srdesk.engine.ai.providers.routes import Route
from srdesk.engine.model import Ending, Reply, Request, Usage
from srdesk.engine.network import http_client
from srdesk.engine.protocols import takes_effort

_TIMEOUT = httpx2.Timeout(600, connect=10)
_SECONDS_TO_LIST = 15
_ENDINGS: dict[str, Ending] = {
    "end_turn": "answered",
    "max_tokens": "truncated",
    "refusal": "refused",
    "model_context_window_exceeded": "too long",
}
# A batch reports a request's error by its type alone.
_STATUSES = {
    "invalid_request_error": 400, "authentication_error": 401, "billing_error": 402,
    "permission_error": 403, "not_found_error": 404, "request_too_large": 413,
}  # fmt: skip


class BatchState(NamedTuple):
    id: str
    requests: int
    ended: bool


class Claude:
    def __init__(self, route: Route, key: str, workspace: str = "") -> None:
        # The SDK would take keys, headers and addresses from these, even over explicit ones.
        for name in [name for name in os.environ if name.upper().startswith("ANTHROPIC_")]:
            del os.environ[name]
        import anthropic  # slow, so only once it is needed

        self._route, self._key = route, key
        self._without_effort: set[str] = set()  # models that turned out not to take it
        # The SDK's own client keeps a long, silent call alive on its way through a network.
        kind = httpx2.Client if route.on_this_computer else anthropic.DefaultHttpxClient
        self._client = anthropic.Anthropic(
            api_key=key,
            base_url=route.address,
            default_headers={"anthropic-workspace-id": workspace} if workspace else {},
            max_retries=0,
            timeout=_TIMEOUT,
            open_telemetry=False,
            http_client=http_client(route.address, kind, follow_redirects=False),
        )

    def close(self) -> None:
        self._client.close()

    def ask(self, request: Request) -> Reply:
        parameters = self._parameters(request)
        try:
            with self._failing(request.model):
                response = self._client.messages.with_raw_response.create(**parameters)
                return self._reply(response.http_response.text)
        except Failed as failed:
            reply = failed.reply
        objects = reply.ending == "rejected" and "effort" in reply.raw
        if objects and "effort" in parameters["output_config"]:
            self._without_effort.add(request.model)
            return self.ask(request)
        return reply

    def _parameters(self, request: Request) -> dict[str, Any]:
        effort = takes_effort(request.model) and request.model not in self._without_effort
        return _parameters(request, effort=effort)

    def models(self) -> list[str]:
        """This and the batch methods raise Failed."""
        with self._failing():
            listed = self._client.models.list(limit=1000, timeout=_SECONDS_TO_LIST).data
            return [each.id for each in listed if getattr(each, "lifecycle", "") != "retired"]

    def submit(self, requests: Mapping[str, Request]) -> str:
        named: Any = [{"custom_id": n, "params": self._parameters(r)} for n, r in requests.items()]
        with self._failing(next(iter(requests.values())).model):
            return self._client.messages.batches.create(requests=named).id

    def batch(self, batch_id: str) -> BatchState | None:
        """None if the provider does not show it to this key."""
        import anthropic

        with self._failing():
            try:
                return _state(self._client.messages.batches.retrieve(batch_id))
            except anthropic.NotFoundError:
                return None

    def batches_since(self, moment: datetime) -> list[BatchState]:
        found = []
        with self._failing():
            for batch in self._client.messages.batches.list(limit=100):  # newest first
                if batch.created_at < moment:
                    break
                found.append(_state(batch))
        return found

    def results(self, batch_id: str, models: Mapping[str, str]) -> dict[str, Reply]:
        """For the requests named in `models`. Empty if the provider does not hand them out."""
        import anthropic

        with self._failing():
            try:
                if not self._client.messages.batches.retrieve(batch_id).results_url:
                    return {}
                lines = list(self._client.messages.batches.results(batch_id))
            except anthropic.NotFoundError:
                return {}
            return {
                each.custom_id: self._result(
                    each.result.to_dict(mode="json", warnings=False), model
                )
                for each in lines
                if (model := models.get(each.custom_id))
            }

    def _result(self, result: Mapping[str, Any], model: str) -> Reply:
        if result["type"] == "succeeded":
            return self._reply(json.dumps(result["message"], ensure_ascii=False))
        if result["type"] != "errored":
            return Reply("busy", f"A batch request ended as “{result['type']}”. Resume later.")
        error = result["error"]
        status = _STATUSES.get(error.get("error", error).get("type"), 500)
        return failures.refusal(status, json.dumps(error), self._route, model, self._key)

    def _reply(self, body: str) -> Reply:
        try:
            message = json.loads(body)
            used = message["usage"]
            cached = ("cache_creation_input_tokens", "cache_read_input_tokens")
            usage = Usage(
                int(used["input_tokens"]),
                int(used["output_tokens"]),
                *(int(used.get(name) or 0) for name in cached),
            )
            texts = [str(block["text"]) for block in message["content"] if block["type"] == "text"]
            ending = _ENDINGS.get(message["stop_reason"], "malformed")
            return Reply(ending, texts[-1] if texts else "", str(message["model"]), usage, body)
        except (ValueError, LookupError, TypeError):
            return failures.not_a_model(body, self._route, self._key)

    @contextmanager
    def _failing(self, model: str = "") -> Iterator[None]:
        import anthropic

        try:
            yield
        except anthropic.APIStatusError as error:
            response = error.response
            wait = response.headers.get("retry-after", "")
            status = error.status_code
            reply = failures.refusal(status, response.text, self._route, model, self._key, wait)
            raise Failed(reply, status) from None
        except (anthropic.AnthropicError, httpx2.HTTPError) as error:
            raise Failed(failures.broken_connection(error.__cause__, self._route)) from None
        except (ValueError, LookupError, TypeError, AttributeError):  # such as a sign-in page
            raise Failed(failures.not_a_model("", self._route, self._key)) from None


def _state(batch: Any) -> BatchState:  # noqa: ANN401
    counts = batch.request_counts
    finished = counts.succeeded + counts.errored + counts.canceled + counts.expired
    return BatchState(batch.id, finished + counts.processing, batch.processing_status == "ended")


def _parameters(request: Request, *, effort: bool) -> dict[str, Any]:
    output: dict[str, Any] = {"format": {"type": "json_schema", "schema": request.schema}}
    if effort:
        output["effort"] = request.effort
    documents = [
        {
            "type": "document",
            "source": {
                "type": "base64",
                "media_type": "application/pdf",
                "data": base64.b64encode(pdf).decode(),
            },
        }
        for pdf in request.pdfs
    ]
    content = [*documents, {"type": "text", "text": request.user}] if documents else request.user
    return {
        "model": request.model,
        "max_tokens": request.max_tokens,
        "system": [
            {"type": "text", "text": request.system, "cache_control": {"type": "ephemeral"}}
        ],
        "messages": [{"role": "user", "content": content}],
        "output_config": output,
    }
