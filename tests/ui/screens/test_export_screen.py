from tests.support.deliverables import read_ris, screened_by_models


def test_export_to_endnote_shows_the_folder_and_how_to_import(user, review, tmp_path):
    screened_by_models(review)
    user.open(review.path, "export")
    user.will_choose(tmp_path / "out")
    user.click("Export to EndNote")
    assert "people have not verified" in user.text()
    user.click("Export anyway")
    assert [len(read_ris(path)) for path in sorted((tmp_path / "out").iterdir())] == [1, 1, 3]
    assert str(tmp_path / "out") in user.text()
    assert "Reference Manager (RIS)" in user.text()
    user.click("Export everything")
    assert "Start with TA_0_read_me_first.txt" in user.text()
