from pathlib import Path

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
