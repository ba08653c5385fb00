"""The pair of files that the sr-screener scripts use: a Markdown protocol and a JSON config."""

import json
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from srdesk.engine.errors import UserError
from srdesk.engine.files import Edits, read_text, replacing
from srdesk.engine.model import Config, Stage
from srdesk.engine.protocols.draft import Draft

TEXT_NAME, CONFIG_NAME = "screening_protocol.md", "screening_config.json"
LOG_NAME = "amendment_log.md"
LIMIT_MB = 1

# Said in the words of someone who edits the file, where the library's would puzzle them.
_FAULTS = {
    "extra_forbidden": "is not a known setting; check its spelling",
    "missing": "is missing",
    "string_pattern_mismatch": "must be a capital letter followed by up to 9 capitals, digits, "
    "_ or -",
    "string_too_short": "must not be empty",
    "tuple_type": "must be a list, in [ ]",
    "model_type": "must be an object, in { }",
    "dict_type": "must be an object, in { }",
}


def checked_config(values: object) -> Config:
    try:
        return Config.model_validate(values)
    except ValidationError as error:
        fault = error.errors()[0]
        key = "".join(
            f"[{part}]" if isinstance(part, int) else f".{part}"
            for part in fault["loc"]
            if part != "[key]"
        ).lstrip(".")
        said = _FAULTS.get(fault["type"]) or fault["msg"].removeprefix("Value error, ")
        raise UserError(f"{key}: {said}." if key else f"{said}.") from None


def changed_config(config: Config, **changes: object) -> Config:
    return checked_config({**dict(config), **changes})


def read_config(path: Path) -> Config:
    text = read_text(path, LIMIT_MB)
    try:
        values = json.loads(text, object_pairs_hook=_without_repeats)
        json.dumps(values, ensure_ascii=False).encode()
        return checked_config(values)
    except json.JSONDecodeError as error:
        cause = f"line {error.lineno}, column {error.colno} is not valid JSON ({error.msg})."
    except (ValueError, RecursionError):
        cause = "it holds a number, an escape or a nesting that no setting can have."
    except UserError as error:
        cause = str(error)
    raise UserError(f"{path.name}: {cause} Correct the file and try again.")


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    values: dict[str, Any] = {}
    for key, value in pairs:
        if key in values and not key.startswith("_"):
            raise UserError(f"{key}: is given twice.")
        values[key] = value
    return values


def read_protocol_text(path: Path) -> str:
    return read_text(path, LIMIT_MB)


def read_draft(text: Path, config: Path, stage: Stage) -> Draft:
    return Draft(read_protocol_text(text), read_config(config), stage)


def write_draft(draft: Draft, folder: Path, log: str = "") -> list[str]:
    """Returns a note on each edited file that was moved aside."""
    edits = Edits()
    settings = json.dumps(draft.config.model_dump(mode="json"), ensure_ascii=False, indent=2)
    with replacing(folder, [LOG_NAME], edits) as scratch:
        if log:
            (scratch / LOG_NAME).write_text(log, "utf-8")
        (scratch / TEXT_NAME).write_text(draft.text, "utf-8")
        (scratch / CONFIG_NAME).write_text(settings + "\n", "utf-8")
    return edits.notes
