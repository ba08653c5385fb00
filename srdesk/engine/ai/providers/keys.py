"""API keys. Each is kept for one server, so that no review file can send it to another."""

import os

import keyring
from keyring.errors import KeyringError

from srdesk.engine.ai.providers.routes import Route
from srdesk.engine.errors import UserError

_SERVICE = "srdesk"
_CLAUDE_KEY = "sk-ant-"


class KeyNeeded(UserError):
    pass


def find_key(route: Route) -> str:
    """Empty if there is none, which a server of one's own may not mind."""
    given = os.environ.get("SRDESK_API_KEY", "").strip()
    if not route.is_claude:
        own = os.environ.get("SRDESK_SERVER_KEY", "").strip()
        given = own or ("" if given.startswith(_CLAUDE_KEY) else given)
    if given:
        return checked_key(given)
    try:
        return keyring.get_password(_SERVICE, _account(route)) or ""
    except KeyringError:
        return ""


def require_key(route: Route, typed: str = "") -> str:
    key = checked_key(typed) if typed.strip() else find_key(route)
    if route.is_claude and not key:
        raise KeyNeeded(
            "There is no Claude API key. Enter one in the window, or set SRDESK_API_KEY. "
            "Keys are made at platform.claude.com."
        )
    return key


def keep_key(route: Route, key: str) -> bool:
    """Whether the system's keychain took it."""
    key = checked_key(key)
    try:
        keyring.set_password(_SERVICE, _account(route), key)
        return keyring.get_password(_SERVICE, _account(route)) == key
    except KeyringError:
        return False


def forget_key(route: Route) -> None:
    try:
        keyring.delete_password(_SERVICE, _account(route))
    except KeyringError as error:
        raise UserError("The system's keychain did not remove the key. Remove it there.") from error


def checked_key(key: str) -> str:
    key = key.strip()
    if not all("!" <= character <= "~" for character in key):
        raise UserError("The key has spaces or unusual characters in it. Copy it again.")
    return key


def without_key(text: str, key: str) -> str:
    """Some servers repeat a key in their error messages."""
    return text.replace(key, "[key]") if key else text


def _account(route: Route) -> str:
    return f"{'claude' if route.is_claude else 'server'} {route.address}"
