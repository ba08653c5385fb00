"""The client for a route, and the models that its server offers."""

from contextlib import closing

from srdesk.engine.ai.providers.claude import Claude
from srdesk.engine.ai.providers.failures import Failed
from srdesk.engine.ai.providers.keys import checked_workspace, find_workspace, require_key
from srdesk.engine.ai.providers.openai_style import OpenAiStyle
from srdesk.engine.ai.providers.routes import Route
from srdesk.engine.errors import UserError


def connect(
    route: Route, typed_key: str = "", workspace: str | None = None
) -> Claude | OpenAiStyle:
    """What is typed takes the place of what is kept."""
    key = require_key(route, typed_key)
    if not route.is_claude:
        return OpenAiStyle(route, key)
    return Claude(
        route, key, find_workspace(route) if workspace is None else checked_workspace(workspace)
    )


def list_models(route: Route, typed_key: str = "", workspace: str | None = None) -> list[str]:
    """It costs nothing, and sends only the key."""
    if not route.service.lists_models:
        raise UserError(f"{route.service.name} has no list of your models. Type the name.")
    with closing(connect(route, typed_key, workspace)) as client:
        try:
            return sorted(set(client.models()), key=str.casefold)
        except Failed as failed:
            raise UserError(failed.reply.text) from None
