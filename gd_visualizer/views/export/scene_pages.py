"""What the PDF, PowerPoint and HTML writers share: each scene's run, text and Figure."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace

from gd_visualizer.common.i18n import _
from gd_visualizer.model.caption import CaptionPart
from gd_visualizer.model.lesson import Lesson, Slide
from gd_visualizer.reports.exercises import describe_goal
from gd_visualizer.reports.pacing import should_play_run
from gd_visualizer.runs.result import Result, iterate_results
from gd_visualizer.state.tasks.background_task import ProgressCallback
from gd_visualizer.views.export.figure import Figure, InvokeOnGuiThread, RenderOptions
from gd_visualizer.views.export.svg_text import replace_invalid_characters
from gd_visualizer.views.export.writers import prepare_figure
from gd_visualizer.views.plotting.typesetter import Outline, typeset_user_formulas

_FONT_SCALES = (1.0, 0.85, 0.7, 0.55, 0.4)
_RUN_FRACTION = 0.1  # of a page's progress; the rest is rendering


@dataclass(frozen=True)
class ScenePage:
    """One scene of an export. Its text is translated, and valid in XML."""

    slide: Slide
    result: Result
    title: str
    caption: list[CaptionPart]
    outlines: Mapping[str, Outline]  # of the caption's formulas that are valid TeX
    prompt: str
    goal: str
    report_progress: ProgressCallback  # takes a fraction of this page

    @property
    def plays_run(self) -> bool:
        return should_play_run(self.slide, self.result)

    def list_exercise_texts(self) -> list[str]:
        question = self.prompt and _("Question: {prompt}").format(prompt=self.prompt)
        return [text for text in (self.goal, question) if text]


@dataclass(frozen=True)
class LessonExport:
    lesson: Lesson
    options: RenderOptions
    invoke_on_gui_thread: InvokeOnGuiThread
    report_progress: ProgressCallback

    @property
    def title(self) -> str:
        slide = self.lesson.slides[0]
        title = self.lesson.display_title or slide.translate_text(slide.title) or "GD Visualizer"
        return replace_invalid_characters(title)

    def iterate_pages(self) -> Iterator[ScenePage]:
        """Yield each scene's page, computing a run only when the previous page is done."""
        result = None
        for index in range(len(self.lesson.slides)):
            page = self._create_page(index, result)
            yield page
            result = page.result

    @contextmanager
    def open_figure(self, result: Result, options: RenderOptions) -> Iterator[Figure]:
        """Yield a Figure, and dispose of it. After an error, the GuiThreadInvoker does that."""
        figure = prepare_figure(result, options, self.invoke_on_gui_thread)
        yield figure
        self.invoke_on_gui_thread(figure.dispose)

    @contextmanager
    def open_slide_figure(self, page: ScenePage, width: int, height: int) -> Iterator[Figure]:
        """Yield the panels that go under a heading, in a font that shows a whole derivation."""
        is_one_card = self.options.card is not None or len(page.result.scene.view.cards) == 1
        font_size = min(width / (60 if is_one_card else 76), height / 30)
        for scale in _FONT_SCALES:
            options = replace(
                self.options, size=(width, height), font_size=max(6, round(scale * font_size))
            )
            with self.open_figure(page.result, options) as figure:
                is_last = scale == _FONT_SCALES[-1]
                if is_last or not self.invoke_on_gui_thread(figure.has_hidden_lines):
                    yield figure
                    break

    def _create_page(self, index: int, previous_result: Result | None) -> ScenePage:
        slide = self.lesson.slides[index]

        def report_progress(fraction: float) -> None:
            self.report_progress((index + fraction) / len(self.lesson.slides))

        def convert_text(text: str) -> str:
            return replace_invalid_characters(slide.translate_text(text))

        for result in iterate_results(slide.scene, previous_result):
            report_progress(_RUN_FRACTION * result.progress)
        caption = [
            CaptionPart(replace_invalid_characters(part.text), part.is_formula)
            for part in slide.list_caption_parts()
        ]
        outlines = typeset_user_formulas(
            (part.text for part in caption if part.is_formula),
            lambda fraction: report_progress(_RUN_FRACTION),
        )
        return ScenePage(
            slide,
            result.precompute_values(),
            convert_text(slide.title) or _("Scene {number}").format(number=index + 1),
            caption,
            outlines,
            convert_text(slide.question.prompt) if slide.question else "",
            replace_invalid_characters(describe_goal(slide.goal, result, False))
            if slide.goal
            else "",
            lambda fraction: report_progress(_RUN_FRACTION + (1 - _RUN_FRACTION) * fraction),
        )
