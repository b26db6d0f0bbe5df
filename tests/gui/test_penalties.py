from dataclasses import replace

import numpy as np
import pytest
from formula_text import join_formulas
from PySide6.QtCore import QPoint
from samples import get_final_parameters, make_dataset, run_descent
from sklearn.linear_model import Ridge

from gd_visualizer.documents import edits, library
from gd_visualizer.documents.penalty_edits import with_penalty
from gd_visualizer.model.models import RegressionModel
from gd_visualizer.model.scene import Scene
from gd_visualizer.problems.optimizer_specs import OPTIMIZER_SPECS
from gd_visualizer.reports.step_formulas import build_step_page
from gd_visualizer.runs.data_term_slice import DataTermSlice
from gd_visualizer.runs.result import compute_result


def load_overfitting_scene(*pages):
    return library.load_examples()["overfitting"].with_view(pages=pages)


def show_scene(driver, scene):
    driver.session.replace_scene(scene)
    driver.wait_until_idle()


def get_strengths(driver):
    return dict(driver.scene.model.penalties)


def test_one_click_cures_the_overfitting_example(driver):
    driver.choose_option("Data", "A wave: overfitting")
    assert "overfits" in driver.status_text
    held_out_cost = driver.run.held_out_costs[-1]
    driver.click_control("Add a penalty")
    assert "overfits" not in driver.status_text and list(get_strengths(driver)) == ["l2"]
    assert driver.run.held_out_costs[-1] < held_out_cost / 10
    assert driver.get_panel(2).get_title() == "Cost by λ"
    driver.press_keys("Ctrl+Z")
    assert not get_strengths(driver)


def test_dragging_the_lasso_slider_sets_every_weight_to_zero(driver):
    driver.choose_option("Data", "A wave: overfitting")
    driver.choose_option("Penalty", "Lasso")
    initial_strengths, slider = get_strengths(driver), driver.find_control("λ₁ slider")
    driver.drag_mouse(slider, QPoint(20, 9), QPoint(slider.width(), 9))
    assert not get_final_parameters(driver.run)[:-1].any()
    driver.press_keys("Ctrl+Z")
    assert get_strengths(driver) == initial_strengths


def test_a_drag_on_a_zoomed_out_sweep_chooses_a_swept_strength(driver):
    show_scene(driver, with_penalty(load_overfitting_scene("weights"), "l2", 0.01))
    plot = driver.get_panel(1)
    center = plot.rect().center()
    for _ in range(3):
        driver.scroll_wheel(plot, center, -8)
        driver.wait_until_idle()
    driver.drag_mouse(plot, center, QPoint(0, center.y()))
    assert not driver.session.message
    assert get_strengths(driver)["l2"] == pytest.approx(plot.sweep.values[0], rel=0.1)


def test_the_penalty_controls(driver):
    assert not driver.find_visible_controls("Penalty")
    driver.choose_option("Penalty", "Elastic net")
    assert list(get_strengths(driver)) == ["l1", "l2"]
    driver.type_text("λ₂", "0.5")
    scene = driver.scene
    driver.type_text("λ₂", "-1")
    assert driver.status_text == "λ₂ cannot be negative; got -1." and driver.scene is scene
    driver.choose_option("Penalty", "Ridge")
    assert get_strengths(driver) == {"l2": 0.5}
    driver.choose_option("Penalty", "None")
    assert not get_strengths(driver)


def test_a_dragged_rate_does_not_leave_the_penalty_on_raw_x(driver):
    driver.drag_mouse(driver.find_control("Learning rate slider"), QPoint(60, 9), QPoint(90, 9))
    assert not driver.run.problem.is_standardized
    start = driver.run.get_parameters(0)
    driver.choose_option("Penalty", "Ridge")
    assert driver.run.problem.is_standardized
    assert driver.run.get_parameters(0) == pytest.approx(start)


def test_a_click_chooses_the_strength_or_the_degree(driver):
    show_scene(driver, load_overfitting_scene("strengths"))
    best_strength = driver.session.result.model_sweeps["strength"].find_best_value()
    driver.click_plot(driver.get_panel(2), 1.05 * best_strength, 0.1)
    assert get_strengths(driver) == {"l2": best_strength}
    driver.click_control("Weights")
    driver.click_plot(driver.get_panel(1), 1.0, 0.0)
    assert get_strengths(driver)["l2"] == pytest.approx(1, rel=0.1)
    show_scene(driver, load_overfitting_scene("degrees"))
    driver.click_plot(driver.get_panel(2), 3.1, 0.1)
    assert driver.scene.model.degree == 3


