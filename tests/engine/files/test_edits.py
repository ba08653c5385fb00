from pathlib import Path

import pytest

from srdesk.engine.errors import UserError
from srdesk.engine.files import Edits, replacing


def test_a_file_that_was_moved_aside_may_stay_open_in_another_program(tmp_path, monkeypatch):
    def write():
        with replacing(tmp_path / "out", ["*.pdf"], Edits()) as scratch:
            (scratch / "a.pdf").write_text("as exported")

    def rename_as_windows_does(path, target, rename=Path.rename):
        if path == kept:
            raise PermissionError(13, "In use", str(path))
        return rename(path, target)

    write()
    (tmp_path / "out" / "a.pdf").write_text("with notes")
    write()
    (kept,) = tmp_path.glob("out/*edited*")
    monkeypatch.setattr(Path, "rename", rename_as_windows_does)
    write()
    assert kept.read_text() == "with notes"


def test_files_are_written_although_the_list_of_them_cannot_be(tmp_path, monkeypatch):
    def full(path, target):
        raise OSError(28, "No space left on device", str(path))

    monkeypatch.setattr(Path, "replace", full)
    edits = Edits()
    with replacing(tmp_path / "out", edits=edits) as scratch:
        (scratch / "a.txt").write_text("new")
    assert (tmp_path / "out" / "a.txt").read_text() == "new"
    assert "No space left" in edits.notes[0]


@pytest.mark.parametrize("undone", [True, False])
def test_an_error_says_truly_whether_the_earlier_files_are_unchanged(tmp_path, monkeypatch, undone):
    def rename(path, target, rename=Path.rename):
        if path.name == "b.txt" and (path.parent.name == "new" or not (undone or path == kept)):
            raise PermissionError(13, "In use", str(path))
        return rename(path, target)

    kept = tmp_path / "b.txt"
    for name in "ab":
        (tmp_path / f"{name}.txt").write_text("old")
    monkeypatch.setattr(Path, "rename", rename)
    with pytest.raises(UserError) as refused, replacing(tmp_path) as scratch:
        for name in "ab":
            (scratch / f"{name}.txt").write_text("new")
    assert ("are unchanged" in str(refused.value)) == undone == kept.exists()
    assert (tmp_path / "a.txt").read_text() == "old"
