import numpy as np
import pytest
from formula_text import join_formulas
from PySide6.QtCore import QPoint, QRect
from PySide6.QtWidgets import QApplication
from student_logs import MISTAKES, print_log, run_loop

from gd_visualizer.documents.lesson_file import decode_lesson, encode_lesson

X = np.arange(1.0, 7)[:, None]


def paste_log(driver, mistake=None, **printing):
    driver.choose_option("Data", "Six points")
    rows = run_loop(X, 3 * X[:, 0], 0.01, [0.5, 1], 60, "half-mse", mistake)
    QApplication.clipboard().setText(print_log(rows, **printing))
    driver.press_keys("Ctrl+V")
    driver.wait_until(lambda: driver.session.result.log_check is not None)
    return rows


def test_a_pasted_log_lies_on_the_correct_run(driver):
    rows = paste_log(driver, interval=5)
    assert driver.status_text == "The loop is correct, with α = 0.01 and the cost ½ MSE."
    assert driver.scene.data.row_count == 6
    overlay, trace = driver.session.result.log_overlay, driver.run.trace
    assert overlay.thetas == pytest.approx(trace.thetas[::5], abs=1e-5)
    assert overlay.cost_points[:, 1] == pytest.approx([row[0] for row in rows[:-1:5]], abs=1e-6)
    lesson = driver.session.workspace.lesson
    assert decode_lesson(encode_lesson(lesson), "")[0] == lesson
    driver.press_keys("Ctrl+Z")
    assert driver.session.result.log_check is None


@pytest.mark.parametrize("mistake", MISTAKES)
def test_a_mistake_is_shown_with_both_formulas(driver, mistake):
    paste_log(driver, mistake)
    assert mistake in driver.session.result.log_check.mistakes
    text = join_formulas(driver.get_panel(3).build_page(0))
    assert "has a mistake" in driver.status_text and "✗" in text and "✓" in text
    assert not driver.window.grab().isNull()


def test_fields_can_be_reassigned_and_the_log_removed(driver):
    paste_log(driver)
    driver.click_control("Log fields…")
    dialog = driver.window.dialogs["training-log"]
    driver.choose_option("w", "intercept", dialog)
    assert driver.scene.log.roles == ("epoch", "cost", "bias", "weight")
    assert "Unexplained" in dialog.message_label.text()
    driver.click_control("Remove", dialog)
    assert driver.scene.log is None and driver.get_panel(3).get_title() == "This step"


def test_the_dialog_checks_a_csv_file_and_reports_bad_text(driver, tmp_path):
    driver.choose_option("Data", "Six points")
    rows = run_loop(X, 3 * X[:, 0], 0.01, [0, 0], 20)
    lines = (f"{k},{cost:.5f},{w:.5f},{b:.5f}\n" for k, (cost, (w,), b) in enumerate(rows))
    (tmp_path / "log.csv").write_text("epoch,loss,w,b\n" + "".join(lines))
    driver.trigger_command("check-log")
    dialog, scene = driver.window.dialogs["training-log"], driver.scene
    QApplication.clipboard().setText("hello")
    driver.click_control("Paste", dialog)
    assert "No log was found" in dialog.message_label.text() and driver.scene is scene
    driver.click_control("Open…", dialog)
    driver.choose_file(tmp_path / "log.csv")
    assert "correct, with α = 0.01" in dialog.message_label.text()


def test_editing_the_data_checks_the_log_again(driver):
    paste_log(driver)
    driver.click_plot(driver.get_panel(0), 2, 15)
    assert driver.status_text.startswith("Unexplained")


def test_the_fields_dialog_leaves_the_verdict_visible(driver):
    paste_log(driver)
    driver.click_control("Log fields…")
    dialog_rect = driver.window.dialogs["training-log"].frameGeometry()
    for widget in (driver.get_card(1), driver.get_card(3), driver.window.central_widget.status):
        assert not dialog_rect.intersects(QRect(widget.mapToGlobal(QPoint()), widget.size()))
