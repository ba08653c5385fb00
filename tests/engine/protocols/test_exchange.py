import json

import pytest

from srdesk.engine.errors import UserError
from srdesk.engine.model import TA, Citation
from srdesk.engine.protocols import (
    CONFIG_NAME,
    TEXT_NAME,
    NearMiss,
    confirm,
    read_draft,
    write_draft,
)
from srdesk.engine.protocols.draft import Draft
from srdesk.engine.protocols.near_miss import pattern_for
from srdesk.engine.protocols.protocol_files import read_config
from srdesk.engine.screening import import_labels
from tests.support.reviews import PROTOCOL_TEXT, add_records, confirm_protocol, decisions, study

SCRIPTS_CONFIG = {
    "review_title": "Gehen bei Niedergeschlagenheit",
    "exclusion_codes": [{"code": "POP", "label": "Not adults"}, {"code": "E9", "label": "Other"}],
    "qc": {"near_miss": {"who": ["adult", r"\bmen\b"]}, "policy": "flag"},
    "models": {"A": "sonnet", "ADJ": "opus", "B": ""},
    "batching": {"max_records": 50, "wrap": 1900},
    "agent_type": "",
    "read_limit": 2000,
}


def test_import_export_and_import_give_the_same_revision(review, tmp_path):
    (tmp_path / "p.md").write_text(PROTOCOL_TEXT, "utf-16", newline="\r\n")
    (tmp_path / "c.json").write_text(json.dumps(SCRIPTS_CONFIG), "utf-8-sig")
    draft = read_draft(tmp_path / "p.md", tmp_path / "c.json", TA)
    first = confirm(review, draft, "Tester")
    write_draft(draft, tmp_path / "out")
    again = read_draft(tmp_path / "out" / TEXT_NAME, tmp_path / "out" / CONFIG_NAME, TA)
    assert confirm(review, again, "Tester").model_dump() == first.model_dump()
    assert len(review.ledger().protocol_history(TA)) == 1
    assert PROTOCOL_TEXT.strip() in first.reviewer_text


@pytest.mark.parametrize(
    ("change", "named"),
    [
        ({"conflict_policy": "vote"}, "conflict_policy"),
        ({"qc": {"random_exclusion_sample": 5}}, "random_exclusion_sample"),
        ({"exclusion_codes": [{"code": "INC", "label": "x"}]}, "exclusion_codes"),
        ({"qc": {"near_miss": {"who": ["("]}}}, "who"),
        ({"modles": {}}, "modles"),
    ],
)
def test_a_bad_config_is_refused_by_its_key(review, tmp_path, change, named):
    (tmp_path / "c.json").write_text(json.dumps(SCRIPTS_CONFIG | change))
    with pytest.raises(UserError, match=named):
        confirm(review, Draft(PROTOCOL_TEXT, read_config(tmp_path / "c.json"), stage=TA), "Tester")
    assert review.ledger().protocol(TA) is None


def test_a_runaway_pattern_gets_a_message():
    with pytest.raises(UserError, match="who"):
        NearMiss({"who": ["(a|aa)+$"]}).matches(Citation("a" * 80 + "!"))


def test_words_are_not_read_as_patterns():
    groups = NearMiss({"what": [pattern_for("self help (app")]})
    assert groups.matches(Citation("A Self-help (apps) trial"))
    assert not groups.matches(Citation("Self help app"))


@pytest.mark.parametrize(
    "row", ["R00009,include,INC,", "R00002,include,E1,", "R00002,perhaps,UNC,"]
)
def test_one_bad_row_refuses_the_whole_label_file(review, tmp_path, row):
    add_records(review, [study(1), study(2)])
    confirm_protocol(review)
    (tmp_path / "l.csv").write_text(f"id,d,code,why\nR00001,include,INC,fits\n{row}\n")
    with pytest.raises(UserError, match="row 3"):
        import_labels(review, tmp_path / "l.csv", "override", stage=TA)
    assert decisions(review) == {}
