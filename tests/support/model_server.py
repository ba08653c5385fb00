"""A scripted stand-in for the model services, on loopback. It rejects what the real API rejects."""

import json
import re
import threading
import time
from dataclasses import dataclass, field
from datetime import UTC, datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from srdesk.engine.ai import Routing, approve, estimate, give_price, run_job
from srdesk.engine.progress import Progress

KEY = "sk-ant-dummy-key-for-tests"
# Input, output, cache write, cache read: kept apart from the product's list, to check its sums.
RATES = {
    "claude-sonnet-5-6": (2, 10, 2.5, 0.1),
    "claude-opus-5-6": (4, 20, 5, 0.2),
    "claude-haiku-5-5": (0.1, 0.5, 0.125, 0.01),
    "claude-unlisted-9": (3, 15, 3.75, 3),
}
CHAT_MODEL, CHAT_RATES = "chat-model", (2, 10)
# What real servers do, from their documentation and their users' reports.
HABITS = {
    "needs a workspace": "Claude, for a key that is not tied to one",
    "withholds results": "Claude: an ended batch with no results_url",
    "cuts": "Ollama keeps only the end of a prompt that passes its context",
    "ollama": "it names itself, and tells its context at /api/ps",
    "counts nothing": "some gateways report no usage",
    "new parameters": "OpenAI and Azure refuse max_tokens and temperature",
    "azure": "its own paths and key header",
    "answers as reasoning": "LM Studio, with some models",
    "thinks unlisted": "Gemini's thinking is in total_tokens alone",
    "thinks past the limit": "a server whose limit leaves thinking out",
    "errors in a 200": "OpenRouter",
}
ERROR_TYPES = {
    400: "invalid_request_error", 401: "authentication_error", 402: "billing_error",
    403: "permission_error", 404: "not_found_error", 413: "request_too_large",
    429: "rate_limit_error", 500: "api_error", 529: "overloaded_error",
}  # fmt: skip
SCHEMA_KEYWORDS = {"type", "properties", "required", "additionalProperties", "items", "enum"}
PARAMETERS = {"model", "max_tokens", "system", "messages", "output_config"}


@dataclass
class Error(Exception):
    status: int
    message: str = "scripted"
    wait: str = ""
    code: str = ""

    @property
    def body(self):
        error = {"type": ERROR_TYPES[self.status], "message": self.message}
        details = {"details": {"error_code": self.code}} if self.code else {}
        return {"type": "error", "error": {**error, **details}, "request_id": "req_1"}


FILTERED = Error(400, "The response was filtered by the content management policy.")


class Dropped(Exception):
    """The work is done and billed, and the connection closes before the answer."""


@dataclass
class Asked:
    body: dict
    system: str
    user: str
    headers: dict = field(default_factory=dict)

    @property
    def records(self):
        parts = re.split(r"^## (R\d{5,})$", self.user, flags=re.MULTILINE)
        return dict(zip(parts[1::2], (part.strip() for part in parts[2::2]), strict=True))

    @property
    def role(self):
        marks = {"ADJ": "You are the adjudicator", "QC": "quality-control", "B": "eviewer B"}
        return next((role for role, mark in marks.items() if mark in self.system), "A")


def decision(name, text, code):
    title = re.search(r"^Title: (.*)", text, re.MULTILINE)
    label = {"INC": "include", "UNC": "unclear"}.get(code, "exclude")
    quote = " ".join((title[1] if title else text).split()[:6])
    return {"id": name, "why": f"Scripted as {label}", "quote": quote, "code": code, "d": label}


def deciding(code_for):
    """An `answer` from a function of role, record ID and text that gives a code."""

    def answer(asked):
        role = asked.role
        return {
            "decisions": [decision(n, t, code_for(role, n, t)) for n, t in asked.records.items()]
        }

    return answer


def by_keywords(role, name, text):
    """'walking' advances; 'disputed' splits A from B; 'overlooked' is caught only by QC."""
    text = text.casefold()
    advances = "walking" in text or ("disputed" in text and role in ("A", "ADJ"))
    return "INC" if advances or ("overlooked" in text and role == "QC") else "E2"


