import subprocess
import sys

import numpy as np
import pytest
from samples import SIX_POINTS

from gd_visualizer.common.errors import InputError
from gd_visualizer.data.dataset import Column, Dataset
from gd_visualizer.documents import lesson_file
from gd_visualizer.documents.lesson_file import decode_lesson, encode_lesson, save_lesson
from gd_visualizer.model.lesson import Lesson, Slide
from gd_visualizer.model.scene import MAX_PINS, OptimizerSettings, RunSettings, Scene

LESSON = Lesson((Slide(Scene(SIX_POINTS)),))
OPEN_SCRIPT = """
import os, pathlib, resource, sys
os.environ["OPENBLAS_NUM_THREADS"] = "1"  # each thread reserves address space
resource.setrlimit(resource.RLIMIT_AS, (10**9, 10**9))
from gd_visualizer.documents.lesson_file import InputError, open_lesson
try:
    open_lesson(pathlib.Path(sys.argv[1]))
except InputError as error:
    print(error)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux enforces RLIMIT_AS.")
@pytest.mark.parametrize(
    ("key", "entry"),
    [
        ("scenes", '{"data":0}'),
        ("datasets", "{}"),
        ("features", '{"name":"","values":[]}'),
        ("pins", '{"model":{},"method":{}}'),
        ("pages", '"ab"'),
        ("cards", "0"),
        ("levels", '"ab"'),
        ("notes", '"a":""'),
    ],
)
def test_millions_of_entries_are_rejected_within_one_gigabyte(tmp_path, key, entry):
    content = encode_lesson(LESSON, {"a": "b"}).decode()
    index = content.index(f'"{key}":') + len(key) + 4
    entries = f"{entry}," * 3_000_000 + entry + ("" if content[index] == "]" else ",")
    path = tmp_path / "large.gdv"
    path.write_text(content[:index] + entries + content[index:], encoding="utf-8")
    command = [sys.executable, "-X", "utf8", "-c", OPEN_SCRIPT, path]
    assert "too many scenes" in subprocess.check_output(command, encoding="utf-8")


def test_value_limit_is_the_same_for_saving_and_opening(tmp_path, monkeypatch):
    monkeypatch.setattr(lesson_file, "MAX_VALUES", 12)
    content = save_lesson(LESSON, tmp_path / "a.gdv")
    assert decode_lesson(content, "a.gdv")[0] == LESSON
    monkeypatch.setattr(lesson_file, "MAX_VALUES", 11)
    with pytest.raises(InputError, match="12 data values"):
        save_lesson(LESSON, tmp_path / "a.gdv")
    with pytest.raises(InputError, match="12 data values"):
        decode_lesson(content, "a.gdv")


def test_column_longer_than_row_limit_is_rejected(monkeypatch):
    monkeypatch.setattr(lesson_file, "MAX_ROWS", 5)
    with pytest.raises(InputError, match="too many"):
        decode_lesson(encode_lesson(LESSON), "a.gdv")


def test_column_values_do_not_count_as_entries(monkeypatch):
    monkeypatch.setattr(lesson_file, "MAX_ENTRIES", 200)
    values = np.arange(1000.0)
    lesson = Lesson((Slide(Scene(Dataset("", (Column("x", values),), Column("y", values)))),))
    assert decode_lesson(encode_lesson(lesson), "a.gdv")[0] == lesson


def test_largest_scene_is_within_its_fraction_of_the_limits(monkeypatch):
    for name in ("MAX_OBJECTS", "MAX_ENTRIES"):
        monkeypatch.setattr(lesson_file, name, getattr(lesson_file, name) // lesson_file.MAX_SLIDES)
    matrix = np.random.default_rng(0).normal(size=(51, 60))
    *features, target = (Column(f"x{index}", values) for index, values in enumerate(matrix))
    data, method = Dataset("", tuple(features), target), OptimizerSettings(start=(0.0,) * 51)
    pins = (RunSettings(Scene(data).model, method),) * MAX_PINS
    lesson = Lesson((Slide(Scene(data, method=method, pins=pins)),))
    assert decode_lesson(encode_lesson(lesson), "a.gdv")[0] == lesson
