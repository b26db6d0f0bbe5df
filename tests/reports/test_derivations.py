"""Every displayed side of every line of a derivation is evaluated and compared with the others."""

from itertools import product

import numpy as np
import pytest
from samples import make_dataset, make_noisy_dataset, make_sample, make_sample_model
from scipy import optimize, special, stats
from tex_evaluator import evaluate_spans, split_sides

from gd_visualizer.documents.library import load_examples
from gd_visualizer.model.formula import list_spans, make_tex
from gd_visualizer.model.models import RegressionModel
from gd_visualizer.model.scene import DisplaySettings, OptimizerSettings, Scene
from gd_visualizer.problems.derivation_pages import DERIVATION_SPECS
from gd_visualizer.problems.page_specs import list_pages
from gd_visualizer.reports.derivations.registry import build_lines, count_lines, format_variables
from gd_visualizer.runs.run import run_scene

STEP = 2
# By convention, the factor before the sum for m rows.
FACTORS = {
    "mse": lambda m: 1 / m,
    "half-mse": lambda m: 0.5 / m,
    "sse": lambda m: 1,
    "half-sse": lambda m: 0.5,
}


def check_lines(lines, variables):
    """Assert that all sides of each equation are equal, including those that a line continues.

    Symbolic sides must agree closely, and sides with displayed numbers to their rounding.
    """
    expected = None
    for *equations, _reason in lines:
        for cell in equations:
            sides, relations = split_sides(cell)
            if sides[0]:
                expected = np.ravel(evaluate_spans(sides[0], variables))
            for relation, side in zip(relations, sides[1:], strict=True):
                is_symbolic = all(span.kind == "tex" or span.text in "+−" for span in side)
                is_symbolic &= all(span.kind != "matrix" for span in cell)
                tolerance = 1e-6 if is_symbolic else 2e-3
                value = np.ravel(evaluate_spans(side, variables))
                is_equal = value == pytest.approx(expected, rel=tolerance, abs=tolerance / 2)
                assert is_equal == (relation != "≠"), ([s.text for s in side], value, expected)


def differentiate_numerically(function, point):
    steps = 1e-5 * np.eye(len(point))
    return np.array([function(point + step) - function(point - step) for step in steps]) / 2e-5


def build_page(name, scene, step=STEP):
    scene = scene.with_view(pages=(name,))
    run = run_scene(scene)
    lines = build_lines(name, run, step, scene.view)
    assert len(lines) == count_lines(scene)
    return run, lines


def make_regression_scene(data, standardize=False, theta_notation=False, **model):
    method = OptimizerSettings(0.003, STEP + 1, "random", standardize, seed=data.row_count)
    return Scene(
        data, RegressionModel(**model), method, DisplaySettings(theta_notation=theta_notation)
    )


def get_training_rows(scene, run):
    """Return x (m, d), the design matrix X (m, n) and y (m,)."""
    is_training = ~run.problem.is_held_out
    x = np.array([column.values for column in scene.data.features]).T[is_training]
    columns, intercept = x, scene.model.intercept
    if scene.method.standardize:
        columns = x - x.mean(axis=0) * intercept
        columns = columns / np.sqrt((columns**2).mean(axis=0))
    design = np.column_stack([columns, np.ones((len(x), int(intercept)))])
    return x, design, scene.data.target.values[is_training]


def list_symbols(scene):
    prime = "'" * scene.method.standardize
    if scene.view.theta_notation:
        return [rf"\theta{prime}_{{{index}}}" for index in (1, 2)]
    return [f"W{prime}", f"b{prime}"]