def check_schema(schema):
    if unknown := set(schema) - SCHEMA_KEYWORDS:
        raise Error(400, f"schema keyword not supported: {unknown}")
    if schema["type"] == "object" and schema.get("additionalProperties") is not False:
        raise Error(400, "objects need additionalProperties: false")
    for inner in (*schema.get("properties", {}).values(), *filter(None, [schema.get("items")])):
        check_schema(inner)


def text_of(content):
    return content if isinstance(content, str) else "".join(b.get("text", "") for b in content)


class ModelServer:
    def __init__(self):
        self.answer = deciding(by_keywords)  # JSON, or a text to send as it is
        self.fault = lambda asked: None  # an Error, Dropped, a stop reason, or None
        self.submission_fault = lambda: None  # an Error, or Dropped after the batch is made
        self.delay = 0
        self.thinking_tokens = 100
        self.batches_end = True
        self.habits = set()  # of HABITS
        self.context = 0  # in tokens, of a chat model; 0 for no limit
        self.listings_behind = 0  # how often the newest batch is still left out of the list
        self._made_in = {}  # each batch's workspace
        self.requests, self.batches, self.paths = [], {}, []
        self.billed = 0.0
        self.cache_writes = self.most_at_once = self._at_once = 0
        self._cached, self._lock = set(), threading.Lock()
        self._http = _Server(("127.0.0.1", 0), _Handler)
        self._http.script = self
        self.url = f"http://127.0.0.1:{self._http.server_port}"
        threading.Thread(target=self._http.serve_forever, args=(0.02,), daemon=True).start()

    def close(self):
        self._http.shutdown()
        self._http.server_close()

    def behave(self, *habits):
        assert set(habits) <= HABITS.keys()
        self.habits = set(habits)

    def seats(self, provider="claude"):
        names = ("A", "B", "ADJ", "QC", "FTA", "FTB", "FTADJ")
        return {name: {"provider": provider, "endpoint": self.url} for name in names}

    def _respond(self, asked):
        with self._lock:
            self.requests.append(asked)
            self._at_once += 1
            self.most_at_once = max(self.most_at_once, self._at_once)
            fault = self.fault(asked)
        try:
            if isinstance(fault, Error):
                raise fault
            answer = self.answer(asked)
            number = re.match(r"The check number is (\d+)", asked.system)
            if number and isinstance(answer, dict):
                answer = {"check_number": number[1], **answer}
            time.sleep(self.delay)
        finally:
            with self._lock:
                self._at_once -= 1
        return answer if isinstance(answer, str) else json.dumps(answer), fault

    def message(self, body, headers, share=1.0):
        if unknown := set(body) - PARAMETERS:
            raise Error(400, f"not accepted: {unknown}")
        if body["model"] not in RATES:
            raise Error(404, f"model: {body['model']}")
        if body["messages"][-1]["role"] != "user" or not 0 < body["max_tokens"] <= 128_000:
            raise Error(400, "prefill, or max_tokens out of range")
        check_schema(body["output_config"]["format"]["schema"])
        asked = Asked(
            body, text_of(body["system"]), text_of(body["messages"][0]["content"]), headers
        )
        prefix, cacheable = (body["model"], asked.system), "cache_control" in body["system"][-1]
        hit = prefix in self._cached
        text, fault = self._respond(asked)
        stop = fault if isinstance(fault, str) else "end_turn"
        output = self.thinking_tokens + round(len(text) / 2.5)
        if stop == "max_tokens" or output > body["max_tokens"]:
            stop, output = "max_tokens", body["max_tokens"]
        fixed, rest = round(len(asked.system) / 2.5), round(len(asked.user) / 2.5)
        written, read = fixed * (cacheable and not hit), fixed * (cacheable and hit)
        tokens = (rest + fixed * (not cacheable), output, written, read)
        with self._lock:
            self._cached.add(prefix)
            self.cache_writes += bool(written)
            rates = zip(tokens, RATES[body["model"]], strict=True)
            self.billed += share * sum(count * rate for count, rate in rates) / 1e6
        if fault is Dropped:
            raise Dropped
        names = ("input", "output", "cache_creation_input", "cache_read_input")
        # A stopped answer keeps its text, so that a client which parses it anyway is caught.
        content = [{"type": "thinking", "thinking": "", "signature": "s"}]
        return {
            "id": "msg_1", "type": "message", "role": "assistant", "model": body["model"],
            "content": [*content, {"type": "text", "text": text}], "stop_reason": stop,
            "usage": {f"{name}_tokens": count for name, count in zip(names, tokens, strict=True)},
        }  # fmt: skip

    def completion(self, body, headers):
        habits = self.habits
        if "new parameters" in habits:
            for name in {"max_tokens", "temperature"} & body.keys():
                use = " Use 'max_completion_tokens' instead." * (name == "max_tokens")
                said = f"Unsupported parameter: '{name}' is not supported with this model.{use}"
                raise Error(400, said, code="unsupported_parameter")
        limit = body.get("max_tokens") or body["max_completion_tokens"]
        system, user = (message["content"] for message in body["messages"])
        check_schema(body["response_format"]["json_schema"]["schema"])
        prompt = len(system + user) // 4
        if self.context and prompt > self.context:
            if "cuts" not in habits:
                raise Error(400, f"request ({prompt} tokens) exceeds the available context size")
            prompt = self.context // 2 + 2
            system = system[len(system + user) - prompt * 4 :]
        text, fault = self._respond(Asked(body, system, user, headers))
        written, thinking = len(text) // 4, self.thinking_tokens * ("thinks unlisted" in habits)
        thinking = min(thinking, thinking if "thinks past the limit" in habits else limit - written)
        with self._lock:
            self.billed += (prompt * CHAT_RATES[0] + (written + thinking) * CHAT_RATES[1]) / 1e6
        if fault is Dropped:
            raise Dropped
        misfiled = {"content": "", "reasoning_content": text}
        finish = {"max_tokens": "length", "refusal": "content_filter"}.get(fault, fault or "stop")
        usage = {"prompt": prompt, "completion": written, "total": prompt + written + thinking}
        return {
            "model": f"{body['model']}-as-served",
            "system_fingerprint": "fp_ollama" if "ollama" in habits else None,
            "choices": [
                {
                    "message": misfiled if "answers as reasoning" in habits else {"content": text},
                    "finish_reason": finish,
                }
            ],
            "usage": None if "counts nothing" in habits
            else {f"{name}_tokens": count for name, count in usage.items()},
        }  # fmt: skip

    def chat(self, path, query, body, headers):
        if "azure" in self.habits:
            versioned = path.startswith("/openai/deployments/") and "api-version=" in query
            if not (versioned or path.startswith("/openai/v1/")):
                raise Error(404, "Resource not found")
            if headers.get("api-key") != KEY:
                raise Error(401, "Access denied due to invalid subscription key")
        elif path != "/v1/chat/completions":
            raise Error(404, "no such path")
        try:
            return self.completion(body, headers)
        except Error as error:
            if "errors in a 200" not in self.habits:
                raise
            return {"error": {"code": error.status, "message": error.message}}

    def submit(self, body, headers):
        names = [each["custom_id"] for each in body["requests"]]
        if len(set(names)) < len(names) or not all(re.fullmatch(r"[\w-]{1,64}", n) for n in names):
            raise Error(400, "custom_id")
        if isinstance(fault := self.submission_fault(), Error):
            raise fault
        results = []
        for each in reversed(body["requests"]):
            try:
                result = {
                    "type": "succeeded",
                    "message": self.message(each["params"], headers, 0.5),
                }
            except Error as error:
                result = {"type": "errored", "error": error.body}
            except Dropped:
                result = {"type": "expired"}
            results.append({"custom_id": each["custom_id"], "result": result})
        name = f"msgbatch_{len(self.batches)}"
        self.batches[name] = (datetime.now(UTC).isoformat(), results)
        self._made_in[name] = headers.get("anthropic-workspace-id")
        if fault is Dropped:
            raise Dropped
        return self.batch(name)

    def batch(self, name):
        (created, results), ended = self.batches[name], self.batches_end
        out = ended and "withholds results" not in self.habits
        counts = dict.fromkeys(("processing", "succeeded", "errored", "canceled", "expired"), 0)
        for each in results:
            counts[each["result"]["type"] if ended else "processing"] += 1
        return {
            "id": name, "type": "message_batch", "created_at": created, "request_counts": counts,
            "processing_status": "ended" if ended else "in_progress",
            "results_url": f"{self.url}/v1/messages/batches/{name}/results" if out else None,
        }  # fmt: skip

    def route(self, address, body, headers):
        path, _, query = address.partition("?")
        self.paths.append(path)
        if path.endswith("/chat/completions"):
            return self.chat(path, query, body, headers)
        if path == "/api/ps" and "ollama" in self.habits:
            return {"models": [{"name": f"{CHAT_MODEL}:latest", "context_length": self.context}]}
        if path == "/v1/models" and "anthropic-version" not in headers:
            return {"object": "list", "data": [{"id": CHAT_MODEL}, {"id": "other-model"}]}
        if headers.get("authorization") != f"Bearer {KEY}":
            raise Error(401, f"invalid key {headers.get('authorization')}")
        workspace = headers.get("anthropic-workspace-id")
        if "needs a workspace" in self.habits and not workspace:
            raise Error(400, "This API key requires the anthropic-workspace-id header.")
        own = [name for name, made_in in self._made_in.items() if made_in == workspace]
        match path.removeprefix("/v1/").split("/"):
            case ["models"]:
                return {"data": [{"id": name} for name in RATES], "has_more": False}
            case ["messages"]:
                return self.message(body, headers)
            case ["messages", "batches"] if body:
                return self.submit(body, headers)
            case ["messages", "batches"]:
                self.listings_behind -= 1
                listed = own[:-1] if self.listings_behind >= 0 else own
                return {"data": [self.batch(n) for n in reversed(listed)], "has_more": False}
            case ["messages", "batches", name] if name in own:
                return self.batch(name)
            case ["messages", "batches", name, "results"] if name in own:
                return "\n".join(map(json.dumps, self.batches[name][1]))
        raise Error(404, "no such path")


