"""The steps of the smoke test, as generators.

Each `yield` waits until the app is idle and, if a predicate is yielded, until it returns true.
"""

import logging
import pkgutil
import sys
import zipfile
from dataclasses import replace
from importlib import import_module
from pathlib import Path

from PIL import Image
from PySide6.QtCore import QCoreApplication, QLibraryInfo, QPluginLoader
from PySide6.QtGui import QIcon, QImage
from PySide6.QtWidgets import QPlainTextEdit

import gd_visualizer
from gd_visualizer.common.i18n import _
from gd_visualizer.common.resources import RESOURCES
from gd_visualizer.documents.edits import with_race
from gd_visualizer.documents.function_edits import with_expression
from gd_visualizer.documents.lesson_file import save_lesson
from gd_visualizer.documents.library import (
    LESSONS,
    get_default_scene,
    load_built_in_lesson,
    load_examples,
)
from gd_visualizer.documents.log_edits import with_log
from gd_visualizer.documents.penalty_edits import with_penalty
from gd_visualizer.documents.prior_edits import with_default_prior
from gd_visualizer.documents.uncertainty_edits import with_draw_count, with_intervals
from gd_visualizer.maths.expressions.names import FUNCTIONS
from gd_visualizer.model.scene import ALL_CARDS, LogSettings
from gd_visualizer.problems.derivation_pages import (
    DERIVATION_CARD,
    DERIVATION_PAGES,
    DERIVATION_SPECS,
)
from gd_visualizer.problems.page_specs import PAGE_SPECS, with_page
from gd_visualizer.reports.derivations.registry import count_lines
from gd_visualizer.views.export.writers import FORMATS
from gd_visualizer.views.plotting.typesetter import Typesetter, get_math_font
from gd_visualizer.views.theme.metrics import THEMES
from gd_visualizer.views.window.dialogs.factories import DIALOGS
from smoke.export_checks import LESSON_CHECKS
from smoke.import_steps import check_text_import, check_training_log, check_workbook_import
from smoke.sample_lesson import NOTES, TITLE, make_sample_lesson
from smoke.sample_log import SAMPLE_LOG


def iterate_steps(window, output_directory):
    for step in (
        check_plugins,
        check_tabs,
        check_typed_function,
        check_formulas,
        check_pages,
        check_training_log,
        check_derivations,
        check_lessons,
        check_workbook_import,
        check_korean_translation,
        check_dialogs,
        check_text_import,
        check_exports,
        check_lesson_exports,
        check_presenting,
        check_themes,
        check_modules,
    ):
        logging.getLogger("smoke").info(step.__name__)
        yield from step(window, output_directory)
    window.session.update_scene(window.session.scene.with_view(cards=ALL_CARDS))
    window.menu_bar.callbacks["end"]()
    for _iteration in range(10):  # lets the window repaint before the screenshot
        yield


def check_plugins(window, output_directory):
    icon_path = str(RESOURCES / "icons" / "app.svg")
    assert not QIcon(icon_path).pixmap(32).isNull() and not QImage(icon_path).isNull(), (
        "An SVG plugin is missing."
    )
    if sys.platform == "linux":
        plugin_directory = Path(QLibraryInfo.path(QLibraryInfo.LibraryPath.PluginsPath))
        loader = QPluginLoader(str(next(plugin_directory.glob("platforminputcontexts/*ibus*"))))
        assert loader.load(), loader.errorString()
    yield


def check_tabs(window, output_directory):
    session = window.session
    for tab in ("function", "likelihood", "descent"):
        yield _trigger_command(window, tab)
        yield _trigger_command(window, "rewind")
        window.menu_bar.callbacks["play"]()
        yield lambda: session.playback.progress_fraction > 0.1
        yield _trigger_command(window, "end")


def check_pages(window, output_directory):
    """Show every page once. `check_derivations` shows those of the derivations."""
    session, examples = window.session, load_examples()
    original_scene, line_scene = session.scene, get_default_scene()
    remaining_pages = [page for page in PAGE_SPECS if page not in DERIVATION_PAGES]
    for scene in (
        *examples.values(),
        *(slide.scene for slide in load_built_in_lesson("maximum-likelihood").slides),
        with_penalty(line_scene.with_model(replace(line_scene.model, holdout=0.3)), "l2", 0.1),
        line_scene.with_model(replace(line_scene.model, intercept=False)),
        with_race(line_scene, True),
        with_log(examples["six-points"], LogSettings(SAMPLE_LOG)),
        with_intervals(line_scene, True),
        with_intervals(examples["goals"], True),
        with_default_prior(examples["coin-flips"]),
        with_draw_count(examples["exam-scores"], 50),
        with_draw_count(examples["pass-or-fail"], 50),
    ):
        for page in [page for page in remaining_pages if page.applies_to(scene)]:
            remaining_pages.remove(page)
            session.update_scene(with_page(scene.with_view(cards=ALL_CARDS), page))
            yield
            card = window.central_widget.panel_grid.cards[page.card]
            assert card.panel is card.panels.get(page.name), f"{page.name} is not shown."
    assert not remaining_pages, f"No scene has the pages {[p.name for p in remaining_pages]}."
    session.update_scene(original_scene)
    yield


def check_derivations(window, output_directory):
    session = window.session
    original_scene = session.scene
    scenes = get_default_scene(), load_examples()["exam-scores"]
    for spec in DERIVATION_SPECS:
        scene = next(filter(spec.is_valid_for, scenes))
        session.update_scene(scene.with_view(cards=(DERIVATION_CARD,), pages=(spec.name,)))
        yield
        session.set_revealed_line_count(count_lines(session.scene))
        yield
        assert session.revealed_line_count > 1, spec.name
    session.update_scene(original_scene)
    yield


