import json

import openpyxl
import pymupdf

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


def test_the_figure_and_the_summary_stay_readable_in_an_office_program(review, tmp_path):
    screened_by_models(review, recheck=False, review_title="Walking for low mood, " * 6)
    assert main(["export", str(review.path), str(tmp_path / "out")]) == 0
    with pymupdf.open(tmp_path / "out" / "TA_prisma_flow.pdf") as figure:
        assert "Reports sought for retrieval (n = 2)" in figure[0].get_text()
        drawn = {each[0] for span in figure[0].get_texttrace() for each in span["chars"]}
    assert not drawn & {ord("\t"), ord(" ")}
    summary = openpyxl.load_workbook(tmp_path / "out" / "TA_screening_log.xlsx")["Summary"]
    assert summary["A1"].alignment.wrap_text
    assert summary.row_dimensions[1].height >= 2 * summary["A1"].font.size
