import json
import os
import shlex
import subprocess
import sys

import numpy as np
import pytest
import textbook
from PIL import Image
from samples import run_command, run_json_command


def run_headless_process(
    *arguments, code="from gd_visualizer.cli import main; raise SystemExit(main())"
):
    environment = {
        name: value
        for name, value in os.environ.items()
        if "DISPLAY" not in name and name != "QT_QPA_PLATFORM"
    }
    arguments = [sys.executable, "-c", code, *map(str, arguments)]
    return subprocess.run(
        arguments, env=environment, capture_output=True, encoding="utf-8", check=False
    )


@pytest.mark.parametrize(
    "option, value, expected",
    [
        ("--half-life", 0.0005, "--half-life must be between 0.001 and 1e12; got 0.0005."),
        ("--degree", 11, "--degree must be between 1 and 10; got 11."),
        ("--holdout", 0.95, "--holdout must be between 0 and 0.9; got 0.95."),
        ("--batch-size", 0, "--batch-size must be between 1 and 1,000,000,000; got 0."),
        ("--beta", 1, "--beta must be at least 0 and less than 1; got 1."),
        ("--start", "1", "--start needs one number for each parameter: 2 here, not 1."),
        ("--predict", "1,2", "--predict needs one value for each x column: 1 here, not 2."),
    ],
)
def test_an_error_names_the_option_the_constraint_and_the_value(option, value, expected):
    assert run_command("fit", "six-points", option, value) == (2, "", expected + "\n")


def test_fit_reports_the_six_points_results():
    report = run_json_command("fit", "six-points", "--log-every", 1)
    assert (report["rows"], report["skipped"], report["status"]) == (6, 0, "unfinished")
    assert (report["epochs"], report["lr"], report["standardized"]) == (10_000, 0.001, False)
    assert [*report["weights"], report["bias"]] == pytest.approx([2.992974, 0.030079], abs=5e-7)
    assert report["exact"] == {"weights": [pytest.approx(3)], "bias": 0, "cost": 0}
    assert report["log"][0]["cost"] == pytest.approx(79.680243, abs=5e-7)
    assert (len(report["log"]), report["prediction"]) == (10_001, None)


def test_the_log_matches_all_168_published_values(shared_data):
    log = run_json_command("fit", "six-points", "--log-every", 1)["log"]
    published_log = np.loadtxt(
        shared_data / "published/six_points_log.csv", delimiter=",", skiprows=1
    )
    actual = [
        [log[i]["cost"], *log[i + 1]["weights"], log[i + 1]["bias"]]
        for i in published_log[:, 0].astype(int)
    ]
    assert np.size(actual) == 168
    assert np.array_equal(np.round(actual, 6), published_log[:, 1:])


def test_fit_matches_the_published_demand_results(shared_data):
    path = shared_data / "published/pittsburgh_demand.csv"
    report = run_json_command("fit", path, "--predict", 72)
    assert report["status"] == "converged"
    assert [*report["weights"], report["bias"]] == pytest.approx(
        [0.0459741456924, -1.48904145647], 1e-8
    )
    assert report["prediction"] == pytest.approx(1.821097, abs=5e-7)
    assert run_json_command("fit", path, "--lr", 1e-4, "--epochs", 1)["lr_limit"] == pytest.approx(
        0.000150195, 1e-5
    )
    standardized_report = run_json_command(
        "fit",
        path,
        "--standardize",
        "--cost",
        "half-sse",
        "--lr",
        0.001,
        "--epochs",
        9,
        "--log-every",
        1,
    )
    costs = [round(standardized_report["log"][epoch]["cost"], 2) for epoch in (0, 1, 2, 3, 4, 9)]
    assert costs == [1427.53, 292.18, 64.31, 18.58, 9.40, 7.09]


