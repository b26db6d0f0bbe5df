"""An optimizer, a loss, a penalty, a distribution and a problem type, each defined only here.

Once registered, each must produce the correct results, formulas, script and controls.
"""

from dataclasses import dataclass
from math import sqrt
from typing import ClassVar

import numpy as np
import pytest
from formula_text import join_formulas
from samples import (
    SIX_POINTS,
    execute_script,
    get_final_parameters,
    make_noisy_dataset,
    make_sample,
    run_command,
    run_descent,
    run_json_command,
)
from scipy import optimize, stats

from gd_visualizer.common.number_format import parse_formatted_number
from gd_visualizer.data.dataset import Column, Dataset
from gd_visualizer.documents.lesson_file import open_lesson
from gd_visualizer.maths.objectives.distributions import Distribution
from gd_visualizer.maths.objectives.losses import Loss
from gd_visualizer.maths.objectives.objective import Objective
from gd_visualizer.maths.objectives.penalties import Penalty
from gd_visualizer.maths.optimization.optimizers import AdaptiveDefaults, Optimizer
from gd_visualizer.model.models import RegressionModel, SampleModel
from gd_visualizer.model.scene import ALL_CARDS
from gd_visualizer.problems.distribution_spec import DistributionSpec, ReparameterizationSpec
from gd_visualizer.problems.distribution_specs import DISTRIBUTION_SPECS
from gd_visualizer.problems.loss_specs import LOSS_SPECS, LossSpec
from gd_visualizer.problems.optimizer_specs import OPTIMIZER_SPECS, OptimizerSpec, UpdateEquation
from gd_visualizer.problems.page_specs import list_pages, with_page
from gd_visualizer.problems.penalty_specs import PENALTY_SPECS, PenaltySpec
from gd_visualizer.problems.problem import Problem
from gd_visualizer.problems.problem_spec import ProblemSpec
from gd_visualizer.problems.registry import PROBLEM_SPECS
from gd_visualizer.reports.arithmetic import format_step
from gd_visualizer.reports.diagnosis import diagnose_run
from gd_visualizer.reports.likelihood_formulas import build_sample_page
from gd_visualizer.reports.script import generate_script
from gd_visualizer.reports.step_formulas import build_step_page
from gd_visualizer.reports.tables import StepRows
from gd_visualizer.runs.cost_slice import CostSlice
from gd_visualizer.runs.run import make_problem


def update_adadelta(g, state, context):
    s = context.beta * state["s"] + (1 - context.beta) * g**2
    delta = np.sqrt(state["u"] + 1e-6) / np.sqrt(s + 1e-6) * g
    u = context.beta * state["u"] + (1 - context.beta) * delta**2
    return context.learning_rate * delta, {"s": s, "u": u}


ADADELTA = OptimizerSpec(
    Optimizer(
        update_adadelta, ("s", "u"), 0.9, adaptive=AdaptiveDefaults(1), default_learning_rate=1.0
    ),
    "Adadelta",
    r"\theta\leftarrow\theta-\alpha g\sqrt{u+\varepsilon}/\sqrt{s+\varepsilon}",
    code=(
        "s = beta * s + (1 - beta) * g**2",
        "delta = np.sqrt(u + 1e-6) / np.sqrt(s + 1e-6) * g",
        "u = beta * u + (1 - beta) * delta**2",
        "step = alpha * delta",
    ),
    equations=(
        UpdateEquation(
            "s", "{beta} × {s} + {rest} × {g}²", lambda beta, s, rest, g: beta * s + rest * g**2
        ),
        UpdateEquation(
            "theta",
            "{theta} − {rate} × {g} × √({u} + 10⁻⁶) / √({s_new} + 10⁻⁶)",
            lambda theta, rate, g, u, s_new: theta - rate * g * sqrt(u + 1e-6) / sqrt(s_new + 1e-6),
        ),
    ),
)


class LogCosh(Loss):
    max_curvature = 1.0

    def compute_value(self, z, y):
        return np.logaddexp(z - y, y - z) - np.log(2)

    def compute_derivative(self, z, y):
        return np.tanh(z - y)

    def compute_second_derivative(self, z, y):
        return 1 - np.tanh(z - y) ** 2


LOG_COSH = LossSpec(
    create_loss=lambda model: LogCosh(),
    name="Log-cosh",
    cost_title="log-cosh",
    value_heading="log cosh r",
    derivative_heading="tanh r",
    value_tex=r"\log\cosh(\hat{y}_i-y_i)",
    derivative_tex=r"\tanh(\hat{y}_i-y_i)",
    matrix_derivative_tex=r"\tanh(\hat{y}-y)",
    value_code="np.log(np.cosh({z} - {y}))",
    derivative_code="np.tanh({z} - {y})",
    newton_weight_code="1 - np.tanh({z} - {y})**2",
)


