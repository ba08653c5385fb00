# The one PyInstaller spec, for Windows, macOS and Linux. packaging/build.py runs it.

import os
import sys
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, copy_metadata

HERE = Path(SPECPATH)
ROOT = HERE.parent
sys.path[:0] = [str(HERE), str(ROOT)]

from freezing import is_needed, licence_texts, write_icon

from srdesk import __version__

SCRATCH = Path(workpath)
SCRATCH.mkdir(parents=True, exist_ok=True)
(SCRATCH / "LICENCES.txt").write_text(licence_texts(ROOT / "LICENSE"), "utf-8")
icon = {"win32": "srdesk.ico", "darwin": "srdesk.icns"}.get(sys.platform)
icon = icon and write_icon(ROOT / "resources/icons/srdesk.svg", SCRATCH / icon)

# Screens are imported by name, so the analysis would not find them.
modules = [
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")
    for path in (ROOT / "srdesk").rglob("*.py")
]
analysis = Analysis(
    [str(HERE / "launcher.py")],
    pathex=[str(ROOT)],
    hiddenimports=[*modules, "huggingface_hub.file_download"],
    datas=[
        (str(ROOT / "resources"), "srdesk/resources"),
        (str(ROOT / "docs"), "srdesk/docs"),
        (str(SCRATCH / "LICENCES.txt"), "."),
        *collect_data_files("chardet"),
        *collect_data_files("docx"),
        *copy_metadata("keyring"),
    ],
    excludes=[
        "tkinter", "pytest", "hypothesis", "mypy", "pydantic.mypy", "pip", "setuptools", "PIL",
        "hf_xet", "scipy.stats", "scipy.optimize", "scipy.spatial", "scipy.interpolate",
        "PySide6.QtNetwork", "PySide6.QtQml", "PySide6.QtTest",
    ],
)
analysis.binaries = [each for each in analysis.binaries if is_needed(each[0])]
analysis.datas = [each for each in analysis.datas if is_needed(each[0])]

version = None
if sys.platform == "win32":
    from PyInstaller.utils.win32 import versioninfo as info

    numbers = (*map(int, __version__.split(".")), 0)
    texts = {
        "ProductName": "srdesk",
        "FileDescription": "srdesk",
        "ProductVersion": __version__,
        "FileVersion": __version__,
        "LegalCopyright": "AGPL-3.0-or-later",
    }
    table = info.StringTable("040904B0", [info.StringStruct(*each) for each in texts.items()])
    version = info.VSVersionInfo(
        ffi=info.FixedFileInfo(filevers=numbers, prodvers=numbers),
        kids=[info.StringFileInfo([table]), info.VarFileInfo([info.VarStruct("Translation", [1033, 1200])])],
    )

archive = PYZ(analysis.pure)
programs = [
    EXE(
        archive,
        analysis.scripts,
        exclude_binaries=True,
        name=name,
        console=console,
        icon=icon,
        version=version,
        codesign_identity=os.environ.get("MACOS_SIGNING_IDENTITY") or None,
    )
    # A program for Windows either has a console or has none. The app's own goes last, because
    # a Mac bundle takes its settings from the last one.
    for name, console in (("srdesk-cli", True), ("srdesk", False))
]
folder = COLLECT(*programs, analysis.binaries, analysis.datas, name="srdesk")

if sys.platform == "darwin":
    REVIEW_TYPE = "org.srdesk.review"
    BUNDLE(
        folder,
        name="srdesk.app",
        icon=icon,
        version=__version__,
        bundle_identifier="org.srdesk.srdesk",
        info_plist={
            "CFBundleExecutable": "srdesk",
            "LSBackgroundOnly": False,
            "LSMinimumSystemVersion": "13.0",
            "NSHighResolutionCapable": True,
            "CFBundleDocumentTypes": [
                {
                    "CFBundleTypeName": "srdesk review",
                    "CFBundleTypeRole": "Editor",
                    "LSHandlerRank": "Owner",
                    "LSItemContentTypes": [REVIEW_TYPE],
                }
            ],
            "UTExportedTypeDeclarations": [
                {
                    "UTTypeIdentifier": REVIEW_TYPE,
                    "UTTypeDescription": "srdesk review",
                    "UTTypeConformsTo": ["public.data"],
                    "UTTypeTagSpecification": {"public.filename-extension": ["srdesk"]},
                }
            ],
        },
    )
