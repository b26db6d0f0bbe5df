import numpy as np
import openpyxl
import pytest
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QColor, QDragEnterEvent, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QLineEdit
from samples import get_final_parameters
from window_driver import LEFT, RIGHT

from gd_visualizer.documents.library import load_examples


def test_the_open_dialog_and_recent_files(driver, tmp_path):
    (tmp_path / "a&b.csv").write_text("age<b years,y\n1,3\n2,5\n4,9\n")
    driver.press_keys("Ctrl+O")
    dialog = driver.window.findChild(QFileDialog)
    dialog.findChild(QLineEdit).setText(str(tmp_path / "a&b.csv"))
    dialog.accept()
    driver.wait_until_idle()
    assert get_final_parameters(driver.run) == pytest.approx([2, 1])
    assert driver.get_panel(0).transform.view_range[0].title == "age<b years"
    driver.choose_option("Data", "Six points")
    recent_menu = driver.window.menu_bar.menus["recent"]
    recent_menu.aboutToShow.emit()
    recent_menu.actions()[0].trigger()
    driver.wait_until_idle()
    assert driver.scene.data.title == "a&b.csv"


def test_paste_and_drop(driver, tmp_path):
    QApplication.clipboard().setText("키\t몸무게\n160\t50\n170\t\n180\t70\n")
    driver.press_keys("Ctrl+V")
    assert (get_final_parameters(driver.run), driver.scene.data.skipped_count) == (
        pytest.approx([1, -110]),
        1,
    )
    (tmp_path / "a.txt").write_text("1 1\n2 4\n")
    mime_data = QMimeData()
    mime_data.setUrls([QUrl.fromLocalFile(str(tmp_path / "a.txt"))])
    event_arguments = Qt.DropAction.CopyAction, mime_data, LEFT, Qt.KeyboardModifier.NoModifier
    QApplication.sendEvent(driver.window, QDragEnterEvent(QPointF(9, 9), *event_arguments))
    QApplication.sendEvent(driver.window, QDropEvent(QPointF(9, 9), *event_arguments))
    driver.wait_until_idle()
    assert get_final_parameters(driver.run) == pytest.approx([3, -2])
    driver.choose_option("Data", "Pasted data")
    assert driver.scene.data.features[0].name == "키"


@pytest.mark.parametrize(
    "name, content",
    [("a.csv", b""), ("a.csv", bytes(range(256))), ("a.xlsx", b"PK\3\4"), ("a.gdv", b"{")],
)
def test_an_invalid_file_reports_an_error_and_leaves_the_scene_unchanged(
    driver, tmp_path, name, content
):
    initial_scene = driver.scene
    (tmp_path / name).write_bytes(content)
    driver.open_file(tmp_path / name)
    assert (driver.scene, name in driver.status_text) == (initial_scene, True)


def test_an_ambiguous_date_format_is_resolved_in_the_columns_dialog(driver, tmp_path):
    (tmp_path / "a.csv").write_text("day,y\n01/02/2024,1\n01/03/2024,2\n01/04/2024,3\n")
    driver.open_file(tmp_path / "a.csv")
    columns_dialog = driver.window.dialogs["columns"]
    assert "could be" in columns_dialog.status_label.text()
    driver.choose_option("Dates", "Month first", columns_dialog)
    driver.click_control("Use these columns", columns_dialog)
    assert get_final_parameters(driver.run)[0] == pytest.approx(1)
    assert (
        "2024-01-02"
        in dict(driver.get_panel(0).plot_view.axis_items["bottom"].list_ticks(500)).values()
    )


def test_a_sheet_and_columns_are_chosen(driver, tmp_path):
    workbook = openpyxl.Workbook()
    for sheet, slope in ((workbook.active, 1), (workbook.create_sheet("둘째"), 5)):
        for row in (["a", "b", "c"], *([x, slope * x, x * x] for x in (1.5, 2, 7))):
            sheet.append(row)
    workbook.save(tmp_path / "a.xlsx")
    driver.open_file(tmp_path / "a.xlsx")
    driver.click_control("Columns…")
    columns_dialog = driver.window.dialogs["columns"]
    driver.choose_option("Sheet", "둘째", columns_dialog)
    driver.choose_option("y", "b", columns_dialog)
    driver.click_control("Use these columns", columns_dialog)
    assert get_final_parameters(driver.run) == pytest.approx([5, 0], abs=1e-6)


