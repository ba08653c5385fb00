"""Files that ship with srdesk."""

from importlib.resources import files
from pathlib import Path


def resource(*parts: str) -> Path:
    return Path(str(files("srdesk.resources"))).joinpath(*parts)