class LogCoshPenalty(Penalty):
    def compute_value(self, w):
        return self.strength * np.log(np.cosh(w))

    def compute_derivative(self, w):
        return self.strength * np.tanh(w)

    def compute_second_derivative(self, w):
        return self.strength * (1 - np.tanh(w) ** 2)


LOG_COSH_PENALTY = PenaltySpec(
    create_penalty=LogCoshPenalty,
    name="Smooth lasso",
    symbol="λ",
    description="Add λ times log cosh of each weight",
    value_tex=r"\lambda\sum\log\cosh $w",
    value_code="$strength * np.log(np.cosh($w))",
    gradient_tex=r"\lambda\tanh $w",
    gradient_code="$strength * np.tanh($w)",
    hessian_code="$strength * (1 - np.tanh($w)**2)",
)


class Geometric(Distribution):
    """The number of failures before the first success, with θ = logit φ."""

    parameter_names = ("phi",)
    is_discrete = True
    bounds = ((0, 1),)

    @staticmethod
    def compute_log_density(x, p):
        return np.log(p[0]) + x * np.log1p(-p[0])

    @staticmethod
    def draw_sample(generator, p, count):
        return generator.geometric(p[0], count) - 1.0

    def compute_mean_log_likelihood(self, p):
        return self.compute_log_density(self.mean, p)

    def compute_score(self, p):
        return [self.row_count / p[0] - self.total / (1 - p[0])]

    def compute_curvatures(self, p):
        return [self.row_count / p[0] ** 2 + self.total / (1 - p[0]) ** 2]

    def compute_mle(self):
        return np.array([1 / (1 + self.mean)])

    def get_initial_guess(self):
        return self.compute_mle() / 2

    def constrain_parameters(self, theta):
        return 1 / (1 + np.exp(-theta))

    def unconstrain_parameters(self, p):
        return np.log(p / (1 - p))

    def compute_jacobian_diagonal(self, theta):
        return self.constrain_parameters(theta) * self.constrain_parameters(-theta)

    def compute_unconstrained_curvatures(self, p):
        return [(1 + self.mean) / 4]

    def find_unsupported_values(self):
        return self.x[self.x != np.abs(np.round(self.x))]


GEOMETRIC = DistributionSpec(
    distribution_type=Geometric,
    name="Geometric",
    symbols=("φ",),
    tex_symbols=(r"\varphi",),
    parameter_descriptions=("chance of success",),
    default_true_parameters=(0.3,),
    density_tex=r"p(x)=\varphi(1-\varphi)^x",
    log_likelihood_tex=r"m\log\varphi+\log(1-\varphi)\sum x_i",
    estimates_tex=(r"\frac{1}{1+\bar{x}}",),
    log_density_code="np.log(phi) + x * np.log1p(-phi)",
    score_code=("len({x}) / phi - {x}.sum() / (1 - phi)",),
    curvature_code=("m / phi**2 + x.sum() / (1 - phi)**2",),
    reparameterization=ReparameterizationSpec(
        note="Steps are taken in the log-odds.",
        parameters_code=("1 / (1 + np.exp(-theta[0]))",),
        jacobian_code=("phi * (1 - phi)",),
        curvature_code=("(1 + x.sum() / m) / 4",),
    ),
    apply_drag=lambda p, offset, height_ratio: (p[0] * height_ratio,),
    invalid_start_message="The starting φ must lie strictly between 0 and 1.",
    unsupported_value_message="{value} is not a count.",
)


@dataclass(frozen=True)
class DoubleWellModel:
    tab: ClassVar = "descent"
    parameter_layout: ClassVar = "xy"

    def reset_settings(self):
        return self


class DoubleWell(Objective):
    """(x² − 1)² + y², with no data and two minima."""

    row_count, parameter_count, optimum = 0, 2, None

    def compute_cost(self, thetas):
        return (thetas[..., 0] ** 2 - 1) ** 2 + thetas[..., 1] ** 2

    def compute_gradient(self, theta, batch=None):
        return np.array([4 * theta[0] * (theta[0] ** 2 - 1), 2 * theta[1]])

    def compute_hessian(self, theta):
        return np.diag([max(12 * theta[0] ** 2 - 4, 1), 2])

    def compute_max_curvature(self, start, batch_size=None):
        return max(12 * start[0] ** 2, 8)

    def compute_distance_to_optimum(self, thetas):
        return np.sqrt(self.compute_cost(thetas))

    def convert_to_data_units(self, thetas):
        return thetas


