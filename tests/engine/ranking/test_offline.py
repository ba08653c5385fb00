import random

import numpy as np
import pytest

from srdesk.engine.errors import UserError
from srdesk.engine.model import Citation
from srdesk.engine.progress import Progress
from srdesk.engine.ranking.offline import Encoder, best_first, read_features, replay
from srdesk.engine.ranking.offline.embeddings import record_vectors
from srdesk.engine.ranking.offline.learner import Features
from srdesk.engine.ranking.offline.word_weights import Words
from srdesk.engine.screening import second_look
from tests.support.reviews import add_records, both_models_vote, confirm_protocol

TOPICS = ("kidney rats renal dose", "tooth enamel dental caries", "lake fish mercury water")
WANTED = "strolling outdoors hikers sadness"


@pytest.fixture
def truth(review):
    """The eligible records share no word with the protocol, so labels must teach them."""
    chance, eligible = random.Random(1), [n % 20 == 7 for n in range(200)]
    topics = [(WANTED if each else chance.choice(TOPICS)).split() for each in eligible]
    ids = add_records(review, [Citation(" ".join(chance.sample(words, 3))) for words in topics])
    confirm_protocol(review)
    return dict(zip(ids, eligible, strict=True))


def test_simulate_learns_from_the_priors_and_changes_nothing(command, review, truth, tmp_path):
    rows = (f"R{record:05d};{int(label)}" for record, label in truth.items())
    (tmp_path / "labels.csv").write_text("\n".join(["ID;Included", *rows]))
    before = review.path.read_bytes()
    shown = command(
        "simulate",
        review.path,
        tmp_path / "labels.csv",
        "--prior",
        "R00008",
        "R00001",
        "--words-only",
    ).out
    assert shown[:2] == ["R00008", "R00001"]
    assert all(truth[int(name[1:])] for name in shown[2:])
    assert (len(shown), review.path.read_bytes()) == (11, before)


def test_a_label_has_no_effect_before_its_record_is_shown(review, truth):
    features = read_features(review, review.ledger(), Progress())
    with_last = truth | {200: True}
    order = list(replay(features, with_last, [8, 1]))
    other = list(replay(features, with_last | {order[-2]: True}, [8, 1]))
    assert order[:-1] == other[: len(order) - 1]


def test_the_protocols_wording_starts_the_order(review):
    add_records(
        review, [Citation(t) for t in ("Rat kidney", "Rat liver", "Walking adults", "Walking")]
    )
    confirm_protocol(review)
    assert best_first(read_features(review, review.ledger(), Progress()), {})[:2] == [3, 4]


def test_meanings_and_criterion_scores_count_where_words_say_nothing():
    words = Words([("", "")] * 3)
    plain = ((1, 2, 3), words.rows, words.row(""))
    meanings = np.array([[1, 0], [1, 0], [0, 1], [0, 1]], np.float32)
    assert best_first(Features(*plain), {}) == [1, 2, 3]
    assert best_first(Features(*plain, meanings), {})[0] == 3
    assert best_first(Features(*plain, None, {1: -2, 2: 3, 3: 0}), {}) == [2, 3, 1]


def test_a_wrong_exclusion_comes_first_for_a_second_look(review, truth):
    both_models_vote(
        review, {r: "INC" if label and r != 48 else "E2" for r, label in truth.items()}
    )
    assert second_look(review, False, Progress())[0] == 48


def test_each_vector_is_made_once(review, truth):
    class Counting:
        name, calls = "counting", 0

        def encode(self, texts):
            self.calls += 1
            return np.array([[len(texts[0]), 1]], np.float32)

    first, second = Counting(), Counting()
    made = [
        record_vectors(review, review.ledger(), [*truth], each, Progress())
        for each in (first, second)
    ]
    assert (first.calls > 0, second.calls, (made[0] == made[1]).all()) == (True, 0, True)


def test_a_folder_without_the_model_is_named(tmp_path):
    with pytest.raises(UserError, match="no usable sentence model"):
        Encoder(tmp_path)
