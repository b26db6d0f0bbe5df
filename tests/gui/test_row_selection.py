"""Skipped rows, categories, class labels and frequencies, in the window."""

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from samples import REGRESSION_DIRECTORY, get_final_parameters
from window_driver import LEFT

from gd_visualizer.documents.lesson_file import decode_lesson, encode_lesson


def click_checkbox(driver, row):
    dialog = driver.window.dialogs["table"]
    rect = dialog.table.visualRect(dialog.model.index(row, dialog.model.use_column))
    QTest.mouseClick(dialog.table.viewport(), LEFT, pos=QPoint(rect.left() + 9, rect.center().y()))
    driver.wait_until_idle()


def assert_round_trips(driver):
    lesson = driver.session.workspace.lesson
    assert decode_lesson(encode_lesson(lesson), "a.gdv")[0] == lesson


def test_one_click_includes_or_excludes_a_row(driver):
    driver.open_file(REGRESSION_DIRECTORY / "total_unlabelled.csv")
    assert driver.status_text.startswith("1 row was skipped: total or statistic ×1.")
    original = driver.scene.data.to_matrix().tolist()
    driver.click_control("Table")
    model = driver.window.dialogs["table"].model
    assert [model.index(8, i).data() for i in range(3)] == [
        "36",
        "580",
        "line 10: total or statistic",
    ]
    click_checkbox(driver, 2)
    assert driver.scene.data.to_matrix().tolist() == original[:2] + original[3:]
    assert_round_trips(driver)
    click_checkbox(driver, 8)
    click_checkbox(driver, 2)
    assert driver.scene.data.to_matrix().tolist() == [*original, [36, 580]]
    assert "skipped" not in driver.status_text
    driver.trigger_command("undo")
    assert driver.scene.data.skipped_count == 1


def test_typing_a_missing_value_includes_its_row(driver, tmp_path):
    (tmp_path / "a.csv").write_text("x,y\n1,3\n2,\n4,9\n")
    driver.open_file(tmp_path / "a.csv")
    driver.click_control("Table")
    click_checkbox(driver, 1)
    assert "Type the missing value" in driver.status_text
    dialog = driver.window.dialogs["table"]
    dialog.table.setCurrentIndex(dialog.model.index(1, 1))
    QTest.keyClick(dialog.table, Qt.Key.Key_5)
    QTest.keyClick(dialog.table.focusWidget(), Qt.Key.Key_Return)
    driver.wait_until(lambda: driver.scene.data.row_count == 3)
    assert driver.scene.data.to_matrix().tolist() == [[1, 3], [2, 5], [4, 9]]


def test_a_doubtful_row_is_settled_in_the_columns_dialog(driver, tmp_path):
    (tmp_path / "a.csv").write_text("a,b\n1,3\n2,5\n3,999\n4,9\n")
    driver.open_file(tmp_path / "a.csv")
    dialog = driver.window.dialogs["columns"]
    assert "999 (line 4)" in dialog.status_label.text()
    driver.choose_option("Doubtful rows", "Exclude", dialog)
    driver.click_control("Use these columns", dialog)
    assert get_final_parameters(driver.run) == pytest.approx([2, 1])


def test_a_category_is_chosen_as_a_feature_and_has_a_line_for_each_level(driver):
    driver.open_file(REGRESSION_DIRECTORY / "three_categories.csv")
    driver.trigger_command("columns")
    dialog = driver.window.dialogs["columns"]
    position = dialog.features.visualItemRect(dialog.features.item(1)).center()
    QTest.mouseClick(
        dialog.features.viewport(), LEFT, Qt.KeyboardModifier.ControlModifier, position
    )
    driver.click_control("Use these columns", dialog)
    assert get_final_parameters(driver.run) == pytest.approx(
        [3.0135206, 41.789394, 65.978578, 58.961511]
    )
    assert driver.get_panel(0).groups.names == ("east", "north", "west")
    assert_round_trips(driver)


def test_numeric_class_labels_are_encoded_only_for_a_classifier(driver):
    driver.open_file(REGRESSION_DIRECTORY / "signed_labels.csv")
    original = driver.scene.data
    driver.choose_option("Loss", "Logistic (0/1 outcome)")
    assert get_final_parameters(driver.run) == pytest.approx([0.3799204, -2.8494031])
    assert driver.scene.data.target.levels == ("-1", "1")
    driver.choose_option("Loss", "Squared loss")
    assert driver.scene.data == original


def test_a_frequency_column_is_chosen_in_the_columns_dialog(launch, tmp_path):
    driver = launch("goals")
    (tmp_path / "a.csv").write_text("goals,matches\n0,5\n1,9\n2,4\n4,2\n")
    driver.open_file(tmp_path / "a.csv")
    dialog = driver.window.dialogs["columns"]
    assert not dialog.use_button.isEnabled()
    driver.choose_option("Frequency", "matches", dialog)
    driver.click_control("Use these columns", dialog)
    assert get_final_parameters(driver.run) == pytest.approx([1.25])
