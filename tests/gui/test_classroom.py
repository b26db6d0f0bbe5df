"""Built-in lessons, presentation mode, keyboard access and exports."""

import re
import xml.etree.ElementTree as ET

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QCoreApplication, Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSlider,
    QApplication,
    QComboBox,
    QFileDialog,
    QLineEdit,
    QScrollBar,
    QWidget,
)
from samples import get_final_parameters

from gd_visualizer.documents.library import LESSONS
from gd_visualizer.views.export.figure import RenderOptions
from gd_visualizer.views.window.dialogs.factories import DIALOGS


def list_run_learning_rates(result):
    return sorted(run.config.learning_rate for run in (result.run, *result.pins))


def compute_condition_number(run):
    return np.linalg.cond(run.problem.objective.compute_hessian(run.config.start))


def get_sample_values(result):
    return result.scene.data.target.values


# Maps a slide title prefix to a function of the Result that computes the numbers in the title and
# caption. A literal is a threshold quoted there, multiplied by the condition that it must meet.
EXPECTED_CAPTION_VALUES = {
    "What will": lambda r: r.scene.view.prediction_input,
    "How wrong": lambda r: [r.run.trace.costs[0], 0.2 * (r.run.problem.min_cost < 0.2)],
    "Can you take": lambda r: [*r.run.get_axis_point(0), r.run.config.learning_rate],
    "One step": lambda r: [
        *r.run.problem.objective.compute_gradient(r.run.config.start),
        *r.run.get_axis_point(1),
    ],
    "What if we repeat": lambda r: [r.run.trace.last_step, r.run.config.learning_rate],
    "Why does b": lambda r: [*get_final_parameters(r.run), compute_condition_number(r.run)],
    "Would a larger": list_run_learning_rates,
    "Too slow": lambda r: [r.run.stability_limit],
    "Which rate": lambda r: [r.run.trace.last_step, r.run.best_learning_rate],
    "Will it work": lambda r: [
        r.run.config.learning_rate * (0.5 < r.run.config.learning_rate / r.run.stability_limit < 1)
    ],
    "Must each": lambda r: [r.run.config.batch_size],
    "Can a heavy": lambda r: [r.run.config.beta],
    "So, tomorrow": lambda r: [
        *r.scene.view.prediction_input,
        get_final_parameters(r.run) @ [72, 1],
    ],
    "How hard": lambda r: [
        np.polyfit(*r.scene.data.to_matrix()[:9].T, 1)[0],
        get_final_parameters(r.run)[0],
    ],
    "Which bell": get_sample_values,
    "Does calculus": lambda r: get_final_parameters(r.run),
    "What if there": lambda r: [
        len(get_sample_values(r)),
        0.05 * (0.399 / get_final_parameters(r.run)[1] < 0.05),
    ],
    "Why logs": lambda r: r.run.problem.compute_running_product(get_final_parameters(r.run))[-1:],
    "And with": lambda r: [len(get_sample_values(r)), r.scene.data.true_parameters[0]],
    "Is this coin": lambda r: [get_sample_values(r).sum(), len(get_sample_values(r))],
    "At the share": lambda r: [0, *get_final_parameters(r.run)],
    "What does one step": lambda r: [
        *r.run.config.start,
        *r.run.problem.objective.compute_gradient(r.run.config.start),
        r.run.config.learning_rate,
        *(r.run.trace.thetas[0] - r.run.trace.thetas[1]),
    ],
    "What if the step": lambda r: [
        r.run.config.learning_rate,
        2 / r.run.problem.objective.compute_hessian(r.run.config.start).item(),
    ],
    "What if large weights": lambda r: [r.scene.model.degree],
    "Where does ridge": lambda r: [0],
    "Why does lasso": lambda r: [r.run.optimum[1]] * 2,
    "Which terms": lambda r: r.model_sweeps["strength"].weights[-1, :1],
    "Three heads": lambda r: get_final_parameters(r.run),
    "What did we": lambda r: get_final_parameters(r.run),
    "What if we drew": lambda r: [0.95 * 20, 20],
    "Could this coin": lambda r: [0.5],
    "Why divide": lambda r: [1, 1, len(get_sample_values(r)) - 1, len(get_sample_values(r))],
    "Least squares is": lambda r: [r.run.trace.costs[-1]],
    "Could we have": lambda r: [0],
    "Where exactly": lambda r: [0],
    "The sigmoid": lambda r: [0, 1],
    "Are more terms": lambda r: [r.scene.model.degree],
}