class _Server(ThreadingHTTPServer):
    request_queue_size = 128

    def handle_error(self, request, client_address):
        """A client that was killed mid-call is no fault of the script's."""


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        sent = self.rfile.read(int(self.headers.get("content-length", 0)))
        headers = {name.lower(): value for name, value in self.headers.items()}
        status, wait = 200, ""
        try:
            body = self.server.script.route(self.path, json.loads(sent or "{}"), headers)
        except Error as error:
            status, body, wait = error.status, error.body, error.wait
        except Dropped:
            return
        except Exception as error:
            # A mistake in a test's own script stops the run at once, and shows in its message.
            status, body = 403, Error(403, f"the script failed: {error!r}").body
        data = (body if isinstance(body, str) else json.dumps(body)).encode()
        self.send_response(status)
        self.send_header("content-type", "application/json")
        self.send_header("content-length", str(len(data)))
        if wait:
            self.send_header("retry-after", wait)
        self.end_headers()
        self.wfile.write(data)

    do_GET = do_POST  # noqa: N815

    def log_message(self, *_):
        pass


def chat_models(review, rates=CHAT_RATES):
    """Prices the chat model, and gives the `models` that seat it."""
    give_price(review, CHAT_MODEL, *rates)
    return dict.fromkeys(("A", "B", "ADJ", "QC"), CHAT_MODEL)


def run_approved(review, job, server, cap=5, provider=None, key=KEY, progress=None, **options):
    progress = progress or Progress()
    estimated = estimate(review, job, Routing(provider=provider, endpoint=server.url), progress)
    keys = {route.address: key for route in estimated.routes} or {server.url: key}
    return run_job(
        review, job, approve(review, estimated, cap), progress, typed_keys=keys, **options
    )