def test_points_are_added_moved_and_removed_in_an_empty_dataset(driver):
    driver.press_keys("Ctrl+N")
    fit_plot = driver.get_panel(0)
    assert "no points" in driver.status_text
    driver.click_plot(fit_plot, 2, 2)
    assert "One point" in driver.status_text
    driver.click_plot(fit_plot, 8, 5)
    driver.click_plot(fit_plot, 5, 9)
    driver.drag_mouse(
        fit_plot,
        driver.map_to_pixel(fit_plot, *driver.scene.data.to_matrix()[1]),
        driver.map_to_pixel(fit_plot, 8, 8),
    )
    driver.click_plot(fit_plot, *driver.scene.data.to_matrix()[2], RIGHT)
    assert get_final_parameters(driver.run) == pytest.approx([1, 0], abs=0.15)
    driver.press_keys("Ctrl+Z")
    assert driver.scene.data.row_count == 3
    edited_data = driver.scene.data
    driver.choose_option("Data", "Six points")
    assert "kept" in driver.status_text
    driver.choose_option("Data", "My points")
    assert driver.scene.data == edited_data


def test_the_table_edits_adds_and_deletes(driver):
    driver.choose_option("Data", "Six points")
    driver.click_control("Table")
    dialog = driver.window.dialogs["table"]
    driver.activate_window(dialog)

    def edit_cell(row, column, text):
        dialog.table.setCurrentIndex(dialog.model.index(row, column))
        dialog.table.edit(dialog.table.currentIndex())
        editor = dialog.table.indexWidget(dialog.table.currentIndex())
        editor.selectAll()
        QTest.keyClicks(editor, text + "\r")
        driver.wait_until_idle()

    edit_cell(0, 1, "2,5")
    edit_cell(6, 0, "7")
    edit_cell(6, 1, "30")
    edit_cell(1, 1, "oops")
    assert "oops" in dialog.hint.text()
    dialog.table.selectRow(2)
    driver.click_control("Delete rows", dialog)
    assert driver.scene.data.to_matrix().tolist() == [
        [1, 2.5],
        [2, 6],
        [4, 12],
        [5, 15],
        [6, 18],
        [7, 30],
    ]


def test_the_generator_dialog_creates_data(driver):
    driver.press_keys("Ctrl+G")
    dialog = driver.window.dialogs["generator"]
    for name, text in (("Slope", "-3"), ("Noise", "0"), ("Points", "12")):
        driver.type_text(name, text, dialog, press_enter=False)
    assert (driver.scene.data.row_count, get_final_parameters(driver.run)) == (
        12,
        pytest.approx([-3, 1]),
    )


def test_a_large_scatter_plot_draws_its_outlier(driver, tmp_path):
    rows = np.random.default_rng(0).normal(size=(50_000, 2))
    rows[777] = 2, 12
    np.savetxt(tmp_path / "a.csv", rows, "%.6f", ",")
    driver.open_file(tmp_path / "a.csv")
    assert get_final_parameters(driver.run) == pytest.approx(np.polyfit(*rows.T, 1), abs=1e-6)
    fit_plot = driver.get_panel(0)
    image, position = fit_plot.grab().toImage(), driver.map_to_pixel(fit_plot, 2, 12)
    nearby_colors = [
        image.pixelColor(position + QPoint(x, y)) for x in range(-3, 4) for y in range(-3, 4)
    ]
    assert QColor(fit_plot.theme.data_color) in nearby_colors


@pytest.mark.parametrize("loss", ["Squared", "Huber", "Logistic"])
def test_an_empty_dataset_works_with_any_loss(driver, loss):
    driver.trigger_command("empty")
    driver.choose_option("Loss", loss)
    driver.choose_option("Degree", "3")
    assert not driver.window.grab().isNull()
    assert driver.status_text.startswith("There are no points yet")
    driver.click_plot(driver.get_panel(0), 2, 0.9)
    assert driver.scene.data.row_count == 1


def test_a_cell_edit_is_dropped_if_other_data_opens_before_its_commit(driver):
    driver.trigger_command("table")
    table, scene = driver.window.dialogs["table"].table, load_examples()["six-points"]
    QTest.keyClick(table, Qt.Key.Key_F2)
    editor = table.findChild(QLineEdit)
    QTest.keyClicks(editor, "99")
    QTest.keyClick(editor, Qt.Key.Key_Return)
    driver.session.replace_scene(scene)
    driver.wait_until_idle()
    assert driver.scene.data is scene.data