@pytest.mark.parametrize("language", ["en", "ko"])
@pytest.mark.parametrize("name", LESSONS)
def test_every_caption_matches_its_result(driver, name, language):
    driver.trigger_command(language)
    driver.trigger_command(name)
    driver.press_keys("F5")
    for index, slide in enumerate(driver.session.workspace.lesson.slides):
        assert driver.session.result.scene == slide.scene
        assert (
            driver.session.playback.is_playing == slide.autoplay
            or driver.session.playback.progress_fraction == 1
        )
        banner = driver.window.central_widget.banner
        banner_text = f"{banner.title.text()} {banner.caption.text()}"
        assert bool(re.search("[가-힣]", banner_text)) == (language == "ko")
        prose = re.sub(r"\$.*?\$", "", banner_text).replace("−", "-")
        number_texts = re.findall(r"-?\d[\d,]*(?:\.\d+)?", prose)
        quoted_values = sorted(
            (float(text.replace(",", "")), len(text.partition(".")[2])) for text in number_texts
        )
        get_expected_values = next(
            (f for prefix, f in EXPECTED_CAPTION_VALUES.items() if slide.title.startswith(prefix)),
            lambda r: [],
        )
        pairs = zip(sorted(get_expected_values(driver.session.result)), quoted_values, strict=True)
        assert all(
            round(float(expected), decimal_count) == value
            for expected, (value, decimal_count) in pairs
        ), banner_text
        driver.wait_until(lambda banner=banner: banner.caption.is_typeset)
        formulas = {part.text for part in slide.list_caption_parts() if part.is_formula}
        assert formulas <= banner.caption.outlines.keys()
        assert not driver.window.grab().isNull()
        driver.trigger_command("next-scene")
        assert driver.session.workspace.index == min(
            index + 1, len(driver.session.workspace.lesson.slides) - 1
        )


def test_presentation_mode_hides_the_controls_and_zoom_enlarges_the_font(driver):
    driver.press_keys("F5")
    assert driver.window.isFullScreen() and not driver.window.central_widget.sidebar.isVisible()
    driver.press_keys("C")
    assert driver.window.central_widget.sidebar.isVisible()
    driver.press_keys("Esc")
    assert not driver.window.isFullScreen() and driver.window.central_widget.top_bar.isVisible()
    initial_font_size = driver.window.style_provider.metrics.font_size
    driver.press_keys("Ctrl+=", "Ctrl+=")
    assert (
        driver.window.style_provider.metrics.font_size == round(768 / 54 * 1.25) > initial_font_size
    )


def test_language_and_theme_keep_the_scene(driver):
    driver.press_keys("Right", "Right", "P")
    initial_scene = driver.scene
    driver.trigger_command("ko")
    driver.trigger_command("dark")
    assert (driver.scene, driver.session.step, driver.get_card(2).title.text) == (
        initial_scene,
        2,
        "에포크별 비용",
    )
    assert QCoreApplication.translate("QPlatformTheme", "Cancel") == "취소"
    assert driver.get_panel(0).grab().toImage().pixelColor(2, 2).lightness() < 60
    driver.press_keys("Right")
    assert driver.session.step == 3
    driver.trigger_command("en")


@pytest.mark.parametrize("tab", ["descent", "likelihood"])
def test_every_control_has_an_accessible_name_a_tooltip_and_tab_focus(driver, tab):
    driver.trigger_command(tab)
    control_types = QAbstractButton, QComboBox, QLineEdit, QAbstractSlider

    def find_controls(window):
        return {
            widget
            for widget in window.findChildren(QWidget)
            if isinstance(widget, control_types) and widget.isVisible() and widget.isEnabled()
            if not isinstance(widget, QScrollBar) and not isinstance(widget.parent(), QComboBox)
            if type(widget) is not QAbstractButton  # a table's corner button
        }

    for _button in driver.iterate_groups():
        focused_widgets = set()
        for _ in range(90):
            QTest.keyClick(QApplication.focusWidget() or driver.window, Qt.Key.Key_Tab)
            focused_widgets.add(QApplication.focusWidget())
        controls = find_controls(driver.window.central_widget)
        assert controls <= focused_widgets
        assert all(control.accessibleName() and control.toolTip() for control in controls)
    for name in DIALOGS:
        driver.window.show_dialog(name)
    driver.wait_until_idle()
    assert [
        w for w in find_controls(driver.window) if not (w.accessibleName() and w.toolTip())
    ] == []


def test_space_activates_a_control_with_keyboard_focus(driver):
    driver.find_control("Squares").setFocus()
    driver.press_keys("Space")
    assert driver.scene.view.show_squares and not driver.session.playback.is_playing


