import json

import docx
import pytest

from srdesk.engine.ai import (
    FullTextJob,
    PilotJob,
    RecheckJob,
    ScreenJob,
    accept_answer,
    job_of,
    open_prompts,
)
from srdesk.engine.fulltext import collect_pdfs, state_ongoing, state_retrieval
from srdesk.engine.model import FT, TA, Rescreen, format_id
from srdesk.engine.protocols import confirm
from srdesk.engine.protocols.draft import Draft
from srdesk.engine.quality import draw_pilot, override_gate
from srdesk.engine.records import Search
from srdesk.engine.records.importing import edit_search, import_files
from srdesk.engine.reports import read_methods, read_results
from srdesk.engine.reports.count_table import count_table
from srdesk.engine.reports.deliverables import export
from srdesk.engine.screening import Ballot, cast, choose_setup, stop_early
from srdesk.engine.screening.seats import Lineup, choose_lineup
from srdesk.engine.store import read_request
from srdesk.engine.updates import start_update
from tests.support.close_calls import chat
from tests.support.deliverables import read_audit, read_sheets
from tests.support.model_server import decision, run_approved
from tests.support.reports import advanced, article, assessing, saved_pdfs
from tests.support.reviews import (
    add_records,
    confirm_protocol,
    mixed_studies,
    model_votes,
    person_votes,
    study,
    verdict,
)
from tests.support.rounds import alone, export_of, finished, screen, search


def sections(review, stage=TA):
    methods, found = read_methods(review, read_results(review, review.ledger(), stage)), {}
    for block in methods.blocks[1:]:
        text = " ".join(run.text for run in methods.runs(block))
        if block.kind == "heading":
            found[heading := text] = ""
        else:
            found[heading] += text
    return found


def test_one_persons_paragraph_says_what_was_done_and_no_more(review):
    finished(review)
    text = sections(review, FT)
    assert text["Study selection"].endswith(
        "which removed duplicates. One reviewer (Tester) screened titles and abstracts against the "
        "eligibility criteria, with no second reviewer (single screening). Full texts were "
        "assessed in the same way."
    )
    assert text["Results of the selection"].endswith(
        "The review includes 2 studies (2 reports). Table 2 lists the included studies. Table 3 "
        "lists the excluded reports with their reasons."
    )
    assert "BMJ. 2021;372:n71" in text["References"]


def test_an_early_stop_and_an_amendment_stand_in_the_paragraph(review):
    search(review, 0, 1)
    alone(review)
    screen(review, {1: "INC"}, {1: "INC"})
    stop_early(review, "Out of time")
    now = review.ledger().protocol(FT)
    amended = Draft(f"{now.text}## Exclude\n- Any age.\n", now.config, FT)
    confirm(review, amended, "Tester", reason="Wider", rescreen=Rescreen(everything=False))
    text = sections(review, FT)["Study selection"]
    assert "1 record was not screened" in text and "was not met" in text
    assert "adding “Any age” under “Exclude” (reason: “Wider”)" in text
    assert "1 decision made before (1 to include) was not reassessed" in text
    assert "in the same way" not in text
    assert "Syst Rev. 2020;9:273" in sections(review, FT)["References"]
    counts = count_table(read_results(review, review.ledger(), FT))
    assert ("Not screened, after an early stop", 1, 1) in counts


@pytest.mark.parametrize(
    ("lineup", "pairs", "said"),
    [
        (
            Lineup("two people", ("Kim", "Lee"), "Max"),
            ["Kim Lee"] * 2,
            "Two reviewers (Kim and Lee) independently",
        ),
        (
            Lineup("team", ("Kim", "Lee", "Max"), "Max"),
            ["Kim Lee", "Lee Max"],
            "Three reviewers (Kim, Lee and Max), two for each record, independently",
        ),
    ],
)
def test_two_votes_by_people_are_never_called_single_screening(review, lineup, pairs, said):
    add_records(review, [study(1), study(2)])
    confirm_protocol(review)
    choose_lineup(review, lineup, TA)
    for record, pair in enumerate(pairs, 1):
        for person in pair.split():
            cast(review, TA, "vote", [Ballot(person, record, verdict("INC"))])
    assert said in sections(review)["Study selection"]
    assert "single" not in str(sections(review))


def test_a_person_beside_a_model_is_no_pair_of_people(review):
    add_records(review, [study(1)])
    confirm_protocol(review)
    choose_setup(review, "person and model", "Tester", stage=TA)
    person_votes(review, "A", {1: "INC"})
    model_votes(review, "B", {1: "INC"})
    text = sections(review)["Study selection"]
    assert "One reviewer (Tester) and an AI reviewer (test-model) independently" in text
    assert "not tested in a pilot" in text


@pytest.mark.parametrize("words", [2, 400])
def test_the_paragraph_keeps_its_limit_and_the_main_text_every_doubt(review, tmp_path, words):
    add_records(review, mixed_studies(6))
    confirm_protocol(review)
    person_votes(review, "PILOT", dict.fromkeys(draw_pilot(review), "E2") | {1: "INC", 2: "INC"})
    chat(review, PilotJob(), {1: ("INC", 90)})
    override_gate(review, "late " * words)
    add_records(review, [study(7)])
    chat(review, ScreenJob(), {7: ("E2", 20)})
    chat(review, RecheckJob(), {})
    text = sections(review)
    assert next(iter(text)) == "Study selection"
    assert len(text["Study selection"].split()) <= 250
    assert ("overrode the pilot" in text["Study selection"]) == (words == 2)
    for doubt in (
        "the AI excluded 1 of the 2 that Tester advanced",
        "the pilot did not pass",
        f"without a successful pilot (reason: “{' '.join(['late'] * words)}”)",
        "the same model",
        "no person has read 1 of them",
        "No person has verified",
    ):
        assert doubt in str(text)
    export(review, tmp_path, TA)
    assert "The final decisions were made as follows" in read_audit(tmp_path)


