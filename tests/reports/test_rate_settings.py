"""Scripts, arithmetic, messages and labels of runs with a schedule, a line search or noise."""

import shlex
from dataclasses import replace

import pytest
from displayed_text import compute_last_digit_unit, evaluate_expression
from samples import (
    SIX_POINTS,
    execute_script,
    get_final_parameters,
    make_noisy_dataset,
    make_sample,
    make_sample_model,
    run_command,
    run_descent,
    run_json_command,
)

from gd_visualizer.documents.function_edits import create_function_scene
from gd_visualizer.model.models import RegressionModel
from gd_visualizer.problems.distribution_specs import DISTRIBUTION_SPECS
from gd_visualizer.problems.loss_specs import LOSS_SPECS
from gd_visualizer.problems.optimizer_specs import OPTIMIZER_SPECS
from gd_visualizer.problems.race import list_runs
from gd_visualizer.problems.schedule_specs import SCHEDULE_SPECS
from gd_visualizer.reports.arithmetic import format_step
from gd_visualizer.reports.diagnosis import diagnose_run
from gd_visualizer.reports.script import generate_script
from gd_visualizer.runs.comparison import compare_runs
from gd_visualizer.runs.run import run_scene

SETTINGS = [
    {"line_search": "backtracking"},
    {"line_search": "backtracking", "schedule": "step", "half_life": 2.0},
    {"line_search": "exact"},
    {"noise": 0.05, "seed": 3, "schedule": "cosine"},
]


def assert_script_matches(run):
    expected = pytest.approx(get_final_parameters(run), abs=1e-7)
    assert execute_script(generate_script(run)) == expected


@pytest.mark.parametrize("settings", SETTINGS)
@pytest.mark.parametrize("optimizer", OPTIMIZER_SPECS)
def test_the_script_matches_on_every_tab(settings, optimizer):
    method = settings | {"optimizer": optimizer, "epochs": 6}
    for loss in LOSS_SPECS:
        data = make_noisy_dataset(features=2, loss=loss)
        assert_script_matches(run_descent(data, RegressionModel(loss=loss), **method))
    for name in DISTRIBUTION_SPECS:
        data = make_sample([1, 0, 1, 1, 0, 1, 1] if name == "bernoulli" else [2, 7, 1, 8, 2, 8, 1])
        for flag in (False, True):
            assert_script_matches(
                run_descent(data, make_sample_model(name), reparameterize=flag, **method)
            )
    for expression in ("(x^2+y-11)^2 + (x+y^2-7)^2", "d - log(d)"):
        assert_script_matches(run_scene(create_function_scene(expression).with_method(**method)))


@pytest.mark.parametrize("schedule", SCHEDULE_SPECS)
@pytest.mark.parametrize("batch_settings", [{}, {"batch_size": 8, "noise": 0.1}])
def test_the_script_matches_a_schedule_of_automatic_length(schedule, batch_settings):
    assert_script_matches(run_descent(make_noisy_dataset(), schedule=schedule, **batch_settings))


@pytest.mark.parametrize("settings", SETTINGS)
@pytest.mark.parametrize("optimizer", OPTIMIZER_SPECS)
def test_displayed_operands_give_the_next_iterate(settings, optimizer):
    run = run_descent(make_noisy_dataset(), optimizer=optimizer, epochs=8, **settings)
    for step in range(8):
        equation = format_step(run, step, (0,)).equations[0][-1]
        tolerance = 0.5001 * abs(compute_last_digit_unit(equation.result))
        expected = pytest.approx(evaluate_expression(equation.result), abs=tolerance)
        assert evaluate_expression(equation.expression) == expected
        assert run.trace.thetas[step + 1, 0] == expected


def test_noise_is_displayed_apart_from_the_derivative():
    run = run_descent(SIX_POINTS, learning_rate=0.01, epochs=1, noise=1.0)
    formatted_step = format_step(run, 0, (0, 1))
    assert formatted_step.gradient == ["−91", "−21"]
    assert formatted_step.equations[0][0].expression.startswith("0 − 0.01 × ((−91) + ")


@pytest.mark.parametrize(
    ("method", "expected"),
    [
        ({"line_search": "exact"}, "reaches the optimum"),
        ({"line_search": "backtracking", "learning_rate": 9.0, "epochs": 5}, "line search"),
        ({"noise": 0.5}, "noise of σ = 0.5"),
        ({"schedule": "cosine", "learning_rate": 0.001, "epochs": 9}, "decayed to 0."),
    ],
)
def test_the_diagnosis_names_the_cause_and_its_fix_converges(method, expected):
    diagnosis = diagnose_run(run_descent(SIX_POINTS, **method))
    assert expected in diagnosis.message
    if diagnosis.fix:
        assert run_descent(SIX_POINTS, **vars(diagnosis.fix)).trace.outcome == "converged"


def test_legend_labels_are_distinct():
    methods = [
        *({"schedule": name} for name in SCHEDULE_SPECS),
        {"schedule": "step", "half_life": 2.0},
        {"line_search": "backtracking"},
        {"line_search": "exact"},
        {"noise": 0.1},
        {"noise": 0.1, "seed": 1},
    ]
    main_run, *pins = (run_descent(SIX_POINTS, learning_rate=0.01, epochs=3, **m) for m in methods)
    labels = [compared.label for compared in compare_runs(main_run, pins)]
    assert all(labels) and len(set(labels)) == len(methods)


def test_other_optimizers_in_a_race_keep_the_schedule_but_not_the_half_life():
    scene = create_function_scene("x^2").with_method(schedule="step", half_life=3.0)
    current, *others = (run.method for run in list_runs(replace(scene, is_race=True)))
    assert current.half_life == 3
    assert {(method.schedule, method.half_life) for method in others} == {("step", None)}


@pytest.mark.parametrize(
    "options",
    [
        "--schedule cosine --half-life 3",
        "--schedule constant --decay",
        "--schedule step --no-decay",
        "--line-search exact --schedule step",
        "--line-search exact --half-life 3",
        "--line-search backtracking --noise 1",
        "--line-search exact --batch-size 2",
        "--noise -1",
    ],
)
def test_contradictory_options_exit_with_one_sentence(options):
    status, stdout, stderr = run_command("mle", "poisson", "--values=1,2,6", *shlex.split(options))
    assert (status, stdout, stderr.count("\n")) == (2, "", 1)
    assert "--" in stderr


def test_a_lesson_keeps_the_settings_and_options_override_them(tmp_path):
    path = tmp_path / "lesson.gdv"
    options = "--schedule", "step", "--half-life", "4", "--noise", "0.5", "--epochs", "3"
    assert run_command("export", "coin-flips", "--out", path, *options)[0] == 0
    keys = "schedule", "half_life", "line_search", "noise"
    result = run_json_command("mle", "bernoulli", path)
    assert [result[key] for key in keys] == ["step", 4, None, 0.5]
    result = run_json_command("mle", "bernoulli", path, "--line-search=exact", "--noise=0")
    assert [result[key] for key in keys] == ["constant", None, "exact", 0]
