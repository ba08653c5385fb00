"""What an HTTP error or a broken connection means for a run, in words for a person."""

import json
import re
from contextlib import suppress

from srdesk.engine.ai.providers.keys import without_key
from srdesk.engine.ai.providers.routes import Route
from srdesk.engine.model import Ending, Reply
from srdesk.engine.network import NEVER_SENT, what_to_check

_LONGEST_WAIT = 600
_LONGEST_MESSAGE = 300
_TOO_LONG = re.compile(r"too long|too large|context (size|length|window)|pdf", re.IGNORECASE)
_NO_CREDIT = re.compile(r"credit balance is too low|insufficient_quota", re.IGNORECASE)
_AT_LIMIT = re.compile(r"reached your specified|enforced_spend_limit_reached", re.IGNORECASE)


def refusal(status: int, body: str, route: Route, model: str, key: str, wait: str = "") -> Reply:
    """The server answered with an error."""
    body = without_key(body, key)
    ending, advice = _meaning(status, body, route, model)
    said = body
    with suppress(ValueError, LookupError, TypeError, RecursionError):
        said = str(json.loads(body)["error"]["message"])
    said = " ".join(said.split())[:_LONGEST_MESSAGE]
    seconds = min(float(wait), _LONGEST_WAIT) if re.fullmatch(r"\d+(\.\d*)?", wait) else 0
    reply = Reply(ending, f"{advice} (Error {status}: {said})", raw=body, wait=seconds)
    # A gateway that gave up waiting cannot say whether the model went on working.
    return reply._replace(usage=None) if status == 504 else reply


def _meaning(status: int, body: str, route: Route, model: str) -> tuple[Ending, str]:
    if status == 401:
        return (
            "blocked",
            f"{route.host} did not accept the API key. Enter a valid key, then resume.",
        )
    if status == 402 or _NO_CREDIT.search(body):
        return "blocked", "Your account's credit is too low. Add credit there, then resume."
    if _AT_LIMIT.search(body):
        return "blocked", "Your account has reached its spend limit. Raise it there, then resume."
    if status == 403:
        return "blocked", f"This API key may not use {model}. Check its rights, or use another."
    if status == 404:
        return "blocked", (
            f"{route.host} does not know the model {model}, which may be misspelt or retired. "
            "Check the address, or amend the protocol to name another model: the votes so far "
            "carry over."
        )
    if status == 413 or (status == 400 and _TOO_LONG.search(body)):
        return "too long", "The model could not take this request."
    if status in (408, 409, 429) or status >= 500:
        return "busy", f"{route.host} is busy or failing. Resume later."
    return "blocked", f"{route.host} rejected the request. Check the model's name and the address."


def broken_connection(cause: BaseException | None, route: Route) -> Reply:
    if isinstance(cause, NEVER_SENT):
        where = what_to_check(cause, route.address)
        return Reply(
            "unreachable", f"Could not connect to {route.host}. Check {where}, then resume."
        )
    text = f"The connection to {route.host} broke or timed out. Check your network, then resume."
    return Reply("lost", text, usage=None)


def not_a_model(body: str, route: Route, key: str) -> Reply:
    text = (
        f"{route.host} answered, but not as a model does. Check the address, and whether your "
        "network wants you to sign in."
    )
    return Reply("lost", text, usage=None, raw=without_key(body, key))
