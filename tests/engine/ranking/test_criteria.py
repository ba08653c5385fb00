import pytest

from srdesk.engine.ai import RankJob, list_known
from srdesk.engine.errors import UserError
from srdesk.engine.ranking import (
    Questionnaire,
    comparator_warning,
    confirm_questions,
    leave_out,
    numbered,
    read_grid,
)
from tests.support.judging import by_last_word
from tests.support.model_server import run_approved
from tests.support.reviews import add_records, decisions, study

ABSTRACTS = ["They rested.", "They walked with dogs.", "The elders walked.", "They walked."]


def confirm(review, inclusion=("Were they elders?", "Have they walked?")):
    given = Questionnaire(numbered(inclusion, ["Is it about dogs?"]), ("A point for people",))
    confirm_questions(review, given, "Tester")


@pytest.fixture
def rank(review, server):
    add_records(review, [study(n, abstract=ABSTRACTS[n % 4]) for n in range(44)])
    server.answer = by_last_word

    def run():
        run_approved(review, RankJob(), server)
        return read_grid(review, review.ledger())

    return run


def test_it_needs_confirmed_questions_but_no_protocol_or_pilot(review, server, rank):
    with pytest.raises(UserError, match="confirms the questions"):
        rank()
    confirm(review)
    grid = rank()
    assert [grid.scores[record] for record in (1, 2, 3, 4)] == [0, 0, 2, 1]
    assert grid.order[:2] + grid.order[22:25] == [3, 7, 1, 2, 5]
    assert sorted(len(each.records) for each in server.requests) == [4, 20, 20]
    assert all("A point for people" not in each.system + each.user for each in server.requests)
    assert decisions(review) == {}


@pytest.mark.parametrize(
    "spoil",
    [
        lambda cells: cells[::-1],
        lambda cells: cells[:-1],
        lambda cells: [*cells, cells[0]],
        lambda cells: [cells[0] | {"quote": "invented"}, *cells[1:]],
        lambda cells: [cells[0] | {"quote": ""}, *cells[1:]],
        lambda cells: [cells[0] | {"verdict": 0}, *cells[1:]],
        lambda cells: [cells[0] | {"verdict": 2}, *cells[1:]],
    ],
)
def test_a_faulty_item_is_asked_for_again_by_name(review, server, rank, spoil):
    def answer(asked):
        found = by_last_word(asked)
        for each in found["records"]:
            if each["id"] == "R00003" and len(asked.records) > 1:
                each["criteria"] = spoil(each["criteria"])
        return found

    confirm(review)
    server.answer = answer
    assert rank().scores[3] == 2
    assert ["R00003"] in [[*each.records] for each in server.requests]


def test_only_an_edited_question_is_judged_again(review, server, rank):
    confirm(review)
    rank()
    server.requests.clear()
    rank()
    assert server.requests == []
    confirm(review, ("Have they rested?", "Have they walked?"))
    assert rank().scores[1] == 1
    assert all("walked?" not in each.system for each in server.requests)


def test_leaving_a_criterion_out_costs_no_call_and_marks_recall_post_hoc(review, server, rank):
    confirm(review)
    rank()
    list_known(review, ["R00002", "R00003"])
    before, calls = RankJob().advice(review, review.ledger()), len(server.requests)
    leave_out(review, ["E1"])
    after = RankJob().advice(review, review.ledger())
    assert (before["recall_at_20"], before["recall_at_50"], before["post_hoc"]) == (0.5, 1, False)
    assert before["known"][1]["against"] == ["E1"]
    assert (after["recall_at_20"], after["post_hoc"], len(server.requests)) == (1, True, calls)


def test_a_comparator_question_draws_a_warning():
    assert "I2 asks" in comparator_warning(numbered(["Adults?", "Compared with usual care?"], []))
    assert not comparator_warning(numbered(["Is it about glycaemic control?"], []))


def test_the_criteria_command_and_the_scores_in_records(command, review, rank, tmp_path):
    (tmp_path / "q.json").write_text('[{"id": "I1", "question": "Have they walked?"}]')
    assert command("criteria", review.path, tmp_path / "q.json", "--confirm", "Tester").code == 0
    rank()
    assert [each["score"] for each in command("records", review.path).out[:2]] == [0, 1]
