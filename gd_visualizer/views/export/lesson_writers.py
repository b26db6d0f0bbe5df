"""Writes the formats that hold several scenes. Each format's library is imported on first use."""

from dataclasses import replace
from pathlib import Path
from typing import BinaryIO

from gd_visualizer.common.atomic_write import write_atomically
from gd_visualizer.common.errors import InputError
from gd_visualizer.common.i18n import _
from gd_visualizer.model.lesson import Slide
from gd_visualizer.views.export.scene_pages import LessonExport
from gd_visualizer.views.export.writers import get_format

MAX_SCENE_COUNT = 100


def pause_slide(slide: Slide) -> Slide:
    """Return `slide` so that its page shows the scene's own epoch, not the end of the run."""
    return replace(slide, autoplay=False, skips_run=True)


def write_lesson(path: Path, export: LessonExport) -> None:
    """Write `export.lesson` to `path`, whose suffix is in `LESSON_FORMATS`. Raises InputError."""
    if (scene_count := len(export.lesson.slides)) > MAX_SCENE_COUNT:
        message = _("An export holds at most {limit} scenes; this lesson has {count}.")
        raise InputError(message.format(limit=MAX_SCENE_COUNT, count=scene_count))
    with write_atomically(path) as stream:
        _write_format(stream, get_format(path), export)
        export.report_progress(1)


def _write_format(stream: BinaryIO, suffix: str, export: LessonExport) -> None:
    if suffix == ".pdf":
        from gd_visualizer.views.export.pdf_lesson import write_pdf

        write_pdf(stream, export)
    elif suffix == ".pptx":
        from gd_visualizer.views.export.pptx_lesson import write_pptx

        write_pptx(stream, export)
    elif suffix == ".html":
        from gd_visualizer.views.export.html_lesson import write_html

        write_html(stream, export)
    else:
        from gd_visualizer.reports.notebook import generate_notebook

        stream.write(generate_notebook(export.lesson, export.report_progress).encode())
