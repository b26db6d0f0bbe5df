"""Writes export files. The window calls this from a BackgroundTask; the CLI calls it directly."""

from pathlib import Path

from gd_visualizer.common.atomic_write import write_atomically
from gd_visualizer.common.errors import InputError, SettingError
from gd_visualizer.common.i18n import N_, _
from gd_visualizer.documents.lesson_file import SUFFIX, save_lesson
from gd_visualizer.model.lesson import Lesson, Slide
from gd_visualizer.reports.script import generate_script
from gd_visualizer.reports.tables import iterate_trace_csv
from gd_visualizer.runs.result import Result
from gd_visualizer.state.tasks.background_task import ProgressCallback
from gd_visualizer.views.export.figure import Figure, InvokeOnGuiThread, RenderOptions
from gd_visualizer.views.export.gif_output import to_pillow_image, write_gif

FORMATS = {
    ".png": N_("Picture (PNG)"),
    ".svg": N_("Drawing (SVG)"),
    ".pdf": N_("Pages (PDF)"),
    ".gif": N_("Animation (GIF)"),
    ".pptx": N_("Slides (PowerPoint)"),
    ".html": N_("Web page for students (HTML)"),
    ".ipynb": N_("Jupyter notebook"),
    ".csv": N_("Every epoch (CSV)"),
    ".py": N_("numpy script"),
    SUFFIX: N_("This scene (.gdv)"),
}
IMAGE_FORMATS = (".png", ".svg", ".pdf", ".gif")
LESSON_FORMATS = (".pdf", ".pptx", ".html", ".ipynb")  # these can hold several scenes
CARD_FORMATS = (*IMAGE_FORMATS, ".pptx", ".html")  # these show the panels
GIF_SIZE = (960, 540)


def parse_size(text: str, suffix: str) -> tuple[int, int]:
    """Return (width, height) in pixels from `text` such as "1920x1080". Raises InputError."""
    parts = text.lower().replace("×", "x").replace(" ", "").split("x")
    max_side = 2560 if suffix == ".gif" else 8000
    if len(parts) == 2 and all(
        part.isascii() and part.isdigit() and len(part) < 6 for part in parts
    ):
        width, height = map(int, parts)
        if min(width, height) >= 200 and max(width, height) <= max_side:
            return width, height
    template = _("{name} must be like 1920x1080, with each side from 200 to {most}; got “{value}”.")
    raise SettingError(_("Size"), "--size", template, {"most": str(max_side), "value": text[:40]})


def get_format(path: Path) -> str:
    """Return the lowercase suffix of `path`. Raises InputError if it is not in `FORMATS`."""
    if path.suffix.lower() not in FORMATS:
        message = _("“{name}” must end in one of {endings}.")
        raise InputError(message.format(name=path.name, endings=" ".join(FORMATS)))
    return path.suffix.lower()


def needs_lesson_writer(suffix: str, lesson: Lesson) -> bool:
    """Return False if `write_export` applies: a single view's PDF is the figure alone."""
    return suffix in LESSON_FORMATS and not (suffix in IMAGE_FORMATS and lesson.is_single_view)


def write_export(
    path: Path,
    result: Result,
    render_options: RenderOptions,
    invoke_on_gui_thread: InvokeOnGuiThread,
    progress: ProgressCallback,
) -> None:
    suffix, scene = get_format(path), result.scene
    if suffix == SUFFIX:
        save_lesson(Lesson((Slide(scene),)), path)
        return
    with write_atomically(path) as stream:
        if suffix == ".csv":
            for fraction, chunk in iterate_trace_csv(result.run, scene.view.theta_notation):
                progress(fraction)
                stream.write(chunk)
        elif suffix == ".py":
            stream.write(generate_script(result.run).encode())
        else:
            figure = prepare_figure(result, render_options, invoke_on_gui_thread)
            if suffix == ".gif":
                write_gif(stream, figure, invoke_on_gui_thread, progress)
            elif suffix == ".png":
                image = to_pillow_image(invoke_on_gui_thread(figure.render_image))
                image.save(stream, "PNG", compress_level=3)
            else:
                stream.write(invoke_on_gui_thread(lambda: figure.render_vectors(suffix)))
        progress(1)


def prepare_figure(
    result: Result, render_options: RenderOptions, invoke_on_gui_thread: InvokeOnGuiThread
) -> Figure:
    """Return a Figure with each panel painted once, in separate calls so as not to drop frames."""
    figure: Figure = invoke_on_gui_thread(lambda: Figure(result, render_options))
    invoke_on_gui_thread(lambda: figure.seek_epoch(result.scene.view.epoch))
    for panel in invoke_on_gui_thread(lambda: figure.panel_grid.panels):
        invoke_on_gui_thread(panel.grab)
    return figure
