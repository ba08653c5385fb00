import pytest

from srdesk.engine.errors import UserError
from srdesk.engine.model import TA
from srdesk.engine.records import count_by_database
from srdesk.engine.records.importing import import_files, sources_in_file_order, undo_import
from srdesk.engine.reports.deliverables import export
from srdesk.engine.screening import read_details
from srdesk.engine.store import Review
from tests.support.exports import SWIM, WALK, medline, ris, saved, table
from tests.support.other_exports import ovid_tagged
from tests.support.reviews import both_models_vote, confirm_protocol, decisions


def test_one_bad_file_leaves_the_review_as_it_was(review, tmp_path):
    files = [saved(tmp_path / "a.ris", ris([WALK])), saved(tmp_path / "b.ris", "Dear diary")]
    with pytest.raises(UserError, match=r"b\.ris"):
        import_files(review, files)
    assert review.ledger().version == 0


def test_the_same_file_a_second_time_is_noticed(review, tmp_path):
    import_files(review, [saved(tmp_path / "a.ris", ris([WALK]))])
    (again,) = import_files(review, [saved(tmp_path / "copy.ris", ris([WALK]))])
    assert (again.repeats, review.ledger().catalogue.identified) == ("a.ris", 1)


def test_an_import_can_be_undone_until_it_has_votes_and_its_ids_are_not_reused(review, tmp_path):
    (first,) = import_files(review, [saved(tmp_path / "a.ris", ris([WALK]))])
    undo_import(review, first.import_id)
    (second,) = import_files(review, [saved(tmp_path / "b.ris", ris([SWIM]))])
    assert review.ledger().catalogue.records == (2,)
    confirm_protocol(review)
    both_models_vote(review, {2: "INC"})
    with pytest.raises(UserError, match="votes"):
        undo_import(review, second.import_id)


def test_an_update_only_adds_and_a_new_abstract_asks_for_another_look(review, tmp_path):
    import_files(review, [saved(tmp_path / "a.csv", table([WALK._replace(abstract="")]))])
    confirm_protocol(review)
    both_models_vote(review, {1: "E2"})
    import_files(review, [saved(tmp_path / "b.nbib", medline([SWIM, WALK]))])
    assert (review.ledger().catalogue.records, decisions(review)) == ((1, 2), {1: "E2"})
    assert read_details(review, review.ledger(), 1, TA).flags == ("gained an abstract",)


def test_our_own_ris_read_back_adds_nothing(review, tmp_path):
    import_files(review, [saved(tmp_path / "a.csv", table([WALK, SWIM]))])
    confirm_protocol(review)
    both_models_vote(review, {1: "INC", 2: "INC"})
    export(review, tmp_path / "out", stage=TA)
    import_files(review, [tmp_path / "out" / "TA_1_include.ris"])
    assert review.ledger().catalogue.identified == 2


def ovid_file(tmp_path):
    databases = ["Ovid MEDLINE(R) ALL", "Embase <1974 to 2026>", "Ovid MEDLINE(R) Epub"]
    return saved(tmp_path / "ovid.ovd", ovid_tagged([WALK, WALK, SWIM], databases))


def test_each_row_of_an_ovid_file_counts_under_its_own_database(review, tmp_path):
    import_files(review, [ovid_file(tmp_path)])
    with Review.open(review.path) as reopened:
        ledger = reopened.ledger()
        counts = {each.database: each.identified for each in count_by_database(reopened, ledger)}
        in_order = [each.citation.title for each in sources_in_file_order(reopened, ledger)]
    assert counts == {"Ovid MEDLINE": 2, "Embase": 1}
    assert (in_order, ledger.catalogue.records) == ([WALK.title, WALK.title, SWIM.title], (1, 2))


def test_a_file_of_several_databases_is_repeated_undone_and_renamed_as_a_whole(review, tmp_path):
    (first,) = import_files(review, [ovid_file(tmp_path)])
    assert import_files(review, [ovid_file(tmp_path)])[0].repeats == "ovid.ovd"
    undo_import(review, first.import_id)
    assert review.ledger().catalogue.identified == 0
    import_files(review, [ovid_file(tmp_path)], database="Ovid")
    (only,) = review.ledger().imports.values()
    assert (only.search.database, only.file.rows) == ("Ovid", 3)
