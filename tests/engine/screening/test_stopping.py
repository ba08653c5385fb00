import math
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from srdesk.engine.errors import UserError
from srdesk.engine.model import TA
from srdesk.engine.reports.deliverables import export
from srdesk.engine.screening import choose_setup, read_status, resume_screening, stop_early
from srdesk.engine.screening.stopping import Reading, stopping_p
from tests.support.reviews import add_records, confirm_protocol, person_votes, study


@given(st.lists(st.booleans(), max_size=40), st.integers(0, 150), st.integers(10, 300))
def test_the_p_value_is_scipys_smallest_over_every_last_stretch(start, dry, unread):
    labels = [True, *start, *[False] * dry]
    total, in_all = len(labels) + unread, math.floor(sum(labels) / Fraction(95, 100)) + 1
    before = range(len(labels))
    expected = stats.hypergeom.cdf(
        [sum(labels[at:]) for at in before],
        [total - at for at in before],
        [in_all - sum(labels[:at]) for at in before],
        [len(labels) - at for at in before],
    ).min()
    assert stopping_p(labels, total) == pytest.approx(expected, abs=1e-9)


def test_finding_nothing_never_meets_the_test():
    assert stopping_p([False] * 99, 100) == 1


def test_unread_records_are_reported_as_not_screened(review, tmp_path):
    add_records(review, [study(n) for n in range(10)])
    confirm_protocol(review)
    choose_setup(review, "one person", "Tester", stage=TA)
    person_votes(review, "A", {1: "INC", 2: "E1"})
    with pytest.raises(UserError, match="reason"):
        stop_early(review, "")
    stop_early(review, "Out of time")
    now = read_status(review, review.ledger(), TA)
    assert (now.complete, now.count("exclude"), now.count("unread")) == (True, 1, 8)
    export(review, tmp_path / "out", stage=TA)
    methods = (tmp_path / "out" / "TA_methods_selection.md").read_text("utf-8")
    assert "not met" in methods
    assert "8 records were not screened" in methods
    add_records(review, [study(11)])
    assert read_status(review, review.ledger(), TA).pending == 1
    resume_screening(review)
    assert read_status(review, review.ledger(), TA).pending == 9


@pytest.mark.parametrize(
    ("labels", "unread", "said"),
    [
        ([False, True], {3}, "1 of 2 records, including the last one."),
        ([True, False], {3}, "1 of 2 records, but not the last one."),
        ([True, False, False], {4}, "1 of 3 records, and none of the last 2."),
        ([True, False], set(), "You have not screened 2 records."),
        ([True, False, False, False], set(), "You have screened every record"),
    ],
)
def test_the_verdict_says_what_this_person_has_read(labels, unread, said):
    assert said in Reading(labels, 4, 1.0, frozenset(unread), len(labels)).verdict
