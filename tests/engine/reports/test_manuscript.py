import docx
import pytest

from srdesk.engine.ai import PilotJob, RecheckJob, ScreenJob
from srdesk.engine.model import FT, TA, Rescreen
from srdesk.engine.protocols import confirm
from srdesk.engine.protocols.draft import Draft
from srdesk.engine.quality import draw_pilot, override_gate
from srdesk.engine.reports import read_methods, read_results
from srdesk.engine.reports.deliverables import export
from srdesk.engine.screening import Ballot, cast, choose_setup, stop_early
from srdesk.engine.screening.seats import Lineup, choose_lineup
from tests.support.close_calls import chat
from tests.support.deliverables import read_audit
from tests.support.reviews import (
    add_records,
    confirm_protocol,
    mixed_studies,
    model_votes,
    person_votes,
    study,
    verdict,
)
from tests.support.rounds import alone, finished, screen, search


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
    assert text["Results of the selection"].endswith("The review includes 2 studies (2 reports).")
    assert "Table 3 lists the excluded reports" in text["Results of the selection"]


def test_an_early_stop_and_an_amendment_stand_in_the_paragraph(review):
    search(review, 0, 1)
    alone(review)
    screen(review, {1: "INC"}, {1: "INC"})
    stop_early(review, "Out of time")
    now = review.ledger().protocol(FT)
    amended = Draft(f"{now.text}- Any age.\n", now.config, FT)
    confirm(review, amended, "Tester", reason="Wider", rescreen=Rescreen(everything=False))
    text = sections(review, FT)["Study selection"]
    assert "1 record was not screened" in text and "was not met" in text
    assert "(reason: “Wider”), and 1 decision made before was not reassessed" in text
    assert "in the same way" not in text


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
        "the AI excluded 1 of the 2 that people advanced",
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