def check_typed_function(window, output_directory):
    """sympy is imported only here, and generates code that the frozen app must be able to run."""
    session = window.session
    yield _trigger_command(window, "function")
    session.update_scene(with_expression(session.scene, "(x - 1)^2 + cosh(y - 2) + |x - 1|^3"))
    yield
    assert abs(session.result.run.trace.thetas[-1] - (1, 2)).max() < 1e-6
    yield from _export_scene(window, output_directory / "function.py")
    yield from _export_scene(window, output_directory / "function.ipynb")
    yield _trigger_command(window, "undo")
    # sympy imports some of its modules only when it meets a particular function.
    for name in FUNCTIONS:
        session.update_scene(with_expression(session.scene, f"x^2 + {name}(0.5 + 0.01x)"))
        yield
        assert name in session.result.scene.model.expression, name
    yield _trigger_command(window, "descent")


def check_formulas(window, output_directory):
    tex = r"\frac{\partial J}{\partial W} = \sum_i \alpha x_i"
    assert "<path" in Typesetter(window).request_outlines([tex], blocking=True)[tex].svg
    assert "STIX" in get_math_font(20).families()[0]
    yield


def check_lessons(window, output_directory):
    for name in LESSONS:
        yield _trigger_command(window, name)
        slides = window.session.workspace.lesson.slides
        assert len(slides) > 1, name
        for _slide in slides[1:]:
            yield _trigger_command(window, "next-scene")
        assert window.session.workspace.index == len(slides) - 1, name
    yield lambda: window.central_widget.strip.scene_list.images
    yield _trigger_command(window, "close")


def check_korean_translation(window, output_directory):
    old_central_widget = window.central_widget
    window.menu_bar.callbacks["ko"]()
    yield lambda: window.central_widget is not old_central_widget
    assert not _("&File").isascii(), "The app's Korean catalog was not loaded."
    assert QCoreApplication.translate("QPlatformTheme", "Cancel") == "취소", (
        "qtbase_ko.qm was not loaded."
    )


def check_exports(window, output_directory):
    yield _trigger_command(window, "end")
    for suffix in FORMATS:
        yield from _export_scene(window, output_directory / f"내보내기{suffix}")
    yield _trigger_command(window, "copy")
    assert window.session.message == _("Copied to the clipboard.")
    with Image.open(output_directory / "내보내기.png") as image:
        assert len(image.getcolors(640 * 360)) > 100, "The exported PNG is blank."
    with Image.open(output_directory / "내보내기.gif") as animation:
        assert animation.n_frames > 1


def check_lesson_exports(window, output_directory):
    lesson = make_sample_lesson()
    save_lesson(lesson, lesson_path := output_directory / "예제 수업.gdv")
    window.importer.open_file(lesson_path)
    yield lambda: window.session.workspace.lesson.title == lesson.title
    for suffix, check_file in LESSON_CHECKS.items():
        (path := lesson_path.with_suffix(suffix)).unlink(missing_ok=True)
        options = replace(window.exporter.get_render_options(), includes_notes=True)
        window.exporter.export_lesson(path, options)
        yield
        check_file(path, len(lesson.slides), TITLE)
    # python-pptx reads its notes templates only when a slide has notes.
    with zipfile.ZipFile(lesson_path.with_suffix(".pptx")) as archive:
        names = (name for name in archive.namelist() if name.startswith("ppt/notesSlides/"))
        assert any(NOTES.encode() in archive.read(name) for name in names), "The notes are missing."


def check_dialogs(window, output_directory):
    for name in DIALOGS:
        window.show_dialog(name)
        yield
        if name == "about":
            notices = window.dialogs[name].findChild(QPlainTextEdit).toPlainText()
            assert "GNU LESSER GENERAL PUBLIC LICENSE" in notices
        window.dialogs[name].close()


def check_presenting(window, output_directory):
    """Nothing yields while presenting, since a window manager may end full screen at any time."""
    session, tools, presentation = window.session, window.tools, window.presentation
    _trigger_command(window, "present")
    assert session.is_presenting
    for name in ("pointer", "pen"):
        _trigger_command(window, name)
        assert not window.grab().isNull() and tools.tool is not None, name
    tools.begin_stroke((0.2, 0.2))
    tools.extend_stroke((0.6, 0.5))
    assert not window.grab().isNull() and tools.strokes
    _trigger_command(window, "blank")
    assert not window.grab().isNull() and tools.is_blank
    if presentation.presenter_window is None:  # there is no second screen
        presentation._open_presenter_window(window.screen())
    assert not presentation.presenter_window.grab().isNull()
    presentation.stop_presenting()
    yield lambda: not session.is_presenting


def check_themes(window, output_directory):
    for name in reversed(THEMES):
        yield _trigger_command(window, name)
        assert window.appearance.theme == name


def check_modules(window, output_directory):
    """Import each bundled module of the app, in case no other step needs it."""
    for module in pkgutil.walk_packages(gd_visualizer.__path__, "gd_visualizer."):
        if not module.name.endswith("__main__"):
            import_module(module.name)
    yield


def _export_scene(window, path):
    path.unlink(missing_ok=True)
    options = replace(window.exporter.get_render_options(), size=(640, 360))
    window.exporter.export_file(path, options)
    yield
    assert path.stat().st_size > 100, path


def _trigger_command(window, command):
    window.menu_bar.callbacks[command]()
