"""What the dated price list says of a model."""

import json
import re
from functools import cache
from typing import Any

from srdesk.engine.folders import resource


@cache
def price_list() -> dict[str, Any]:
    listed: dict[str, Any] = json.loads(resource("prices.json").read_text("utf-8"))
    return listed


def resolve_model(name: str) -> str:
    """From a name such as "sonnet" to the exact model that a revision pins."""
    name = name or price_list()["default"]
    return str(price_list()["aliases"].get(name.casefold(), name))


def undated(model: str) -> str:
    return re.sub(r"-\d{8}$", "", model)


def is_retired(model: str) -> bool:
    return undated(model) in price_list()["retired"]


def takes_effort(model: str) -> bool:
    """A model that is not listed is most likely newer, and would think at length if not told."""
    return undated(model) not in price_list()["without_effort"]
