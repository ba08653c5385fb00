"""Freeze srdesk, run its self-test, and wrap it as this platform's installer in dist/.

It signs when the variables that docs/building.md lists are set.
"""

import os
import platform
import re
import shlex
import shutil
import subprocess
import sys
from collections.abc import Iterable
from importlib import metadata
from pathlib import Path

from srdesk import __version__

ROOT = Path(__file__).resolve().parent.parent
DIST, WORK = ROOT / "dist", ROOT / "build"
OLDEST_MACOS = 13


def run(*command: object) -> None:
    # The arguments can hold a password, so a failure names only the program.
    if subprocess.run([str(each) for each in command], cwd=ROOT).returncode:
        raise SystemExit(f"{Path(str(command[0])).name} failed.")


def sign_for_windows(*files: Path) -> None:
    # Newer keys never leave their token or cloud service, each of which has its own command.
    if command := os.environ.get("WINDOWS_SIGN_COMMAND"):
        words = (word.strip('"') for word in shlex.split(command, posix=False))
        run(*words, *files)
    elif certificate := os.environ.get("WINDOWS_CERTIFICATE_FILE"):
        kits = Path(os.environ["PROGRAMFILES(X86)"], "Windows Kits/10/bin")
        run(
            max(kits.glob("*/x64/signtool.exe")), "sign", "/fd", "SHA256", "/f", certificate,
            "/p", os.environ["WINDOWS_CERTIFICATE_PASSWORD"],
            "/tr", "http://timestamp.digicert.com", "/td", "SHA256", *files,
        )  # fmt: skip


def for_windows() -> Path:
    installer = DIST / f"srdesk-{__version__}-setup.exe"
    sign_for_windows(*(DIST / "srdesk").glob("*.exe"))
    usual = Path(os.environ["PROGRAMFILES(X86)"], "NSIS/makensis.exe")
    run(
        shutil.which("makensis") or usual, f"-DVERSION={__version__}", f"-DOUTPUT={installer}",
        f"-DSOURCE={DIST / 'srdesk'}", f"-DICON={WORK / 'srdesk/srdesk.ico'}",
        ROOT / "packaging/srdesk.nsi",
    )  # fmt: skip
    sign_for_windows(installer)
    return installer


def too_new_for_macos(packages: Iterable[metadata.Distribution]) -> list[str]:
    def needs(package: metadata.Distribution) -> int:
        tags = re.findall(r"^Tag: .*-macosx_(\d+)_", package.read_text("WHEEL") or "", re.MULTILINE)
        return min(map(int, tags), default=0)

    return [f"{each.name}=={each.version}" for each in packages if needs(each) > OLDEST_MACOS]


def use_wheels_for_oldest_macos() -> None:
    """pip takes those for the Mac that builds, and NumPy's and SciPy's then need macOS 14."""
    if wanted := too_new_for_macos(metadata.distributions()):
        pip, wheels = (sys.executable, "-m", "pip"), WORK / "wheels"
        shutil.rmtree(wheels, ignore_errors=True)
        oldest = f"macosx_{OLDEST_MACOS}_0_{platform.machine()}"
        run(*pip, "download", "--no-deps", "--platform", oldest, "--dest", wheels, *wanted)
        run(*pip, "install", "--no-deps", "--force-reinstall", *wheels.glob("*.whl"))
    if left := too_new_for_macos(metadata.distributions()):
        raise SystemExit(f"These need a newer macOS than {OLDEST_MACOS}: {', '.join(left)}")


def for_macos() -> Path:
    image, content = DIST / f"srdesk-{__version__}-{platform.machine()}.dmg", WORK / "dmg"
    shutil.rmtree(content, ignore_errors=True)
    run("ditto", DIST / "srdesk.app", content / "srdesk.app")
    (content / "Applications").symlink_to("/Applications")
    run("hdiutil", "create", "-volname", "srdesk", "-srcfolder", content, "-ov", image)
    if identity := os.environ.get("MACOS_SIGNING_IDENTITY"):
        run("codesign", "--sign", identity, "--timestamp", image)
    if identity and (account := os.environ.get("APPLE_ID")):
        run(
            "xcrun", "notarytool", "submit", image, "--wait", "--apple-id", account,
            "--team-id", os.environ["APPLE_TEAM_ID"], "--password", os.environ["APPLE_PASSWORD"],
        )  # fmt: skip
        run("xcrun", "stapler", "staple", image)
    return image


def for_linux() -> Path:
    return Path(
        shutil.make_archive(str(DIST / f"srdesk-{__version__}-linux"), "gztar", DIST, "srdesk")
    )


def main() -> None:
    if sys.platform == "darwin":
        use_wheels_for_oldest_macos()
    run(sys.executable, "-m", "PyInstaller", "--noconfirm", ROOT / "packaging/srdesk.spec")
    folder = DIST / ("srdesk.app/Contents/MacOS" if sys.platform == "darwin" else "srdesk")
    run(folder / "srdesk-cli", "self-test")
    print({"win32": for_windows, "darwin": for_macos}.get(sys.platform, for_linux)())


if __name__ == "__main__":
    main()
