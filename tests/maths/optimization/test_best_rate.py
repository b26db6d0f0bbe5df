import numpy as np
import pytest
import textbook
from samples import SIX_POINTS, make_noisy_dataset, run_descent, run_json_command


def test_six_points_has_the_known_best_rate_for_100_epochs():
    rate = run_descent(SIX_POINTS, learning_rate=0.03, epochs=100).best_learning_rate
    assert rate == pytest.approx(0.060106, abs=5e-7)
    assert run_descent(SIX_POINTS, learning_rate=rate, epochs=100).trace.costs[-1] == pytest.approx(
        0.001017, abs=5e-7
    )


@pytest.mark.parametrize("optimizer", ["gd", "momentum", "nesterov"])
@pytest.mark.parametrize("epochs", [1, 7, 40])
@pytest.mark.parametrize("feature_count", [1, 3])
def test_no_stable_rate_leaves_a_lower_cost_in_a_textbook_loop(optimizer, epochs, feature_count):
    data = make_noisy_dataset(features=feature_count, seed=epochs)
    x, y, start = data.to_matrix()[:, :-1], data.target.values, (-2.0,) * (feature_count + 1)
    run = run_descent(data, optimizer=optimizer, epochs=epochs, start=start)

    def compute_final_cost(rate):
        theta = textbook.compute_path(x, y, rate, epochs, start, optimizer)[-1]
        return np.mean((x @ theta[:-1] + theta[-1] - y) ** 2)

    grid_cost = min(map(compute_final_cost, np.linspace(0, 0.999 * run.stability_limit, 150)))
    assert compute_final_cost(run.best_learning_rate) <= grid_cost * (1 + 1e-9)


@pytest.mark.parametrize(
    "option", ["--loss=huber", "--batch-size=4", "--optimizer=adam", "--decay"]
)
def test_the_best_rate_is_null_without_an_exact_limit(option):
    assert run_json_command("fit", "noisy-line", option)["best_lr"] is None
