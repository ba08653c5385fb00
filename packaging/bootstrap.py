"""Set srdesk up in .venv, then open it or test it. It needs only Python 3.11 or newer.

python packaging/bootstrap.py app [REVIEW]
python packaging/bootstrap.py test [PYTEST ARGUMENTS]
"""

import ctypes
import hashlib
import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
CONSTRAINTS = ROOT / "packaging" / "constraints.txt"

# What Qt loads on Linux, and the Debian or Ubuntu package that has it.
QT_LIBRARIES = {
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libdbus-1.so.3": "libdbus-1-3",
    "libfontconfig.so.1": "libfontconfig1",
    "libxkbcommon.so.0": "libxkbcommon0",
}
WINDOW_LIBRARIES = {
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
}


def loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def install_system_libraries(libraries: dict[str, str]) -> None:
    missing = {library: package for library, package in libraries.items() if not loads(library)}
    if not missing:
        return
    packages = [*missing.values(), "fonts-dejavu-core"]
    # With -n, sudo fails at once where it would ask for a password.
    apt = ["apt-get"] if os.geteuid() == 0 else ["sudo", "-n", "apt-get"]
    if shutil.which("apt-get") and shutil.which(apt[0]):
        quiet = {**os.environ, "DEBIAN_FRONTEND": "noninteractive"}
        subprocess.run([*apt, "update", "-qq"], env=quiet, check=False)
        subprocess.run([*apt, "install", "-y", "-qq", *packages], env=quiet, check=False)
    if not all(map(loads, missing)):
        sys.exit(
            f"Qt needs these system libraries: {', '.join(missing)}.\n"
            f"On Debian or Ubuntu: sudo apt-get install {' '.join(packages)}\n"
            "Then run this command again."
        )


def install_packages(extras: str) -> None:
    wanted = (ROOT / "pyproject.toml").read_bytes() + CONSTRAINTS.read_bytes()
    stamp = ENVIRONMENT / f"installed-{hashlib.sha256(wanted + extras.encode()).hexdigest()[:16]}"
    if stamp.exists():
        return
    print("Installing srdesk's packages into .venv. This takes a few minutes, once.", flush=True)
    venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")
    pip = [str(PYTHON), "-m", "pip", "install", "-qq", "--disable-pip-version-check"]
    if subprocess.call([*pip, "-c", str(CONSTRAINTS), "-e", f".{extras}"], cwd=ROOT):
        sys.exit("The packages could not be installed. Check the network and try again.")
    stamp.touch()


def main(action: str = "", *arguments: str) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("srdesk needs Python 3.11 or newer.")
    if action not in ("app", "test"):
        sys.exit(__doc__)
    if sys.platform == "linux":
        install_system_libraries(QT_LIBRARIES | (WINDOW_LIBRARIES if action == "app" else {}))
    if action == "app":
        install_packages("")
        return subprocess.call([str(PYTHON), "-m", "srdesk", *arguments])
    install_packages("[test,lint]")
    return subprocess.call([str(PYTHON), "-m", "pytest", "-n", "auto", *arguments], cwd=ROOT)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
