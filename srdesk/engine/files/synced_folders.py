"""Folders in which an open database can be damaged: synced ones, and network drives."""

import os
import re
import subprocess
from contextlib import suppress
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
# A line of `mount`, as Linux or macOS prints it.
_MOUNT = re.compile(r"^.+? on (/.*?) (?:type |\()([\w.]+)", re.MULTILINE)
_NETWORK_KINDS = re.compile(r"nfs\d?|cifs|smb\w*|afpfs|webdav|davfs|fuse\.(sshfs|rclone|gvfsd)")


def syncing_service(path: Path) -> str | None:
    folders = path.resolve().parents
    for folder in folders:
        for service, names in _FOLDERS.items():
            if re.fullmatch(names, folder.name, re.IGNORECASE):
                return service
    if any(Path(os.environ.get(name, "")) in folders for name in _ONEDRIVE_VARIABLES):
        return "OneDrive"
    # Beside "OneDrive - Some University" lies "Some University", with its SharePoint libraries.
    work = Path(os.environ.get("OneDriveCommercial", ""))  # noqa: SIM112
    if (owner := work.name.partition(" - ")[2]) and work.parent / owner in folders:
        return "SharePoint"
    home = Path.home().resolve()
    if home / "Box" in folders:
        return "Box"
    # A Mac that syncs these two leaves them where they are, and lists them in iCloud Drive.
    for name in ("Desktop", "Documents"):
        if home / name in folders and os.path.lexists(home / _ICLOUD / name):
            return "iCloud Drive"
    return None


def on_network_drive(path: Path) -> bool:
    path = path.resolve()
    if os.name == "nt":
        return path.drive.startswith("\\\\")  # resolving turns a drive's letter into its share
    kinds = {Path(folder): kind for folder, kind in _MOUNT.findall(_mounts())}
    return bool(_NETWORK_KINDS.fullmatch(next((kinds[f] for f in path.parents if f in kinds), "")))


def _mounts() -> str:
    with suppress(OSError, subprocess.SubprocessError):
        return subprocess.check_output(["mount"], text=True, errors="replace", timeout=5)
    return ""
