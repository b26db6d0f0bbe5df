"""The sidebar's groups, and the offer of logistic regression."""

from dataclasses import replace

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSlider,
    QApplication,
    QComboBox,
    QLabel,
    QLineEdit,
    QWidget,
)
from window_driver import WindowDriver

from gd_visualizer.documents import edits, library
from gd_visualizer.model.scene import MAX_PINS

OFFER = "Use logistic regression"
CONTROL_TYPES = QAbstractButton, QAbstractSlider, QComboBox, QLineEdit
# Three features, one of them text; a 0/1 outcome; and rows that are skipped for several reasons.
SURVEY_CSV = (
    "hours of study per week,hours of sleep per night,department,passed\n"
    + "".join(
        f"{i % 11},{4 + i % 5},{('law', 'art', 'physics')[i % 3]},{int(i % 7 > 2)}\n"
        + ("NA,5,law,1\n3,oops,art,0\n4,,art,1\n" if i % 10 == 5 else "")
        for i in range(60)
    )
    + "Total,360,,33\n"
)


def list_controls(parent):
    return [
        widget
        for widget in parent.findChildren(QWidget)
        if isinstance(widget, CONTROL_TYPES) and widget.isVisible() and widget.toolTip()
    ]


def list_control_names(driver):
    return {
        control.accessibleName()
        for _button in driver.iterate_groups()
        for control in list_controls(driver.sidebar)
    }


def assert_groups_fit(driver, scene_name):
    """Assert that one click on a tab shows each group whole, below the permanent controls."""
    sidebar = driver.sidebar
    permanent_controls = [*list_controls(sidebar)[:4], *list_controls(sidebar.group_tabs)[:1]]
    initial_positions = [control.mapTo(sidebar, QPoint()) for control in permanent_controls]
    for button in driver.iterate_groups():
        driver.wait_until_idle()
        context = scene_name, button.text()
        assert button.isChecked(), context
        assert sidebar.verticalScrollBar().maximum() == 0, context
        for control in list_controls(sidebar):
            assert control.visibleRegion().boundingRect() == control.rect(), context
            assert control.height() >= control.sizeHint().height(), context
        for widget in (*sidebar.findChildren(QAbstractButton), *sidebar.findChildren(QLabel)):
            if widget.isVisible() and not (isinstance(widget, QLabel) and widget.wordWrap()):
                text_width = widget.fontMetrics().horizontalAdvance(widget.text())
                assert widget.width() >= text_width, (*context, widget.text())
        for note in filter(QLabel.wordWrap, filter(QLabel.isVisible, sidebar.findChildren(QLabel))):
            assert note.height() >= note.heightForWidth(note.width()), (*context, note.text())
        assert all(control.isVisible() for control in permanent_controls), context
        positions = [control.mapTo(sidebar, QPoint()) for control in permanent_controls]
        assert positions == initial_positions, context


def open_csv(driver, directory, text):
    (directory / "data.csv").write_text(text, encoding="utf-8")
    driver.open_file(directory / "data.csv")


@pytest.fixture(params=["en", "ko"])
def launch_on_laptop(request, qtbot, home_directory):
    """Return a function that opens a window of 1366×768 less a title bar and a taskbar."""
    drivers = []

    def launch_window(*arguments):
        arguments = *arguments, "--lang", request.param
        drivers.append(WindowDriver(home_directory, (1366, 697), arguments))
        drivers[-1].trigger_command(request.param)
        return drivers[-1]

    yield launch_window
    for driver in drivers:
        driver.window.close_without_prompt()
        driver.close()


def test_every_group_fits_in_every_example(launch_on_laptop):
    driver = launch_on_laptop()
    for name, scene in library.load_examples().items():
        driver.session.replace_scene(scene)
        driver.wait_until_idle()
        assert_groups_fit(driver, name)


@pytest.mark.parametrize("lesson_name", library.LESSONS)
@pytest.mark.parametrize("is_presenting", [False, True])
def test_every_group_fits_in_every_lesson_scene(launch_on_laptop, lesson_name, is_presenting):
    driver = launch_on_laptop()
    driver.trigger_command(lesson_name)
    if is_presenting:
        driver.press_keys("F5", "C")
        driver.window.resize(1366, 768)  # the offscreen platform's screen has another size
    for index in range(len(driver.session.workspace.lesson.slides)):
        driver.session.select_slide(index)
        driver.session.playback.pause_playing()
        driver.wait_until_idle()
        assert driver.window.width() == 1366
        assert_groups_fit(driver, index)


def test_every_group_fits_with_an_opened_file(launch_on_laptop, tmp_path):
    path = tmp_path / "survey.csv"
    path.write_text(SURVEY_CSV, encoding="utf-8")
    columns = "--x", "1", "--x", "2", "--x", "3", "--y", "4"
    options = "--loss", "huber", "--optimizer", "momentum", "--batch-size", "8", "--epochs", "5"
    driver = launch_on_laptop(path, *columns, *options, "--decay")
    assert len(driver.scene.data.features) == 4 and driver.scene.data.skipped_count > 10
    assert_groups_fit(driver, path.name)
    pin = driver.scene.runs[0]
    pins = (replace(pin, method=replace(pin.method, seed=i + 1)) for i in range(MAX_PINS))
    assert driver.session.update_scene(replace(driver.scene, pins=tuple(pins)))
    driver.wait_until_idle()
    assert_groups_fit(driver, "pinned runs")


