import numpy as np
import pytest
from samples import SIX_POINTS, make_dataset, make_noisy_dataset, make_sample, run_descent

from gd_visualizer.common.number_format import parse_formatted_number
from gd_visualizer.model.models import RegressionModel, SampleModel
from gd_visualizer.runs.cost_slice import CostSlice

ILL_CONDITIONED_DATA = make_dataset(
    np.linspace(60, 95, 20), np.linspace(1, 3, 20) + np.sin(np.arange(20)) / 6
)


@pytest.mark.parametrize("zoom", [1, 1e-2, 1e-4])
@pytest.mark.parametrize(
    "data, model, learning_rate",
    [
        (SIX_POINTS, RegressionModel(), 0.001),
        (ILL_CONDITIONED_DATA, RegressionModel(), 1e-4),
        (make_noisy_dataset(loss="logistic"), RegressionModel(loss="logistic"), None),
        (make_sample([75, 80, 90]), SampleModel("gaussian"), None),
    ],
)
def test_contours_match_their_labels_and_are_not_fragmented(data, model, learning_rate, zoom):
    run = run_descent(data, model, learning_rate=learning_rate, epochs=100)
    cost_slice = CostSlice.from_run(run, None)
    view_range = run.optimum[:, None] + zoom * (
        cost_slice.compute_view_range(run, []) - run.optimum[:, None]
    )
    contours, min_cost = cost_slice.compute_contours(view_range), run.problem.min_cost
    assert len(contours) >= 6
    for contour in contours:
        level = run.problem.convert_score_to_cost(parse_formatted_number(contour.label))
        assert len(contour.lines) <= 4  # an axis-aligned grid would give many small loops
        for line in contour.lines:
            assert cost_slice.compute_costs(line) - min_cost == pytest.approx(
                level - min_cost, rel=0.05
            )


def test_a_diverging_path_does_not_inflate_the_view_range():
    diverging_run, converging_run = (
        run_descent(SIX_POINTS, learning_rate=learning_rate) for learning_rate in (1.0, 0.01)
    )
    spans = [
        np.ptp(CostSlice.from_run(run, None).compute_view_range(run, []), axis=1)
        for run in (diverging_run, converging_run)
    ]
    assert (spans[0] < 3 * spans[1]).all()


@pytest.mark.parametrize("unit_ratio", [1e-6, 1e6])
def test_the_unit_ratio_never_stretches_a_bowl_into_stripes(unit_ratio):
    run = run_descent(SIX_POINTS, learning_rate=0.01)
    chosen_ratio = CostSlice.from_run(run, None).choose_unit_ratio(unit_ratio)
    w_curvature, b_curvature = run.problem.objective.compute_hessian(run.optimum).diagonal()
    assert 1 / 12.01 < chosen_ratio * np.sqrt(b_curvature / w_curvature) < 12.01
