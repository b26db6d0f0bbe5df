from pathlib import Path

import pytest

from gd_visualizer.documents import library
from gd_visualizer.documents.lesson_file import decode_lesson, encode_lesson
from gd_visualizer.model.caption import CaptionPart, split_caption
from gd_visualizer.model.exercise import Goal, Question
from gd_visualizer.model.lesson import Lesson, Slide
from gd_visualizer.reports.exercises import compute_answer, is_goal_reached
from gd_visualizer.runs.result import compute_result


def compute_six_points(**method):
    scene = library.load_examples()["six-points"].with_view(prediction_input=(10.0,))
    return compute_result(
        scene.with_method(**{"start": None, "epochs": None, "learning_rate": 0.01} | method)
    )


@pytest.mark.parametrize(
    "caption, expected",
    [
        ("Costs $5 or $6", ["Costs $5 or $6"]),
        ("From $5-$10", ["From $5-$10"]),
        ("$ x $ and $$", ["$ x $ and $$"]),
        (r"\$x\$ is text", ["$x$ is text"]),
        (r"$\alpha$는 $5, $x^2$.", [(r"\alpha",), "는 $5, ", ("x^2",), "."]),
    ],
)
def test_dollar_signs_in_a_caption(caption, expected):
    parts = [
        CaptionPart(*part, True) if isinstance(part, tuple) else CaptionPart(part)
        for part in expected
    ]
    assert split_caption(caption) == parts


def test_a_version_1_caption_stays_plain_text_after_a_save():
    content = (Path(__file__).parents[1] / "fixtures/version-1/descent.gdv").read_bytes()
    lesson = decode_lesson(content.replace(b"$5 or $6", rb"$x$ or \\$6"), "")[0]
    slide = decode_lesson(encode_lesson(lesson), "")[0].slides[0]
    assert slide.list_caption_parts() == [CaptionPart(r"Costs $x$ or \$6, and a<b")]


def test_every_slide_field_is_saved():
    question, goal = Question("Why?", "slope-0", 3, 0.05), Goal("score", "above", -2.5)
    scene = library.get_default_scene()
    slide = Slide(scene, "t", "c", True, True, True, False, "n", goal, question)
    assert all(value != getattr(Slide(None), name) for name, value in vars(slide).items())
    assert decode_lesson(encode_lesson(Lesson((slide,))), "")[0].slides == (slide,)


@pytest.mark.parametrize(
    "quantity, epoch, expected",
    [
        ("score", 0, 136.5),
        ("slope-0", 0, -91),
        ("parameter-1", 1, 0.21),
        ("parameter-1", None, 0),
        ("score", None, 0),
        ("prediction", None, 30),
        ("rate-limit", None, 0.06256),
    ],
)
def test_the_answer_is_accepted_and_a_nearby_number_is_not(quantity, epoch, expected):
    answer = compute_answer(Question("", quantity, epoch, 0), compute_six_points())
    assert answer.low <= expected <= answer.high
    assert answer.high - answer.low < 1e-3


def test_a_missing_or_diverged_quantity_has_no_answer():
    result = compute_six_points(learning_rate=1.0)
    assert compute_answer(Question("", "parameter-0"), result) is None
    assert compute_answer(Question("", "parameter-7", 0), result) is None
    assert compute_answer(Question("", "parameter-0", 1), result).text == "91"
    assert not is_goal_reached(Goal("unknown", "below", 1), result, 0)


@pytest.mark.parametrize("name", library.LESSONS)
def test_built_in_goals_can_be_reached_and_questions_have_answers(name):
    slides = [s for s in library.load_built_in_lesson(name).slides if s.goal or s.question]
    for slide in slides:
        result = compute_result(slide.scene.with_method(epochs=slide.scene.method.epochs or None))
        trace = result.run.trace
        if slide.question:
            assert compute_answer(slide.question, result).text in ("0.91", "0.7", "1.6")
        if goal := slide.goal:
            assert not is_goal_reached(
                goal, result, trace.get_step_at_epoch(slide.scene.view.epoch)
            )
            if sweep := result.model_sweeps.get("strength"):
                assert sweep.held_out_costs.min() < goal.value
            else:
                assert is_goal_reached(goal, result, trace.last_step)
