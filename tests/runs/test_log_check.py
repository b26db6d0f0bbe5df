import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from samples import make_dataset, run_command, run_json_command
from student_logs import MISTAKES, make_case, print_log, run_loop

from gd_visualizer.common.errors import InputError
from gd_visualizer.data.readers.reader import read_text
from gd_visualizer.data.readers.training_log import TrainingLogError
from gd_visualizer.model.scene import LogSettings
from gd_visualizer.reports.log_verdict import build_check_json
from gd_visualizer.runs.log_check import check_training_log

X, Y = np.array([[1.5], [2], [3], [4.5], [5], [7]]), np.array([4, 4.4, 7.1, 9.9, 11.5, 14.8])
ROWS = run_loop(X, Y, 0.01, [0.5, -1], 200)


def check_log(text, x=X, y=Y, **fields):
    return build_check_json(check_training_log(make_dataset(x, y), LogSettings(text, **fields)))


def format_rows(template, rows=ROWS, interval=10, header=""):
    lines = [template.format(k=k, J=J, w=w, b=b) for k, (J, (w,), b) in enumerate(rows)]
    return header + "\n".join(lines[::interval])


@settings(max_examples=120)
@given(st.integers(0, 10**6))
def test_a_correct_loop_is_never_accused(seed):
    x, y, text, truth = make_case(seed)
    report = check_log(text, x, y)
    assert (report["verdict"], report["mistake"], report["first_difference"]) == (
        "correct",
        None,
        None,
    )
    if report["lr"] and report["cost_convention"]:
        assert report["cost_convention"] == truth["convention"]
        assert report["lr"] == pytest.approx(truth["rate"], rel=0.25)


@pytest.mark.parametrize("mistake", MISTAKES)
def test_each_mistake_is_named_wherever_the_log_distinguishes_it(mistake):
    named_count = 0
    for seed in range(8):
        x, y, text, _truth = make_case(seed, mistake)
        check = check_training_log(make_dataset(x, y), LogSettings(text))
        named_count += mistake in check.mistakes
        if mistake not in check.mistakes:  # then a correct loop must print almost the same
            actual, expected = (
                np.array([[*w, b] for _cost, w, b in run_loop(x, y, epochs=200, **loop)])
                for loop in (_select_loop(_truth), _select_loop(_truth) | {"mistake": None})
            )
            assert check.verdict == "correct" and abs(actual - expected).max() < 2e-3, seed
    assert named_count >= 6


def _select_loop(truth):
    return {key: truth[key] for key in ("rate", "start", "convention", "mistake", "variant")}


@pytest.mark.parametrize(
    "template, header",
    [
        ("Epoch {k:4d}/200 W: {w:.3f}, b: {b:.3f} Cost: {J:.6f}", ""),
        ("Epoch [{k}/1,000], Loss: {J:.4f}, w=tensor([[{w:.4f}]], device='cuda:0'), b={b:.4f}", ""),
        (
            "2024-03-01 09:15:02,123 INFO step={k} lr=0.01 loss={J:.5e} W={w:.5e} b={b:.5e}",
            "seed 42\n",
        ),
        ("\x1b[32miter {k}\x1b[0m  J(w,b) = {J:.4f}  dj_dw: 1.5, w: {w:.4f}, b: {b:.4f}", ""),
        (
            "에포크 {k}: 비용 = {J:.4f}, 기울기 = {w:.4f}, y절편 = {b:.4f}\r",
            "학습을 시작합니다\r\n",
        ),
        ("{k} np.float64({J}) [np.float64({w})] [np.float64({b})]", ""),
        ("it {k}: θ₀={b:.5f} θ₁={w:.5f} cost={J:.5f}\ncheckpoint saved at epoch {k}", ""),
        ("epoch {k} m {w:.5f} c {b:.5f} val_loss 0.25 mse {J:.5f}", ""),
        ("{k},{J:.6f},{w:.6f},{b:.6f}", "My run\n\nEpoch,LOSS,W (slope),b (intercept)\n"),
        ("{k},{b:.6f},{w:.6f},{J:.6f}", ",bias,weight,loss\n"),
        ("| {k} | {w:.5f} | {b:.5f} | {J:.5f} |", "| epoch | w | b | cost |\n|---|---|---|---|\n"),
        ("{k:8d} {J:12.6f} {w:12.6f} {b:12.6f}", ""),
        ("epoch {k}: loss {J:.6f}, w {w:.6f}", ""),
        ("epoch {k}: loss {J:.8f}", ""),
    ],
)
def test_logs_as_people_print_them(template, header):
    report = check_log(format_rows(template, header=header))
    assert (report["verdict"], report["lr"], report["cost_convention"]) == ("correct", 0.01, "mse")


def test_a_table_with_decimal_commas():
    text = format_rows("{k};{J:.6f};{w:.6f};{b:.6f}", header="epoch;cost;w;b\n").replace(".", ",")
    assert check_log(text)["lr"] == 0.01


def test_the_blog_log_is_correct(shared_data):
    report = run_json_command("check", "six-points", "--log", shared_data / "logs/six_points.txt")
    assert (report["verdict"], report["lr"], report["cost_convention"]) == ("correct", 0.001, "mse")
    assert report["start"] == pytest.approx([0.558997, 0.650395], abs=2e-6)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp949"])
