import runpy
import sys
from importlib import metadata

from tests.support.processes import ROOT

BUILD = runpy.run_path(str(ROOT / "packaging" / "build.py"))


def test_wheels_that_need_a_newer_macos_are_found(tmp_path):
    tags = {"new": "macosx_14_0_arm64", "old": "macosx_10_13_x86_64", "pure": "any"}
    for name, tag in tags.items():
        (folder := tmp_path / f"{name}-1.dist-info").mkdir()
        (folder / "METADATA").write_text(f"Name: {name}\nVersion: 1\n")
        (folder / "WHEEL").write_text(f"Tag: cp312-cp312-{tag}\n")
    assert BUILD["too_new_for_macos"](metadata.distributions(path=[str(tmp_path)])) == ["new==1"]


def test_windows_files_are_signed_by_any_command(tmp_path, monkeypatch):
    signer, program = tmp_path / "a signer.py", tmp_path / "an app.exe"
    signer.write_text("import sys; open(sys.argv[2], 'w').write(sys.argv[1])")
    monkeypatch.setenv("WINDOWS_SIGN_COMMAND", f'"{sys.executable}" "{signer}" C:\\key')
    BUILD["sign_for_windows"](program)
    assert program.read_text() == "C:\\key"
