import json

import pytest
from samples import run_command, run_json_command

from gd_visualizer.documents.lesson_file import open_lesson


def test_the_json_of_a_given_rate():
    report = run_json_command(
        "minimize", "w^2 + 2b^2", "--start", "1,-1", "--lr", 0.1, "--epochs", 2, "--log-every", 1
    )
    assert (report["variables"], report["status"], report["point_type"]) == (
        ["w", "b"],
        "unfinished",
        None,
    )
    assert report["point"] == pytest.approx([0.64, -0.36])
    assert report["value"] == pytest.approx(0.64**2 + 2 * 0.36**2)
    assert report["gradient_norm"] == pytest.approx((1.28**2 + 1.44**2) ** 0.5)
    assert report["log"][1] == {
        "epoch": 1,
        "value": pytest.approx(1.36),
        "point": pytest.approx([0.8, -0.6]),
    }


def test_a_built_in_name_takes_options():
    report = run_json_command("minimize", "Rosenbrock", "--optimizer", "adam")
    assert (report["point"], report["point_type"]) == (pytest.approx([1, 1], abs=1e-6), "minimum")


@pytest.mark.parametrize("expression", ["-x^2+x^4", "-2x^2 + 2x^4", "-cos(x - 0.5^0.5)"])
def test_an_expression_may_start_with_a_minus_sign(expression):
    assert run_json_command("minimize", expression)["point"] == pytest.approx([0.5**0.5])


@pytest.mark.parametrize(
    "arguments, expected",
    [
        (("minimize", "x^2 + "), "position 6"),
        (("minimize", "9^9^9^9 x"), "position 5"),
        (("minimize", "x^2", "--start", "1,2"), "--start needs one number for each parameter"),
        (("minimize", "six-points"), "use fit or mle"),
        (("fit", "saddle"), "use the minimize command"),
    ],
)
def test_unusable_input_exits_with_one_sentence(arguments, expected):
    status, _output, error = run_command(*arguments)
    assert (status, error.count("\n")) == (2, 1)
    assert expected in error


def test_a_race_round_trips_through_a_lesson_file_and_a_bad_function_is_refused(tmp_path):
    path = tmp_path / "race.gdv"
    run_command("export", "beale", "--race", "--out", path)
    assert open_lesson(path).slides[0].scene.is_race
    assert run_json_command("minimize", path)["point"] == pytest.approx([3, 0.5])
    content = json.loads(path.read_bytes())
    content["scenes"][0]["model"]["function"] = "__import__('os').getcwd()"
    path.write_text(json.dumps(content))
    assert run_command("minimize", path)[0] == 2
