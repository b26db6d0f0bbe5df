"""An exported notebook must run, print the app's numbers, and keep a user's text as text."""

import contextlib
import io
import json
import re
from dataclasses import replace
from html.parser import HTMLParser

import nbformat
import numpy as np
import pytest
from markdown_it import MarkdownIt
from nbclient import NotebookClient
from samples import SIX_POINTS, make_dataset, make_noisy_dataset, make_sample, make_sample_model

from gd_visualizer.common.i18n import set_language
from gd_visualizer.documents.library import LESSONS, load_built_in_lesson
from gd_visualizer.model.exercise import Question
from gd_visualizer.model.lesson import Lesson, Slide
from gd_visualizer.model.models import FunctionModel, LineModel, RegressionModel
from gd_visualizer.model.scene import OptimizerSettings, RunSettings, Scene
from gd_visualizer.problems.distribution_specs import DISTRIBUTION_SPECS
from gd_visualizer.problems.loss_specs import LOSS_SPECS
from gd_visualizer.reports.notebook import generate_notebook
from gd_visualizer.reports.pacing import has_visible_run
from gd_visualizer.runs.result import compute_result

NO_DATA = make_sample([])
SHORT_RUN = OptimizerSettings(epochs=8)
EPOCH_LINE = re.compile(r"^  \S+ (\d+): (.+)$", re.MULTILINE)


def make_lesson(*scenes):
    return Lesson(tuple(Slide(scene, f"Scene {index}") for index, scene in enumerate(scenes)))


def load_notebook(lesson):
    notebook = nbformat.from_dict(json.loads(generate_notebook(lesson, lambda fraction: None)))
    nbformat.validate(notebook)
    return nbformat.reads(json.dumps(notebook), 4)


def execute_without_plots(notebook):
    """Execute the code cells in this process, and return the output under each heading."""
    namespace, outputs = {}, []
    with np.errstate():  # restores the setting that the notebook changes
        for cell in notebook.cells:
            if cell.cell_type == "markdown":
                outputs.append(io.StringIO())
                continue
            with contextlib.redirect_stdout(outputs[-1]):
                exec(cell.source.partition("\nruns = [")[0].partition("runs = []")[0], namespace)
    return [output.getvalue() for output in outputs[1:]]


def assert_output_matches_runs(output, scene):
    result = compute_result(scene.with_view(pages=()))
    runs, run = iter([result.run, *result.pins]), None
    for epoch, fields in EPOCH_LINE.findall(output):
        run = next(runs) if epoch == "0" else run
        step, problem = run.trace.get_step_at_epoch(int(epoch)), run.problem
        expected = [*run.get_parameters(step), problem.convert_cost_to_score(run.trace.costs[step])]
        if problem.held_out_risk is not None:
            expected += [*run.compute_held_out_costs(np.array([step]))]
        printed = [float(field.split(" = ")[1]) for field in fields.split(", ")]
        assert printed == pytest.approx(np.array(expected), rel=2e-5, abs=1e-6)
    assert next(runs, None) is None
    assert step == run.trace.last_step


@pytest.mark.parametrize("name", LESSONS)
def test_a_built_in_lesson_prints_the_numbers_of_the_app(name):
    lesson = load_built_in_lesson(name)
    outputs = execute_without_plots(load_notebook(lesson))
    previous_output = ""
    for slide, output in zip(lesson.slides, outputs, strict=True):
        previous_output = output or previous_output  # a repeated cell is omitted
        if has_visible_run(slide.scene):
            assert_output_matches_runs(previous_output, slide.scene)


def list_model_scenes():
    for name, spec in DISTRIBUTION_SPECS.items():
        sample = make_sample([1, 0, 1, 1, 0] if name == "bernoulli" else [2, 7, 1, 8, 3])
        for prior in [None, *[(3.0, 2.0)] * bool(spec.prior)]:
            for reparameterize in False, True:
                method = replace(SHORT_RUN, reparameterize=reparameterize)
                yield Scene(sample, make_sample_model(name, prior), method)
    for loss in LOSS_SPECS:
        penalties = ("l1", 0.01), ("l2", 0.1)
        model = RegressionModel(loss, 0.5, 2, cost="half-mse", holdout=0.3, penalties=penalties)
        for feature_count in 1, 2:
            data = make_noisy_dataset(30, feature_count, loss=loss)
            yield Scene(data, model, replace(SHORT_RUN, batch_size=8))
            yield Scene(data, model, replace(SHORT_RUN, optimizer="newton"))


def test_every_distribution_prior_and_loss_prints_the_numbers_of_the_app():
    scenes = list(list_model_scenes())
    outputs = execute_without_plots(load_notebook(make_lesson(*scenes)))
    for scene, output in zip(scenes, outputs, strict=True):
        assert_output_matches_runs(output, scene)