def build_line_variables(scene, run):
    _x, design, y = get_training_rows(scene, run)
    theta, x, name = run.trace.thetas[STEP], design[:, 0], "z" if scene.method.standardize else "x"

    def compute_cost(point):
        return FACTORS[scene.model.cost](len(y)) * ((design @ point - y) ** 2).sum()

    residuals = design @ theta - y
    variables = {"m": len(y), f"{name}_i": x, rf"\bar{{{name}}}": x.mean(), "y_i": y}
    variables |= {"r_i": residuals, r"\mathrm{cost}": compute_cost(theta)}
    variables["⋯"] = (x * residuals)[2:].sum()
    gradient = differentiate_numerically(compute_cost, theta)
    for symbol, value, derivative in zip(list_symbols(scene), theta, gradient, strict=False):
        variables[symbol] = value
        variables[rf"\frac{{\partial\mathrm{{cost}}}}{{\partial{{{symbol}}}}}"] = derivative
    return variables


@pytest.mark.parametrize("cost", FACTORS)
def test_the_lines_of_both_partial_derivatives_are_equal(cost):
    settings = product((False, True), (False, True), (False, True), (0, 0.3))
    for seed, (standardize, theta_notation, intercept, holdout) in enumerate(settings):
        data = make_noisy_dataset(rows=5 + seed, seed=seed)
        scene = make_regression_scene(
            data, standardize, theta_notation, cost=cost, intercept=intercept, holdout=holdout
        )
        for name in ("derive-gradient", "derive-bias")[: 1 + intercept]:
            run, lines = build_page(name, scene.with_method(batch_size=2 if seed % 3 else None))
            check_lines(lines, build_line_variables(scene, run))


@pytest.mark.parametrize(
    ("correct", "incorrect"), [("x_i", r"\bar{x}"), ("2bx_i", "bx_i"), (r"\frac{2}{m}", "2")]
)
def test_the_check_rejects_an_incorrect_line(correct, incorrect):
    scene = make_regression_scene(make_noisy_dataset())
    run, lines = build_page("derive-gradient", scene)
    variables = build_line_variables(scene, run)
    lines = [
        [[make_tex(incorrect) if span.text == correct else span for span in cell] for cell in line]
        for line in lines
    ]
    with pytest.raises(AssertionError):
        check_lines(lines, variables)


def test_the_six_points_show_that_x_cannot_leave_the_sum():
    scene = Scene(make_dataset(range(1, 7), range(3, 19, 3)), method=OptimizerSettings(0.01, 3))
    _run, lines = build_page("derive-gradient", scene.with_method(standardize=False), step=0)
    texts = [" ".join(span.text for span in line[0]) for line in lines]
    assert texts[4].endswith("= 2/6 × (−273) = −91")
    assert texts[6].endswith(r"= 3.5 × (−63) = −220.5 ≠ \sum x_ir_i")


def test_equal_sums_are_not_called_unequal():
    scene = make_regression_scene(make_dataset([2, 2, 2], [1, 5, 9]))
    assert split_sides(build_page("derive-gradient", scene)[1][-1][0])[1][-1] == "≈"


@pytest.mark.parametrize("cost", FACTORS)
def test_the_lines_in_matrix_form_are_equal(cost):
    settings = product((False, True), (False, True), (1, 2, 3), (2, 20))
    for seed, (standardize, intercept, feature_count, row_count) in enumerate(settings):
        data = make_noisy_dataset(row_count, feature_count, seed)
        scene = make_regression_scene(
            data, standardize, cost=cost, intercept=intercept, holdout=0.2
        )
        run, lines = build_page("derive-matrix", scene)
        _x, design, y = get_training_rows(scene, run)

        def compute_cost(point, design=design, y=y):
            return FACTORS[cost](len(y)) * ((design @ point - y) ** 2).sum()

        theta = run.trace.thetas[STEP]
        variables = {"m": len(y), "X": design, "y": y[:, None], r"\theta": theta[:, None]}
        variables[r"\mathrm{cost}"] = compute_cost(theta)
        variables[r"\nabla\mathrm{cost}"] = differentiate_numerically(compute_cost, theta)
        variables[r"\hat{\theta}"] = np.linalg.lstsq(design, y[:, None])[0]
        check_lines(lines, variables)


