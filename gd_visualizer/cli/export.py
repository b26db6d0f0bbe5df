"""The `export` command, which writes a file without opening a window."""

import os
import sys
from argparse import Namespace
from dataclasses import replace
from pathlib import Path

from gd_visualizer.cli.arguments import PANELS
from gd_visualizer.cli.launch import get_application
from gd_visualizer.common.errors import InputError
from gd_visualizer.common.i18n import _
from gd_visualizer.documents.lesson_file import SUFFIX, save_lesson
from gd_visualizer.model.lesson import Lesson
from gd_visualizer.runs.result import compute_result
from gd_visualizer.views.export import writers
from gd_visualizer.views.export.figure import RenderOptions
from gd_visualizer.views.export.lesson_writers import pause_slide, write_lesson
from gd_visualizer.views.export.scene_pages import LessonExport


def export_source(lesson: Lesson, arguments: Namespace) -> None:
    """Write the `--scene` slide of `lesson` to `--out`.

    A .gdv file gets the whole lesson, and so do `LESSON_FORMATS` if there is no `--scene`.
    """
    path, slide = Path(arguments.out), lesson.slides[arguments.scene_index]
    suffix, scene = writers.get_format(path), slide.scene
    if suffix == SUFFIX:
        save_lesson(lesson, path)
        return
    if path.exists() and Path(arguments.source).exists() and path.samefile(arguments.source):
        raise InputError(
            _("“{name}” is the source itself; choose another name.").format(name=path.name)
        )
    render_options = RenderOptions(
        card=arguments.panel and PANELS.index(arguments.panel),
        theme=arguments.theme,
        includes_notes=arguments.includes_notes,
    )
    if arguments.size or suffix == ".gif":
        size = writers.parse_size(arguments.size, suffix) if arguments.size else writers.GIF_SIZE
        render_options = replace(render_options, size=size)
    if suffix in writers.CARD_FORMATS:
        if sys.platform == "linux":
            os.environ["QT_QPA_PLATFORM"] = "offscreen"
        get_application()
    if writers.needs_lesson_writer(suffix, lesson):
        if arguments.at is not None and suffix in writers.IMAGE_FORMATS:
            slide = pause_slide(slide)
        if arguments.scene is None:
            lesson = lesson.splice_slides(0, [slide])
        else:
            lesson = replace(lesson, slides=(slide,))
        export = LessonExport(
            lesson, render_options, lambda callback: callback(), lambda fraction: None
        )
        write_lesson(path, export)
        return
    result = compute_result(scene)
    if arguments.at is None and lesson.is_single_view and not scene.view.epoch:
        result = replace(result, scene=scene.with_view(epoch=result.epochs))
    writers.write_export(
        path, result, render_options, lambda callback: callback(), lambda fraction: None
    )
