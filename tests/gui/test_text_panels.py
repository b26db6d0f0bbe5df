"""The formula, table and code pages of the fourth card, in small windows."""

import xml.etree.ElementTree as ET
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest
from window_driver import LEFT, process_events

from gd_visualizer.common.i18n import set_language
from gd_visualizer.documents.library import load_built_in_lesson, load_examples
from gd_visualizer.model.models import LineModel
from gd_visualizer.problems.optimizer_specs import OPTIMIZER_SPECS
from gd_visualizer.views.export.figure import RenderOptions

MIN_FONT_SIZE = 13
SAMPLE_EXAMPLES = "exam-scores", "coin-flips", "goals", "bus-waits"
REGRESSION_EXAMPLES = "six-points", "penguins-features", "outlier", "pass-or-fail", "overfitting"


@pytest.fixture
def driver(driver):
    resize_window(driver, 1024, 768)
    return driver


def resize_window(driver, width, height):
    driver.window.resize(width, height)
    driver.wait_until_idle()
    assert driver.window.size().toTuple() == (width, height)


def get_painted_panel(driver):
    for _ in range(2):  # the first paint starts the typesetter
        driver.wait_until_idle()
        driver.get_panel(3).grab()
    return driver.get_panel(3)


def show_scene(driver, scene, page):
    assert driver.session.replace_scene(scene.with_view(pages=(page,)))
    return get_painted_panel(driver)


def iterate_playback(driver, position_count=15):
    for fraction in np.linspace(0, 1, position_count):
        driver.session.playback.pause_at_fraction(float(fraction))
        process_events()
        yield


def get_visible_text(panel):
    if hasattr(panel, "cells"):
        indices = panel.table_layout.right_edges
        return " ".join(row[index] for row in panel.cells for index in indices)
    return " ".join(item.span.text for item in panel.visible_spans)


def list_formula_scenes():
    examples = load_examples()
    for name in REGRESSION_EXAMPLES:
        for optimizer in OPTIMIZER_SPECS:
            yield examples[name].with_method(optimizer=optimizer, epochs=60), "formulas"
        yield examples[name].with_method(optimizer="adam", batch_size=4, epochs=20), "formulas"
    yield examples["six-points"].with_method(learning_rate=0.5), "formulas"  # diverges
    for show_optimum in (False, True):
        for name in SAMPLE_EXAMPLES:
            yield examples[name].with_view(show_optimum=show_optimum), "calculus"
        scene = examples["noisy-line"].with_model(LineModel())
        yield scene.with_view(show_optimum=show_optimum), "line-calculus"


@pytest.mark.parametrize("language", ["en", "ko"])
def test_formulas_are_readable_and_keep_their_layout_during_playback(driver, language):
    set_language(language)
    for scene, page in list_formula_scenes():
        panel = show_scene(driver, scene, page)
        layout, context = panel.page_layout, (scene.data.title, scene.method)
        assert layout.sizes.math >= panel.metrics.font_size, context
        assert layout.height <= panel.height(), context
        for _ in iterate_playback(driver):
            assert panel.page_layout is layout, context
            for item in panel.visible_spans:
                assert item.font_size >= MIN_FONT_SIZE and item.x_scale > 0.75, context
                assert item.bounds.right() < panel.width(), context
        assert page != "formulas" or r"\leftarrow" in get_visible_text(panel), context


def test_tables_are_readable_and_keep_their_columns_during_playback(driver):
    examples = load_examples()
    scenes = [(examples[name], page) for name in SAMPLE_EXAMPLES for page in ("terms", "log")]
    scenes += [
        (examples[name].with_method(epochs=300, batch_size=batch_size), page)
        for name in REGRESSION_EXAMPLES
        for page, batch_size in (("rows", None), ("rows", 4), ("log", None))
    ]
    for scene, page in scenes:
        panel = show_scene(driver, scene, page)
        layout = panel.table_layout
        assert layout.font_size >= MIN_FONT_SIZE and len(layout.right_edges) >= 3
        for _ in iterate_playback(driver):
            assert panel.table_layout == layout, (scene.data.title, page)


