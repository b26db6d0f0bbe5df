import pytest
from samples import SIX_POINTS, run_descent

from gd_visualizer.model.scene import DisplaySettings, OptimizerSettings, Scene
from gd_visualizer.runs.result import compute_result


def test_sweep_costs_match_individual_runs():
    sweep = compute_result(
        Scene(
            SIX_POINTS, method=OptimizerSettings(0.01, 40), view=DisplaySettings(pages=("rates",))
        )
    ).sweep
    assert sweep.costs[20] == pytest.approx(
        run_descent(SIX_POINTS, learning_rate=sweep.learning_rates[20], epochs=40).trace.costs[-1]
    )
    assert 0.04 < sweep.learning_rates[sweep.costs.argmin()] < 0.0625618