@pytest.fixture
def korean_language():
    set_language("ko")
    yield
    set_language("en")


def test_a_kernel_draws_every_kind_of_plot_in_korean_without_warnings(korean_language, tmp_path):
    line_data = make_noisy_dataset()
    named_data = replace(line_data, target=replace(line_data.target, name="값 $a^$ 😀\n_"))
    diverging_pin = RunSettings(RegressionModel(), OptimizerSettings(5.0, 300))
    scenes = [
        Scene(named_data, RegressionModel(holdout=0.2), SHORT_RUN, pins=(diverging_pin,)),
        Scene(make_dataset([2], [3]), method=SHORT_RUN),
        Scene(line_data, LineModel(), SHORT_RUN),
        Scene(make_noisy_dataset(1200, 3), method=SHORT_RUN),
        Scene(make_noisy_dataset(30, 2, loss="logistic"), RegressionModel("logistic"), SHORT_RUN),
        Scene(make_sample([2, 7, 1]), make_sample_model("gamma"), SHORT_RUN),
        Scene(make_sample([1, 1, 0]), make_sample_model("bernoulli", (2.0, 2.0)), SHORT_RUN),
        Scene(NO_DATA, FunctionModel("x - log(x)"), SHORT_RUN).with_view(
            show_line=False, cards=(0,)
        ),
        Scene(NO_DATA, FunctionModel("x^2 + 5y^2"), SHORT_RUN, is_race=True),
    ]
    notebook = load_notebook(make_lesson(*scenes))
    client = NotebookClient(notebook, timeout=120, resources={"metadata": {"path": tmp_path}})
    client.execute()
    outputs = [cell.outputs for cell in notebook.cells if cell.get("outputs")]
    for scene, (stream, figure) in zip(scenes, outputs, strict=True):
        assert stream.name == "stdout"
        assert "에포크" in stream.text
        assert "image/png" in figure.data
        assert_output_matches_runs(stream.text, scene)


class RenderedText(HTMLParser):
    def __init__(self, markdown):
        super().__init__()
        self.tags, self.text = set(), ""
        self.feed(MarkdownIt().enable(["table", "strikethrough"]).render(markdown))

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        self.text += "\n" * (tag == "br")

    def handle_data(self, data):
        self.text += data


@pytest.mark.parametrize(
    "text",
    [
        "*a* __b__ `c` ~~d~~ [e](f) ![g](h) <b>i</b> &amp; #",
        r"$5, $x$, \(y\) and \*",
        "1. one\n\n- two\n===\n# three",
        "- a | b",
        "---",
        "> 인용",
    ],
)
def test_text_is_not_read_as_markup(text):
    slide = Slide(Scene(SIX_POINTS), text, text, has_formulas=False)
    slide = replace(slide, question=Question(text, "score"))
    markdown = load_notebook(Lesson((slide,))).cells[2].source
    rendered = RenderedText(markdown)
    assert rendered.tags <= {"h2", "p", "blockquote", "br", "span"}
    assert rendered.text.split() == ["1.", *text.split() * 3]
    assert "$" not in markdown


def test_a_formula_is_kept_between_dollar_signs():
    slide = Slide(Scene(SIX_POINTS), "Title", r"If $a_i<\frac{1}{2}$$b$ it costs \$5.")
    caption = load_notebook(Lesson((slide,))).cells[2].source.splitlines()[-1]
    assert caption == r"If $a_i\lt \frac{1}{2}$ $b$ it costs <span>&#36;</span>5."


def test_data_and_runs_appear_once_and_private_text_never():
    data = make_dataset([1, 2, 3, 77.125], [3, 5.0625, 7, 9]).with_row_excluded(3)
    scene = Scene(replace(data, source="/private/grades.csv"), method=SHORT_RUN)
    scenes = scene, scene.with_method(epochs=3), scene.with_view(epoch=2.0)
    lesson = Lesson(tuple(Slide(scene, "Title", notes="Pause here") for scene in scenes))
    text = generate_notebook(lesson, lambda fraction: None)
    assert (text.count("5.0625"), text.count("def descend")) == (1, 2)
    assert not re.search(r"77\.125|Pause here|grades", text)


def test_progress_rises_to_one_and_can_cancel():
    lesson, fractions = make_lesson(Scene(SIX_POINTS), Scene(make_noisy_dataset())), []
    generate_notebook(lesson, fractions.append)
    assert fractions == sorted(fractions)
    assert fractions[-1] == 1

    def cancel_export(fraction):
        raise InterruptedError

    with pytest.raises(InterruptedError):
        generate_notebook(lesson, cancel_export)
