import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from srdesk.engine.quality import Agreement, bound_for, planned_sizes
from srdesk.engine.quality.bounds import sensitivity_lower_limit, still_hidden


@pytest.mark.parametrize(("found", "percent"), [(5, 55), (29, 90), (59, 95)])
def test_the_worked_sensitivities(found, percent):
    assert round(100 * sensitivity_lower_limit(found, found)) == percent


@pytest.mark.parametrize(
    ("sample", "found", "hidden"), [(100, 0, 222), (1000, 0, 21), (1000, 1, 33)]
)
def test_the_worked_bounds(sample, found, hidden):
    assert still_hidden(7600, sample, found) == hidden


@given(st.integers(1, 300), st.integers(0, 40))
def test_the_lower_limit_is_scipys(found, missed):
    test = stats.binomtest(found, found + missed, alternative="greater")
    assert sensitivity_lower_limit(found, found + missed) == pytest.approx(
        test.proportion_ci().low, abs=1e-6
    )


@given(st.integers(1, 5000), st.integers(20, 800), st.integers(0, 8))
def test_the_bound_is_the_last_count_that_scipy_does_not_reject(unread, sample, found):
    total = unread + sample
    eligible = found + still_hidden(total, sample, found)
    assert stats.hypergeom.cdf(found, total, eligible, sample) >= 0.05 - 1e-9
    assert stats.hypergeom.cdf(found, total, eligible + 1, sample) <= 0.05 + 1e-9


@given(st.tuples(*[st.integers(1, 200)] * 4))
def test_kappa_comes_from_scipys_expected_table(counts):
    agreement = Agreement(*counts)
    chance = stats.contingency.expected_freq([counts[:2], counts[2:]]).trace()
    assert agreement.kappa == pytest.approx(
        (counts[0] + counts[3] - chance) / (sum(counts) - chance)
    )
    assert agreement.pabak == pytest.approx(2 * (counts[0] + counts[3]) / sum(counts) - 1)


def test_kappa_is_undefined_where_everything_is_excluded():
    assert (Agreement(both_exclude=9).kappa, Agreement(both_exclude=9).observed) == (None, 1)


def test_the_sizes_share_the_five_percent():
    sizes = planned_sizes(7600, 100, may_widen=True)
    shared = still_hidden(7600, 100, 0, alpha=0.05 / (len(sizes) - 1))
    assert bound_for(sizes, 7600, 100, 0).still_hidden == shared > 222
    assert bound_for(planned_sizes(7600, 100, may_widen=False), 7600, 100, 0).still_hidden == 222
