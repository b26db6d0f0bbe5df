from dataclasses import asdict

import numpy as np
import pytest
import textbook
from samples import (
    AWKWARD_KINDS,
    REGRESSION_DIRECTORY,
    SIX_POINTS,
    make_awkward_problem,
    make_dataset,
    make_noisy_dataset,
    run_descent,
    run_json_command,
)

from gd_visualizer.model.models import RegressionModel
from gd_visualizer.problems.optimizer_specs import OPTIMIZER_SPECS
from gd_visualizer.reports.diagnosis import diagnose_run

ILL_CONDITIONED_DATA = make_dataset(np.arange(1990, 2020), np.sin(np.arange(30)) + np.arange(30))


@pytest.mark.parametrize(
    "data, model, method, expected_kind, expected_text",
    [
        (
            SIX_POINTS,
            RegressionModel(),
            {"learning_rate": 0.001, "epochs": 10_000},
            "crawl",
            "1.6% of its limit",
        ),
        (SIX_POINTS, RegressionModel(), {"learning_rate": 0.06}, "zigzag", "95.9% of its limit"),
        (SIX_POINTS, RegressionModel(), {"learning_rate": 0.063}, "diverged", "limit 0.0625618"),
        (
            ILL_CONDITIONED_DATA,
            RegressionModel(),
            {"learning_rate": 1e-7},
            "crawl",
            "narrow valley",
        ),
        (make_noisy_dataset(), RegressionModel(degree=10), {"optimizer": "gd"}, "crawl", "cap"),
        (
            make_noisy_dataset(),
            RegressionModel(),
            {"learning_rate": 0.1, "batch_size": 2},
            "jitter",
            "does not settle",
        ),
        (make_noisy_dataset(), RegressionModel(), {"epochs": 3}, "crawl", "still on its way"),
    ],
)
def test_the_diagnosis_names_the_cause_and_its_fix_converges(
    data, model, method, expected_kind, expected_text
):
    diagnosis = diagnose_run(run_descent(data, model, **method))
    assert (diagnosis.kind, expected_text in diagnosis.message) == (expected_kind, True)
    assert diagnose_run(run_descent(data, model, **asdict(diagnosis.fix))).kind == "converged"


@pytest.mark.parametrize("optimizer", OPTIMIZER_SPECS)
@pytest.mark.parametrize("kind", [kind for kind in AWKWARD_KINDS if kind != "polynomial"])
def test_a_verdict_agrees_with_a_textbook_loop_and_the_cost_gap(optimizer, kind):
    generator = np.random.default_rng(len(optimizer + kind))
    for seed in range(4):
        data, model = make_awkward_problem(kind, "squared", seed)
        if optimizer == "newton" and kind == "duplicate":
            continue  # the textbook's Hessian is singular
        matrix = data.to_matrix()
        x, y = (matrix[:, :-1] - matrix[:, :-1].mean(0)) / matrix[:, :-1].std(0), matrix[:, -1]
        design = np.column_stack([x, np.ones(len(y))])
        min_cost = np.mean((design @ np.linalg.lstsq(design, y)[0] - y) ** 2)
        settings = {"optimizer": optimizer, "standardize": True}
        rate = run_descent(data, model, epochs=0, **settings).config.learning_rate
        rate *= 10 ** generator.uniform(-1, 1.3)
        epochs = int(10 ** generator.uniform(0.5, 3))
        diagnosis = diagnose_run(
            run := run_descent(data, model, learning_rate=rate, epochs=epochs, **settings)
        )
        with np.errstate(all="ignore"):
            path = textbook.compute_path(
                x, y, rate, 3 * epochs + 300, np.zeros(design.shape[1]), optimizer
            )
            costs = np.mean((path @ design.T - y) ** 2, axis=1)
            gaps = (costs - min_cost) / (min_cost + 1e-6 * y.var())
        assert (run.trace.outcome == "diverged") == (not costs[-1] < 1e3 * costs[0])
        if run.trace.outcome == "converged":
            assert gaps[epochs] < 1e-5
        if run.trace.outcome == "unfinished":
            # Later steps count too: RMSProp touches the optimum at times that depend on rounding.
            assert np.abs(path[epochs:] - np.linalg.lstsq(design, y)[0]).max() > 1e-7 * y.std()
        if diagnosis.kind == "jitter":
            assert gaps[2 * epochs :].max() > 1e-9


def test_a_mini_batch_run_does_not_converge_above_the_minimum_cost():
    columns = [f"--x=x{index}" for index in range(4)]
    path = REGRESSION_DIRECTORY / "minibatch_false_convergence.csv"
    report = run_json_command("fit", path, *columns, "--y=y", "--batch-size=4")
    is_at_minimum = report["cost"] < 1.001 * report["exact"]["cost"]
    assert (report["status"] == "converged") == ("settles" in report["message"]) == is_at_minimum


def test_adagrad_recovers_from_a_huge_cost():
    path = REGRESSION_DIRECTORY / "adagrad_tiny_y.csv"
    report = run_json_command("fit", path, "--optimizer=adagrad", "--lr=0.1", "--epochs=5000")
    assert (report["status"], report["epochs"]) == ("converged", 5000)


@pytest.mark.parametrize("epochs", [1, 10, 30, 60, 100, 150, 200])
def test_a_short_adam_run_is_not_said_to_jitter(epochs):
    message = run_json_command("fit", "noisy-line", "--optimizer=adam", f"--epochs={epochs}")[
        "message"
    ]
    assert "settle" not in message and " 1 epochs" not in message


def test_overfitting_is_reported_only_where_the_held_out_cost_is_high():
    assert "overfits" in run_json_command("fit", "overfitting")["message"]
    assert "overfits" not in run_json_command("fit", "overfitting", "--degree=3")["message"]
    assert (
        "overfits"
        not in run_json_command("fit", "six-points", "--holdout=0.3", "--lr=0.02")["message"]
    )