def test_a_failed_pilot_is_told_although_people_then_screened(review):
    add_records(review, mixed_studies(2))
    confirm_protocol(review)
    person_votes(review, "PILOT", dict.fromkeys(draw_pilot(review), "INC"))
    chat(review, PilotJob(), {1: ("INC", 90)})
    choose_setup(review, "two people", "Kim", "Lee", stage=TA)
    for seat in "AB":
        person_votes(review, seat, {1: "INC", 2: "INC"})
    assert "did not pass" in sections(review)["Study selection"]


def test_the_figure_for_word_has_each_box_as_a_shape_with_its_text(review, tmp_path):
    finished(review)
    export(review, tmp_path, FT)
    body = docx.Document(tmp_path / "FT_prisma_flow.docx").element
    boxes = [[text.text for text in box.iter("{*}t")] for box in body.iter("{*}txbxContent")]
    assert ["Records screened (n\xa0=\xa04)"] in boxes
    assert len(boxes) == 13
    assert len([*body.iter("{*}tailEnd")]) == 8


def test_a_record_that_the_ai_failed_on_is_not_told_as_one_that_it_never_saw(review):
    add_records(review, mixed_studies(2))
    confirm_protocol(review)
    override_gate(review, "No time")
    for call in open_prompts(review, ScreenJob()):
        item = next(each for each in read_request(review, call.id).items if each.record == 1)
        text = json.dumps({"decisions": [decision(format_id(1), item.text, "INC")]})
        accept_answer(review, job_of, text, "test-model", call.name)
    add_records(review, [study(3)])
    person_votes(review, "OVERRIDE", {2: "E2", 3: "E2"})
    text = sections(review)["Study selection"]
    assert "The AI gave no valid answer for 1 record, which Tester decided." in text
    assert "1 record was decided directly by Tester" in text


def test_manuscript_and_supplement_name_the_same_unconfirmed_reports(review, server, tmp_path):
    citations = [study(n) for n in range(4)]
    advanced(review, citations)
    files = {format_id(n): article(each.title) for n, each in enumerate(citations, 1)}
    collect_pdfs(review, [*saved_pdfs(tmp_path / "pdfs", **files).iterdir()])
    server.answer = assessing(lambda _, name: "INC" if name < "R00003" else "E2")
    run_approved(review, FullTextJob(), server)
    person_votes(review, "VERIFY", {1: "INC"}, stage=FT)
    person_votes(review, "OVERRIDE", {3: "INC"}, stage=FT)
    said = (
        "Tester checked 2 of the 4 decisions of the AI and disagreed with 1; no person has "
        "confirmed 1 exclusion and 1 inclusion."
    )
    assert said in sections(review, FT)["Study selection"]
    export(review, tmp_path / "out", FT)
    assert said in read_audit(tmp_path / "out", "FT")


@pytest.mark.parametrize("reason", ["Out of print", ""])
def test_the_team_is_asked_about_missing_reports_only_if_it_gave_no_reason(review, reason):
    search(review, 0, 1)
    alone(review)
    screen(review, {1: "INC", 2: "INC"}, {1: "INC"})
    state_retrieval(review, [2], given_up=True, reason=reason)
    text = sections(review, FT)["Results of the selection"]
    assert ("The reason was “Out of print”." in text) == bool(reason)
    assert ("what was tried" in text) == (not reason)


def test_the_text_gives_the_numbers_of_both_columns_of_the_figure(review):
    search(review, 0, 1, day="2026-01-05")
    search(review, 2, day="2026-06-01")
    (cited,) = import_files(review, [export_of(review.path.parent, 2, 3)])
    edit_search(review, cited.import_id, Search("Reference lists", "citation search"))
    alone(review)
    person_votes(review, "A", {1: "INC", 2: "E2", 3: "E2", 4: "E2"})
    text = sections(review)
    assert text["Information sources"].startswith(
        "We searched PubMed (last on 2026-06-01). We also took records from Reference lists"
    )
    for words in (
        "PubMed (n = 3; 2 on 2026-01-05 and 1 on 2026-06-01)",
        "registers (3 identified, 3 screened, 1 sought)",
        "other methods (2 identified, 1 screened, 0 sought)",
    ):
        assert words in text["Results of the selection"]


def test_an_update_accounts_for_the_earlier_rows_of_its_tables(review):
    finished(review)
    state_ongoing(review, [2], True)
    start_update(review, "2026")
    search(review, 4)
    screen(review, {5: "INC"}, {5: "E3"})
    text = sections(review, FT)["Results of the selection"]
    assert "from earlier searches: 1 excluded and 1 of ongoing studies." in text
    assert "were followed up" in text


def test_the_log_of_an_update_gives_the_agreement_that_its_text_gives(review, tmp_path):
    search(review, 0, 1)
    confirm_protocol(review)
    choose_setup(review, "two people", "Kim", "Lee", stage=TA)
    person_votes(review, "A", {1: "INC", 2: "INC"})
    person_votes(review, "B", {1: "INC", 2: "E2"})
    person_votes(review, "OVERRIDE", {2: "E2"})
    start_update(review, "2026")
    search(review, 2, 3)
    for seat in "AB":
        person_votes(review, seat, {3: "INC", 4: "E2"})
    assert "agreed on 2 of 2 records" in sections(review)["Results of the selection"]
    export(review, tmp_path, TA)
    summary = read_sheets(tmp_path / "TA_screening_log.xlsx")["Summary"]
    assert summary["Observed agreement"] == 0.75
    assert summary["Observed agreement on new records"] == 1