def test_space_plays_after_typing_and_then_clicking(driver):
    driver.type_text("Learning rate", "0.1", press_enter=False)
    driver.click_control("Squares")
    driver.press_keys("Space")
    assert driver.scene.method.learning_rate == 0.1 and driver.session.playback.is_playing


def test_space_plays_after_the_clicked_panel_is_hidden(driver):
    driver.click_plot(driver.get_panel(1), 0, 2)
    driver.press_keys("1", "Space")
    assert driver.session.playback.is_playing


def test_zoom_resets_on_the_next_slide(driver):
    driver.trigger_command("gradient-descent")
    driver.session.select_slide(11)
    driver.wait_until_idle()
    initial_range = driver.get_panel(1).transform.view_range
    driver.press_keys("Z", "PgDown")
    assert driver.get_panel(1).transform.view_range == initial_range


def test_image_export_and_clipboard_copy(driver, tmp_path):
    for suffix in ("png", "svg", "pdf"):
        driver.window.exporter.export_file(tmp_path / f"a.{suffix}", RenderOptions((900, 600)))
    driver.wait_until_idle()
    with Image.open(tmp_path / "a.png") as image:
        assert image.size == (900, 600)
    texts = [node.text for node in ET.parse(tmp_path / "a.svg").iterfind(".//{*}text")]
    assert {"start", "W (slope)", "epoch 0 / 300"} <= set(texts)
    assert (tmp_path / "a.pdf").read_bytes().startswith(b"%PDF")
    driver.press_keys("Ctrl+E")
    driver.choose_option("Size", "1280", driver.window.dialogs["export"])
    driver.click_control("Copy picture", driver.window.dialogs["export"])
    assert QApplication.clipboard().image().width() == 1280


@pytest.mark.parametrize("page", ["formulas", "rows"])
def test_svg_without_text_elements_matches_png(driver, tmp_path, page):
    # Use the surface page, because QSvgRenderer ignores clip paths.
    driver.session.update_scene(driver.scene.with_view(pages=("surface", page)))
    for suffix in ("png", "svg"):
        driver.window.exporter.export_file(tmp_path / f"a.{suffix}", RenderOptions((1280, 720)))
    driver.wait_until_idle()
    svg_without_text = re.sub(
        "(?s)<text.*?</text>", "", (tmp_path / "a.svg").read_text(encoding="utf-8")
    )
    rendered_image = QImage(1280, 720, QImage.Format.Format_RGB32)
    with QPainter(rendered_image) as painter:
        QSvgRenderer(svg_without_text.encode()).render(painter)
    rendered_image.save(str(tmp_path / "b.png"))
    with Image.open(tmp_path / "a.png") as png, Image.open(tmp_path / "b.png") as svg:
        darkness = [
            (255 - np.asarray(image.convert("L").reduce(320))).ravel() for image in (png, svg)
        ]
    assert darkness[1] == pytest.approx(darkness[0].astype(float), rel=0.2, abs=2)
    clip_origins = re.findall(r'(?s)<clipPath.*? d="M([\d.]+),([\d.]+)', svg_without_text)
    quadrants = {(float(x) > 640, float(y) > 360) for x, y in clip_origins}
    assert quadrants == {(False, False), (True, False), (False, True)}


def test_gif_export_runs_in_the_background_and_can_be_canceled(driver, tmp_path):
    path = tmp_path / "a.gif"
    driver.window.exporter.export_file(path, RenderOptions((320, 240), card=1))
    driver.press_keys("Right", wait_for_idle=False)
    assert driver.session.step == 1 and driver.window.central_widget.status.progress.isVisible()
    driver.wait_until_idle()
    with Image.open(path) as gif:
        assert gif.n_frames > 30
    original_bytes = path.read_bytes()
    driver.window.exporter.export_file(path, RenderOptions((640, 480)))
    driver.click_control("Cancel")
    assert path.read_bytes() == original_bytes
    assert not list(tmp_path.glob(".*"))


def test_enter_in_the_export_dialog_opens_the_file_dialog(driver):
    driver.press_keys("Ctrl+E")
    QTest.keyClick(driver.window.dialogs["export"], Qt.Key.Key_Return)
    assert driver.window.findChild(QFileDialog).isVisible()
    driver.window.findChild(QFileDialog).reject()


def test_a_failed_export_reports_the_cause(driver, tmp_path):
    driver.window.exporter.export_file(tmp_path / "missing" / "a.csv", RenderOptions())
    driver.wait_until_idle()
    assert "could not be saved: No such file" in driver.status_text
