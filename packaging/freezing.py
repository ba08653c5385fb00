"""What the PyInstaller spec needs made: the icon, the licences, and what to leave out."""

import re
import tomllib
from collections.abc import Iterable
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement

# Qt's software OpenGL, its translations, and plug-ins for things that srdesk never does.
_UNUSED = re.compile(
    r"opengl32sw|[/\\]translations[/\\]|Qt6?(Qml|Quick|Pdf|VirtualKeyboard)"
    r"|(qpdf|qtiff|qwebp|qtvirtualkeyboardplugin)\."
)


def is_needed(name: str) -> bool:
    return not _UNUSED.search(name)


def write_icon(svg: Path, target: Path) -> str:
    from PySide6.QtCore import QSize
    from PySide6.QtGui import QImageReader

    reader = QImageReader(str(svg))
    reader.setScaledSize(QSize(256, 256) if target.suffix == ".ico" else QSize(512, 512))
    if not reader.read().save(str(target)):
        raise SystemExit(f"Could not make {target.name}: {reader.errorString()}")
    return str(target)


def licence_texts(own: Path) -> str:
    project = tomllib.loads(own.with_name("pyproject.toml").read_text("utf-8"))["project"]
    found: dict[str, metadata.Distribution] = {}
    _gather(project["dependencies"], found)
    parts = [f"srdesk\n\n{own.read_text('utf-8')}"]
    icons = own.with_name("resources") / "icons" / "lucide" / "LICENSE"
    parts.append(f"Lucide icons\n\n{icons.read_text('utf-8')}")
    for name, package in sorted(found.items()):
        about = package.metadata
        files = (
            each for each in package.files or () if re.match("(?i)licen|copying|notice", each.name)
        )
        texts = [
            Path(each.locate()).read_text("utf-8", "replace")
            for each in files
            if each.suffix != ".pyc"
        ]
        licence = about.get("License-Expression") or about.get("License") or ""
        parts.append("\n\n".join([f"{name} {package.version}", licence, *texts]))
    return f"\n\n{'=' * 80}\n".join(parts)


def _gather(requirements: Iterable[str], found: dict[str, metadata.Distribution]) -> None:
    for wanted in map(Requirement, requirements):
        name = wanted.name.lower().replace("_", "-")
        if name not in found and (not wanted.marker or wanted.marker.evaluate({"extra": ""})):
            found[name] = metadata.distribution(name)
            _gather(found[name].requires or (), found)
