import json
import os
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from samples import SIX_POINTS, get_final_parameters

from gd_visualizer.common.errors import InputError
from gd_visualizer.data.dataset import Column, Dataset
from gd_visualizer.documents import lesson_file
from gd_visualizer.documents.lesson_file import (
    decode_lesson,
    encode_lesson,
    open_lesson,
    save_lesson,
)
from gd_visualizer.model.lesson import Lesson, Slide
from gd_visualizer.model.models import RegressionModel
from gd_visualizer.model.scene import DisplaySettings, OptimizerSettings, RunSettings, Scene
from gd_visualizer.problems.optimizer_specs import OPTIMIZER_SPECS
from gd_visualizer.runs.result import compute_result
from gd_visualizer.runs.run import run_scene

VERSION_1_PATH = Path(__file__).parents[1] / "fixtures" / "version-1" / "minimal.gdv"
LESSON = Lesson((Slide(Scene(SIX_POINTS), "One"),))

data_values = st.floats(-1e6, 1e6).filter(lambda v: v == 0 or abs(v) > 1e-6)
optimizer_settings = st.builds(
    OptimizerSettings,
    learning_rate=st.none() | st.floats(1e-9, 1e9),
    epochs=st.none() | st.integers(0, 1000),
    start=st.none() | st.just("random"),
    standardize=st.none() | st.booleans(),
    optimizer=st.sampled_from(list(OPTIMIZER_SPECS)),
    beta=st.none() | st.floats(0, 0.99),
    batch_size=st.none() | st.integers(1, 9),
    decay=st.none() | st.booleans(),
    seed=st.integers(0, 2**32 - 1),
)
regression_models = st.builds(
    RegressionModel,
    loss=st.sampled_from(["squared", "huber"]),
    degree=st.integers(1, 4),
    intercept=st.booleans(),
)
boolean_fields = {
    name: st.booleans()
    for name, value in vars(DisplaySettings()).items()
    if isinstance(value, bool)
}
display_settings = st.builds(
    DisplaySettings,
    prediction_input=st.none() | st.tuples(data_values),
    epoch=st.floats(0, 1e6),
    **boolean_fields,
)


@st.composite
def draw_scene(draw):
    rows = np.array(draw(st.lists(st.tuples(data_values, data_values), max_size=8))).reshape(-1, 2)
    x = Column(draw(st.text()), rows[:, 0], draw(st.sampled_from(["number", "date"])))
    data = Dataset(
        draw(st.text()), (x,), Column(draw(st.text()), rows[:, 1]), is_edited=draw(st.booleans())
    )
    pins = draw(st.lists(st.builds(RunSettings, regression_models, optimizer_settings), max_size=6))
    return Scene(
        data, draw(regression_models), draw(optimizer_settings), draw(display_settings), tuple(pins)
    )


@given(
    st.lists(
        st.builds(Slide, draw_scene(), st.text(), st.text(), autoplay=st.booleans()),
        min_size=1,
        max_size=3,
    )
)
def test_any_lesson_round_trips(slides):
    lesson = Lesson(tuple(slides), "수업")
    assert decode_lesson(encode_lesson(lesson), "a.gdv")[0] == lesson


def test_a_version_1_file_decodes_completely():
    lesson = open_lesson(VERSION_1_PATH)
    first, second = lesson.slides
    assert (lesson.title, first.title, first.caption, first.autoplay) == (
        "Fixture",
        "첫 장면",
        "a<b",
        True,
    )
    assert first.scene.method == OptimizerSettings(
        0.01, 1, (0.0, 0.0), False, "momentum", 0.5, 6, True, 3.0, 7
    )
    assert first.scene.pins == (
        RunSettings(
            RegressionModel(loss="huber", delta=2.0, degree=2), OptimizerSettings(optimizer="gd")
        ),
    )
    assert first.scene.view == DisplaySettings(
        show_squares=True, prediction_input=(7.0,), pages=("rows",), cards=(0, 3), epoch=1
    )
    assert get_final_parameters(run_scene(first.scene)) == pytest.approx([0.91, 0.21])
    assert second.scene.data.target.levels == ("T", "H")
    assert run_scene(second.scene).problem.exact_solution == pytest.approx([0.7])


json_values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text(max_size=8),
    lambda inner: st.lists(inner, max_size=3),
)


@settings(max_examples=400)
@given(st.data())
def test_a_mutated_file_runs_or_is_rejected(data):
    document = node = json.loads(VERSION_1_PATH.read_text(encoding="utf-8"))
    node = document[data.draw(st.sampled_from(["scenes", "datasets"]))]
    while True:
        key = data.draw(st.sampled_from(list(node) if isinstance(node, dict) else range(len(node))))
        if not (isinstance(node[key], dict | list) and node[key] and data.draw(st.integers(0, 5))):
            break
        node = node[key]
    node[key] = data.draw(json_values)
    try:
        lesson = decode_lesson(json.dumps(document).encode(), "a.gdv")[0]
    except InputError as error:
        assert "a.gdv" in str(error)
    else:
        for slide in lesson.slides:
            assert np.isfinite(run_scene(slide.scene.with_method(epochs=2)).trace.costs).all()


@given(st.binary(max_size=200) | st.integers(0, 900).map(lambda n: VERSION_1_PATH.read_bytes()[:n]))
def test_arbitrary_or_truncated_bytes_are_rejected(content):
    with pytest.raises(InputError, match="damaged"):
        decode_lesson(content, "a.gdv")


def test_a_newer_version_is_reported():
    with pytest.raises(InputError, match="newer"):
        decode_lesson(b'{"format": "gd-visualizer-lesson", "version": 3, "scenes": 1}', "a.gdv")


def test_an_oversized_file_is_rejected_before_reading(tmp_path):
    with (tmp_path / "a.gdv").open("wb") as stream:
        stream.truncate(lesson_file.MAX_BYTES + 1)
    with pytest.raises(InputError, match="256 MB"):
        open_lesson(tmp_path / "a.gdv")


def test_a_full_disk_leaves_the_existing_file_intact(tmp_path, monkeypatch):
    def fail_with_full_disk(descriptor):
        raise OSError(28, "No space left on device")

    save_lesson(LESSON, tmp_path / "a.gdv")
    monkeypatch.setattr(os, "fsync", fail_with_full_disk)
    with pytest.raises(InputError, match="No space left"):
        save_lesson(replace(LESSON, title="new"), tmp_path / "a.gdv")
    assert open_lesson(tmp_path / "a.gdv") == LESSON
    assert [path.name for path in tmp_path.iterdir()] == ["a.gdv"]


@pytest.mark.parametrize("name", ["descent", "likelihood"])
def test_version_1_lessons_keep_their_results(name):
    lesson = open_lesson(VERSION_1_PATH.with_name(f"{name}.gdv"))
    assert decode_lesson(encode_lesson(lesson), "a.gdv")[0] == lesson
    results = json.loads(VERSION_1_PATH.with_name("results.json").read_text())[name]
    for slide, expected_runs in zip(lesson.slides, results, strict=True):
        result = compute_result(slide.scene)
        for run, expected in zip((result.run, *result.pins), expected_runs, strict=True):
            assert (run.trace.outcome, run.trace.last_step) == (
                expected["status"],
                expected["steps"],
            )
            assert run.get_parameters(1) == pytest.approx(expected["first_step"], rel=1e-9)
            assert get_final_parameters(run) == pytest.approx(expected["final"], rel=1e-9)
            assert run.trace.costs[-1] == pytest.approx(expected["cost"], rel=1e-9)
