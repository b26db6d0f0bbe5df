import pytest
from scipy import stats

from gd_visualizer.maths.inference.critical_values import CHI_SQUARED_DROP, compute_t_critical_value


@pytest.mark.parametrize("degrees_of_freedom", [*range(1, 12), 29, 100, 500, 501, 10**6])
def test_the_t_critical_value_matches_scipy(degrees_of_freedom):
    expected = stats.t.ppf(0.975, degrees_of_freedom)
    assert compute_t_critical_value(degrees_of_freedom) == pytest.approx(expected, rel=1e-11)


def test_the_drop_is_half_the_chi_squared_quantile():
    assert pytest.approx(stats.chi2.ppf(0.95, 1) / 2, rel=1e-12) == CHI_SQUARED_DROP