@pytest.mark.parametrize(
    "example, optimizer, page",
    [
        ("six-points", "gd", "formulas"),
        ("penguins-features", "adam", "formulas"),
        ("six-points", "gd", "rows"),
        ("six-points", "gd", "log"),
        ("exam-scores", "gd", "terms"),
    ],
)
@pytest.mark.parametrize("cards", [(0, 1, 2, 3), (3,)])
def test_partial_repaints_match_a_full_repaint(driver, example, optimizer, page, cards):
    scene = load_examples()[example].with_method(optimizer=optimizer).with_view(cards=cards)
    panel, window = show_scene(driver, scene, page), driver.window

    def grab_backing_store():
        origin = panel.mapTo(window, QPoint())
        pixmap = window.screen().grabWindow(window.winId())
        return pixmap.copy(panel.rect().translated(origin)).toImage()

    images = []
    for _ in iterate_playback(driver):
        images.append(grab_backing_store())
        panel.repaint()
        assert images[-1] == grab_backing_store()
    assert images[0] != images[-1]


def test_omitted_formulas_are_reached_by_scrolling_or_enlarging(driver):
    scene = load_examples()["penguins-features"].with_method(optimizer="adam")
    panel = show_scene(driver, scene, "formulas")
    fitted_text = get_visible_text(panel)
    assert panel.has_more_content and "W'_{1}" in fitted_text and "b'" not in fitted_text
    for _ in range(12):
        driver.scroll_wheel(panel, QPoint(50, 50), -1)
        process_events()
    assert "b'" in get_visible_text(panel) and not panel.has_more_content
    for _ in range(12):
        driver.scroll_wheel(panel, QPoint(50, 50), 1)
        process_events()
    assert get_visible_text(panel) == fitted_text
    QTest.mouseClick(panel, LEFT, pos=panel.get_indicator_rect().center())
    assert driver.scene.view.cards == (3,)
    assert not get_painted_panel(driver).has_more_content


@pytest.mark.parametrize("page", ["formulas", "rows"])
def test_pausing_shows_the_current_step_at_once(driver, page):
    panel = show_scene(driver, load_examples()["six-points"], page)
    playback = driver.session.playback
    playback.start_playing()
    for epoch in (1, 2, 3):
        playback.seek_epoch(epoch)
    playback.pause_playing()
    paused_text = get_visible_text(panel)
    playback.seek_epoch(0)
    assert get_visible_text(panel) != paused_text
    playback.seek_epoch(3)
    assert get_visible_text(panel) == paused_text


@pytest.mark.parametrize("size", [(1024, 768), (1366, 768)])
@pytest.mark.parametrize(
    "lesson, expected_texts_by_scene",
    [
        (
            "gradient-descent",
            {8: ["r = ŷ − y", "x · r", "−273"], 9: ["−91", "−21", "0.91", "0.21"], 10: ["W", "b"]},
        ),
        (
            "maximum-likelihood",
            {
                2: ["p(x)", "L ="],
                4: ["L =", "ℓ ="],
                6: [r"\hat{\mu}", "81.67", r"\hat{\sigma}", "6.236"],
                8: ["product", "sum", "L = 0"],
                12: [r"\frac{d\ell}{d\varphi}=0", r"\frac{k}{m}", "0.7"],
                15: ["MSE", "0.10594"],
            },
        ),
    ],
)
def test_lesson_captions_refer_to_visible_content(launch, size, lesson, expected_texts_by_scene):
    driver = launch()
    resize_window(driver, *size)
    driver.session.open_document(load_built_in_lesson(lesson), driver.session.document)
    for number, expected_texts in expected_texts_by_scene.items():
        driver.session.select_slide(number - 1)
        visible_text = get_visible_text(get_painted_panel(driver))
        assert [text for text in expected_texts if text not in visible_text] == [], number


def test_rows_of_an_empty_dataset(driver):
    scene = load_examples()["six-points"]
    x, y = (replace(c, values=np.empty(0)) for c in (*scene.data.features, scene.data.target))
    scene = replace(scene, data=replace(scene.data, features=(x,), target=y))
    panel = show_scene(driver, scene, "rows")
    assert len(panel.cells) == 2  # the header and the footer


def test_code_is_readable_and_wraps(driver):
    editor = show_scene(driver, load_examples()["six-points"], "code").editor
    assert editor.font().pixelSize() >= MIN_FONT_SIZE
    assert editor.horizontalScrollBar().maximum() == 0


def test_svg_export_of_a_header_with_control_characters_is_well_formed(driver, tmp_path):
    scene = load_examples()["six-points"]
    target = replace(scene.data.target, name="y\x01\x0b\ufffe<&]]>")
    show_scene(driver, replace(scene, data=replace(scene.data, target=target)), "code")
    driver.window.exporter.export_file(tmp_path / "a.svg", RenderOptions((1280, 720)))
    driver.wait_until_idle()
    text = "".join(ET.parse(tmp_path / "a.svg").getroot().itertext())
    assert "<&]]>" in text and "import numpy as np" in text