def test_the_cost_of_a_classifier_is_called_cross_entropy(driver):
    show_scene(driver, library.load_examples()["pass-or-fail"])
    assert driver.run.problem.score_title == "cross-entropy"
    assert driver.find_control("Cost").currentText() == "1/m · Σ"


def test_the_sweeps_agree_with_separate_fits():
    scene = with_penalty(load_overfitting_scene("degrees", "weights"), "l2", 0.01)
    result = compute_result(scene)
    problem, sweep = result.run.problem, result.model_sweeps["strength"]
    columns, y = (
        problem.objective.basis.build_design_matrix(problem.x)[:, :-1],
        scene.data.target.values,
    )
    is_held_out = problem.is_held_out
    for index in (5, 25, 45):
        fit = Ridge(10 * sweep.values[index]).fit(columns[~is_held_out], y[~is_held_out])
        errors = (fit.predict(columns) - y) ** 2
        assert sweep.weights[index] == pytest.approx(fit.coef_, abs=1e-8)
        assert sweep.data_terms[index] == pytest.approx(errors[~is_held_out].mean())
        assert sweep.held_out_costs[index] == pytest.approx(errors[is_held_out].mean())
    cubic_run = run_descent(scene.data, replace(scene.model, degree=3))
    assert result.model_sweeps["degree"].held_out_costs[2] == pytest.approx(
        cubic_run.held_out_costs[-1]
    )


@pytest.mark.parametrize("name", ["l1", "l2"])
def test_the_contour_touches_the_level_set_at_the_optimum(name):
    run = compute_result(with_penalty(load_overfitting_scene(), name, 0.02)).run
    cost_slice = DataTermSlice.from_run(run, None)
    outline = cost_slice.compute_level_set(cost_slice.compute_view_range(run, []))
    norms = np.linalg.norm([*outline, run.optimum[:2]], ord=int(name[1]), axis=1)
    assert norms == pytest.approx(norms[-1], rel=1e-3)
    lowest_cost = cost_slice.compute_costs(outline).min()
    assert cost_slice.anchor_cost <= lowest_cost * (1 + 1e-9) < 1.1 * cost_slice.anchor_cost


def test_the_lasso_step_shows_its_arithmetic():
    model = RegressionModel().with_penalty("l1", 4)
    run = run_descent(
        make_dataset([1, 2], [3, 6]), model, learning_rate=0.01, epochs=1, standardize=False
    )
    formulas = join_formulas(build_step_page(run, run.problem, 0, (0, 1), False))
    assert "soft(0 − 0.01 × (−15), 0.04) = 0.11" in formulas
    assert "0 − 0.01 × (−9) = 0.09" in formulas


@pytest.mark.parametrize("optimizer", OPTIMIZER_SPECS)
def test_every_optimizer_has_exact_lasso_arithmetic(optimizer):
    model = RegressionModel().with_penalty("l1", 0.5)
    run = run_descent(make_dataset([1, 2, 4], [3, 6, 7]), model, optimizer=optimizer, epochs=3)
    assert "≈" not in join_formulas(build_step_page(run, run.problem, 0, (0, 1), False))


@pytest.mark.parametrize(
    "x, y, loss",
    [
        ([], [], "squared"),
        ([2], [3], "squared"),
        ([2, 2, 2], [1, 1, 1], "huber"),
        ([1, 2, 3], [1, 1, 1], "logistic"),
        ([1, 2, 3, 4], [0, 0, 1, 1], "logistic"),
        ([1e9, 2e9, 4e9], [1e-9, 3e-9, 2e-9], "squared"),
    ],
)
def test_every_penalty_page_draws_degenerate_data(driver, x, y, loss):
    data = make_dataset([0], [0]).with_matrix(np.array([x, y], dtype=float).T)
    scene = Scene(data, RegressionModel(loss=loss, degree=2, holdout=0.3)).with_method(epochs=20)
    scene = with_penalty(edits.pin_run(scene), "l1", 0.1)
    for pages in (("degrees", "weights"), ("strengths",), ()):
        show_scene(driver, scene.with_view(pages=pages))
        driver.window.grab()
        assert driver.session.result.scene is driver.scene and not driver.session.message_is_error