class DoubleWellProblem(Problem):
    exact_solution = None

    def __init__(self, data, model, standardize):
        self.data, self.model, self.objective = data, model, DoubleWell()

    def list_symbols(self, theta_notation=False):
        return ["x", "y"]

    describe_parameters = list_symbols

    def get_default_start(self):
        return np.array([1.5, 1.0])

    def compute_axis_scales(self):
        return np.ones(2)

    def format_parameter(self, index, value):
        return f"{value:.3f}"


@pytest.fixture(autouse=True)
def register_extensions(monkeypatch):
    monkeypatch.setitem(OPTIMIZER_SPECS, "adadelta", ADADELTA)
    monkeypatch.setitem(LOSS_SPECS, "log-cosh", LOG_COSH)
    monkeypatch.setitem(PENALTY_SPECS, "smooth", LOG_COSH_PENALTY)
    monkeypatch.setitem(DISTRIBUTION_SPECS, "geometric", GEOMETRIC)
    spec = ProblemSpec(DoubleWellProblem, lambda data, model: 2, lambda data, model: None)
    monkeypatch.setitem(PROBLEM_SPECS, DoubleWellModel, spec)
    yield
    make_problem.cache_clear()


def paint_every_page(driver):
    for page in (page for card in ALL_CARDS for page in list_pages(driver.scene, card)):
        driver.session.update_scene(with_page(driver.scene, page))
        driver.wait_until_idle()
        assert not driver.get_panel(page.card).grab().isNull()


def test_adadelta():
    run = run_descent(SIX_POINTS, optimizer="adadelta", learning_rate=1.0, epochs=50)
    design, y = np.column_stack([np.arange(1, 7), np.ones(6)]), SIX_POINTS.target.values
    theta, s, u = np.zeros(2), 0, 0
    for _ in range(50):
        g = design.T @ (design @ theta - y) / 3
        s = 0.9 * s + 0.1 * g * g
        delta = np.sqrt((u + 1e-6) / (s + 1e-6)) * g
        theta, u = theta - delta, 0.9 * u + 0.1 * delta * delta
    assert get_final_parameters(run) == pytest.approx(theta, rel=1e-10)
    assert execute_script(generate_script(run)) == pytest.approx(theta, rel=1e-10)
    square_line, step_line = format_step(run, 0, (0,)).equations[0]
    assert (square_line.expression, square_line.result) == ("0.9 × 0 + 0.1 × (−91)²", "828.1")
    assert parse_formatted_number(step_line.result) == pytest.approx(
        run.trace.thetas[1, 0], abs=5e-4
    )
    formulas = join_formulas(build_step_page(run, run.problem, 0, (0, 1), False))
    assert all(source in formulas for source in ADADELTA.rule_tex.split(r"\qquad"))
    assert (
        run_json_command("fit", "noisy-line", "--optimizer", "adadelta")["optimizer"] == "adadelta"
    )


@pytest.mark.parametrize("row_count", [30, 6000])
@pytest.mark.parametrize("optimizer", ["gd", "newton"])
def test_log_cosh(row_count, optimizer):
    data = make_noisy_dataset(row_count)
    x, y = data.to_matrix().T
    run = run_descent(data, RegressionModel(loss="log-cosh"), optimizer=optimizer)
    expected = optimize.minimize(lambda t: np.log(np.cosh(t[0] * x + t[1] - y)).mean(), [0, 0]).x
    assert (run.trace.outcome, get_final_parameters(run)) == (
        "converged",
        pytest.approx(expected, abs=1e-4),
    )
    assert execute_script(generate_script(run)) == pytest.approx(
        get_final_parameters(run), abs=1e-9
    )
    table = StepRows.from_run(run, run.problem, 0, 0)
    assert table.list_headings()[-2:] == ["log cosh r", "x · tanh r"]
    assert table.compute_sums() == pytest.approx(
        [-y.sum(), np.log(np.cosh(y)).sum(), x @ np.tanh(-y)]
    )
    assert LOG_COSH.derivative_tex in join_formulas(
        build_step_page(run, run.problem, 0, (0, 1), False)
    )


