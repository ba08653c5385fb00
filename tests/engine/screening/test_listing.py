import pytest

from srdesk.engine.model import TA
from srdesk.engine.quality import draw_pilot
from srdesk.engine.reports.deliverables import write_selection_ris, write_selection_table
from srdesk.engine.screening import Query, find_records, read_listing, year_range
from tests.support.reviews import add_records, both_models_vote, confirm_protocol, study


@pytest.mark.parametrize(
    ("typed", "years"),
    [
        ("2015", (2015, 2015)),
        ("2020 – 2015", (2015, 2020)),
        ("2015-", (2015, 9999)),
        ("2015-20", (2015, 9999)),
        ("-2015", (1, 2015)),
        ("20", None),
        ("-", None),
    ],
)
def test_years_as_they_are_typed(typed, years):
    assert year_range(typed) == years


def test_no_list_filter_or_file_tells_what_the_ai_made_of_an_unlabelled_pilot(review, tmp_path):
    add_records(review, [study(1), study(2, title="=1+1")])
    confirm_protocol(review)
    draw_pilot(review)
    both_models_vote(review, {1: "INC", 2: "E2"})
    ledger = review.ledger()
    assert [read_listing(review, ledger).standing(each, TA) for each in (1, 2)] == ["pending"] * 2
    for query in (Query(full_text="to find"), Query(code="E2")):
        assert find_records(review, ledger, query) == []
    write_selection_ris(review, ledger, tmp_path / "a.ris", [1, 2])
    write_selection_table(review, ledger, tmp_path / "a.csv", [1, 2])
    assert "TA-" not in (tmp_path / "a.ris").read_text("utf-8")
    table = (tmp_path / "a.csv").read_text("utf-8")
    assert (table.count(",pending,,,,"), "'=1+1" in table) == (2, True)
