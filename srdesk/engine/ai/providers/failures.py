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
_TOO_LONG = re.compile(r"too long|too large|context[ _](size|length|window)|pdf", re.IGNORECASE)
_NO_CREDIT = re.compile(r"credit balance is too low|insufficient_quota", re.IGNORECASE)
_AT_LIMIT = re.compile(r"reached your specified|enforced_spend_limit_reached", re.IGNORECASE)
_BAD_KEY = re.compile(r"api key (not valid|expired)|valid api key", re.IGNORECASE)
_FILTERED = re.compile(
    r"content[ _](filter|policy|management)|ResponsibleAIPolicy|flagged|PROHIBITED_CONTENT",
    re.IGNORECASE,
)


class Failed(Exception):
    def __init__(self, reply: Reply, status: int = 0) -> None:
        self.reply, self.status = reply, status


def refusal(status: int, body: str, route: Route, model: str, key: str, wait: str = "") -> Reply:
    """The server answered with an error."""
    body = without_key(body, key)
    ending, advice = _meaning(status, body, route, model)
    seconds = min(float(wait), _LONGEST_WAIT) if re.fullmatch(r"\d+(\.\d*)?", wait) else 0
    reply = Reply(ending, f"{advice} (Error {status}: {_said(body)})", raw=body, wait=seconds)
    # A gateway that gave up waiting cannot say whether the model went on working.
    return reply._replace(usage=None) if status in (504, 524) else reply


def _said(body: str) -> str:
    said = body
    with suppress(ValueError, LookupError, TypeError, RecursionError):
        parsed = json.loads(body)
        error = (parsed[0] if isinstance(parsed, list) else parsed)["error"]  # Gemini's is a list
        said = error if isinstance(error, str) else str(error["message"])
    return " ".join(said.split())[:_LONGEST_MESSAGE]


def _meaning(status: int, body: str, route: Route, model: str) -> tuple[Ending, str]:
    # First, since this error can repeat a record's text, in which any other words may stand.
    if status in (400, 403) and _FILTERED.search(body):
        return "refused", f"The content filter of {route.host} stopped this request."
    if status < 500 and route.is_claude and "anthropic-workspace-id" in body:
        return "blocked", (
            "This Claude key works only with the ID of one of its workspaces. Copy that from the "
            "Claude Console's list of workspaces, and enter it beside the key, or set "
            "SRDESK_WORKSPACE."
        )
    if status == 401 or (status == 400 and _BAD_KEY.search(body)):
        return "blocked", f"{route.host} did not accept the API key. Enter a valid key."
    if status == 402 or _NO_CREDIT.search(body):
        return "blocked", "Your account's credit is too low. Add credit there, then try again."
    if _AT_LIMIT.search(body):
        return "blocked", "Your account has reached its spend limit. Raise it, then try again."
    if status == 403:
        what = f"use {model}" if model else "do this"
        return "blocked", f"This API key may not {what}. Check its rights, or use another."
    if status == 404 and model:
        return "blocked", (
            f"{route.host} does not know the model {model}, which may be misspelt or retired. "
            "Check the address, or choose another in Review settings: any votes so far carry over."
        )
    if status == 413 or (status == 400 and _TOO_LONG.search(body)):
        return "too long", "The model could not take this request."
    if status in (408, 409, 429) or status >= 500:
        return "busy", f"{route.host} is busy or failing. Try again later."
    ending: Ending = "rejected" if status in (400, 422) else "blocked"
    return ending, f"{route.host} rejected the request. Check the model's name and the address."


def broken_connection(cause: BaseException | None, route: Route) -> Reply:
    if isinstance(cause, NEVER_SENT):
        where = what_to_check(cause, route.address)
        return Reply("unreachable", f"Could not connect to {route.host}. Check {where}.")
    text = f"The connection to {route.host} broke or timed out. Check your network, and try again."
    return Reply("lost", text, usage=None)


def not_a_model(body: str, route: Route, key: str) -> Reply:
    text = (
        f"{route.host} answered, but not as a model does. Check the address, and whether your "
        "network wants you to sign in."
    )
    return Reply("lost", text, usage=None, raw=without_key(body, key))