@pytest.mark.parametrize("optimizer", ["gd", "momentum", "adam", "newton"])
@pytest.mark.parametrize("batch_size", [None, 4])
def test_the_penalty_reaches_the_penalized_optimum(optimizer, batch_size):
    data = make_noisy_dataset(40, 2)
    design, y = np.column_stack([data.to_matrix()[:, :2], np.ones(40)]), data.target.values
    expected = optimize.fsolve(
        lambda theta: design.T @ (design @ theta - y) / 20 + 0.7 * np.tanh(theta) * [1, 1, 0],
        np.zeros(3),
        xtol=1e-12,
    )
    model = RegressionModel().with_penalty("smooth", 0.7)
    settings = {"optimizer": optimizer, "batch_size": batch_size, "standardize": False}
    run = run_descent(data, model, **settings)
    assert run.problem.exact_solution == pytest.approx(expected, rel=1e-9)
    assert run.trace.outcome == "converged"
    assert get_final_parameters(run) == pytest.approx(expected, abs=5e-3 if batch_size else 1e-6)
    short_run = run_descent(data, model, epochs=8, **settings)
    assert execute_script(generate_script(short_run)) == pytest.approx(
        get_final_parameters(short_run), abs=1e-9
    )


def test_ridge_formulas_limit_and_file(tmp_path):
    model = RegressionModel().with_penalty("l2", 0.5)
    run = run_descent(
        SIX_POINTS, model, learning_rate=0.01, epochs=1, start=(1.0, 1.0), standardize=False
    )
    # At W = b = 1 the data term is 143/3 and its slope in W is −161/3.
    formulas = join_formulas(build_step_page(run, run.problem, 0, (0, 1), False))
    assert r"+\lambda_2\|W\|^2 = 48.167" in formulas and r"+2\lambda_2 W = −52.6667" in formulas
    assert formulas.count(r"2\lambda") == 1
    assert run.stability_limit == pytest.approx(
        2 / np.linalg.eigvalsh([[91 / 3 + 1, 7], [7, 2]])[-1]
    )
    run_command("export", "six-points", "--l2", 0.5, "--out", tmp_path / "a.gdv")
    assert open_lesson(tmp_path / "a.gdv").slides[0].scene.model == model


def test_a_penalty_gives_separable_classes_an_optimum():
    x = np.linspace(-1, 1, 1000)
    data = Dataset("test", (Column("x", x),), Column("y", 1.0 * (x > 0.2)))
    run = run_descent(data, RegressionModel(loss="logistic").with_penalty("l2", 0.01))
    objective = run.problem.objective
    assert diagnose_run(run).kind == "converged"
    nearby = objective.optimum + np.array([[0.5, 0], [0, -0.5]])
    assert objective.compute_plot_costs(nearby) == pytest.approx(
        objective.compute_cost(nearby), rel=1e-3
    )


@pytest.mark.parametrize("optimizer", ["gd", "adam", "newton"])
def test_geometric(optimizer):
    x = np.array([0, 3, 1, 5, 2, 0, 7])
    run = run_descent(make_sample(x), SampleModel("geometric"), optimizer=optimizer)
    assert get_final_parameters(run) == pytest.approx([7 / 25], abs=1e-6)
    assert execute_script(generate_script(run)) == pytest.approx(
        get_final_parameters(run), abs=5e-7
    )
    assert "0.2800" in join_formulas(build_sample_page(run, run.problem, 0, True))
    report = run_json_command("mle", "geometric", "--values", ",".join(map(str, x)))
    assert report["log_likelihood"] == pytest.approx(stats.geom.logpmf(x + 1, 7 / 25).sum())


@pytest.mark.parametrize("start_x, expected_x", [(1.5, 1), (-0.2, -1)])
def test_a_problem_with_no_data_and_two_minima(start_x, expected_x):
    run = run_descent(make_sample([]), DoubleWellModel(), start=(start_x, 1.0))
    assert get_final_parameters(run) == pytest.approx([expected_x, 0], abs=1e-6)
    assert diagnose_run(run).kind == "converged"
    cost_slice = CostSlice.from_run(run, None)
    assert len(cost_slice.compute_contours(cost_slice.compute_view_range(run, []))) > 4


def test_the_regression_extensions_have_controls(driver):
    driver.choose_option("Optimizer", "Adadelta")
    driver.choose_option("Loss", "Log-cosh")
    driver.choose_option("Penalty", "Smooth lasso")
    driver.type_text("λ", "0.25")
    driver.type_text("β", "0.8")
    assert driver.scene.model == RegressionModel(loss="log-cosh", penalties=(("smooth", 0.25),))
    assert (driver.run.config.optimizer, driver.run.config.beta) == (ADADELTA.optimizer, 0.8)
    paint_every_page(driver)


def test_the_distribution_has_controls(driver):
    driver.press_keys("Ctrl+2")
    driver.type_text("Values", "0.5, 2")
    driver.choose_option("Distribution", "Geometric")
    assert driver.status_text == "0.5 is not a count."
    driver.choose_option("Data", "Waiting")
    driver.choose_option("Distribution", "Geometric")
    driver.type_text("Draw a sample", "5000")
    assert get_final_parameters(driver.run) == pytest.approx([0.3], abs=0.02)
    paint_every_page(driver)
