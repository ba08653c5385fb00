"""The key for one server, and for Claude the workspace ID that some keys need."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from PySide6.QtWidgets import QLineEdit, QWidget

from srdesk.engine.ai import (
    Route,
    checked_key,
    checked_workspace,
    find_key,
    find_workspace,
    forget_key,
    keep_key,
    keep_workspace,
)
from srdesk.engine.store import Review
from srdesk.ui.runs.active_run import Runner
from srdesk.ui.session import Session
from srdesk.ui.tasks import Failed
from srdesk.ui.widgets import dialogs, kit
from srdesk.ui.widgets.blocks import Notice

_NO_KEYCHAIN = "This computer cannot store the key safely. It is kept only until you close srdesk."


class Typed(NamedTuple):
    route: Route
    key: str  # empty to use the one that is kept
    workspace: str | None  # None to use the one that is kept


class KeyFields(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._runner = session, Runner.of(session)
        self._route: Route | None = None
        self._in_keychain = False
        self._key = kit.line_edit("API key")
        self._key.setEchoMode(QLineEdit.EchoMode.Password)
        self._workspace = kit.line_edit("Workspace ID", "Workspace ID, if the key needs one")
        self._workspace.setToolTip(
            kit.tip(
                "A Claude key that is not tied to one workspace needs a workspace's ID. It starts "
                "with wrkspc_, and is in the Claude Console's list of workspaces."
            )
        )
        self._forget = kit.button("Forget the key", self._forget_key, "link")
        kit.row((self._key, 1), (self._workspace, 1), self._forget, on=self)
        self._forget.hide()

    def set_route(self, route: Route | None) -> None:
        """None while there is no usable address."""
        self._route = route
        self._workspace.setVisible(bool(route and route.is_claude))
        self._key.setAccessibleName(f"API key for {route.host}" if route else "API key")
        self._show_kept((False, ""))
        self.reload()

    def reload(self) -> None:
        def read(_: Review) -> tuple[bool, str]:
            return (bool(find_key(route)), find_workspace(route)) if route else (False, "")

        route = self._route
        self._session.read(self, read, self._show_kept)

    def clear(self) -> None:
        self._key.clear()
        self._workspace.setModified(False)

    def typed(self, route: Route) -> Typed:
        key = self._key.text().strip() or self._runner.typed_keys.get(route.address, "")
        edited = route.is_claude and self._workspace.isModified()
        return Typed(route, key, self._workspace.text() if edited else None)

    def _show_kept(self, kept: tuple[bool, str]) -> None:
        route, self._in_keychain = self._route, kept[0]
        ready = self._in_keychain or bool(route and route.address in self._runner.typed_keys)
        wanted = "If it needs one" if route and route.service.own else "Paste the key"
        self._key.setPlaceholderText("A key was given. Type to replace it" if ready else wanted)
        self._forget.setVisible(ready)
        if not self._workspace.isModified():
            self._workspace.setText(kept[1])

    def _forget_key(self) -> None:
        if route := self._route:
            self._runner.typed_keys.pop(route.address, None)
            kept = self._in_keychain
            self._session.write(
                self, lambda _: forget_key(route) if kept else None, lambda _: self.reload()
            )


def keep_typed(
    session: Session,
    owner: QWidget,
    typed: Iterable[Typed],
    done: Callable[[], object],
    failed: Failed,
) -> None:
    """A key goes into the keychain or, with none, stays in memory until the review is closed."""
    every, runner = list(typed), Runner.of(session)

    def keep(_: Review) -> list[Typed]:
        for each in every:
            checked_key(each.key)
            if each.workspace is not None:
                keep_workspace(each.route, checked_workspace(each.workspace))
        return [each for each in every if each.key and not keep_key(each.route, each.key)]

    def kept(unkept: list[Typed]) -> None:
        if any(runner.typed_keys.get(each.route.address) != each.key for each in unkept):
            session.tell(_NO_KEYCHAIN, "info")
        # Even one in the keychain, since a typed key goes before one from the environment.
        runner.typed_keys |= {each.route.address: each.key for each in every if each.key}
        done()

    session.write(owner, keep, kept, failed)


def ask_key(session: Session, parent: QWidget, route: Route) -> None:
    fields, refusal = KeyFields(session), Notice()
    dialog = dialogs.Dialog(parent, f"The key for {route.host}", "Save", fields, refusal)
    dialog.setMinimumWidth(680)
    fields.set_route(route)
    failed = session.refusing_in(refusal)
    dialog.submit_with(
        lambda: keep_typed(session, dialog, [fields.typed(route)], dialog.accept, failed)
    )
    dialog.open()