@pytest.mark.parametrize(
    ("loss", "compute_loss"),
    [
        ("squared", lambda predicted, y: (predicted - y) ** 2),
        ("huber", lambda predicted, y: special.huber(1, predicted - y)),
        ("logistic", lambda predicted, y: -stats.bernoulli.logpmf(y, predicted)),
    ],
)
@pytest.mark.parametrize("ridge", [0, 0.3])
@pytest.mark.parametrize(("feature_count", "standardize"), [(1, False), (1, True), (2, True)])
def test_the_general_problem_is_true_of_each_model(
    loss, compute_loss, ridge, feature_count, standardize
):
    data = make_noisy_dataset(40, feature_count, seed=3, loss=loss)
    penalties = (("l2", ridge),) * bool(ridge)
    scene = make_regression_scene(data, standardize, loss=loss, penalties=penalties, holdout=0.2)
    run, lines = build_page("derive-general", scene)
    x, design, y = get_training_rows(scene, run)
    apply_link = special.expit if loss == "logistic" else np.positive

    def compute_cost(point):
        return compute_loss(apply_link(design @ point), y).mean() + ridge * point[:-1] @ point[:-1]

    theta, (weight, bias) = run.trace.thetas[STEP], list_symbols(scene)
    predicted = apply_link(design @ theta)
    losses, optimum = compute_loss(predicted, y), optimize.minimize(compute_cost, 0 * theta).x
    linear = r"\theta^\top\varphi(x_i)"
    if feature_count == 1:
        linear = f"{weight}{'z' if standardize else 'x'}_i+{bias}"
    variables = {"m": len(y), "x_i": x[:, 0], "z_i": design[:, 0], "y_i": y, r"\lambda_2": ridge}
    variables |= {"x_1": x[0], "x_2": x[1], "y_1": y[0], "y_2": y[1]}
    variables |= {weight: theta[0], bias: theta[-1], r"\theta^\top\varphi(x_i)": design @ theta}
    variables |= dict.fromkeys((r"\hat{y}_i", r"h_\theta(x_i)"), predicted)
    variables |= dict.fromkeys((r"\ell(\hat{y}_i,y_i)", r"\ell(h_\theta(x_i),y_i)"), losses)
    variables |= {r"\hat{y}_1": predicted[0], r"\ell(\hat{y}_1,y_1)": losses[0]}
    variables |= {
        rf"\sigma({linear})": special.expit(design @ theta),
        r"\ell_\delta(\hat{y}_i-y_i)": special.huber(1, predicted - y),
        rf"\|{weight}\|": np.linalg.norm(theta[:-1]),
        r"\mathrm{cost}(\theta)": compute_cost(theta),
        r"\hat{\theta}": optimum,
    }
    minimized = r"\mathrm{cost}(\theta)" if ridge else r"\sum \ell(h_\theta(x_i),y_i)"
    variables[rf"\mathrm{{arg min}}_\theta {minimized}"] = optimum
    check_lines(lines, variables)


