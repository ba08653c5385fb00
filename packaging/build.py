"""Freeze srdesk, run its self-test, and wrap it as this platform's installer in dist/.

It signs when the variables that docs/building.md lists are set.
"""

import os
import platform
import shutil
import subprocess
import sys
from pathlib import Path

from srdesk import __version__

ROOT = Path(__file__).resolve().parent.parent
DIST, WORK = ROOT / "dist", ROOT / "build"


def run(*command: object) -> None:
    # The arguments can hold a password, so a failure names only the program.
    if subprocess.run([str(each) for each in command], cwd=ROOT).returncode:
        raise SystemExit(f"{Path(str(command[0])).name} failed.")


def sign_for_windows(*files: Path) -> None:
    if certificate := os.environ.get("WINDOWS_CERTIFICATE_FILE"):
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
    run(sys.executable, "-m", "PyInstaller", "--noconfirm", ROOT / "packaging/srdesk.spec")
    folder = DIST / ("srdesk.app/Contents/MacOS" if sys.platform == "darwin" else "srdesk")
    run(folder / "srdesk-cli", "self-test")
    print({"win32": for_windows, "darwin": for_macos}.get(sys.platform, for_linux)())


if __name__ == "__main__":
    main()
