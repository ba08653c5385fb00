"""Where srdesk keeps what belongs to the user rather than to a review."""

import os
import sys
from importlib.resources import files
from pathlib import Path

import platformdirs


def user_folder(*inner: str) -> Path:
    """Settings, backups, locks and the demo. SRDESK_HOME moves it."""
    chosen = os.environ.get("SRDESK_HOME")
    folder = Path(chosen) if chosen else platformdirs.user_data_path("srdesk", appauthor=False)
    folder = folder.joinpath(*inner)
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def log_folder() -> Path:
    if os.environ.get("SRDESK_HOME"):
        return user_folder("logs")
    return platformdirs.user_log_path("srdesk", appauthor=False, ensure_exists=True)


def resource(*parts: str) -> Path:
    if frozen_into := getattr(sys, "_MEIPASS", ""):
        return Path(frozen_into, "srdesk", "resources", *parts)
    return Path(str(files("srdesk.resources"))).joinpath(*parts)