@pytest.mark.parametrize(
    ("name", "values", "create_distribution"),
    [
        ("gaussian", [0.75, 0.8, 0.9, 1.4, 0.2], lambda p: stats.norm(*p)),
        ("bernoulli", [1, 0, 1, 1, 0, 1], lambda p: stats.bernoulli(*p)),
        ("poisson", [2, 0, 3], lambda p: stats.poisson(*p)),
        ("exponential", [0.5, 1.5], lambda p: stats.expon(scale=1 / p[0])),
        ("gamma", [1.2, 0.7, 3.1, 2.4], lambda p: stats.gamma(p[0], scale=1 / p[1])),
    ],
)
def test_the_product_and_the_sum_of_logs_have_the_same_maximizer(name, values, create_distribution):
    run, lines = build_page("derive-log", Scene(make_sample(values), make_sample_model(name)))

    def compute_densities(point):
        distribution = create_distribution(point)
        return (getattr(distribution, "pdf", None) or distribution.pmf)(values)

    def find_maximizer(transform):
        def compute_cost(point):
            with np.errstate(all="ignore"):
                return np.nan_to_num(-transform(compute_densities(point).prod()), nan=np.inf)

        options = {"xatol": 1e-7, "fatol": np.inf}
        return optimize.minimize(compute_cost, theta, method="Nelder-Mead", options=options).x

    theta = run.get_axis_point(STEP)
    densities = compute_densities(theta)
    variables = {"m": len(values), r"p(x_i;\theta)": densities, r"L(\theta)": densities.prod()}
    variables |= {rf"p(x_{i};\theta)": densities[i - 1] for i in (1, 2)}
    variables |= {
        r"\cdots{p}(x_m;\theta)": densities[1:].prod(),
        r"\ell(\theta)": np.log(densities).sum(),
        r"\hat{\theta}": run.optimum,
        r"\mathrm{arg max}_\theta L(\theta)": find_maximizer(np.positive),
        r"\mathrm{arg max}_\theta \ell(\theta)": find_maximizer(np.log),
    }
    # A likelihood can be smaller than the absolute tolerance of `check_lines`.
    for line in lines[:2]:
        value = evaluate_spans(split_sides(line[0])[0][-1], variables | {"⋯": densities[3:].prod()})
        assert value == pytest.approx(densities.prod(), rel=2e-3, abs=0)
    check_lines(lines[:2], variables | {"⋯": densities[3:].prod()})
    check_lines(lines[2:], variables | {"⋯": np.log(densities[3:]).sum()})


@pytest.mark.parametrize("prior", [None, (4.0, 1.0)])
@pytest.mark.parametrize("seed", range(4))
def test_the_lines_of_the_gaussian_are_equal(seed, prior):
    x = np.random.default_rng(seed).normal(5, 2, 3 + 5 * seed)
    scene = Scene(make_sample(x), make_sample_model("gaussian", prior))
    run, lines = build_page("derive-gaussian", scene)

    def compute_log_likelihood(point):
        return stats.norm.logpdf(x, *point).sum()

    theta = run.get_axis_point(STEP)
    variables = {"m": len(x), "x_i": x, r"\ell": compute_log_likelihood(theta)}
    gradient = differentiate_numerically(compute_log_likelihood, theta)
    for index, symbol in enumerate((r"\mu", r"\sigma")):
        variables |= {symbol: theta[index], rf"\hat{{{symbol}}}": stats.norm.fit(x)[index]}
        variables[rf"\frac{{\partial\ell}}{{\partial{symbol}}}"] = gradient[index]
    check_lines(lines, variables)
    has_optimum_color = any(span.kind == "optimal_value" for span in list_spans(lines))
    assert has_optimum_color == (prior is None)


def test_every_example_has_constant_symbols_and_finite_numbers():
    scenes = [scene.with_method(epochs=5) for scene in load_examples().values()]
    scenes += [
        Scene(make_dataset([1], [2])),
        Scene(make_dataset([0, 0], [0, 0])),
        Scene(make_dataset(range(100), range(100)), method=OptimizerSettings(5, standardize=False)),
    ]
    checked_names = set()
    for scene, spec in product(scenes, DERIVATION_SPECS):
        assert spec.name not in [page.name for page in list_pages(scene, 3)]
        if not spec.is_valid_for(scene):
            assert count_lines(scene.with_view(pages=(spec.name,))) == 0
            continue
        checked_names.add(spec.name)
        run, first_page = build_page(spec.name, scene, step=0)
        last_page = build_lines(spec.name, run, run.trace.last_step, scene.view)
        assert "–" not in format_variables(run, run.trace.last_step, scene.view)
        for first, last in zip(list_spans(first_page), list_spans(last_page), strict=True):
            assert first == last or first.kind not in ("tex", "text")
            assert "–" not in last.text
    assert len(checked_names) == len(DERIVATION_SPECS)
