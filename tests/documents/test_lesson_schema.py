import json
from pathlib import Path

import numpy as np
import pytest

from gd_visualizer.data.generators import generate_noisy_line
from gd_visualizer.documents import lesson_schema
from gd_visualizer.documents.lesson_file import (
    decode_lesson,
    encode_lesson,
    open_lesson,
)
from gd_visualizer.model.lesson import Lesson, Slide
from gd_visualizer.model.scene import DisplaySettings, OptimizerSettings, Scene, Zoom

VERSION_1_PATH = Path(__file__).parents[1] / "fixtures" / "version-1" / "minimal.gdv"
VERSION_2_SCENE = Scene(generate_noisy_line(2, 1, 0.5, 5)).with_view(
    zooms=(Zoom("contour", "W, b", (0, 1), (2, 3)),),
    surface_angles=(10, 20),
    show_step_parts=True,
    show_basins=True,
    show_intervals=True,
    draw_count=10,
    threshold=0.3,
)
VERSION_2_METHODS = {"schedule": "step", "noise": 0.5}, {"line_search": "exact"}


@pytest.mark.parametrize("settings_type", [OptimizerSettings, DisplaySettings])
def test_the_fixtures_exercise_every_setting(settings_type):
    """A setting that the schema omits would decode to its default in every fixture."""
    scenes = [slide.scene for slide in open_lesson(VERSION_1_PATH.with_name("descent.gdv")).slides]
    scenes.append(open_lesson(VERSION_1_PATH).slides[1].scene)
    slides = tuple(Slide(VERSION_2_SCENE.with_method(**method)) for method in VERSION_2_METHODS)
    scenes += (slide.scene for slide in decode_lesson(encode_lesson(Lesson(slides)), "")[0].slides)
    decoded = [
        vars(scene.method if settings_type is OptimizerSettings else scene.view) for scene in scenes
    ]
    for name, default in vars(settings_type()).items():
        assert any(settings[name] != default for settings in decoded), name


@pytest.mark.parametrize("name", ["descent", "likelihood"])
def test_version_1_lessons_keep_every_key(name):
    path = VERSION_1_PATH.with_name(f"{name}.gdv")
    expected = json.loads(path.read_bytes()) | {"version": lesson_schema.VERSION}
    for scene in expected["scenes"]:
        scene["view"] |= {"zooms": [], "surface_angles": None}
        scene["view"] |= {"step_parts": False, "basins": False}
        scene["view"] |= {"intervals": False, "draws": 0, "threshold": 0.5}
        scene |= {"race": False, "skips_run": False, "formulas": "$" not in scene["caption"]}
        scene |= {"notes": "", "goal": None, "question": None, "log": None}
        for run in (scene, *scene["pins"]):
            is_sample = run["model"]["family"] not in ("", "line")
            run["method"]["reparameterize"] = True if is_sample else None
            run["method"] |= {"schedule": None, "line_search": None, "noise": 0.0}
    for dataset in expected["datasets"]:
        count, lines = dataset.pop("skipped"), dataset.pop("skipped_lines")
        dataset["unused_lines"] = {"missing": count} if count else {}
        dataset["skipped_rows"] = [
            {"line": line, "reason": "missing", "position": 0, "values": []} for line in lines
        ]
    assert json.loads(encode_lesson(open_lesson(path))) == expected


def test_a_multi_chunk_column_round_trips_exactly():
    lesson = Lesson((Slide(Scene(generate_noisy_line(2, 1, 0.5, 50_000))),))
    decoded_lesson = decode_lesson(encode_lesson(lesson), "long.gdv")[0]
    expected = lesson.slides[0].scene.data.to_matrix()
    assert np.array_equal(decoded_lesson.slides[0].scene.data.to_matrix(), expected)
