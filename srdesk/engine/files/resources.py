"""Files that ship with srdesk."""

import sys
from importlib.resources import files
from pathlib import Path


def resource(*parts: str) -> Path:
    if frozen_into := getattr(sys, "_MEIPASS", ""):
        return Path(frozen_into, "srdesk", "resources", *parts)
    return Path(str(files("srdesk.resources"))).joinpath(*parts)
