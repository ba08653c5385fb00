from PySide6.QtWidgets import QTableView

from srdesk.engine.lookup import search_pubmed
from srdesk.engine.model import read_rounds
from srdesk.engine.progress import Progress
from srdesk.engine.updates import start_update
from tests.support.deliverables import read_counts
from tests.support.reviews import add_records, study
from tests.support.rounds import alone, export_of, finished, screen


def test_an_update_runs_the_saved_search_and_the_earlier_round_stays(
    user, review, services, tmp_path
):
    services.add()
    search_pubmed(review, "walking", Progress())
    alone(review)
    screen(review, {1: "INC"}, {1: "INC"})
    services.add()
    user.open(review.path, "import")
    user.click("Start an update")
    assert not user.unreachable_controls()
    user.type("Name of the update", "Original review")
    user.click("Start the update")
    assert "already has a round" in user.text()
    user.type("Name of the update", "Spring")
    user.click("Start the update")
    assert "Imported 1: 1 new" in user.message
    assert "New imports belong to “Spring”" in user.text()

    user.go("export")
    assert "0 new studies from 1 new record so far" in user.text()
    user.pick("Round", "Round 1")
    assert "1 study included from 1 record." in user.text()
    user.will_choose(tmp_path / "out")
    user.click("Export everything")
    for prefix in ("TA", "FT"):
        counts = read_counts(tmp_path / "out" / "Round 1", prefix)
        assert (counts["identified"], counts["provisional"], counts["update"]) == (1, False, None)

    user.pick("Round", "Round 2")
    user.click("Export to EndNote")
    assert (tmp_path / "out" / "Round 2" / "FT_1_include.ris").exists()

    user.go("import")
    user.click("Start an update")
    user.click("Take the update back")
    user.click("Take it back")
    assert not read_rounds(review.ledger()).is_update


def test_a_review_starts_from_another_tools_list(user, review, tmp_path):
    alone(review)
    user.open(review.path, "import")
    user.click("Start an update")
    user.click("Start the update")
    assert "needs its list of included studies" in user.text()
    user.will_choose(export_of(tmp_path, 0, 1))
    user.click("Included studies")
    user.click("Start the update")
    user.go("export")
    assert "0 new studies from 0 new records so far: 2 studies in all." in user.text()


def test_studies_and_the_figures_options_reach_the_files(user, review, tmp_path):
    finished(review)
    user.open(review.path, "fulltext")
    user.tab("Studies")
    user.click("Rename")
    user.type("Name of the study", "ZED trial")
    user.click("Rename")
    user.find("Included reports", QTableView).selectRow(0)
    user.click("Set aside as ongoing")
    assert "1 included study with 1 report, and 1 ongoing." in user.text()
    assert "ZED trial | S00001 | Primary | R00001" in user.text()
    user.go("export")
    user.tab("Figure")
    for option in ("Reasons at title/abstract", "Each database", "Empty boxes"):
        user.click(option)
    user.tab("Files")
    user.will_choose(tmp_path / "out")
    user.click("Export everything")
    figure = (tmp_path / "out" / "FT_prisma_flow.svg").read_text("utf-8")
    assert "By people" not in figure and "Reports of ongoing studies (n = 1)" in figure
    assert "PubMed" not in figure and "(n = 0)" not in figure


def test_a_note_names_a_few_records_and_links_to_all(user, review, tmp_path):
    ids = add_records(review, [study(n, year=None) for n in range(8)])
    alone(review)
    screen(review, dict.fromkeys(ids, "INC"), {})
    user.open(review.path, "export")
    user.pick("Stage", "Title")
    user.will_choose(tmp_path / "out")
    user.click("Export everything")
    assert "R00005 and 3 more" in user.text()
    user.click("List 8 records")
    assert "R00008" in user.text()


def test_an_update_without_a_search_leads_to_import(user, review):
    add_records(review, [study(1)])
    alone(review)
    screen(review, {1: "INC"}, {1: "INC"})
    start_update(review, "Spring")
    user.open(review.path, "overview")
    assert "Import the searches of this update." in user.text()
