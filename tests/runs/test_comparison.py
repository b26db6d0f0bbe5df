from dataclasses import replace

import pytest
from samples import SIX_POINTS, make_noisy_dataset

from gd_visualizer.model.models import RegressionModel
from gd_visualizer.model.scene import OptimizerSettings, RunSettings, Scene
from gd_visualizer.runs.result import compute_result


def test_labels_name_the_differing_settings():
    def list_labels(method, *pins):
        return [
            compared_run.label
            for compared_run in compute_result(
                Scene(SIX_POINTS, method=method, pins=pins)
            ).compared_runs
        ]

    slow_pin = RunSettings(RegressionModel(), OptimizerSettings(learning_rate=0.001))
    assert list_labels(OptimizerSettings(learning_rate=0.06), slow_pin) == ["α = 0.06", "α = 0.001"]
    assert list_labels(OptimizerSettings(learning_rate=0.001, optimizer="adam"), slow_pin) == [
        "Adam",
        "Gradient descent",
    ]


def test_a_pinned_run_is_converted_to_the_main_runs_units():
    pin = RunSettings(RegressionModel(cost="sse"), OptimizerSettings(standardize=True))
    main_run, pinned_run = compute_result(
        Scene(make_noisy_dataset(), method=OptimizerSettings(learning_rate=0.1), pins=(pin,))
    ).compared_runs
    for compute_values in (
        lambda run: run.compute_points(run.steps),
        lambda run: run.compute_costs(run.steps),
    ):
        assert compute_values(pinned_run)[[0, -1]] == pytest.approx(
            compute_values(main_run)[[0, -1]], abs=1e-7
        )


def test_runs_that_differ_only_in_a_late_setting_have_distinct_labels():
    method = OptimizerSettings(learning_rate=0.01, optimizer="momentum", batch_size=2)
    methods = [
        method,
        replace(method, seed=1),
        OptimizerSettings(learning_rate=0.02, standardize=True),
    ]
    pins = tuple(RunSettings(RegressionModel(), other) for other in methods[1:])
    compared_runs = compute_result(Scene(SIX_POINTS, method=method, pins=pins)).compared_runs
    assert len({compared_run.label for compared_run in compared_runs}) == 3