def test_the_command_reads_a_saved_log(tmp_path, encoding):
    x = np.arange(1.0, 7)[:, None]
    text = print_log(
        run_loop(x, 3 * x[:, 0], 0.01, [0, 0], 40, mistake="bias-not-updated"), "korean"
    )
    (tmp_path / "log.txt").write_text(text, encoding=encoding)
    status, output, _error = run_command("check", "six-points", "--log", tmp_path / "log.txt")
    assert status == 0 and "b is never updated" in output
    assert "logged b = 0; a correct run has b = 0.21" in output


def test_the_start_has_no_fitting_noise():
    rows = run_loop(X, Y, 0.002, [0, 5], 100, mistake="gradient-not-reset")
    assert check_log(print_log(rows, "torch", interval=2))["start"] == [0, 5]


def test_a_diverging_loop_is_correct_and_told_why():
    report = check_log(print_log(run_loop(X, Y, 0.5, [0, 0], 400), interval=20))
    assert (report["verdict"], report["lr"], report["diverges"]) == ("correct", 0.5, True)
    assert "above the limit 0.0524563" in report["message"]


def test_an_altered_line_is_unexplained_from_that_epoch():
    rows = [(J, [w + 0.001 * (k >= 70)], b) for k, (J, (w,), b) in enumerate(ROWS)]
    report = check_log(print_log(rows, interval=10))
    assert (report["verdict"], report["first_difference"], report["lr"]) == (
        "unexplained",
        70,
        0.01,
    )


@pytest.mark.parametrize("variation", ["momentum", "mini-batch", "decay", "other data", "stuck"])
def test_other_programs_are_not_accused(variation):
    design, theta, velocity, rows = np.column_stack([X, np.ones(6)]), np.zeros(2), 0, []
    y = Y + (variation == "other data") * np.arange(6) ** 2 / 10
    for epoch in range(60):
        rows.append((((design @ theta - y) ** 2).mean(), [theta[0]], theta[1]))
        batch = slice(epoch % 2, None, 2) if variation == "mini-batch" else slice(None)
        gradient = 2 * (design @ theta - y)[batch] @ design[batch] / len(y[batch])
        velocity = 0.9 * velocity * (variation == "momentum") + gradient
        theta = theta - 0.01 * velocity * {"decay": 0.97**epoch, "stuck": 0}.get(variation, 1)
    assert check_log(print_log(rows, number_format=".4f"))["verdict"] == "unexplained"


def test_standardized_x_and_a_model_without_a_bias_are_correct():
    report = check_log(print_log(run_loop((X - X.mean()) / X.std(), Y, 0.1, [0, 0], 30)))
    assert (report["verdict"], report["lr"], report["standardized"]) == ("correct", 0.1, True)
    rows = run_loop(X, Y, 0.01, [0, 0], 30, mistake="bias-not-updated")
    assert (
        check_log(format_rows("epoch {k} W: {w:.5f} cost: {J:.5f}", rows, 1))["verdict"]
        == "correct"
    )


def test_a_given_rate_tells_the_convention_of_a_log_without_costs():
    text = print_log(run_loop(X, Y, 0.02, [0, 0], 30, "half-mse"), "no-cost")
    assert (check_log(text)["lr"], check_log(text)["cost_convention"]) == (0.01, None)
    report = check_log(text, learning_rate=0.02)
    assert (report["lr"], report["cost_convention"]) == (0.02, "half-mse")


def test_roles_can_be_overridden():
    text = format_rows("epoch {k} w {b:.5f} b {w:.5f}")
    assert check_log(text)["verdict"] == "unexplained"
    assert check_log(text, roles=("epoch", "bias", "weight"))["verdict"] == "correct"


@pytest.mark.parametrize(
    "text, message",
    [
        ("", "No log was found"),
        ("Traceback (most recent call last):\n  line 3", "No log was found"),
        ("epoch 1 w [1 2 3] b 1\nepoch 2 w [1 2 4] b 2", "3 weight(s), but the data has 1"),
        (format_rows("epoch {k} loss {J:.4f}") + "\nepoch 0 loss 5.1", "stop rising at 200"),
        ("epoch 0.5 loss 3.2\nepoch 1.5 loss 2.2", "whole numbers"),
        ("epoch 1 loss 0.5\n" * 100_001, "at most 100,000 lines"),
    ],
    ids=range(6),
)
def test_unusable_logs_are_refused(text, message):
    with pytest.raises(InputError) as error:
        check_log(text)
    assert message in str(error.value)


def test_other_models_are_refused(tmp_path):
    (tmp_path / "log.txt").write_text(print_log(ROWS))
    for source in ("pass-or-fail", "overfitting", "exam-scores"):
        status, _output, error = run_command("check", source, "--log", tmp_path / "log.txt")
        assert status == 2 and "only for linear regression" in error


@pytest.mark.parametrize(
    "style", ["blog", "pipes", "torch", "numpy", "korean", "bare", "theta", "no-cost"]
)
def test_a_log_is_not_read_as_data_but_a_table_is(style):
    with pytest.raises(TrainingLogError):
        read_text(print_log(ROWS, style), "log")
    table_text = format_rows("{k}\t{J:.4f}\t{w:.4f}", header="epoch\tloss\tw\n")
    assert read_text(table_text, "table").row_count == 21
