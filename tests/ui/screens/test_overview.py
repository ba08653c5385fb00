from tests.support.deliverables import screened_by_models


def test_a_count_in_the_figure_lists_its_records(user, review):
    screened_by_models(review)
    user.open(review.path, "overview")
    user.click("Records excluded")
    assert list(user.screen.table.rows) == [3, 4, 5]
    user.click("Show all records")
    assert len(user.screen.table.rows) == 5
