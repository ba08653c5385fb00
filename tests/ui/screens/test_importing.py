from srdesk.engine.records import doubtful_pairs
from srdesk.engine.store import read_record
from srdesk.ui.screens.importing.preview_page import PreviewPage
from srdesk.ui.widgets.blocks import DropZone
from srdesk.ui.widgets.record_view import RecordView
from tests.support.exports import SWIM, WALK, ris, saved
from tests.support.other_exports import ovid_tagged


def drop(user, review, path):
    user.open(review.path, "import")
    user.drop(user.visible(DropZone)[0], path)


def test_unknown_columns_are_mapped_by_hand(user, review, tmp_path):
    drop(user, review, saved(tmp_path / "t.csv", "Heading,Gist\nWalking at work,They walked.\n"))
    if not user.dialog:
        user.click("Choose columns")
    user.pick("Title", "Heading")
    user.pick("Abstract", "Gist")
    user.dialog.action_button.click()
    user.wait()
    user.click("Import 1 record")
    assert read_record(review, review.ledger(), 1).citation[:2] == (
        "Walking at work",
        "They walked.",
    )


def test_a_count_that_differs_from_the_hits_draws_a_warning(user, review, tmp_path):
    drop(user, review, saved(tmp_path / "a.ris", ris([WALK, SWIM])))
    user.type("Hits reported", "500")
    assert "500" in user.text()
    assert review.ledger().version == 0


def test_an_unreadable_file_is_named(user, review, tmp_path):
    drop(user, review, saved(tmp_path / "diary.ris", "Dear diary"))
    assert "diary.ris is not in a format" in user.text()
    assert review.ledger().version == 0


def test_one_key_settles_a_doubtful_pair_and_it_can_be_undone(user, review, tmp_path):
    drop(user, review, saved(tmp_path / "a.ris", ris([WALK, WALK._replace(doi="10.5555/other")])))
    user.click("Import 2")
    user.tab("Possible duplicates")
    user.press("M")
    assert review.ledger().catalogue.records == (1,)
    user.click("Undo last answer")
    assert len(doubtful_pairs(review.ledger())) == 1


def test_coming_back_to_import_opens_on_the_pairs_with_their_keys(user, review, tmp_path):
    drop(user, review, saved(tmp_path / "a.ris", ris([WALK, WALK._replace(doi="10.5555/other")])))
    user.click("Import 2")
    for _ in ("from the files", "from the pairs"):
        user.go("protocol")
        user.click("Next: Import")
        assert "Pair 1 of 1" in user.text()
    user.go("protocol")
    user.go("import")
    user.tab("Possible duplicates")
    user.press("D")
    assert not doubtful_pairs(review.ledger())


def test_search_details_stay_open_until_they_are_saved(user, review, tmp_path):
    drop(user, review, saved(tmp_path / "a.ris", ris([WALK])))
    user.click("Import 1")
    user.click("Search details")
    user.type("Search date", "soon")
    user.click("Save")
    assert user.dialog
    user.type("Search date", "2026-03-01")
    user.click("Save")
    (imported,) = review.ledger().imports.values()
    assert (user.dialog, imported.search.search_date) == (None, "2026-03-01")


def test_each_database_of_a_file_is_previewed_and_described_apart(user, review, tmp_path):
    text = ovid_tagged([WALK, SWIM], ["Embase", "APA PsycInfo"])
    drop(user, review, saved(tmp_path / "both.ovd", text))
    (view,), (page,) = user.visible(RecordView), user.visible(PreviewPage)
    assert WALK.abstract in view.toPlainText()
    page.table.selectRow(1)
    assert SWIM.abstract in view.toPlainText()
    user.type("Hits reported", "1")
    user.click("Import 2")
    searches = [each.search for each in review.ledger().imports.values()]
    assert [(each.database, each.reported_hits) for each in searches] == [
        ("Embase", None), ("PsycINFO", 1),
    ]  # fmt: skip


def test_a_tag_that_was_not_understood_can_be_mapped(user, review, tmp_path):
    drop(user, review, saved(tmp_path / "a.ris", ris([WALK]).replace("AB  -", "U1  -")))
    assert "no abstracts (perhaps in “U1”)" in user.text()
    user.click("Choose columns")
    user.pick("Abstract", "U1")
    user.dialog.action_button.click()
    user.wait()
    user.click("Import 1 record")
    assert read_record(review, review.ledger(), 1).citation.abstract == WALK.abstract
