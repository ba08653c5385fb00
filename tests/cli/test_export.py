import json

from srdesk.cli import main
from tests.support.deliverables import read_counts, screened_by_models


def test_an_incomplete_stage_exports_as_provisional(review, tmp_path, capsys):
    screened_by_models(review, recheck=False)
    assert main(["export", str(review.path), str(tmp_path / "out")]) == 0
    printed = json.loads(capsys.readouterr().out)
    assert printed["files"] == sorted(path.name for path in (tmp_path / "out").iterdir())
    assert (printed["provisional"], printed["missing"]) == (True, ["3 exclusions to recheck"])
    counts = read_counts(tmp_path / "out")
    assert (counts["excluded"], counts["pending"], counts["awaiting_recheck"]) == (0, 3, 3)


def test_a_file_in_place_of_the_folder_is_refused(review, tmp_path, capsys):
    (tmp_path / "out").write_text("mine")
    assert main(["export", str(review.path), str(tmp_path / "out")]) == 1
    assert "choose another folder" in capsys.readouterr().err
    assert (tmp_path / "out").read_text() == "mine"
