import os
import stat

import pytest

from srdesk.engine.files import replacing


@pytest.mark.skipif(os.name == "nt", reason="Windows keeps its rights apart from the mode")
def test_files_are_built_in_a_folder_that_is_no_more_private_than_a_plain_one(tmp_path):
    (tmp_path / "plain").mkdir()
    with replacing(tmp_path / "out") as scratch:
        (scratch / "a.txt").write_text("a")
        modes = {stat.S_IMODE(each.stat().st_mode) for each in (scratch, scratch.parent)}
    assert modes == {stat.S_IMODE((tmp_path / "plain").stat().st_mode)}
    assert [each.name for each in (tmp_path / "out").iterdir()] == ["a.txt"]
