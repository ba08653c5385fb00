import json

import pytest

from srdesk.cli import main
from srdesk.engine.model import TA
from tests.support.reviews import PROTOCOL_TEXT, add_records, both_models_vote, person_votes, study


@pytest.fixture
def srdesk(review, capsys):
    def run(command, *words):
        code = main([command, str(review.path), *map(str, words)])
        printed = capsys.readouterr()
        return code, json.loads(printed.out) if code == 0 else printed.err

    return run


@pytest.fixture
def confirm(srdesk, tmp_path):
    def run(*words, text=PROTOCOL_TEXT, **config):
        (tmp_path / "p.md").write_text(text, "utf-8")
        (tmp_path / "c.json").write_text(json.dumps(config), "utf-8")
        return srdesk(
            "protocol", tmp_path / "p.md", tmp_path / "c.json", "--confirm", "Ada", *words
        )

    return run


def test_only_an_amendment_needs_a_reason(confirm):
    assert confirm()[1]["change"] == "first"
    assert confirm()[1]["change"] is None
    assert confirm(review_title="Walking")[1]["revision"] == 1
    code, message = confirm(text=PROTOCOL_TEXT + "- Setting: any.")
    assert code == 1 and "--reason" in message
    assert confirm("--reason", "Gap", text=PROTOCOL_TEXT + "- Setting: any.")[1]["revision"] == 2


def test_a_bad_config_is_refused_by_key(confirm, review):
    code, message = confirm(qc={"random_exclusion_sample": 5})
    assert code == 1 and "qc.random_exclusion_sample" in message
    assert review.ledger().protocol(TA) is None


def test_the_pilot_needs_a_protocol(srdesk):
    code, message = srdesk("pilot")
    assert code == 1 and "confirmed" in message


def test_the_pilot_shows_votes_only_beside_labels(srdesk, confirm, review):
    add_records(review, [study(n) for n in range(3)])
    confirm()
    assert srdesk("pilot")[1]["records"] == 3
    both_models_vote(review, {1: "INC", 2: "INC", 3: "E2"})
    person_votes(review, "PILOT", {1: "INC"})
    report = srdesk("pilot")[1]
    assert not report["passed"]
    assert [row["id"] for row in report["advanced"] + report["exclusions_to_read"]] == ["R00001"]
    assert report["first_figures"]["compared"] == 1
    person_votes(review, "PILOT", {2: "E3", 3: "E2"})
    assert srdesk("pilot")[1]["passed"]
