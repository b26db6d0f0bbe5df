import numpy as np
import pytest
from samples import (
    make_noisy_dataset,
    run_descent,
)

from gd_visualizer.reports.tables import StepRows


@pytest.mark.parametrize("row_count", [30, 6000])
def test_step_rows_and_sums_match_a_direct_computation(row_count):
    data = make_noisy_dataset(row_count)
    run = run_descent(data, learning_rate=0.05, epochs=3)
    x, (w, b) = data.features[0].values, run.trace.thetas[2]
    r = w * x + b - data.target.values
    table = StepRows.from_run(run, run.problem, 2, 0)
    assert table.compute_sums() == pytest.approx([r.sum(), r @ r, x @ r])
    expected_row = [x[4], data.target.values[4], w * x[4] + b, r[4], r[4] ** 2, x[4] * r[4]]
    assert table.compute_values(np.array([4]))[0] == pytest.approx(expected_row)
