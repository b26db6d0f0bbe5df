import os
import re
import subprocess
import sys
import time
from pathlib import Path

import nbformat
import numpy as np
import pytest
from nbclient import NotebookClient
from PIL import Image
from samples import run_command, run_json_command
from student_logs import print_log, run_loop

import gd_visualizer as gdv

X, Y = [1, 2, 3, 4, 5, 6], [3.2, 5.9, 9.4, 11.8, 15.3, 17.9]


class Frame:
    """The part of a data frame's interface that the API uses."""

    def __init__(self, **columns):
        self._columns, self.columns = columns, list(columns)

    def __getitem__(self, name):
        return self._columns[name]


@pytest.fixture
def data_path(tmp_path):
    (path := tmp_path / "data.csv").write_text(
        "x,y\n" + "".join(f"{x},{y}\n" for x, y in zip(X, Y, strict=True))
    )
    return path


@pytest.mark.parametrize(
    "options, arguments",
    [
        ({}, []),
        (
            {"learning_rate": 0.01, "epochs": np.int64(500), "start": np.array([-1, 2])},
            ["--lr", 0.01, "--epochs", 500, "--start=-1,2"],
        ),
        (
            {"l1": 0.5, "optimizer": "adam", "degree": 2, "intercept": False},
            ["--l1", 0.5, "--optimizer", "adam", "--degree", 2, "--no-intercept"],
        ),
        (
            {"batch_size": 2, "standardize": False, "epochs": 9, "seed": 3},
            ["--batch-size", 2, "--no-standardize", "--epochs", 9, "--seed", 3],
        ),
    ],
)
def test_a_regression_gives_the_numbers_of_the_command(data_path, options, arguments):
    result = gdv.fit_regression(np.array(X)[:, None], tuple(Y), **options)
    expected = run_json_command("fit", data_path, "--x", "x", "--y", "y", *arguments)
    assert result.to_dict() == expected | {"unused_lines": {}}
    biases = [result.bias] * options.get("intercept", True)
    assert [*result.weights, *biases] == pytest.approx(result.trace.parameters[-1])
    assert (result.cost, result.status) == (result.trace.costs[-1], expected["status"])


def test_the_other_functions_give_the_numbers_of_their_commands(data_path, tmp_path):
    result = gdv.fit_distribution("Gamma", Y)
    assert (
        result.parameters == run_json_command("mle", "gamma", data_path, "--column", "y")["ascent"]
    )
    result = gdv.minimize_function("-x^2 + x^4", start=0.1)
    assert result.to_dict() == run_json_command("minimize", "-x^2 + x^4", "--start", 0.1)
    text = print_log(run_loop(np.array([X]).T, np.array(Y), 0.01, [0, 0], 30, mistake="wrong-sign"))
    (path := tmp_path / "log.txt").write_text(text)
    expected = run_json_command("check", data_path, "--x", "x", "--y", "y", "--log", path)
    for log in (text, path, str(path)):
        assert gdv.check_log(X, Y, log).to_dict() == expected
    assert expected["mistake"] == "wrong-sign"


def test_missing_values_text_and_named_columns():
    result = gdv.fit_regression([*X, None, 8], [*Y, 1, np.nan])
    assert (result.to_dict()["skipped"], result.bias) == (2, gdv.fit_regression(X, Y).bias)
    result = gdv.fit_regression(Frame(size=X, group=list("ababab")), Y)
    design = np.column_stack([X, [0, 1] * 3, np.ones(6)])
    assert [*result.weights, result.bias] == pytest.approx(np.linalg.lstsq(design, Y)[0])
    assert result.predict_output([7, 1]) == pytest.approx(np.linalg.lstsq(design, Y)[0] @ [7, 1, 1])
    for labels in (["no", "yes", "no", "yes", "yes", "yes"], [-1, 1, -1, 1, 1, 1]):
        assert gdv.fit_regression(X, labels, loss="logistic").weights[0] > 0


@pytest.mark.parametrize(
    "options, arguments",
    [
        ({"learning_rate": -1}, ["--lr", -1]),
        ({"epochs": 1.5}, ["--epochs", 1.5]),
        ({"loss": "logistic"}, ["--loss", "logistic"]),
    ],
)
def test_errors_have_the_message_of_the_command(data_path, options, arguments):
    with pytest.raises(gdv.InputError) as error:
        gdv.fit_regression(X, Y, **options)
    assert (
        f"{error.value}\n" == run_command("fit", data_path, "--x", "x", "--y", "y", *arguments)[2]
    )


@pytest.mark.parametrize(
    "x, y",
    [
        ([1, 2], [1]),
        ([], []),
        (3, 4),
        ([[1, 2], [3]], [1, 2]),
        ([1, np.inf], [1, 2]),
        ([1, 2], [[1, 2], [3, 4]]),
        ([None], [1]),
        ([1j, 2], [1, 2]),
    ],
)
def test_unusable_data_raises_input_error(x, y):
    with pytest.raises(gdv.InputError):
        gdv.fit_regression(x, y)


def test_computing_loads_no_qt_and_changes_no_setting():
    code = (
        "import os, sys, gd_visualizer as g; g.fit_regression([1, 2], [2, 5]).trace;"
        "print('PySide6' in sys.modules, 'OPENBLAS_NUM_THREADS' in os.environ)"
    )
    environment = {k: v for k, v in os.environ.items() if k != "OPENBLAS_NUM_THREADS"}
    assert (
        subprocess.check_output([sys.executable, "-c", code], env=environment).split()
        == [b"False"] * 2
    )


def test_export_figure(tmp_path):
    result = gdv.fit_regression(X, Y)
    with Image.open(gdv.export_figure(result, tmp_path / "a.png", size=(640, 400))) as image:
        assert image.size == (640, 400)
    with pytest.raises(gdv.InputError, match="must end in one of"):
        gdv.export_figure(result, tmp_path / "a.bmp")


def test_the_documented_examples_run_and_the_window_opens(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("GD_VISUALIZER_HOME", str(tmp_path / "home"))
    page, names = (Path(__file__).parents[1] / "docs/python.md").read_text(encoding="utf-8"), {}
    exec("\n".join(re.findall(r"```python\n(.*?)```", page, re.DOTALL)), names)
    window = names["window"]
    try:
        while window.poll() is None and not list(tmp_path.glob("home/recovery-*")):
            time.sleep(0.05)
        assert window.poll() is None and (tmp_path / "one-step.svg").stat().st_size
    finally:
        window.kill()
        window.wait()


def test_a_result_shows_in_a_notebook_as_its_figure_and_summary():
    cell = nbformat.v4.new_code_cell(f"import gd_visualizer as gdv\ngdv.fit_regression({X}, {Y})")
    NotebookClient(nbformat.v4.new_notebook(cells=[cell])).execute()
    data = cell.outputs[0].data
    assert "data:image/png;base64,iVBOR" in data["text/html"] and "Exact fit" in data["text/plain"]
