"""From a name such as "sonnet" to the exact model that a revision pins."""

import json

from srdesk.engine.files.resources import resource


def resolve_model(name: str) -> str:
    listed = json.loads(resource("prices.json").read_text("utf-8"))
    name = name or listed["default"]
    return str(listed["aliases"].get(name.casefold(), name))