def test_the_simulated_demand_has_the_published_line():
    report = run_json_command("fit", "peak-demand")
    assert [*report["weights"], report["bias"]] == pytest.approx([0.0459741, -1.4890415], abs=1e-7)
    assert round(report["prediction"], 3) == 1.821


def test_fit_matches_the_course_exercise_results(shared_data):
    options = "--cost", "half-mse", "--lr", 0.01, "--epochs", 1500, "--log-every", 1500
    report = run_json_command("fit", shared_data / "published/ex1data1.txt", *options)
    assert (report["status"], round(report["log"][0]["cost"], 2)) == ("unfinished", 32.07)
    assert [*report["weights"], report["bias"]] == pytest.approx([1.1664, -3.6303], abs=5e-5)
    assert [*report["exact"]["weights"], report["exact"]["bias"]] == pytest.approx(
        [1.193034, -3.895781]
    )


def test_exact_fits_match_nist_to_nine_digits(shared_data):
    certified = json.loads((shared_data / "published/nist_certified.json").read_text())
    assert len(certified) == 5
    for name, expected in certified.items():
        report = run_json_command(
            "fit", shared_data / "published" / name, *shlex.split(expected["options"])
        )
        exact = [*report["exact"]["weights"], report["exact"]["bias"]]
        assert exact == pytest.approx([*expected["weights"], expected["bias"]], rel=1e-9, abs=0), (
            name
        )
        assert report["status"] == "converged"


def test_logistic_fit_matches_the_challenger_results(shared_data):
    columns = "--x", "Temperature", "--y", "Fail", "--loss", "logistic"
    report = run_json_command("fit", shared_data / "published/challenger.csv", *columns)
    assert (report["rows"], report["skipped"], report["status"]) == (23, 1, "converged")
    assert [*report["weights"], report["bias"]] == pytest.approx([-0.2321627, 15.042902], abs=5e-7)
    assert report["log_likelihood"] == pytest.approx(-10.157596, abs=5e-7)


@pytest.mark.parametrize(
    "arguments, expected_parameters, log_likelihood",
    [
        (("gaussian", "--values", "75,80,90"), {"mu": 81.666667, "sigma": 6.236096}, -9.747878),
        (("gaussian", "exam-scores"), {"mu": 81.666667, "sigma": 6.236096}, -9.747878),
        (("bernoulli", "coin-flips"), {"phi": 0.7}, -6.108643),
        (("bernoulli", "--values", "HHH"), {"phi": 1}, 0),
        (("exponential", "--values", "1 3"), {"rate": 0.5}, 2 * np.log(0.5) - 2),
        (("gaussian", "--values", "-1,1"), {"mu": 0, "sigma": 1}, -np.log(2 * np.pi) - 1),
    ],
)
def test_mle_matches_the_closed_form(arguments, expected_parameters, log_likelihood):
    report = run_json_command("mle", *arguments)
    assert (report["family"], report["status"]) == (arguments[0], "converged")
    assert report["exact"] == pytest.approx(expected_parameters, abs=5e-7)
    assert report["ascent"] == pytest.approx(expected_parameters, abs=5e-7)
    assert report["log_likelihood"] == pytest.approx(log_likelihood, abs=5e-7)


def test_mle_matches_published_results(shared_data):
    michelson_report = run_json_command(
        "mle", "gaussian", shared_data / "published/nist_michelson.csv"
    )
    assert michelson_report["ascent"] == pytest.approx(
        {"mu": 299.8524, "sigma": 0.0790105478190518 * 0.99**0.5}
    )
    assert michelson_report["log_likelihood"] > 0
    horse_kicks_report = run_json_command(
        "mle", "poisson", shared_data / "published/horse_kicks.csv", "--column", "deaths"
    )
    assert horse_kicks_report["ascent"] == pytest.approx({"rate": 0.7})


