from srdesk.engine.store import Review
from srdesk.engine.updates import start_update
from tests.support.deliverables import read_ris, screened_by_models
from tests.support.rounds import finished, search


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


def test_a_closed_round_is_read_once_for_each_choice(user, review, monkeypatch):
    finished(review)
    start_update(review, "Spring")
    opened, as_of = [], Review.as_of
    monkeypatch.setattr(Review, "as_of", lambda *given: opened.append(given) or as_of(*given))
    user.open(review.path, "export")
    user.pick("Round", "Round 1")
    search(review, 4)
    user.session.refresh()
    user.wait()
    assert (user.session.snapshot.records, len(opened)) == (5, 1)
    user.pick("Stage", "Title")
    assert len(opened) == 2
    user.pick("Round", "Round 2")
    assert "is closed" not in user.text()
    user.pick("Round", "Round 1")
    assert "Round 1 is closed" in user.text()