def test_every_group_fits_with_a_simulated_coin(launch_on_laptop):
    driver = launch_on_laptop("coin-flips", "--optimizer", "adam", "--batch-size", "4", "--decay")
    scene = edits.with_sample(driver.scene, 1000).with_view(show_true_parameters=True)
    assert driver.session.update_scene(scene.with_method(epochs=5, reparameterize=True))
    driver.wait_until_idle()
    assert_groups_fit(driver, "simulated coin")


def test_every_group_fits_with_noise(launch_on_laptop):
    options = "--optimizer", "adam", "--schedule", "step", "--noise", "0.1", "--epochs", "5"
    driver = launch_on_laptop("coin-flips", *options, "--reparameterize")
    assert_groups_fit(driver, "noise")


def test_only_the_controls_that_apply_are_shown(driver):
    names = list_control_names(driver)
    assert {"Loss", "Degree", "Epochs", "Standardize x", "Residuals"} <= names
    assert not names & {"Distribution", "δ", "β", "Seed", "Feature", "Up", "Log every", OFFER}
    driver.click_control("Random")
    assert "Seed" in list_control_names(driver)
    driver.press_keys("Ctrl+2")
    driver.choose_option("Data", "Coin")
    names = list_control_names(driver)
    assert {"Distribution", "Toss 100", "Seed", "Answer"} <= names
    assert not names & {"Loss", "Standardize x", "Residuals", "Next step", OFFER}


def test_the_selected_group_returns_after_a_scene_without_it(driver):
    driver.press_keys("Ctrl+2")
    driver.click_control("Model settings")
    driver.choose_option("Data", "The first tab's line")
    assert not driver.find_visible_controls("Model settings")
    assert driver.find_control("Data settings").isChecked()
    driver.press_keys("Ctrl+1")
    assert driver.find_visible_controls("Loss")


def test_tabs_work_by_keyboard_and_space_plays_after_a_click(driver):
    driver.find_control("Data settings").setFocus()
    driver.press_keys("Tab", "Space", "Tab", "Tab", "Tab")
    assert QApplication.focusWidget().accessibleName() == "Loss"
    assert not driver.session.playback.is_playing
    driver.type_text("Epochs", "500", press_enter=False)
    driver.click_control("Display settings")
    driver.press_keys("Space")
    assert driver.scene.method.epochs == 500 and driver.session.playback.is_playing


@pytest.mark.parametrize("slider_name", ["Learning rate slider", "Sample size"])
def test_no_control_moves_during_a_drag(driver, slider_name):
    driver.press_keys("Ctrl+2")
    driver.type_text("Draw a sample", "20")
    slider, layouts = driver.find_control(slider_name), set()

    def record_layout():
        driver.wait_until_idle()
        controls = list_controls(driver.sidebar)
        layouts.add(tuple(control.mapToGlobal(QPoint()).toTuple() for control in controls))

    record_layout()
    driver.drag_mouse(slider, QPoint(1, 9), QPoint(slider.width(), 9), after_move=record_layout)
    assert len(layouts) == 1


@pytest.mark.parametrize("labels", [("0", "1"), ("no", "yes"), ("-1", "1")])
def test_a_two_valued_outcome_offers_logistic_regression(driver, tmp_path, labels):
    rows = "".join(f"{x},{labels[y]}\n" for x, y in enumerate([0, 0, 1, 0, 1, 0, 1, 1]))
    open_csv(driver, tmp_path, "hours,passed\n" + rows)
    original_scene = driver.scene
    assert original_scene.model.loss == "squared"
    for _button in driver.iterate_groups():
        assert driver.find_visible_controls(OFFER)
    driver.click_control(OFFER)
    assert driver.scene.model.loss == "logistic" and driver.run.trace.outcome == "converged"
    assert not driver.find_visible_controls(OFFER)
    driver.press_keys("Ctrl+Z")
    assert driver.scene == original_scene and driver.find_visible_controls(OFFER)


@pytest.mark.parametrize(
    "values", [[3, 8], [1, 1, 1], [0, 1, 2], [0, 1] * 20 + [0.5]], ids=lambda values: len(values)
)
def test_other_outcomes_have_no_offer(driver, tmp_path, values):
    open_csv(driver, tmp_path, "x,y\n" + "".join(f"{x * x},{y}\n" for x, y in enumerate(values)))
    assert driver.scene.data.target.values.tolist() == values
    assert not driver.find_visible_controls(OFFER)


def test_space_plays_after_the_offer_is_accepted_by_keyboard(launch):
    driver = launch("pass-or-fail", "--loss", "squared")
    offer_button = driver.find_control(OFFER)
    offer_button.setFocus()
    QTest.keyClick(offer_button, Qt.Key.Key_Space)
    driver.wait_until_idle()
    driver.press_keys("Space")
    assert driver.scene.model.loss == "logistic" and driver.session.playback.is_playing
