"""Which models are related, and so are likely to make the same mistakes."""

import re

from srdesk.engine.protocols import resolve_model

_OTHER_NAMES = {
    "claude": "sonnet|opus|haiku",
    "gpt": r"chatgpt|o\d",
    "gemini": "(med)?gemma",
    "mistral": "mixtral|ministral|magistral",
    "qwen": "qwq",
}
_PACKAGING = re.compile(r"^(.*/)?((\w+\.)*anthropic\.|meta-)?")


def model_family(model: str) -> str:
    """Judged by its name, which is all that is known of it."""
    name = _PACKAGING.sub("", resolve_model(model.strip()).casefold())
    for family, others in _OTHER_NAMES.items():
        if re.match(f"{family}|{others}", name):
            return family
    return re.split(r"[\W\d_]", name)[0] or name
