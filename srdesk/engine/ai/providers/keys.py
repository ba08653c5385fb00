"""API keys and workspace IDs. Each is kept for one server, so no review can send it elsewhere."""

import hashlib
import os
import re
from pathlib import Path

import keyring

from srdesk.engine.ai.providers.routes import Route
from srdesk.engine.errors import UserError
from srdesk.engine.folders import user_folder

_SERVICE = "srdesk"
_CLAUDE_KEY = "sk-ant-"
# Windows' keychain raises errors of its own, which share no narrower type with the others.
_KeychainError = Exception


class KeyNeeded(UserError):
    pass


def find_key(route: Route) -> str:
    """Empty if there is none, which a server of one's own may not mind."""
    given = os.environ.get("SRDESK_API_KEY", "").strip()
    if not route.is_claude:
        own = os.environ.get(_variable(route), os.environ.get("SRDESK_SERVER_KEY", "")).strip()
        given = own or ("" if given.startswith(_CLAUDE_KEY) else given)
    if given:
        return checked_key(given)
    try:
        return keyring.get_password(_SERVICE, _account(route)) or ""
    except _KeychainError:
        return ""


def require_key(route: Route, typed: str = "") -> str:
    key = checked_key(typed) if typed.strip() else find_key(route)
    service = route.service
    if not key and service.key_page and (route.is_claude or not route.on_this_computer):
        raise KeyNeeded(
            f"There is no {service.name} API key. Enter one in the window, or set "
            f"{_variable(route)}. Keys are made at {service.key_page}."
        )
    return key


def _variable(route: Route) -> str:
    if route.is_claude:
        return "SRDESK_API_KEY"
    return "SRDESK_SERVER_KEY" if route.service.own else f"SRDESK_{route.service.id.upper()}_KEY"


def keep_key(route: Route, key: str) -> bool:
    """Whether the system's keychain took it."""
    key = checked_key(key)
    try:
        keyring.set_password(_SERVICE, _account(route), key)
        return keyring.get_password(_SERVICE, _account(route)) == key
    except _KeychainError:
        return False


def forget_key(route: Route) -> None:
    try:
        keyring.delete_password(_SERVICE, _account(route))
    except _KeychainError as error:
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


def find_workspace(route: Route) -> str:
    """Empty if there is none, as for a Claude key that belongs to one workspace."""
    kept = _workspace_file(route)
    given = os.environ.get("SRDESK_WORKSPACE", "").strip()
    return checked_workspace(given or (kept.read_text("utf-8") if kept.is_file() else ""))


def keep_workspace(route: Route, workspace: str) -> None:
    """It is no secret, so it needs no keychain."""
    _workspace_file(route).write_text(checked_workspace(workspace), "utf-8")


def checked_workspace(workspace: str) -> str:
    workspace = workspace.strip()
    if workspace.startswith(_CLAUDE_KEY) or not re.fullmatch(r"[\w-]{0,100}", workspace, re.ASCII):
        raise UserError(
            "That is not a workspace ID, which starts with wrkspc_. Copy the ID rather than the "
            "workspace's name or a key."
        )
    return workspace


def _workspace_file(route: Route) -> Path:
    return user_folder("workspaces") / hashlib.sha256(route.address.encode()).hexdigest()[:16]
