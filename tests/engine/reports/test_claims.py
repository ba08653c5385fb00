"""What an export says, or gives away, where two features meet."""

import csv
import json
from zipfile import ZipFile

from srdesk.engine.ai import FullTextJob, accept_answer, job_of, open_prompts
from srdesk.engine.fulltext import collect_pdfs
from srdesk.engine.model import FT, TA
from srdesk.engine.reports.deliverables import Choices, export
from srdesk.engine.screening import choose_setup
from srdesk.engine.updates import start_update
from tests.support.deliverables import read_audit
from tests.support.reports import QUOTE, RECORDS, advanced, article, saved_pdfs
from tests.support.reviews import confirm_protocol, model_votes, person_votes
from tests.support.rounds import finished, paper, search


def test_the_audit_of_an_update_counts_the_seeds_that_an_earlier_round_advanced(review, tmp_path):
    search(review, 0, 1)
    confirm_protocol(review, seeds=[{"doi": paper(0).doi}])
    choose_setup(review, "one person", "Tester", stage=TA)
    person_votes(review, "A", {1: "INC", 2: "E2"})
    start_update(review, "2026")
    search(review, 2)
    person_votes(review, "A", {3: "E2"})
    export(review, tmp_path, TA)
    assert "the search found 1 and screening advanced 1." in read_audit(tmp_path)


def test_the_abstract_supplement_holds_no_full_text_vote_that_is_blinded(review, tmp_path):
    def answers():
        export(review, tmp_path / "out", TA, Choices(in_supplement=frozenset(["calls"])))
        with ZipFile(tmp_path / "out" / "TA_supplement.zip") as archive:
            return [json.loads(line).get("answer") for line in archive.open("calls.jsonl")]

    advanced(review, RECORDS[:1])
    choose_setup(review, "person and model", "Tester", stage=FT)
    saved_pdfs(tmp_path / "pdfs", R00001=article(RECORDS[0].title))
    collect_pdfs(review, [*(tmp_path / "pdfs").iterdir()])
    (call,) = open_prompts(review, FullTextJob())
    said = {"id": "R00001", "d": "include", "code": "INC", "quote": QUOTE}
    accept_answer(review, job_of, text := json.dumps({"decisions": [said]}), "model", call.name)
    assert answers() == [None]
    person_votes(review, "A", {1: "INC"}, stage=FT)
    assert answers() == [text]


def test_a_supplement_says_that_the_default_models_never_voted(review, tmp_path):
    def log():
        export(review, tmp_path, TA)
        with ZipFile(tmp_path / "TA_supplement.zip") as archive:
            return archive.read("protocols/TA/amendment_log.md").decode()

    finished(review)
    assert "No model has voted at this stage" in log()
    search(review, 4)
    choose_setup(review, "person and model", "Tester", stage=TA)
    model_votes(review, "B", {5: "INC"})
    assert "No model has voted" not in log()


def test_an_updates_duplicates_tell_its_own_from_those_found_before(review, tmp_path):
    finished(review)
    start_update(review, "2026")
    search(review, 0, 4)
    search(review, 4, 5)
    export(review, tmp_path, TA)
    with (tmp_path / "TA_duplicates.csv").open(encoding="utf-8-sig") as file:
        removed = [row for row in csv.DictReader(file) if row["role"] == "duplicate"]
    assert [row["round"] + row["first_found_in_round"] for row in removed] == ["21", "22"]