def test_fit_accepts_a_negative_start_and_an_exact_epoch_count():
    report = run_json_command("fit", "six-points", "--start", "-1,2", "--lr", 0.01, "--epochs", 7)
    path = textbook.compute_path(np.arange(1, 7), np.arange(3, 19, 3), 0.01, 7, (-1, 2))
    assert [*report["weights"], report["bias"]] == pytest.approx(path[-1])


@pytest.mark.parametrize("learning_rate", ["1e30", "1e300"])
def test_divergence_is_reported_as_a_status(learning_rate):
    report = run_json_command(
        "fit", "six-points", "--lr", learning_rate, "--log-every", 1, "--predict", 3
    )
    assert report["status"] == "diverged"
    assert "above the limit" in report["message"]


@pytest.mark.parametrize(
    "arguments, expected_text",
    [
        ("fit six-points --x height", "no column “height”"),
        ("fit nothing.csv", "no file"),
        ("fit sixpoints", "six-points"),
        ("fit six-points --lr -1", "greater than 0"),
        ("fit six-points --lr nan", "not a number"),
        ("fit six-points --epochs 1e9", "10,000,000"),
        ("fit six-points --start 1", "2 here, not 1"),
        ("fit six-points --degree 11", "between 1 and 10"),
        ("fit six-points --loss logistic", "0 or 1"),
        ("fit six-points --predict 1,2", "1 here, not 2"),
        ("fit six-points --optimizer sgd", "invalid choice"),
        ("fit exam-scores", "mle"),
        ("mle gaussian --values 4,4,4", "identical"),
        ("mle gaussian --values 4", "single value"),
        ("mle bernoulli --values 1,0,2", "is 2"),
        ("mle poisson --values 1,-3", "negative"),
        ("mle poisson --values 1,1e30", "up to 10¹²"),
        ("mle exponential --values 0,0", "no maximum"),
        ("mle gaussian", "--values"),
        ("export six-points --out a.bmp", ".png"),
        ("export six-points --out a.png --size big", "1920x1080"),
        ("export six-points --out no/such/directory/a.csv", "could not be saved"),
    ],
)
def test_invalid_input_prints_a_one_line_error(arguments, expected_text):
    status, stdout, stderr = run_command(*arguments.split())
    assert (status, stdout, stderr.count("\n")) == (2, "", 1)
    assert expected_text in stderr


def test_the_text_report_has_units_and_is_translated():
    stdout = run_command("fit", "peak-demand")[1]
    assert "72 °F → 1.821 GW" in stdout
    assert "Daily high (°F)" in stdout
    assert "학습률" in run_command("fit", "peak-demand", "--lang", "ko")[1]


def test_a_converged_zero_is_printed_as_zero(tmp_path):
    (path := tmp_path / "a.csv").write_text("1,2\n2,4\n3,6\n")
    assert run_command("fit", path)[1].count("W = 2,  b = 0,") == 2


def test_fit_imports_no_qt():
    code = "import sys; from gd_visualizer.cli import main; main(); print('PySide6' in sys.modules)"
    assert run_headless_process("fit", "six-points", code=code).stdout.endswith("False\n")


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_the_window_requires_a_display_but_export_does_not(tmp_path):
    window_process = run_headless_process("six-points")
    assert (window_process.returncode, "no display" in window_process.stderr) == (2, True)
    export_process = run_headless_process(
        "export", "six-points", "--out", tmp_path / "a.png", "--size", "800x600"
    )
    assert (export_process.returncode, export_process.stderr) == (0, "")
    with Image.open(tmp_path / "a.png") as image:
        assert image.size == (800, 600)


def test_fit_uses_the_settings_in_a_lesson_file(tmp_path):
    run_command("export", "six-points", "--lr", 0.02, "--epochs", 50, "--out", tmp_path / "a.gdv")
    assert run_json_command("fit", tmp_path / "a.gdv") == run_json_command(
        "fit", "six-points", "--lr", 0.02, "--epochs", 50
    )
    assert run_json_command("fit", tmp_path / "a.gdv", "--epochs", 3)["epochs"] == 3
