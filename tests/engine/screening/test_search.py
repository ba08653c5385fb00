import pytest

from srdesk.engine.model import TA, Verdict
from srdesk.engine.records import correct_record, tag_records
from srdesk.engine.screening import Query, choose_setup, find_records, record_history
from srdesk.engine.store import read_record
from tests.support.reviews import (
    add_records,
    both_models_vote,
    confirm_protocol,
    decide,
    model_votes,
    person_votes,
    study,
)


@pytest.fixture
def find(review):
    add_records(
        review, [study(1, title="Walking in Málaga", language="Spanish"), study(2, abstract="")]
    )
    add_records(
        review,
        [study(3, title="Retracted: not a walk", types=("Retracted Publication",))],
        "Embase",
    )
    confirm_protocol(review, languages_allowed=["English"])
    return lambda **query: find_records(review, review.ledger(), Query(**query))


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ({"words": "malaga WALKING"}, [1]),
        ({"words": "walk*"}, [1, 3]),
        ({"words": '"not a walk"'}, [3]),
        ({"words": 'NOT ( " walk'}, [3]),
        ({"words": "r00002"}, [2]),
        ({"database": "Embase"}, [3]),
        ({"flag": "retracted"}, [3]),
        ({"flag": "language"}, [1]),
        ({"flag": "no abstract"}, [2]),
        ({"decision": "pending"}, [3]),
        ({"code": "E2", "decider": "Tester"}, [2]),
        ({"tag": "ask"}, [2]),
        ({"order": "newest"}, [3, 2, 1]),
    ],
)
def test_searches_and_filters(review, find, query, found):
    both_models_vote(review, {1: "E2"})
    person_votes(review, "OVERRIDE", {2: "E2"})
    tag_records(review, [2], "ask")
    assert find(**query) == found


def test_a_pasted_abstract_is_searched_too(review, find):
    correct_record(review, read_record(review, review.ledger(), 2), {"abstract": "They rowed."})
    assert (find(words="rowed"), find(flag="no abstract")) == ([2], [])


def test_the_history_hides_a_vote_until_the_person_has_cast_theirs(review, find):
    def voters():
        ledger = review.ledger()
        return [each.who for each in record_history(review, ledger, read_record(review, ledger, 1))]

    choose_setup(review, "person and model", "Tester", stage=TA)
    model_votes(review, "B", {1: "E2"})
    assert "test-model" not in voters()
    person_votes(review, "A", {1: "INC"})
    assert voters() == ["Tester", "test-model", "Tester"]


def test_a_lone_reviewers_word_wins_over_an_advance_in_the_recheck(review, find):
    choose_setup(review, "one person", "Tester", stage=TA)
    person_votes(review, "A", {1: "E1"})
    model_votes(review, "QC", {1: "INC"})
    decide(review, [1], Verdict("exclude", "E2"), TA)
    assert review.ledger().outcome(1, TA).decision.code == "E2"
