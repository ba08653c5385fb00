"""Whether a cloud service copies a folder, which can damage a database that is open in it."""

import os
import re
from pathlib import Path

# The names that each service gives its folder, with any account name after it.
_FOLDERS = {
    "OneDrive": r"OneDrive( ?-.+)?",
    "Dropbox": r"Dropbox( \(.+\)|-.+)?|.+ Dropbox",
    "iCloud Drive": r"Mobile Documents|iCloud ?Drive",
    "Google Drive": r"Google ?Drive(-.+)?|My Drive|Shared drives",
    "Box": r"Box Sync|Box-Box",
    "Nextcloud": r"Nextcloud",
}
_ONEDRIVE_VARIABLES = ("OneDrive", "OneDriveCommercial", "OneDriveConsumer")
_ICLOUD = Path("Library", "Mobile Documents", "com~apple~CloudDocs")


def syncing_service(path: Path) -> str | None:
    folders = path.resolve().parents
    for folder in folders:
        for service, names in _FOLDERS.items():
            if re.fullmatch(names, folder.name, re.IGNORECASE):
                return service
    if any(Path(os.environ.get(name, "")) in folders for name in _ONEDRIVE_VARIABLES):
        return "OneDrive"
    # A Mac that syncs these two leaves them where they are, and lists them in iCloud Drive.
    home = Path.home().resolve()
    for name in ("Desktop", "Documents"):
        if home / name in folders and os.path.lexists(home / _ICLOUD / name):
            return "iCloud Drive"
    return None
